"""`fairseq-gec correct` and `Corrector`, mostly with the bundled model."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from commands import ROOT, run

from fairseq_gec import Corrector, Scorer
from fairseq_gec.models.names import BUNDLED
from fairseq_gec.text.files import MAX_LINE
from fairseq_gec.text.m2 import read_m2

WRONG, RIGHT = "Я знаю що він прийде.", "Я знаю, що він прийде."


@pytest.fixture(scope="module")
def uk():
    return Corrector.load("uk")


def test_the_sample_is_corrected_without_aspell_or_noise_on_stderr(tmp_path):
    for module in ("aspell", "ua_gec", "stanza", "sacremoses"):
        (tmp_path / f"{module}.py").write_text("raise ImportError")
    env = {"PYTHONPATH": str(tmp_path), "LC_ALL": "C"}
    result = run("fairseq-gec", "correct", ROOT / "scripts/sample.md", "--format=diff", env=env)
    assert result.stderr == "" and result.stdout.count("{+") >= 4
    assert result.stdout in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "track", "least"), [("uk", "gec-only", 0.72), ("uk-fluency", "gec-fluency", 0.65)]
)
def test_a_bundled_model_is_small_and_reaches_its_score(name, track, least, shared):
    assert sum(path.stat().st_size for path in (BUNDLED / name).iterdir()) < 20e6
    gold = read_m2(shared / "unlp" / track / "valid.m2")
    sources = [" ".join(each.words) for each in gold]
    corrections = Corrector.load(name).correct(sources, tokenized=True)
    assert Scorer(gold).score([each.corrected for each in corrections]).f05 > least
    assert not any(each.edits for each in corrections if each.source.startswith("# 0"))


@pytest.mark.parametrize(
    "text",
    [
        "Я живу в 東京 🙂 .",
        "Пишіть на a.b@c.com або на https://uk.wikipedia.org/wiki/Київ?a=1,2 сьогодні.",
        "Число 3,14 записано у змінній `код тут`.",
        "П'ять м’ячів і мʼясо лежать на столі.",
        "Старий за\u0301мок стоїть на\u00a0горі, і це спра\u00adведливии\u0306 вирок.",
        'Він сказав "так" [1] & <b>.',
        "This is an English line which , have error",
        "1 2 3 | 4,5 - 6",
        "Ми приїдемо 25-го квітня.",
        "ёлка",
        "  \t",
        "",
    ],
)
def test_right_text_comes_back_byte_for_byte(uk, text):
    assert uk.correct(text).corrected.removesuffix(".") == text.removesuffix(".")


@pytest.mark.parametrize("text", ["Рай :", "Рай"])
def test_a_short_line_is_not_continued(uk, text):
    assert uk.correct(text).corrected.rstrip(" .:") == "Рай"


@pytest.mark.parametrize(
    ("name", "pairs"),
    {
        "uk": [
            ("Нові правила набуває чинності завтра.", "Нові правила набувають чинності завтра."),
            ("Вона живе у великий місті.", "Вона живе у великому місті."),
            (
                "Згідно наказу директора, уроків не буде.",
                "Згідно з наказом директора, уроків не буде.",
            ),
            ("Це була помилкка.", "Це була помилка."),
            ("Ця інформацыя застаріла.", "Ця інформація застаріла."),
            ("ВАРТІСТЬ ЕЛЕКТРОЕНЕРГІІ", "ВАРТІСТЬ ЕЛЕКТРОЕНЕРГІЇ"),
            ("Ми пішлидодому.", "Ми пішли додому."),
            ("Це моя рідна краіна.", "Це моя рідна країна."),
            ("Це нове агенство.", "Це нове агентство."),
            ("Треба приняти рішення.", "Треба прийняти рішення."),
            ("Я хочу хочу їсти.", "Я хочу їсти."),
            ("Учора до нас приходила Даринка.",) * 2,
        ],
        "uk-fluency": [
            ("Я тоже приймав участь.", "Я теж брав участь."),
            ("Він самий кращий лікар.", "Він найкращий лікар."),
            ("Не можна стояти на протязі.",) * 2,
        ],
        "ru": [
            ("Девочка читал интересную книгу.", "Девочка читала интересную книгу."),
            ("Мы говорили о новая книга.", "Мы говорили о новой книге."),
            ("Ихний дом стоит у реки.", "Их дом стоит у реки."),
            ("Моя дачь учится в школе.", "Моя дочь учится в школе."),
            ("Я написал ему в телеграме.",) * 2,
            ("Что бы нам такое приготовить?",) * 2,
            ("Он встал ни свет ни заря.",) * 2,
        ],
    }.items(),
    ids=["uk", "uk-fluency", "ru"],
)
def test_the_bundled_models_mend_everyday_errors(name, pairs):
    wrong, right = zip(*pairs, strict=True)
    assert tuple(each.corrected for each in Corrector.load(name).correct(wrong)) == right


def test_a_latin_letter_in_a_cyrillic_word_is_corrected(uk):
    assert uk.correct("Наш кiт спить.").corrected == "Наш кіт спить."


def test_offsets_count_code_points(cli):
    record = json.loads(cli("correct", "--format", "jsonl", stdin="🙂🙂 Я незнаю.").out)
    [edit] = record["edits"]
    assert record["source"][edit["start"] : edit["end"]] == "незнаю"
    assert (edit["replacement"], edit["type"]) == ("не знаю", "spelling")
    assert record["corrected"] == "🙂🙂 Я не знаю." and 0 < edit["confidence"] <= 1


def test_long_lines_are_corrected_to_the_end(uk):
    assert uk.correct(" ".join([WRONG] * 8)).corrected == " ".join([RIGHT] * 8)
    for tokenized in (False, True):
        corrected = uk.correct("слово " * 1100 + ". " + WRONG, tokenized).corrected
        assert corrected.lower().count("слово") > 1050 and ", що він" in corrected[-20:]
    assert "я" * 100_000 in uk.correct(f"Це {'я' * 100_000} слово.").corrected


@pytest.mark.parametrize("count", [1, 5, 13])
def test_one_line_comes_back_for_each_line(cli, count):
    stdin = "".join(f"{i}. {WRONG}\n" for i in range(count))
    assert cli("correct", stdin=stdin).out == stdin.replace(WRONG, RIGHT)


def test_blank_lines_line_ends_and_byte_order_marks(cli):
    assert (
        cli("correct", stdin=f"\ufeff{WRONG}\r\n\n \n{WRONG}").out == f"{RIGHT}\r\n\n \n{RIGHT}\n"
    )


def test_a_file_in_another_encoding(cli, tmp_path):
    path = tmp_path / "мій текст, 1.txt"
    path.write_bytes(f"ok\n{WRONG}\n".encode("cp1251"))
    (tmp_path / "out").write_text("old")
    message = cli("correct", path, "-o", tmp_path / "out").refusal()
    assert all(part in message for part in (path.name, "line 2", "--encoding"))
    assert (tmp_path / "out").read_text() == "old"
    assert cli("correct", path, "--encoding", "cp1251", "-o", path).status == 0
    assert path.read_text(encoding="utf-8") == f"ok\n{RIGHT}\n"


@pytest.mark.parametrize("option", ["--format=m2", "--nbest=2"])
def test_only_corrected_text_may_replace_its_input(cli, tmp_path, option):
    (path := tmp_path / "essay.txt").write_text(WRONG, encoding="utf-8")
    assert "overwrite" in cli("correct", path, option, "-o", path).refusal()
    assert path.read_text(encoding="utf-8") == WRONG


def test_a_line_past_the_limit_is_refused(cli):
    assert "line 1 is longer" in cli("correct", stdin="так " * MAX_LINE).refusal()


def test_the_word_threshold_spares_punctuation():
    text = "Я знаю що вони жили в Львові."
    assert Corrector.load("uk").correct(text).corrected == "Я знаю, що вони жили у Львові."
    strict = Corrector.load("uk", ["decode.word_threshold=1"])
    assert strict.correct(text).corrected == "Я знаю, що вони жили в Львові."


def test_formats(cli):
    def output(name, *options):
        return cli("correct", "--format", name, *options, stdin=f"{WRONG} <b>").out

    assert output("diff") == "Я знаю{+,+} що він прийде. <b>\n"
    assert output("m2") == (
        "S Я знаю що він прийде . <b>\nA 2 2|||punctuation|||,|||REQUIRED|||-NONE-|||0\n\n"
    )
    assert ">,</ins> що він прийде. &lt;b&gt;</p>" in output("html")
    assert output("text", "decode.threshold=1", "tokenizer=moses") == f"{WRONG} <b>\n"


def test_nbest_lists_are_distinct_and_ordered(cli):
    record = json.loads(cli("correct", "--nbest=4", "--format=jsonl", stdin=f"{WRONG} {WRONG}").out)
    texts, scores = zip(*(each.values() for each in record["nbest"]), strict=True)
    assert texts[0] == f"{RIGHT} {RIGHT}" and len(set(texts)) == 4
    assert list(scores) == sorted(scores, reverse=True)


def test_a_word_level_checkpoint_keeps_the_words_that_it_lacks(cli, text_checkpoint):
    for beam in (1, 3):
        options = ["--model", text_checkpoint, f"decode.beam={beam}"]
        out = cli("correct", *options, stdin="кіт ну спить але шо\nпес 東京 біжить\n").out
        assert out.startswith("кіт спить, але що\n") and "東京" in out and "<unk>" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.txt"], "absent.txt"),
        (["--model", "absent"], "absent"),
        (["--model", ROOT / "scripts"], "model.json"),
        (["--model", ROOT / "pyproject.toml"], "checkpoint"),
        (["decode.treshold=1"], "decode.treshold"),
        (["decode.beam=many"], "decode.beam"),
        (["decode.threshold=7"], "decode.threshold"),
        (["tokenizer=spacy"], "lossless"),
        (["--format", "pdf"], "pdf"),
        (["--nbest", "1000"], "--nbest"),
        (["--encoding", "klingon"], "klingon"),
        (["-o", "absent/out.txt"], "absent/out.txt"),
    ],
)
def test_wrong_options_are_refused(cli, arguments, cause):
    assert cause in cli("correct", *arguments).refusal()


def test_checkpoints_with_swapped_dictionary_entries_are_refused(cli, toy_checkpoints, tmp_path):
    state = torch.load(toy_checkpoints[0])
    for side in ("source", "target"):
        vocabulary = state["task_state"]["lexicon"][side]
        *rest, a, b = vocabulary["symbols"]
        vocabulary["symbols"] = (*rest, b, a)
    torch.save(state, tmp_path / "swapped.pt")
    models = ["--model", toy_checkpoints[1], "--model", tmp_path / "swapped.pt"]
    message = cli("correct", *models).refusal()
    assert str(toy_checkpoints[1]) in message and "swapped.pt" in message


def test_a_checkpoint_that_pickles_a_callable_is_refused(cli, tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"cfg": Touch()}, tmp_path / "bad.pt")
    assert "refused" in cli("correct", "--model", tmp_path / "bad.pt").refusal()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "name", ["weights-1.safetensors", "model.json", "dict.txt", "subwords.model"]
)
def test_a_truncated_model_folder_is_refused(cli, tmp_path, name):
    folder = shutil.copytree(BUNDLED / "uk", tmp_path / "uk")
    (folder / name).write_bytes((folder / name).read_bytes()[:999])
    assert str(folder) in cli("correct", "--model", folder, stdin=WRONG).refusal()


def test_other_languages_of_the_same_script_are_left_alone():
    foreign = [
        "Я знаю что он придёт но не знаю когда.",
        "Вчера децата играеха навън докато стана тъмно.",
        "Той каза че няма да дойде но ние го чакахме.",
        "Ён сказаў што не прыйдзе.",
    ]
    corrections = Corrector.load("uk").correct(
        [*foreign, "Я знаю що він прийде на вокзал воврем’я."]
    )
    assert [each.corrected for each in corrections[:-1]] == foreign
    assert corrections[-1].corrected.startswith("Я знаю, що")


def test_a_sentence_full_of_misspellings_is_not_taken_for_another_language():
    assert "любит" in Corrector.load("ru").correct("Он очинь любет четать книшки.").corrected
