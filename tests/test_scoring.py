"""`fairseq-gec score` and `Scorer`."""

import importlib.util
import json
import random
import re
import unicodedata

import pytest
import spacy
from commands import run
from errant.alignment import Alignment
from errant.en.merger import get_rule_edits
from spacy.tokens import Doc

from fairseq_gec import Scorer
from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.languages.language import Language
from fairseq_gec.scoring.errant import annotate, extract_edits
from fairseq_gec.scoring.tagging import BUILT_IN
from fairseq_gec.text.m2 import format_m2
from fairseq_gec.text.output import write_lines

GOLD = """\
S Я знаю що він прийде .
A 2 2|||Punctuation|||,|||REQUIRED|||-NONE-|||0
A 2 2|||Punctuation|||:|||REQUIRED|||-NONE-|||1
A 2 3|||G/Conjunction||||||REQUIRED|||-NONE-|||1

S Ми жили в <b> Львові , там гарно .
A 2 3|||Spelling|||у|||REQUIRED|||-NONE-|||0
A 7 8|||UNK|||гарно|||REQUIRED|||-NONE-|||0

S Тут немає стіл , і все .
A 2 3|||G/Case|||стола|||REQUIRED|||-NONE-|||0

S Сьогодні зовсім тихо .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
"""
OUTPUT = [
    "Я знаю , що він прийде .",
    "Ми жили в <b> Львові , там гарно .",
    "Тут немає столи , і все .",
    "Сьогодні зовсім тихо .",
]


@pytest.fixture
def score(cli, tmp_path):
    def call(*options, gold=GOLD, output=OUTPUT):
        (tmp_path / "gold, 1.m2").write_bytes(gold.encode())
        write_lines(tmp_path / "вивід.txt", output)
        return cli("score", tmp_path / "вивід.txt", "--gold", tmp_path / "gold, 1.m2", *options)

    return call


def counts(record):
    return record["tp"], record["fp"], record["fn"]


def errants_own_counts(folder, gold, hypothesis):
    sources = [
        line[2:] for line in gold.read_text(encoding="utf-8").split("\n") if line[:2] == "S "
    ]
    write_lines(folder / "source", sources)
    run("errant_parallel", "-orig", "source", "-cor", hypothesis, "-out", "hyp.m2", cwd=folder)
    return errant_compare(folder / "hyp.m2", gold)


def errant_compare(hypothesis, gold, *options):
    out = run("errant_compare", "-hyp", hypothesis, "-ref", gold, *options).stdout
    return tuple(map(int, re.search(r"^(\d+)\t(\d+)\t(\d+)", out, re.MULTILINE).groups()))


def test_correction_detection_and_maxmatch(score):
    [correction] = json.loads(score("--json").out)
    assert counts(correction) == (1, 1, 2)
    assert correction["f05"] == pytest.approx(5 / 11) and "tags:table-1" in correction["signature"]
    assert counts(json.loads(score("--json", "--detection").out)[0]) == (2, 0, 2)
    [maxmatch] = json.loads(score("--json", "--metric", "m2").out)
    assert counts(maxmatch) == (1, 1, 3) and maxmatch["signature"].startswith("metric:m2")
    assert re.search(r"вивід.txt +1 +1 +2 +50.00 +33.33 +45.45", score().out)


def test_files_as_people_save_them(score):
    saved = {"gold": "\ufeff" + GOLD.replace("\n\n", "\n \n\n").replace("\n", "\r\n")}
    saved["output"] = [*(f"{unicodedata.normalize('NFD', line)} \r" for line in OUTPUT), "", ""]
    assert score("--json", **saved).out == score("--json").out


def test_one_decomposed_line_among_composed_ones_makes_no_edit(tmp_path):
    (tmp_path / "gold.m2").write_text("S Мій край\n\nS Її гай\n", encoding="utf-8")
    output = ["Мій край", unicodedata.normalize("NFD", "Її гай")]
    assert Scorer(tmp_path / "gold.m2").score(output).fp == 0


def test_breakdowns(score):
    [record] = json.loads(score("--json", "--types").out)
    by_type = {name: counts(row) for name, row in record["by_type"].items()}
    expected = {"punctuation": (1, 0, 0), "euphony": (0, 0, 1), "case": (0, 0, 1)}
    assert by_type == expected | {"number": (0, 1, 0)}
    assert counts(record["by_operation"]["replace"]) == (0, 1, 2)
    assert record["by_gold_tag"]["G/Case"] == {"tp": 0, "fn": 1, "recall": 0}
    assert "G/Case" in score("--types").out


