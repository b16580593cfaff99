import csv
import io
import json
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from commands import command_line

from fairseq_gec import Answer, Assessor, Corrector, Edit, Exercise, InputError, Scorer
from fairseq_gec.assessment import labels, measures, paper_rules
from fairseq_gec.assessment.blanks import Sentence
from fairseq_gec.models.names import BUNDLED, bundled_names
from fairseq_gec.text.exercise_files import read_exercises, read_rows
from fairseq_gec.text.m2 import read_m2


@pytest.fixture(scope="module")
def ru():
    return Assessor.load("ru")


def record(marked, **of_answers):
    [row] = read_rows(["text\n", marked], "a.csv")
    fields = row.exercise.fields
    return {"id": 7, **fields, "answers": [each | of_answers for each in fields["answers"]]}


def judged(assessor, marked, rule=None, **of_answers):
    return assessor.assess([record(marked, **of_answers)], rule)[0].answers


def lines(*records):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)


def test_the_bundled_model_is_small_and_reaches_its_scores(ru, shared):
    assert sum(path.stat().st_size for path in (BUNDLED / "ru").iterdir()) < 20e6
    answers = measures.labelled(ru.assess(read_exercises(shared / "relco/dev.jsonl")))
    assert measures.balanced_accuracy(answers) > 80
    gold = read_m2(shared / "gera/GERA.dev.m2")
    corrections = Corrector.load("ru").correct([" ".join(s.words) for s in gold], tokenized=True)
    assert Scorer(gold).score([each.corrected for each in corrections]).f05 > 0.61


@pytest.mark.parametrize("rule", ["contrast", "top3", "all"])
def test_an_error_has_a_suggestion_and_a_reason(ru, rule):
    [answer] = judged(ru, "Мы вернулись домой из [школа|школы] поздно.", rule)
    assert (answer.verdict, answer.suggestions[0]) == ("error", "школы")
    assert answer.reason == "“из” takes the genitive: “школы”."
    cause = {"category": "case", "expected": "genitive", "given": "nominative", "head": "из"}
    assert answer.to_record()["cause"] == cause


@pytest.mark.parametrize(
    ("model", "marked", "verdict", "reason"),
    [
        ("uk", "Я подарував книжку [брату|братові].", "alternative", "variants"),
        ("uk", "Я вірю [лікарю|лікареві].", "alternative", "variants"),
        ("ru", "Мы гордимся своей [страною|страной].", "alternative", "variants"),
        ("ru", "Налей мне [чаю|чая].", "alternative", "variants"),
        ("ru", "Я думаю о [сестра|сестре].", "error", "“о” takes the locative"),
        ("ru", "Я думаю о [лесу|лесе].", "error", "in case"),
        ("ru", "Это [новая|новый] дом.", "error", "with “дом” in gender"),
        ("uk", "Діти [грає|грають] у дворі.", "error", "subject “Діти” in number"),
    ],
)
def test_grammar_decides_first(model, marked, verdict, reason):
    """Whatever the model says: these settings turn each of its verdicts round."""
    contrary = "error_above=0" if verdict == "alternative" or "лесу" in marked else "error_above=1"
    [answer] = judged(Assessor.load(model, [contrary]), marked)
    assert answer.verdict == verdict and reason in answer.reason
    assert not answer.needs_review or "лесу" in marked


def test_reasons_in_the_teachers_language(cli):
    out = cli("assess", "--explain", "ru", stdin="text\nМы шли из [школа|школы].\n").out
    assert "требует родительного падежа" in out


def test_a_broken_exercise_spares_the_others(ru):
    sound = record("Мы шли из [школа|школы].")
    first, broken, last = ru.assess_each([sound, {"text": 1}, sound])
    assert isinstance(broken, InputError) and first == last == ru.assess([sound])[0]


def test_a_table_does_not_repeat_a_paragraph(cli):
    stdin = lines(record("Мы долго шли из [школа|школы] домой. " * 300))
    rows = list(csv.DictReader(io.StringIO(cli("assess", "--format", "csv", stdin=stdin).out)))
    assert len(rows) == 300 and [bool(row["text"]) for row in rows[:2]] == [True, False]
    assert "из [школа] домой" in rows[-1]["context"]


def test_every_bundled_model_has_a_rule():
    assert all((BUNDLED / name / "assessment.json").is_file() for name in bundled_names())


