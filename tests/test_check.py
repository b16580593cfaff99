"""`check`: spans, explanations, preferences and formats."""

import json
from itertools import pairwise
from random import Random

import pytest
from proposers import checker_with, schoolteacher
from test_document_properties import DEBRIS, HTML, MARKDOWN, document

from fairseq_gec import Checker, Corrector, InputError
from fairseq_gec.correction.checking.marking import applied
from fairseq_gec.languages.data_files import DATA
from fairseq_gec.languages.explanations.cause import GROUP_OF, Change
from fairseq_gec.languages.explanations.causes import Causes
from fairseq_gec.languages.explanations.messages import messages_in
from fairseq_gec.languages.language import Language
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.files import read_yaml

checker = checker_with(schoolteacher)


def shown(findings):
    return [(each.text, *each.replacements[:1]) for each in findings]


@pytest.mark.parametrize(
    ("code", "marked", "rule", "part"),
    [
        (
            "uk",
            "Я бачу [|,] що він спить .",
            "COMMA_CLAUSE",
            "opens the clause that starts with “що”",
        ),
        ("uk", "Це дім [|,] у якому ми жили .", "COMMA_CLAUSE", "“у якому”"),
        ("uk", "Коли він спить [|,] ми мовчимо .", "COMMA_CLAUSE", "closes"),
        ("uk", "Він білий [|,] як сніг .", "COMMA_MISSING", "missing"),
        ("uk", "Мамо [|,] іди сюди .", "COMMA_ADDRESS", "“Мамо”"),
        ("uk", "Він [|,] мабуть , спить .", "COMMA_ASIDE", "“мабуть”"),
        ("ru", "Он шёл [|,] напевая песню .", "COMMA_GERUND", "“напевая”"),
        ("ru", "Вот дом [|,] построенный дедом .", "COMMA_PARTICIPLE", "построенный"),
        ("ru", "Он мал [|,] но силён .", "COMMA_CONTRAST", "“но”"),
        (
            "uk",
            "Ми діяли згідно з [плану|планом] .",
            "PREPOSITION_CASE",
            "“згідно з” takes the instrumental",
        ),
        ("ru", "Мы шли из [старая школа|старой школы] .", "PREPOSITION_CASE", "genitive"),
        ("uk", "Це [нова|новий] дім .", "AGREEMENT", "“дім” in gender"),
        ("ru", "Наши дети [спит|спят] .", "SUBJECT_VERB", "“дети” in number"),
        ("ru", "Кот и пёс [спит|спят] .", "WORD_FORM", "plural"),
        ("uk", "Ми [спали|спимо] .", "WORD_FORM", "present"),
        ("uk", "Тут шість [коти|котів] .", "NUMERAL", "“шість”"),
        ("uk", "Це [мясо|м'ясо] .", "APOSTROPHE", "apostrophe"),
        ("uk", "Це [кiт|кіт] .", "FOREIGN_LETTER", "“i”"),
        ("uk", "Я [небачу|не бачу] .", "NEGATION_APART", "verb"),
        ("uk", "Він жив [в|у] Львові .", "EUPHONY", "consonants"),
        ("uk", "Вона [у|в] Одесі .", "EUPHONY", "vowels"),
        ("ru", "Это [карова|корова] .", "MISSPELLING", "dictionary"),
        ("ru", "Это [кот|кит] .", "WORD_CHOICE", "“кит”"),
    ],
)
def test_a_cause_is_named_only_where_the_words_show_it(code, marked, rule, part):
    before, old, new, after = marked.replace("[", "|").replace("]", "|").split("|")
    start = len(before.split())
    edit = Edit(start, start + len(old.split()), new)
    cause = Causes(Language.load(code)).of(Change(f"{before} {old} {after}".split(), edit))
    assert cause.rule == rule and part in messages_in("en").of(cause, old, new, code)


def test_every_language_has_every_message():
    english, *others = (read_yaml(DATA / c / "messages.yaml")["rules"] for c in ("en", "uk", "ru"))
    assert all(each.keys() == english.keys() for each in others)
    assert {key.split()[0] for key in english} == {*GROUP_OF, "ANSWER"}


def test_a_sign_is_shown_on_a_word():
    text = "🙂 Я **знаю** що він ну прийде, і 🙂 але незнаю що далі"
    found = checker.check(text, "markdown")
    assert shown(found) == [
        ("знаю**", "знаю**,"),
        (" але", ", але"),
        ("незнаю", "не знаю"),
        (" що", ", що"),
        ("далі", "далі."),
    ]
    assert all(text[each.start : each.end] == each.text for each in found)