@pytest.mark.parametrize(
    ("language", "old", "new", "expected"),
    [
        ("uk", "-", ", —", "punctuation"),
        ("uk", "незнаю", "не знаю", "spelling"),
        ("uk", "пубертнатне", "пубертатне", "spelling"),
        ("uk", "Ви", "ви", "capitalisation"),
        ("uk", "вже", "уже", "euphony"),
        ("uk", "школа", "школою", "case"),
        ("uk", "був", "були", "number"),
        ("uk", "сказав", "сказала", "gender"),
        ("uk", "полягала", "полягає", "tense"),
        ("uk", "писав", "написав", "aspect"),
        ("uk", "по", "за", "preposition"),
        ("uk", "він прийшов", "прийшов він", "word order"),
        ("uk", "гроші", "кошти", "lexical"),
        ("ru", "книга", "книгой", "case"),
        ("ru", "решал", "решил", "aspect"),
        ("ru", "читаю", "читает", "person"),
        ("ru", "", "на", "preposition"),
        ("ru", "карова", "корова", "spelling"),
    ],
)
def test_error_types(language, old, new, expected):
    assert ErrorTypes(Language.load(language)).of(old, new) == expected


def random_sentences(rng, count):
    return [rng.choices(["в", "В", "і", "кіт", "коти", "не", ",", "—"], k=8) for _ in range(count)]


def changed(rng, words):
    words = list(words)
    for _ in range(rng.randint(0, 3)):
        start = rng.randint(0, len(words) - 1)
        words[start : start + rng.randint(0, 2)] = random_sentences(rng, 1)[0][: rng.randint(0, 2)]
    return words


def test_edits_equal_errants_on_whole_spacy_documents():
    rng, vocab = random.Random(0), spacy.blank("uk").vocab

    def document(words):
        tags = [vocab.strings[word.pos] for word in BUILT_IN.tag(words)]
        return Doc(vocab, words, pos=tags, lemmas=words)

    for source in random_sentences(rng, 1500):
        target = changed(rng, source)
        theirs = get_rule_edits(Alignment(document(source), document(target)))
        ours = extract_edits(source, target)
        assert [edit[:3] for edit in ours] == [(e.o_start, e.o_end, e.c_str) for e in theirs]


@pytest.mark.parametrize("detection", [False, True])
def test_counts_equal_errant_compares_with_several_references_and_repeats(tmp_path, detection):
    rng = random.Random(1)
    sources = random_sentences(rng, 300)
    gold = [annotate(source, [changed(rng, source) for _ in range(3)]) for source in sources]
    outputs = [rng.choice([*each.references(), changed(rng, each.words)]) for each in gold]
    for sentence in gold[::3]:
        sentence.annotators[0] += sentence.annotators[0][:1]
    write_lines(tmp_path / "gold", (line for each in gold for line in format_m2(each)))
    proposed = (annotate(source, [output]) for source, output in zip(sources, outputs, strict=True))
    write_lines(tmp_path / "hyp", (line for each in proposed for line in format_m2(each)))
    ours = Scorer(tmp_path / "gold", detection=detection).score(list(map(" ".join, outputs)))
    theirs = errant_compare(tmp_path / "hyp", tmp_path / "gold", *["-ds"] * detection)
    assert counts(ours.to_dict()) == theirs


@pytest.mark.parametrize(
    ("hypothesis", "detection", "expected"),
    [
        ("unlp/gec-only/valid.tgt.tok", False, 97.92),
        ("scoring/uk-cautious.tok", False, 60.23),
        ("scoring/uk-cautious.tok", True, 63.11),
        ("scoring/uk-weak.tok", False, 49.20),
    ],
)
def test_close_to_errants_own_commands(shared, hypothesis, detection, expected):
    scorer = Scorer(shared / "unlp/gec-only/valid.m2", detection=detection)
    assert 100 * scorer.score(shared / hypothesis).f05 == pytest.approx(expected, abs=0.2)


@pytest.mark.skipif(not importlib.util.find_spec("en_core_web_sm"), reason="no English model")
def test_the_english_model_gives_errants_exact_counts(shared, tmp_path):
    gold, hypothesis = (
        shared / "unlp/gec-fluency" / name for name in ("valid.m2", "valid.tgt.tok")
    )
    ours = Scorer(gold, spacy_model="en_core_web_sm").score(hypothesis)
    assert counts(ours.to_dict()) == errants_own_counts(tmp_path, gold, hypothesis)
    assert "tags:en_core_web_sm-" in ours.signature


def test_a_spacy_model_decides_how_edits_merge(score, tmp_path):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "ADP"})
    ruler.add([[{"ORTH": "бб"}]], {"POS": "CCONJ"})
    nlp.to_disk(tmp_path / "nlp")
    case = {"gold": "S жж\nA 0 1|||R|||юю бб|||REQUIRED|||-NONE-|||0\n", "output": ["юю бб"]}
    assert counts(json.loads(score("--json", **case).out)[0]) == (1, 0, 0)
    [record] = json.loads(score("--json", "--spacy-model", tmp_path / "nlp", **case).out)
    assert counts(record) == (0, 2, 1) and "tags:en_pipeline" in record["signature"]