def test_animacy_is_no_mere_variant(ru):
    [answer] = judged(ru, "Я вижу [новых|новые] дома.")
    assert answer.verdict == "error" and answer.cause.category in ("case", "animacy")


def test_another_right_form_is_an_alternative(ru):
    [answer] = judged(ru, "Он [любил|любит] гулять по вечерам.")
    assert answer.verdict == "alternative" and not answer.suggestions


def test_dependent_answers_are_judged_together(ru):
    together = judged(ru, "Я купил [новые|новую] [книги|книгу] в магазине.")
    [alone] = judged(ru, "Я купил [новые|новую] книгу в магазине.")
    assert [each.verdict for each in together] == ["alternative"] * 2 and alone.verdict == "error"


@pytest.mark.parametrize(
    "marked",
    [
        "Он [ ещё  не  пришёл |еще не пришел].",
        "Это [за́мок|дом|замок].",
        "Это [д’Артаньян|д'Артаньян].",
        "Он вышел [из - за|из-за] угла.",
        "Это [мои\u0306|мой] дом.",
    ],
)
def test_what_makes_no_difference(ru, marked):
    [answer] = judged(ru, marked)
    assert (answer.verdict, answer.p_error, answer.needs_review) == ("correct", 0, False)


@pytest.mark.parametrize("rule", ["contrast", "top3"])
@pytest.mark.parametrize(
    ("given", "more", "reason"),
    [
        ("", {}, "is no answer"),
        ("?", {}, "no answer"),
        ("книги", {"options": ["книги", "книгу"]}, "expected"),
        ("газету", {"options": ["книги", "книгу"]}, "options"),
        ("book", {}, "alphabet"),
        ("книгy", {}, "alphabet"),
        ("кнегу", {}, "dictionary"),
        ("=1+1", {}, "alphabet"),
    ],
)
def test_errors_whatever_the_model_says(ru, rule, given, more, reason):
    [answer] = judged(ru, f"Я читаю [{given}|книгу] дома.", rule, **more)
    assert (answer.verdict, answer.needs_review, answer.suggestions) == ("error", False, ["книгу"])
    assert reason in answer.reason


def test_another_lemma_never_passes_without_review():
    lenient = Assessor.load("ru", ["error_above=1", "pass_below=1"])
    answers = [
        judged(lenient, f"Он {answer} книгу.")[0]
        for answer in ("[купил|читал]", "[вчера читал|читал]", "[прочитал|читал]", "сел [за|на]")
    ]
    assert [each.verdict for each in answers] == ["alternative"] * 4
    assert [each.needs_review for each in answers] == [True, True, False, False]


def test_paragraphs_phrases_endings_and_answers_with_nothing_expected(ru):
    sentence = "Мы живём в [большой город|большом городе] давно."
    [alone] = judged(ru, sentence)
    [inside] = judged(ru, "Это наш дом. " * 400 + sentence + " Там тихо.")
    assert alone.verdict == "error" and inside.p_error == pytest.approx(alone.p_error, abs=0.01)
    assert judged(ru, "и так далее " * 900 + sentence.lower())[0].verdict == "error"
    assert judged(ru, "Мы вышли из школ[а|ы].")[0].reason == "“из” takes the genitive: “школы”."
    [wrong], [right] = (judged(ru, f"Мы вышли из [{w}|] поздно.") for w in ("школой", "школы"))
    assert (wrong.verdict, right.verdict, right.needs_review) == ("error", "alternative", True)
    assert "школы" in wrong.suggestions
    assert judged(ru, "Мы ждём [празника|].")[0].suggestions == ["праздника"]


def test_the_prior_moves_the_probability(ru):
    marked = "Он [любил|любит] гулять."
    assert (
        judged(Assessor.load("ru", ["prior=0.3"]), marked)[0].p_error
        < judged(ru, marked)[0].p_error
    )


@pytest.mark.parametrize(
    ("changed", "top", "is_error"),
    [("---xxxx", 3, True), ("---xxx-", 3, False), ("--x----", 3, True), ("------x", 7, True)],
)
def test_the_papers_steps(changed, top, is_error):
    changes = [None if each == "-" else each for each in changed]
    assert paper_rules._opinion(changes, top).is_error == is_error


