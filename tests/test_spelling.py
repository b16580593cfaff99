import math
import shutil
from random import Random

import pytest

from fairseq_gec import Corrector, InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.orthography.frequencies import Frequencies, pack_frequencies
from fairseq_gec.languages.orthography.joins import Joiner
from fairseq_gec.languages.orthography.spelling_model import SpellingModel, best_rival
from fairseq_gec.languages.orthography.suggestions import Suggester
from fairseq_gec.models.files import SPELLING
from fairseq_gec.models.names import BUNDLED
from fairseq_gec.recipes.data.spelling_fit import fit_spelling

RU = Language.load("ru")


def suggested(source, text):
    found = best_rival(source.chances(text))
    return found and found[0]


def test_packed_frequencies_come_back():
    rng = Random(1)
    counts = {f"слово{n}": rng.randrange(1, 10**7) for n in range(500)}
    log_count = Frequencies(pack_frequencies(counts)).log_count
    assert all(log_count(w) == pytest.approx(math.log1p(n), abs=0.05) for w, n in counts.items())
    assert log_count("інше") == 0


def test_suggestions_follow_the_slips_of_the_gold():
    words = ["корова", "дорога", "молоко", "ворона", "собака", "погода", "голова", "работа"]
    gold = [(word.replace("о", "ы", 1), word) for word in words * 3] + [("Штольцем",) * 2] * 5
    Random(1).shuffle(gold)
    language = Language(**vars(RU) | {"patterns": None})
    model = fit_spelling(language, lambda: ["солома салама"], gold, 100)
    assert suggested(Suggester(language, model), "Сылома") == "Солома"
    assert suggested(Suggester(language, model), "Штольцем") is None
    with pytest.raises(InputError, match="no misspellings"):
        fit_spelling(language, lambda: words, [(word, word) for word in words], 100)


def test_words_are_joined_as_clean_text_has_them():
    solid = ["по скольку", "во преки", "в добавок", "на столько", "по началу", "не смотря"]
    gold = [(f"и {pair} да", f"и {pair.replace(' ', '')} да") for pair in solid * 3]
    gold += [(f"и {pair} да",) * 2 for pair in ("в купе", "за то", "на встречу") * 3]
    Random(1).shuffle(gold)
    text = [target for _, target in gold] * 5 + ["вкупе , зато , навстречу"] + ["вопреки"] * 9
    text += ["Неспроста"] * 20 + ["на силу"] * 20 + ["насилу"]
    joiner = Joiner(
        RU, fit_spelling(Language(**vars(RU) | {"patterns": None}), lambda: text, gold, 99)
    )
    assert suggested(joiner, "Не спроста") == "Неспроста"
    assert not any(
        suggested(joiner, each) for each in ["на силу", "не Спроста", "не дома", "и ,", "-"]
    )


def test_a_join_replaces_both_words_and_nothing_else():
    corrected = Corrector.load("ru").correct(
        "Он  пришёл во\u00a0преки всему, как-будто так и надо."
    )
    assert corrected.corrected == "Он  пришёл вопреки всему, как будто так и надо."


def test_the_bundled_models_mend_unknown_words_and_leave_rare_ones():
    ru = Suggester(RU, SPELLING.find(SpellingModel, BUNDLED / "ru"))
    mended = {"сочитает": "сочетает", "Празника": "Праздника", "посвещён": "посвящён"}
    assert {word: suggested(ru, word) for word in mended} == mended
    assert not any(
        suggested(ru, each) for each in ["еще", "ёлка", "Штольц", "ВУЗовец", "я" * 10_000]
    )
    assert "под политиками" not in ru.options("подполитиками")
    assert "от рисовала" not in ru.options("отрисовала")
    assert not (ru.options("пересборка") or ru.options("полуофициальная"))
    assert Corrector.load("uk").correct("Це наш універсітет.").corrected == "Це наш університет."


def test_a_folder_may_lack_suggestions_but_not_have_broken_ones(tmp_path):
    folder = shutil.copytree(BUNDLED / "uk", tmp_path / "model")
    for content, cause in (("[1", "damaged"), ('{"format_version": 3}', "newer")):
        (folder / SPELLING.name).write_text(content)
        with pytest.raises(InputError, match=cause):
            Corrector.load(folder)
    (folder / SPELLING.name).unlink()
    assert Corrector.load(folder).correct("Я знаю що він тут.").corrected == "Я знаю, що він тут."
