"""Forms, usage and capitals, with expectations that the tests set in place of a model's."""

import numpy as np
import pytest
from commands import logged, run
from proposers import Proposer

from fairseq_gec import Corrector, Edit, InputError
from fairseq_gec.backends.backend import Best
from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.loading import load_group, read_group
from fairseq_gec.backends.pytorch import load_torch
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.correction.sources.model import ModelSource
from fairseq_gec.correction.sources.source import Sentence
from fairseq_gec.languages.expectation import CLASSES, KEPT
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.orthography.spelling_model import SpellingModel
from fairseq_gec.languages.usage import Usage, read_entries
from fairseq_gec.models.settings import Settings

LEXICONS = ["government", "phrases", "words"]


class Expecter(Proposer):
    """Expects the given slots in the place of the given words, and doubts only those."""

    def __init__(self, slots, language, overrides=(), propose=lambda _: ()):
        super().__init__(propose, language, overrides)
        self._slots = slots

    def best(self, chunks):
        found = []
        for chunk, best in zip(chunks, super().best(chunks), strict=True):
            expected = np.zeros((len(chunk.words), len(CLASSES)))
            for row, word in zip(expected, chunk.words, strict=True):
                row[CLASSES.index(self._slots[word]) if word in self._slots else KEPT] = 1
            found.append(Best(best.edits, expected))
        return found

    def likelihoods(self, pairs):
        return [[-5.0 * sum(word in self._slots for word in words)] for words, _ in pairs]


def corrected(text, language, slots=(), overrides=(), spelling=None, **more):
    sentences = SentenceCorrector([Expecter(dict(slots), language, overrides, **more)], spelling)
    return Corrector(sentences, Settings.parse()).correct(text).corrected


@pytest.mark.parametrize(
    ("language", "text", "slots", "expected"),
    [
        ("uk", "Діти читає книжку.", {"читає": "3per:plur"}, "Діти читають книжку."),
        ("uk", "Я хочу дякую.", {"дякую": "infn:"}, "Я хочу дякувати."),
        ("uk", "Великий вікно.", {"Великий": "nomn:neut"}, "Велике вікно."),
        ("ru", "Сестра пришел.", {"пришел": "past:femn"}, "Сестра пришла."),
        ("ru", "Вижу старый кота.", {"старый": "acc2:masc"}, "Вижу старого кота."),
        ("ru", "О новая книга.", {"новая": "loct:femn", "книга": "loct:femn"}, "О новой книге."),
        ("ru", "О новая книга.", {"новая": "loct:femn"}, "О новая книга."),
        ("ru", "Сестра пришла.", {"пришла": "past:femn"}, "Сестра пришла."),
        ("ru", "Сестра пришла.", {"Сестра": "3per:plur"}, "Сестра пришла."),
    ],
)
def test_the_dictionary_spells_the_expected_form(language, text, slots, expected):
    assert corrected(text, language, slots) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("uk", "Вони приймали активну участь.", "Вони брали активну участь."),
        ("uk", "На протязі року він хворів.", "Протягом року він хворів."),
        ("uk", "Не стій на протязі.", "Не стій на протязі."),
        ("uk", "Це самий кращий день.", "Це найкращий день."),
        ("uk", "Згідно наказу ми їдемо.", "Згідно з наказом ми їдемо."),
        ("uk", "Дай мені нову площадку.", "Дай мені новий майданчик."),
        ("uk", "Він дякуватиме тебе.", "Він дякуватиме тобі."),
        ("uk", "Я знаю пані Бутилку.", "Я знаю пані Бутилку."),
        ("ru", "Ихний дом стоит у реки.", "Их дом стоит у реки."),
        ("ru", "Согласно нового приказа мы едем.", "Согласно новому приказу мы едем."),
        ("ru", "Согласно Библии, это так.", "Согласно Библии, это так."),
    ],
)
def test_wrong_usage_is_reworded_to_fit(language, text, expected):
    assert (
        corrected(text, language, overrides=["decode.lexicons=[government,phrases,words]"])
        == expected
    )
    assert corrected(text, language) == text