def test_a_change_beside_an_answer_does_not_change_it():
    sentence = Sentence(("a", "b", "c"), 1, 2)
    beside = [Edit(0, 1, "x"), Edit(1, 1, ","), Edit(1, 2, "b ,"), Edit(0, 2, "b a")]
    assert [paper_rules.replacement(sentence, [edit]) for edit in beside] == [None] * 4
    assert paper_rules.replacement(sentence, [Edit(1, 2, "x")]) == "x"


def test_threads_get_what_one_caller_gets(ru):
    exercises = [
        Exercise(f"Я вижу {w}.", [Answer(7, 7 + len(w), "дом")]) for w in ("дома", "дому") * 6
    ]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda e: ru.assess([e]), exercises)) == [
            ru.assess([e]) for e in exercises
        ]


def test_ukrainian_needs_its_own_model(cli, ru):
    exercise = record("Ми повернулися зі [школа|школи] пізно.")
    with pytest.raises(InputError, match="--model"):
        ru.assess([exercise])
    assert "--model" in cli("assess", stdin=lines(record("She [go|goes] home."))).refusal()
    assert (
        "--model"
        in cli("assess", "--model", "uk", stdin=lines(record("Это [мой|мой] дом."))).refusal()
    )
    outcome = cli("assess", "--model", "uk", stdin=lines(exercise))
    assert json.loads(outcome.out)["answers"][0]["verdict"] == "error"
    assert not outcome.err
    ensemble = cli("assess", "--model", "uk", "--model", "uk-fluency", stdin=lines(exercise))
    assert "not calibrated" in ensemble.err


def test_broken_rows_are_reported_and_the_others_assessed(cli, tmp_path):
    good = record("Я читаю [книгу|книгу].", own=[1]) | {"pupil": "Аня"}
    spans = ([(0, 99)], [(0, 3), (2, 5)], [("0", 1)], [(3, 1)])
    broken = [good | {"answers": [{"start": a, "end": b} for a, b in each]} for each in spans]
    text = "not json\n" + lines(good, *broken, [1], good | {"text": "я" * 60_000}, good)
    outcome = cli("assess", "-o", tmp_path / "out", stdin=text)
    assert outcome.status == 2
    assert [line.split("line ")[1][0] for line in outcome.err.splitlines()] == list("1345678")
    verdict = {
        "verdict": "correct",
        "p_error": 0,
        "needs_review": False,
        "suggestions": [],
        "reason": "",
        "cause": None,
    }
    written = list(map(json.loads, (tmp_path / "out").read_bytes().splitlines()))
    assert written == [good | {"answers": [good["answers"][0] | verdict]}] * 2


def test_each_line_of_standard_input_is_answered_at_once():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command_line("fairseq-gec", "assess"), **pipes) as process:
        for given, verdict in (("школы", "correct"), ("школой", "error")):
            print(
                lines(record(f"Я иду из [{given}|школы].")), end="", file=process.stdin, flush=True
            )
            assert json.loads(process.stdout.readline())["answers"][0]["verdict"] == verdict


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"Да, из [школа|школы]."\n',
        "\ufeffКласс 5;;\r\n\r\nID; Sentence;\r\n1;Да, из [школа|школы].;\r\n;;\r\n",
        'text\tid\n"Да, из [школа| школы ]."\t1',
        "text\nДа, из [школа|школы].\n",
    ],
)
def test_a_spreadsheet_as_people_save_it(tmp_path, content):
    (tmp_path / "a.CSV").write_bytes(content.encode())
    [exercise] = read_exercises(tmp_path / "a.CSV")
    [answer] = exercise.answers
    assert (exercise.text, exercise.given(answer), answer.expected) == (
        "Да, из школа.",
        "школа",
        ("школы",),
    )


def test_relcos_format_with_four_or_six_columns(tmp_path):
    rows = ["Из\tNone\tNone\t1", "школ\tшколы\tMA\t1"]
    for more, category in (("", None), ("\tNumber\tHard", "Number")):
        (tmp_path / "a.txt").write_text("".join(f"{r}{more}\n" for r in rows) + "\n@@@\n", "utf-8")
        [answer] = read_exercises(tmp_path / "a.txt")[0].answers
        assert (answer.start, answer.end, answer.label) == (3, 7, "alternative")
        assert (answer.fields.get("category"), answer.fields.get("hard", False)) == (
            category,
            bool(more),
        )


def test_relcos_two_formats_agree(shared):
    assert read_exercises(shared / "relco/dev.conll") == read_exercises(shared / "relco/dev.jsonl")


