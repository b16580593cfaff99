from collections import Counter
from random import Random

import pytest

from fairseq_gec import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.confusion.sets import ConfusionSets, read_rows, write_confusions
from fairseq_gec.preprocess.confusion.speller import AspellSets
from fairseq_gec.preprocess.noise import Materials
from fairseq_gec.preprocess.noise.endings import EndingNoise
from fairseq_gec.preprocess.noise.grammar import GrammarNoise
from fairseq_gec.preprocess.noise.letters import LetterNoise
from fairseq_gec.preprocess.noise.mined import MinedNoise
from fairseq_gec.preprocess.noise.morphology import MorphologyNoise
from fairseq_gec.preprocess.noise.spell import Errors, SpellNoise
from fairseq_gec.preprocess.noise.writing import WritingNoise

UK = Language.load("uk")
NONE = Errors(0, 0, {"delete": 1})


def noised(noise, sentence, times=300, gold=(), language=UK):
    corrupt, rng = noise.prepare(Materials(language, lambda: gold)), Random(1)
    return Counter(" ".join(corrupt(sentence.split(), rng)) for _ in range(times))


def spell(tokens=NONE, characters=NONE, path=None):
    return SpellNoise(tokens, characters, "ultra", 0, 10, path)


def test_aspell_goes_on_past_words_that_break_it(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    words = ["2007р", "мама" * 30, "naïve", "жене", "м'яч", "🙂", "будь-який"]
    sets = ConfusionSets(AspellSets(UK, "ultra", 10)(words))
    assert set(sets) - {"жене"} == {"м'яч", "будь-який"}
    assert "м'яча" in sets.counts("м'яч") and "м'яч" not in sets.counts("м'яч")
    assert 0 < len(sets.counts("будь-який")) <= 10


def test_spell_noise_replaces_words_and_punctuation_but_never_by_themselves(tmp_path):
    write_confusions(tmp_path / "sets", [("м'яч", each, 1) for each in ("меч", "м'яча", "м'яч")])
    results = noised(spell(Errors(1, 0, {"replace": 1}), path=str(tmp_path / "sets")), "М'яч ,")
    assert {each.split()[0] for each in results} == {"Меч", "М'яча"}
    assert "," not in {each.split()[1] for each in results}


def test_a_swap_loses_no_token_and_an_inserted_letter_brings_no_space():
    assert set(noised(spell(tokens=Errors(0.3, 0, {"swap": 1})), "а б в")) == {"б а в", "а в б"}
    inserted = noised(spell(characters=Errors(0.2, 0, {"insert": 1})), "слово")
    assert all(len(each) == 6 and " " not in each for each in inserted)


def test_token_errors_follow_the_clipped_normal_distribution():
    noise = spell(tokens=Errors(0.15, 0.2, {"delete": 1}))
    results = noised(noise, "а " * 40, times=4000)
    deleted = sum((40 - len(each.split())) * count for each, count in results.items())
    assert deleted / 40 / 4000 == pytest.approx(0.176, abs=0.01)


def test_grammar_noise_breaks_a_word_or_a_whole_phrase():
    sentence = "бачу нову книгу"
    assert {"бачить нову книгу", "бачу новий книгу"} & set(
        noised(GrammarNoise(0.3, 0, 0, 0), sentence)
    )
    phrases = set(noised(GrammarNoise(0, 0.5, 0, 0), sentence))
    assert {"бачу нової книги", "бачу новою книгою"} <= phrases and "бачу нову книги" not in phrases
    assert len(noised(GrammarNoise(0, 0, 1, 0), "іду до школи")) > 2


def test_wrong_endings_are_those_of_the_same_slot_in_other_words():
    gold = [("", "столом словом сестрою водою")]
    assert "книгом" not in noised(EndingNoise(1), "книгою", gold=gold)  # of another gender
    assert "лікаром" in noised(EndingNoise(1), "лікарем", gold=[("", "студентом")])


def test_writing_noise_joins_parts_and_lowers_names():
    results = " | ".join(noised(WritingNoise(0.5, 0.5), "не знаю по-новому про Львів"))
    assert all(each in results for each in ("незнаю", "по новому", "львів"))


def test_mined_noise_runs_gold_edits_backwards_at_the_boosted_rate():
    gold = [("знаю що так", "знаю , що так")] * 20 + [("знаю , що так", "знаю , що так")] * 80
    results = noised(MinedNoise(2, 2, 1, 0), "бачу , що ні", times=2000, gold=gold)
    assert set(results) == {"бачу , що ні", "бачу що ні"}
    assert results["бачу що ні"] / 2000 == pytest.approx(0.4, abs=0.04)


def test_mined_noise_has_euphony_phrases_and_stray_tokens_at_the_end():
    gold = [("він в школі", "він у школі"), ("незнаю", "не знаю"), *[("так .", "так")] * 10]
    noise = MinedNoise(100, 2, 1, 0)
    assert set(noised(noise, "я у лісі не знаю", gold=gold)) == {"я в лісі незнаю ."}


def test_russian_has_the_learner_corpus_patterns_without_any_gold():
    results = noised(MinedNoise(2, 2, 0.5, 5), "Он хочет учиться", language=Language.load("ru"))
    assert results["Он хочет учится"] > 10


def test_morphological_noise_keeps_the_lemma_and_the_capital():
    results = noised(MorphologyNoise(1, 0.2), "Школа ,")
    assert {"Школи ,", "Школою ,"} <= set(results) and "Школа ," not in results
    assert all(each.startswith("Шк") for each in results)


def test_morphological_noise_favours_the_changes_that_writers_make():
    results = noised(MorphologyNoise(1, 0.2, 1.0), "школа", gold=[("книгою", "книга")] * 10)
    assert results["школою"] > 240


def test_a_misspelling_carries_over_to_other_words():
    assert set(noised(LetterNoise(1), "Життя ліс", gold=[("взутя", "взуття")])) == {"Житя ліс"}


@pytest.mark.parametrize(
    "content",
    [
        "# fairseq-gec confusion sets, version 1\nкіт\tкит\tкит\tна кіт\nпес\n",
        "кіт\tкит\t2\nкіт\tна кіт\t1",
        "\ufeffRight\tWrong\tCount\r\n\r\nкіт \tкит\t2\t\r\n\t\t\r\nкіт\tна кіт\t1\r\n",
        "# fairseq-gec confusion sets, version 1\nкіт\tкит\n"
        "# fairseq-gec confusion sets, version 2\nright\twrong\tcount\n"
        "кіт\tна кіт\t1\nкіт\tкит\t1\n",
    ],
)
def test_confusion_sets_of_either_version_as_saved_or_joined(tmp_path, content):
    (tmp_path / "sets").write_bytes(content.encode())
    sets = ConfusionSets(read_rows(tmp_path / "sets"))
    assert list(sets.rows()) == [("кіт", "кит", 2), ("кіт", "на кіт", 1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a;b;1\n", "line 1"),
        ("", "no confusion"),
        ("# fairseq-gec confusion sets, version 3", "newer"),
    ],
)
def test_wrong_confusion_sets_are_refused(tmp_path, content, cause):
    (tmp_path / "sets").write_text(content)
    with pytest.raises(InputError, match=cause):
        list(read_rows(tmp_path / "sets"))