def test_intervals_and_the_paired_test():
    gold = [annotate([f"слово{i}", "що"], [[f"слово{i}", ",", "що"]]) for i in range(200)]

    def system(right):
        return [" ".join(s.references()[0] if i in right else s.words) for i, s in enumerate(gold)]

    half, same, alike, better = Scorer(gold).compare(
        [system(range(*bounds)) for bounds in ((100,), (100,), (50, 152), (110,))]
    )
    assert half.intervals["recall"] == pytest.approx((0.43, 0.57), abs=0.01)
    assert (half.p_value, same.p_value) == (None, 1) and alike.p_value > 0.5
    # The intervals overlap, yet the gain is sure, since it is measured on the same sentences.
    assert better.intervals["f05"][0] < half.intervals["f05"][1] and better.p_value < 0.01


def test_the_share_of_references_in_the_top_n(score):
    second = ["Я знаю : він прийде .", "Ми жили у <b> Львові , там гарно .", "Тут .", "Тихо ."]
    [record] = json.loads(
        score("--json", output=map("\t".join, zip(OUTPUT, second, strict=True))).out
    )
    assert record["reference_in_top"] == [0.5, 0.75] and counts(record) == (1, 1, 2)


def test_the_report_marks_edits_and_keeps_text_as_text(score, cli, tmp_path):
    sources = "\n".join(line[2:] for line in GOLD.splitlines() if line.startswith("S "))
    records = cli("correct", "--tokenized", "--format=jsonl", "--nbest=2", stdin=sources).out
    assert score("--html", tmp_path / "a.html", output=records.splitlines()).status == 0
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert '<mark class="true" data-kind="punctuation"' in page and "edit threshold" in page
    assert "&lt;b&gt; Львові" in page and "top n" in page
    assert not re.search(r"(src|href)=|url\(", page)


@pytest.mark.parametrize(
    ("options", "files", "cause"),
    [
        ([], {"output": OUTPUT[:-1]}, "3 lines, but the gold has 4"),
        ([], {"output": [*OUTPUT[1:], OUTPUT[0]]}, "shifted"),
        ([], {"output": [re.sub(" ([,.])", r"\1", line) for line in OUTPUT]}, "not tokenised"),
        ([], {"output": [*OUTPUT[:3], "так " * 2000]}, "line 4"),
        ([], {"output": ['{"corrected": 1}'] * 4}, "line 1"),
        ([], {"gold": GOLD.replace("A 7 8", "A 7 x")}, "line 8"),
        ([], {"gold": ""}, "no sentences"),
        (["--spacy-model", "xx_absent"], {}, "xx_absent"),
        (["--metric", "m2", "--detection"], {}, "errant"),
        (["--language", "xx"], {}, "xx"),
    ],
)
def test_wrong_input_is_refused(score, options, files, cause):
    assert cause in score(*options, **files).refusal()


def test_scoring_imports_neither_fairseq_nor_torch(score, tmp_path):
    score()
    arguments = ["score", tmp_path / "вивід.txt", "--gold", tmp_path / "gold, 1.m2", "--types"]
    imports = run("python", "-X", "importtime", "-m", "fairseq_gec", *arguments).stderr
    assert " errant\n" in imports and " fairseq\n" not in imports and " torch._C\n" not in imports


@pytest.mark.parametrize("kind", ["tsv", "csv", "parallel", "m2"])
def test_raw_output_against_any_gold(cli, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    pairs = [
        ("Я знаю що по-моєму так.", "Я знаю, що по-моєму так."),
        ("Ми тоб то їдемо.", "Ми тобто їдемо."),
    ]
    write_lines(tmp_path / "gold.tsv", map("\t".join, pairs))
    write_lines(tmp_path / "gold.csv", ["target;source", *(f"{b};{a}" for a, b in pairs)])
    for name, lines in zip(("wrong", "right"), zip(*pairs, strict=True), strict=True):
        write_lines(tmp_path / name, lines)
    m2 = "S Я знаю що по - моєму так .\nA 2 2|||P|||,{0}\nS Ми тоб то їдемо .\nA 1 3|||S|||тобто{0}"
    write_lines(tmp_path / "gold.m2", [m2.format("|||REQUIRED|||-NONE-|||0\n")])
    gold = {"parallel": ["right", "--source", "wrong"], "m2": ["gold.m2", "--raw"]}
    out = cli("score", "right", "wrong", "--json", "--gold", *gold.get(kind, [f"gold.{kind}"])).out
    assert [(each["tp"], each["fp"], each["fn"]) for each in json.loads(out)] == [
        (2, 0, 0),
        (0, 0, 2),
    ]