@pytest.mark.parametrize("name", ["a.csv", "a.conll", "a.jsonl"])
def test_any_text_gives_exercises_or_clear_faults(name):
    rng, parts = (
        random.Random(0),
        [*'[]|,;\t"{}\n\r', "text", "да", "None", "1", "label", "options"],
    )
    for _ in range(2000):
        text = rng.choice(["", "text,label\n"]) + "".join(rng.choices(parts, k=rng.randrange(25)))
        try:
            rows = list(read_rows(io.StringIO(text, newline=""), name))
        except InputError as error:
            assert "header" in str(error) or "quote" in str(error) or "columns" in str(error)
        else:
            assert all(bool(row.exercise) != bool(row.fault) for row in rows)


def test_a_learners_text_stays_text(cli):
    marked = ["=Я читаю [=1+1|книгу].", "Я читаю [<script>|книгу].", "Я читаю [газету|книгу]."]
    stdin = lines(*map(record, marked))
    table = cli("assess", "--format", "csv", stdin=stdin).out.removeprefix("\ufeff")
    first = next(csv.DictReader(io.StringIO(table)))
    assert (first["answer"], first["text"][:2], first["verdict"]) == ("'=1+1", "'=", "error")
    page = cli("assess", "--format", "html", "error_above=1", stdin=stdin).out
    assert "<script>" not in page
    assert page.index("газету") < page.index("Decided") < page.index("&lt;script&gt;")


@pytest.fixture
def labelled_file(tmp_path):
    nouns = [
        "книг",
        "газет",
        "школ",
        "машин",
        "картин",
        "комнат",
        "лампад",
        "стен",
        "звёзд",
        "рыб",
        "гор",
        "карт",
    ]
    records = [record(f"Я вижу [{n}ой|{n}у] там.", label="error") for n in nouns]
    records += [record(f"Он [видел|видит] {n}у там.", label="alternative") for n in nouns]
    (tmp_path / "labels.jsonl").write_text(lines(*records), encoding="utf-8")
    return tmp_path / "labels.jsonl"


def test_the_report_measures_every_rule(cli, labelled_file, comet_command, tmp_path):
    arguments = ["assess", labelled_file, "--report", tmp_path / "report.md", "reranker=comet"]
    assert len(cli(*arguments, f"reranker.command={comet_command}").out.splitlines()) == 24
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert all(report.count(f"| {rule} ") == 3 for rule in ("contrast", "top3", "all", "reranked"))
    assert all(part in report for part in ("12 errors", "| case ", "Calibration", "sent to review"))
    assert cli(*arguments, "reranker.command=absent").status == 0
    assert "was not run" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_refitting_follows_a_platforms_own_labels(cli, labelled_file, tmp_path):
    text = labelled_file.read_text(encoding="utf-8")
    swapped = (
        text.replace('"error"', '"x"')
        .replace('"alternative"', '"error"')
        .replace('"x"', '"alternative"')
    )
    labelled_file.write_text(swapped, encoding="utf-8")
    assert cli("run", "refit", f"labels={labelled_file}", f"output={tmp_path / 'fit'}").status == 0
    refitted = Assessor.load(tmp_path / "fit/model")
    assert judged(refitted, "Он [видел|видит] дом там.")[0].verdict == "error"
    labelled_file.write_text(text.splitlines()[0], encoding="utf-8")
    assert (
        "10 answers"
        in cli("run", "refit", f"labels={labelled_file}", f"output={tmp_path / 'b'}").refusal()
    )


def test_no_sentence_is_both_trained_and_fitted_on(shared):
    trained, fitted = labels.split(read_exercises(shared / "relco/train.jsonl"), 0.3)
    assert trained and not set(map(labels.group_of, trained)) & set(map(labels.group_of, fitted))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rule", "best"], "top3"),
        (["prior=1"], "prior"),
        (["colour=red"], "colour"),
        (["calibration=in.jsonl"], "in.jsonl is damaged"),
        (["-o", "in.jsonl"], "overwrite"),
        (["--report", "report.md"], "label"),
        (["--rule", "reranked", "reranker=comet", "reranker.command=absent"], "unbabel-comet"),
    ],
)
def test_wrong_options_are_refused(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.jsonl").write_text(lines(record("Я вижу [дома|дом].")), encoding="utf-8")
    assert cause in cli("assess", "in.jsonl", *arguments).refusal()
