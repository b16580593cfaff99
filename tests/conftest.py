import io
import os
import random
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from commands import TEXT_SIZES, TOY_BASELINE, TOY_RECIPE, run, toy_pair, train
from proposers import checker_with, schoolteacher
from servers import serving

from fairseq_gec.cli.main import main

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run in two processes


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def refusal(self):
        """The message, after checking that it is the one clear sentence of exit status 2."""
        assert self.status == 2, self
        assert len(self.err.splitlines()) == 1, self.err
        return self.err


@pytest.fixture
def cli(monkeypatch, capsysbinary):
    """`fairseq-gec` in this process, which saves importing fairseq each time."""

    def call(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "argv", ["fairseq-gec", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        capsysbinary.readouterr()
        status = 0
        try:
            main()
        except SystemExit as error:
            status = error.code
        out, err = capsysbinary.readouterr()
        return Outcome(status, out.decode(), err.decode())

    return call


@pytest.fixture(scope="session")
def scripted_server():
    """The address of the real application, whose edits need no weights."""
    with serving(checker_with(schoolteacher)) as url:
        yield url


@pytest.fixture(scope="session")
def shared():
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the reference corpora are absent")
    return path


@pytest.fixture(scope="session")
def toy_run(tmp_path_factory):
    """The demo recipe at toy size, with two seeds, in a folder with an awkward name."""
    output = tmp_path_factory.mktemp("run") / "мій запуск, 1"
    run("fairseq-gec", "run", *TOY_RECIPE, f"output={output}")
    return output


@pytest.fixture(scope="session")
def toy_checkpoints(toy_run):
    return sorted(toy_run.glob("stages/finetune-seed*/checkpoint_best.pt"))


@pytest.fixture(scope="session")
def toy_shard(toy_run):
    return next(toy_run.glob("stages/finetune-corpus-*/shard000"))


@pytest.fixture(scope="session")
def toy_text(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("text"), random.Random(1)
    for split, size in (("train", 1501), ("valid", 29), ("test", 13)):
        columns = zip(*(toy_pair(rng) for _ in range(size)), strict=True)
        for side, lines in zip(("bad", "good"), columns, strict=True):
            (folder / f"{split}.{side}").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def toy_gold(toy_text):
    """The override that makes the toy language a recipe's gold data."""
    sides = ((toy_text / f"train.{side}").read_text(encoding="utf-8") for side in ("bad", "good"))
    pairs = zip(*map(str.splitlines, sides), strict=True)
    (toy_text / "gold.tsv").write_text("\n".join(map("\t".join, pairs)), encoding="utf-8")
    return f"gold.path={toy_text / 'gold.tsv'}"


@pytest.fixture(scope="session")
def baseline_run(toy_gold, tmp_path_factory):
    output = tmp_path_factory.mktemp("baseline") / "мій запуск, 2"
    run("fairseq-gec", "run", *TOY_BASELINE, toy_gold, "finetune.keep=best", f"output={output}")
    return output


@pytest.fixture(scope="session")
def plain_data(toy_text):
    """Whole words and two dictionaries, by plain `fairseq-preprocess`."""
    splits = [f"--{split}pref={toy_text / split}" for split in ("train", "valid", "test")]
    run("fairseq-preprocess", "-s", "bad", "-t", "good", *splits, "--destdir", toy_text / "bin")
    return toy_text / "bin"


@pytest.fixture(scope="session")
def text_training(plain_data, tmp_path_factory):
    """The paper's architecture, shrunk by fairseq's size options, on the toy language."""
    folder = tmp_path_factory.mktemp("text-model")
    log = train(
        plain_data,
        f"--arch gec_transformer_big {TEXT_SIZES} --dropout 0 --optimizer muon --lr 0.005",
        "--lr-scheduler polynomial_decay --total-num-update 300 --max-update 300",
        "--max-tokens 500 --edit-weight 2 --save-interval 5 --validate-interval 5",
        save_dir=folder,
    )
    return folder, log


@pytest.fixture(scope="session")
def text_checkpoint(text_training):
    return text_training[0] / "checkpoint_best.pt"


@pytest.fixture(scope="session")
def stanza_model(tmp_path_factory):
    """A tiny Stanza tokeniser, trained by Stanza on shuffled words."""
    folder, rng = tmp_path_factory.mktemp("stanza"), random.Random(1)
    words = ["ми", "купили", "м'ясо", "хліб", "і", "молоко", "вони", "пішли", "додому", "знаю"]
    texts, labels = [], []
    for _ in range(60):
        sentences = [
            " ".join(w + rng.choice(["", "", ","]) for w in rng.sample(words, 5)).rstrip(",")
            for _ in range(4)
        ]
        text = " ".join(sentence.capitalize() + rng.choice(".!") for sentence in sentences)
        # Stanza's labels: 1 ends a token, 2 ends a sentence.
        ends = zip(text, text[1:] + " ", strict=True)
        labels.append("".join("2" if a in ".!" else "01"[b in " ,.!"] for a, b in ends))
        texts.append(text)
    for name, lines in (("text", texts), ("labels", labels)):
        (folder / name).write_text("\n\n".join(lines) + "\n\n", encoding="utf-8")
    (folder / "mwt.json").write_text("[]")
    files = "--txt_file text --label_file labels --dev_txt_file text --dev_label_file labels"
    options = "--lang uk --shorthand uk_toy --steps 120 --eval_steps 60 --lr0 0.02 --batch_size 8"
    saving = "--hidden_dim 24 --mwt_json_file mwt.json --save_dir . --save_name toy.pt"
    arguments = f"{files} {options} {saving}".split()
    run("python", "-m", "stanza.models.tokenizer", *arguments, cwd=folder)
    return folder / "toy.pt"


@pytest.fixture(scope="session")
def comet_command(tmp_path_factory):
    """COMET's model cannot be had here. This has its command's interface, and counts words."""
    path = tmp_path_factory.mktemp("comet") / "comet-score"
    path.write_text(f"""#!{sys.executable}
import argparse, json
parser = argparse.ArgumentParser()
for name in ("model", "gpus", "sources", "translations", "references", "to_json"):
    parser.add_argument("--" + name, required=True)
parser.add_argument("--quiet", action="store_true")
args = parser.parse_args()
pairs = zip(open(args.translations, "rb"), open(args.references, "rb"), strict=True)
rows = [{{"COMET": -len(set(a.split()) ^ set(b.split()))}} for a, b in pairs]
json.dump({{args.translations: rows}}, open(args.to_json, "w"))
""")
    path.chmod(0o755)
    return path
