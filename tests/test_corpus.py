"""`run corpus`: confusion sets and shards, round trips, and a language of the user's."""

import itertools
import json
import lzma
import random
import shutil

import pytest
from commands import ROOT, run

from fairseq_gec import Corrector
from fairseq_gec.preprocess import binarize, corpus
from fairseq_gec.preprocess.confusion.round_trip_sets import Filters, align
from fairseq_gec.preprocess.confusion.sets import read_rows

WHO, DOES, WHERE = ["кіт", "пес", "лис"], ["спить", "біжить", "їсть"], ["тут", "там", "вдома"]
ENGLISH = ["cat", "dog", "fox"], ["sleeps", "runs", "eats"], ["here", "there", "home"]
SMALL = ["gold.sentences=60", "gold.held_out=0", "subwords.size=400", "cores=1"]


@pytest.fixture(scope="module")
def toy_text_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "text.txt"
    path.write_text("\n".join(map(" ".join, itertools.product(WHO, DOES, WHERE))), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def translators(tmp_path_factory):
    """A real Marian pair, in whose English кіт and котик are one word."""
    folder = tmp_path_factory.mktemp("marian")
    pairs = zip(itertools.product(WHO, DOES, WHERE), itertools.product(*ENGLISH), strict=True)
    lines = [f"{' '.join(uk)}\t{' '.join(en)}" for uk, en in pairs]
    lines += [line.replace("кіт", "котик") for line in lines if "кіт" in line]
    (folder / "pairs.tsv").write_text("\n".join(lines), encoding="utf-8")
    run(
        "python",
        ROOT / "scripts/train_translators.py",
        folder,
        folder / "pairs.tsv",
        "--updates=150",
    )
    return f"language.translators=[{folder / 'there'},{folder / 'back'}]"


def build(cli, output, *overrides):
    outcome = cli("run", "corpus", f"output={output}", *overrides)
    assert outcome.status == 0, outcome.err
    return {
        str(path.relative_to(output)): path.read_bytes() for path in output.glob("pretrain/*/*")
    }


@pytest.mark.parametrize("engine", ["ctranslate2", "transformers"])
def test_round_trips_give_what_comes_back_in_a_words_place(
    cli, toy_text_file, translators, engine, tmp_path
):
    settings = f"noise.round_trip.translate={{there:1,back:2,engine:{engine}}}"
    overrides = [f"text.path={toy_text_file}", "noise=round_trip", translators, settings, *SMALL]
    build(cli, tmp_path, *overrides, "gold.sentences=0")
    assert ("кіт", "котик") in [row[:2] for row in read_rows(tmp_path / "round_trip.tsv")]

    [part] = tmp_path.glob("stages/round-trips-*/part*.tsv")
    part.write_text("ось кіт тут\tось лев тут\n" * 2, encoding="utf-8")
    (part.parent / "stage.json").unlink()
    shutil.rmtree(next(tmp_path.glob("stages/round-trip-confusions-*")))
    build(cli, tmp_path, *overrides, "gold.sentences=0")
    assert list(read_rows(tmp_path / "round_trip.tsv")) == [
        ("кіт", "лев", 2)
    ]  # not translated again


def test_round_trips_made_elsewhere_are_filtered(cli, toy_text_file, tmp_path):
    lines = [
        *["Мій кіт спить тут.\tМій котик спить тут!\tТут спить мій кіт.\tЗовсім інше речення тут."]
        * 3,
        "Мій пес спить тут.\tМій лев спить тут.",
        *["Мій лис спить тут.\tМій fox спить тут.\tМій лсиии спить тут."] * 2,
    ]
    (tmp_path / "trips.tsv").write_text("\n".join(lines), encoding="utf-8")
    given = f"noise.round_trip.translations={tmp_path / 'trips.tsv'}"
    build(cli, tmp_path / "run", f"text.path={toy_text_file}", "noise=round_trip", given, *SMALL)
    assert list(read_rows(tmp_path / "run/round_trip.tsv")) == [("кіт", "котик", 3)]


def test_alignment_finds_exactly_the_replaced_words():
    rng = random.Random(0)
    for _ in range(500):
        words = ["".join(rng.choices("абвгдежзиклмн", k=8)) for _ in range(14)]
        original, trip = words[:10], words[:10]
        for place, new in zip(
            rng.sample(range(0, 10, 2), rng.randint(0, 4)), words[10:], strict=False
        ):
            trip[place] = rng.choice([new, trip[place][:-1] + "ю"])
        changed = {(a, b) for a, b in zip(original, trip, strict=True) if a != b}
        assert set(align(original, trip, Filters(0.5, 1, 0, 9))) == changed


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    """As CC-100 is published: a paragraph a line, and an empty line between documents."""
    words = itertools.product([*WHO, *DOES, *WHERE, "і", "не", "він"], repeat=4)
    lines = [
        f"Знаю, що {' '.join(each)}.{rng}"
        for each, rng in zip(words, itertools.cycle(["", "\n", " Ось воно яке\0."]))
    ]
    path = tmp_path_factory.mktemp("crawl") / "uk.txt.xz"
    path.write_bytes(lzma.compress("\n".join([""] * 10 + lines).encode(), preset=1))
    return path


def test_shards_have_fresh_noise_and_the_same_bytes_on_any_number_of_cores(cli, crawl, tmp_path):
    (tmp_path / "test.txt").write_text("Щось інше. Знаю що кіт кіт кіт кіт!\n", encoding="utf-8")
    overrides = [
        f"text.path={crawl}",
        "noise.spell.aspell_words=20",
        "pretrain.corpus={shards:2,text:2}",
    ]
    overrides += [*SMALL, f"text.exclude=[{tmp_path / 'test.txt'}]"]
    one, two = (build(cli, tmp_path / str(n), *overrides, f"cores={n}") for n in (1, 2))
    assert one == two
    sources, targets = (
        {one[f"pretrain/shard00{n}/train.src-tgt.{side}.bin"] for n in (0, 1)}
        for side in ("src", "tgt")
    )
    assert (len(sources), len(targets)) == (2, 1)
    text = next(tmp_path.glob("1/stages/text-*/text.txt")).read_text(encoding="utf-8").splitlines()
    assert len(text) == len(set(text)) == 12**4 and "Знаю , що кіт кіт кіт кіт ." not in text


def test_an_interrupted_build_leaves_no_half_shard(cli, toy_text_file, tmp_path, monkeypatch):
    overrides = [f"text.path={toy_text_file}", "noise=mined", "pretrain.corpus.shards=3", *SMALL]
    whole, write = build(cli, tmp_path / "whole", *overrides), binarize.Binarizer.write

    def interrupted(self, folder, split, batches):
        counts = write(self, folder, split, batches)
        if folder.with_name("shard000").exists():
            raise KeyboardInterrupt
        return counts

    with monkeypatch.context() as patch:
        patch.setattr(binarize.Binarizer, "write", interrupted)
        assert cli("run", "corpus", f"output={tmp_path / 'cut'}", *overrides).status == 130
    assert [path.name for path in tmp_path.glob("cut/stages/*/shard*")] == ["shard000"]
    assert build(cli, tmp_path / "cut", *overrides) == whole


@pytest.mark.parametrize("size", [1, 97, 100, 12_000])
def test_shards_share_the_passes_evenly(size):
    config = corpus.CorpusConfig(3, 0, 0, 0, 100, 1)
    hands = [list(corpus.deal(range(size), size, 2.0, config, shard)) for shard in range(3)]
    assert sorted(itertools.chain(*hands)) == sorted([*range(size)] * 2)
    assert max(map(len, hands)) - min(map(len, hands)) <= 1


def test_a_third_language_needs_only_its_yaml(cli, tmp_path):
    parts = (
        ["Ich weiß", "Er hört", "Sie sagt"],
        ["Jörg", "Anna", "Tom", "niemand"],
        ["müde", "groß", "schön", "hier"],
        ["ist", "war", "bleibt"],
    )
    sentences = ["{}, dass {} {} {}.".format(*each) for each in itertools.product(*parts)]
    files = {
        "de.yaml": "code: de\nalphabet: abcdefghijklmnopqrstuvwxyzäöüß\naspell: de\n"
        "noise_rates: {mined: 1}",
        "text.txt": "\n".join(sentences[::2]),
        "gold.tsv": "\n".join(f"{each.replace(',', '')}\t{each}" for each in sentences[1::2]),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    keys = ("language", "text.path", "gold.path")
    paths = [f"{key}={tmp_path / name}" for key, name in zip(keys, files, strict=True)]
    phases = [
        f"{p}.{s}"
        for p in ("pretrain", "finetune")
        for s in ("updates=20", "tokens_per_update=500", "options.warmup_updates=2")
    ]
    outcome = cli(
        "run",
        "demo",
        *paths,
        *phases,
        "pretrain.corpus.text=1",
        "seeds=[1]",
        "cores=1",
        f"output={tmp_path / 'run'}",
    )
    assert outcome.status == 0, outcome.err
    [correction] = Corrector.load(tmp_path / "run/model").correct(["Er hört dass Jörg müde war."])
    assert (correction.corrected, correction.types) == (
        "Er hört, dass Jörg müde war.",
        ["punctuation"],
    )
    assert json.loads((tmp_path / "run/model/model.json").read_bytes())["language"]["code"] == "de"
    assert ("müde", "mode", 1) in read_rows(next(tmp_path.glob("run/stages/confusions-*/*.tsv")))