@pytest.mark.parametrize(
    ("syntax", "signs"),
    [("markdown", MARKDOWN), ("html", HTML), ("text", [", ", ". ", "\n", " - "])],
)
def test_the_sure_findings_are_what_correct_changes(syntax, signs):
    rng, corrector = Random(1), checker.finder("uk").corrector
    for text in (document(rng, signs) for _ in range(300)):
        found = checker.check(text, syntax, language="uk")
        sure = applied(text, (each for each in found if each.is_sure))
        assert sure == corrector.correct(text, syntax=syntax).corrected, text


def test_any_input_gives_ordered_spans_that_are_not_empty():
    rng = Random(2)
    for text in (document(rng, DEBRIS) for _ in range(300)):
        found = checker.check(text, rng.choice(["text", "markdown", "html"]))
        assert all(text[each.start : each.end] == each.text != "" for each in found)
        assert all(a.end <= b.start for a, b in pairwise(found))


def test_doubts_are_shown_but_not_applied():
    found = checker.check("Ми приймали участь у зборах, і там були брумбзики.")
    assert [(f.rule, f.replacements, f.is_sure) for f in found] == [
        ("USAGE", ["брали"], False),
        ("UNKNOWN_WORD", [], False),
    ]
    assert "принимать участие" in found[0].message
    assert "calque" in checker.check("Ми приймали участь.", explain="en")[0].message


def test_each_paragraph_has_its_own_language():
    found = checker.check("Я незнаю, де він живе.\n\nЯ незнаю, где он живёт.\n\nI do not know.")
    assert [(f.language, f.message[:7]) for f in found] == [("uk", "Частку "), ("ru", "Частица")]


def test_a_personal_word_is_right_in_all_its_forms():
    text = "Ми бачили брумбзика, брумбзиків і кракозябру з брумбзиками."
    assert len(checker.check(text)) == 4
    assert shown(checker_with(schoolteacher, ["Брумбзик"]).check(text)) == [("кракозябру",)]


@pytest.mark.parametrize("name", ["COMMA_CLAUSE", "comma_clause", "punctuation"])
def test_a_rule_or_a_type_is_ignored(name):
    found = checker_with(schoolteacher, ignore=[name]).check("Я бачу що він незнає.")
    assert shown(found) == [("незнає", "не знає")]


def test_correct_follows_the_same_preferences(cli, tmp_path):
    (words := tmp_path / "words.txt").write_bytes("\ufeff# mine\r\n\r\nНезнаю\r\n".encode())
    stdin = "Я незнаю, де цей кiт.\n"
    assert cli("correct", "--dictionary", words, stdin=stdin).out == "Я незнаю, де цей кіт.\n"
    assert "не знаю, де цей кiт" in cli("correct", "--ignore", "FOREIGN_LETTER", stdin=stdin).out
    assert "comas" in cli("correct", "--ignore", "comas").refusal()
    with pytest.raises(InputError, match="lists"):
        Corrector.load("uk", dictionary="слово")


def test_the_command_prints_as_a_linter_does(cli, tmp_path):
    (file := tmp_path / "a.md").write_text("# Назва\r\n\r\nЯ незнаю. \x1b[2J`<b>`\r\n", "utf-8")
    outcome = cli("check", file, "--explain", "en")
    assert outcome.status == 1 and "\x1b" not in outcome.out
    head, _, marks = outcome.out.splitlines()[:3]
    assert head.startswith(f"{file}:3:3: NEGATION_APART") and marks == "      ^^^^^^ → не знаю"
    record = json.loads(cli("check", file, "--format", "jsonl").out.splitlines()[0])
    place = {"file": str(file), "line": 3, "column": 3, "start": 13, "end": 19, "text": "незнаю"}
    assert record.items() >= place.items()
    assert "<b>" not in cli("check", "--format", "html", stdin="Я незнаю, що таке <b>.").out
    assert cli("check", stdin="12 + 5\n").status == 0
    assert "absent" in cli("check", "absent.txt").refusal()


def test_the_bundled_models_flag_everyday_errors(shared):
    bundled = Checker.load()
    for code in ("uk", "ru"):
        table = (shared / f"everyday/{code}.dev.tsv").read_text("utf-8").splitlines()
        columns = dict(
            zip(
                table[0].split("\t"),
                zip(*(r.split("\t") for r in table[1:]), strict=True),
                strict=True,
            )
        )
        right = [each.split(" ||| ")[0] for each in columns["right"]]
        assert sum(map(bool, bundled.check(columns["wrong"]))) >= 0.87 * len(right)
        assert sum(map(bool, bundled.check(right))) <= 0.05 * len(right)
