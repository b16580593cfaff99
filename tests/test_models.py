"""What users stored with a release still opens, and what is damaged is refused by its name."""

import json
import shutil

import pytest
from commands import ROOT, run, train

from fairseq_gec import Assessor, Corrector
from fairseq_gec.models.names import BUNDLED
from fairseq_gec.models.pretrained import Reading
from fairseq_gec.preprocess.confusion.sets import read_rows

STORED = ROOT / "tests/stored"  # each folder was written by the release that it names
WRONG = "Я знаю що він прийде."


def test_a_model_folder_of_the_first_release_gives_what_it_gave():
    corrector = Corrector.load(STORED / "0.1.0/model", ["decode.precision=fp32"])
    results = corrector.correct([WRONG, "Київ - столиця України."])
    assert [each.corrected for each in results] == [
        "Я знаю, що він прийде.",
        "Київ — столиця України.",
    ]
    confidences = [each.edits[0].confidence for each in results]
    assert confidences == pytest.approx([0.86671, 0.88397], abs=1e-4)


@pytest.mark.parametrize("name", ["0.1.0/checkpoint.pt", "0.2.0/model"])
def test_stored_weights_give_the_scores_that_they_gave(name):
    expected = json.loads((STORED / name).with_name("scores.json").read_bytes())
    corrector = Corrector.load(STORED / name, ["decode.precision=fp32"])
    [scores] = corrector.sentences.likelihoods([(expected["source"], expected["target"])])
    assert scores == pytest.approx(expected["scores"], abs=1e-3)


def test_stored_spelling_and_calibration_are_read():
    assessor = Assessor.load(STORED / "0.2.0/model")
    assert assessor.corrector.respelt("молако")[0] == "молоко"
    assert assessor.calibration.p_error({"answer gap": 2.0}, 0.5) == pytest.approx(0.9526, abs=1e-3)


def test_a_stored_reading_is_read():
    reading = Reading.read(STORED / "0.2.0")
    assert (reading.prefix, reading.language.code, reading.decode["beam"]) == ("gec: ", "ru", 1)


@pytest.mark.parametrize(("release", "count"), [("0.1.0", 1), ("0.2.0", 3)])
def test_stored_confusion_sets_are_read(release, count):
    assert ("що", "шо", count) in list(read_rows(STORED / release / "confusions.tsv"))


def test_a_stored_shard_trains_a_stored_checkpoint_further(tmp_path):
    shutil.copy(STORED / "0.1.0/checkpoint.pt", tmp_path / "checkpoint_last.pt")
    options = (STORED / "0.1.0/options.txt").read_text(), "--max-update 4"
    assert "@ 2 updates" in train(STORED / "0.2.0/shard", *options, save_dir=tmp_path)


def test_a_folder_without_graphs_borrows_those_of_its_shape(tmp_path):
    folder = shutil.copytree(
        BUNDLED / "uk", tmp_path / "uk", ignore=shutil.ignore_patterns("*.onnx")
    )
    assert Corrector.load(folder).sentences.backends[0].is_single_threaded


def test_the_core_runs_without_torch_and_names_the_extra_for_the_rest(tmp_path):
    hide = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'fairseq', 'errant', 'sklearn']))"
    )
    main = "python", "-c", f"{hide}; from fairseq_gec.cli.main import main; main()"
    assert ", що" in run(*main, "correct", "--nbest=2", stdin=WRONG).stdout
    assert "error" in run(*main, "assess", "--rule=top3", stdin="text\nИз [школа|школы].").stdout
    for command, extra in {
        "run demo": "train",
        "score a --gold b": "score",
        "benchmark speed": "bench",
        "correct decode.beam=5": "train",
        "correct --model tests/stored/0.1.0/checkpoint.pt": "train",
        "correct --model google/mt5-small": "baseline",
    }.items():
        result = run(*main, *command.split(), stdin="", check=False)
        [message] = result.stderr.splitlines()
        assert result.returncode == 2 and f"needs the {extra} extra" in message


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "ru", tmp_path / "ru")


@pytest.mark.parametrize(
    "pattern", ["weights-1.*", "model.json", "spelling.json", "dict.txt", "sub*", "*decoder.onnx"]
)
def test_a_truncated_file_is_named(cli, folder, pattern):
    [path] = folder.glob(pattern)
    path.write_bytes(path.read_bytes()[:999])
    assert path.name in cli("correct", "--model", folder, stdin=WRONG).refusal()


@pytest.mark.parametrize(
    ("name", "keys", "value"),
    [
        ("model.json", "format_version", 2),
        ("model.json", "format_version", "1"),
        ("model.json", "architectures", []),
        ("model.json", "architectures 0 encoder_attention_heads", 6),
        ("model.json", "architectures 0 arch", None),
        ("model.json", "decode threshold", "high"),
        ("model.json", "decode threshold", 7),
        ("model.json", "decode treshold", 0.5),
        ("model.json", "language alphabet", 5),
        ("model.json", "language grammemes", []),
        ("model.json", "language lookalikes ab", "а"),
        ("spelling.json", "words что", "many"),
        ("spelling.json", "words что", -5),
        ("spelling.json", "weights", None),
        ("assessment.json", "trees", [[1]]),
        ("assessment.json", "prior", 1),
    ],
)
def test_an_edited_file_is_named(cli, folder, name, keys, value):
    place = values = json.loads((folder / name).read_bytes())
    *path, last = (int(key) if key.isdigit() else key for key in keys.split())
    for key in path:
        place = place[key]
    place[last] = value
    (folder / name).write_text(json.dumps(values))
    assert name in cli("assess", "--model", folder).refusal()