def test_an_unknown_lexicon_is_refused():
    with pytest.raises(InputError, match="no lexicon 'slang'"):
        corrected("Так.", "uk", overrides=["decode.lexicons=[slang]"])


@pytest.mark.parametrize("code", ["uk", "ru"])
def test_every_entry_has_a_reason_and_matches_its_own_words(code):
    language = Language.load(code)
    for entry in read_entries(language, LEXICONS):
        assert entry.reason and entry.right != entry.wrong, entry
        if not any(item[0] == "@" for item in entry.wrong):
            words = [item.lstrip("~") for item in entry.wrong if item != "_"]
            assert list(Usage(language, [entry._replace(context=[])]).matches(words)), entry


def test_the_sentence_chooses_among_spellings():
    words = dict.fromkeys(["книгу", "книге", "книги"], 50)
    spelling = SpellingModel(words, weights={"count": 2.0, "kept distorted": 0.0})
    for slot, word in {"accs:femn": "книгу", "loct:femn": "книге"}.items():
        assert corrected("Это книгя.", "ru", {"книгя": slot}, spelling=spelling) == f"Это {word}."


def test_names_gain_a_capital_and_days_lose_one():
    spelling = SpellingModel(names=["москва"])
    text = "В Пятницу мы были в москве, а не на улице 8 Марта."
    expected = "В пятницу мы были в Москве, а не на улице 8 Марта."
    assert corrected(text, "ru", spelling=spelling) == expected


@pytest.mark.parametrize(("old", "new"), [("мудрк", "мудак"), ("телеграме", "телеграмме")])
def test_no_edit_writes_an_obscenity_or_replaces_a_new_word(old, new):
    text = f"Он в {old}."
    assert corrected(text, "ru", propose=lambda _: [Edit(2, 3, new)]) == text
    assert corrected("Он в лису.", "ru", propose=lambda _: [Edit(2, 3, "лесу")]) == "Он в лесу."


@pytest.mark.parametrize(
    ("text", "at", "new"),
    [
        ("Нужен нераз. пробел.", 1, "не раз"),
        ("Если Вам надо, идите.", 1, "вам"),
        ("Позовите Веру домой.", 1, "веру"),
    ],
)
def test_abbreviations_and_meant_capitals_stay(text, at, new):
    tokens = text.replace(".", " .").replace(",", " ,").split()
    corrector = SentenceCorrector([Proposer(lambda _: [Edit(at, at + 1, new)], "ru")])
    kept, edited = corrector.best([tokens, ["Нужен", "нераз", "здесь"]])
    assert edited and not kept


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Наші діти читає книжку.", "Наші діти читають книжку."),
        ("Нові правила затверджує уряд.", None),
        ("Нові книжки купує рідко.", None),
    ],
)
def test_a_verb_follows_its_only_possible_subject(text, right):
    assert corrected(text, "uk") == (right or text)


def test_a_model_goes_on_to_learn_forms_and_both_runtimes_expect_the_same(toy_run, tmp_path):
    options = [
        *("text.path=null", "text.more=[written:uk/life.txt]", "text.sentences=300"),
        *("gold.sentences=600", "gold.more=[]", "noise.spell.aspell_words=20", "cores=1"),
        *("pretrain.corpus.shards=1", "pretrain.updates=60", "pretrain.tokens_per_update=500"),
        *("pretrain.options.warmup_updates=2", "finetune.updates=0", "spelling_words=0"),
        "evaluation.unlp_valid=false",
    ]
    run(
        "fairseq-gec", "run", "uk_grammar", f"start={toy_run}/model", f"output={tmp_path}", *options
    )
    [log] = tmp_path.glob("stages/pretrain-seed*/train.log")
    first, *_, last = logged(log.read_text(encoding="utf-8"), "form_loss")
    assert last < first / 2

    models, config = read_group([tmp_path / "model"]), Settings.parse().decode
    backends = load_group(models, config), load_torch(Ensemble.build(models), config)
    sentence = Sentence((), ("Діти", "читає", "книжку", "."))
    light, heavy = (ModelSource(each).read([sentence])[1][0].expected for each in backends)
    assert light.shape == (4, len(CLASSES)) and light == pytest.approx(heavy, abs=1e-3)
