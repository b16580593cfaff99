"""Correctors whose edits come from a function, so that tests of logic need no weights."""

from fairseq_gec import Checker, Corrector, Edit
from fairseq_gec.backends.backend import Backend, Best
from fairseq_gec.correction.checking.findings import Finder
from fairseq_gec.correction.preferences import Preferences
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.languages.language import Language
from fairseq_gec.models.settings import Settings


class Proposer(Backend):
    """A model that does what a function says."""

    def __init__(self, propose, language="uk", overrides=()):
        super().__init__(Language.load(language), Settings.parse(overrides).decode, 0, 0, 1000)
        self._propose = propose

    def _encode(self, word):
        return [5]

    def nbest(self, chunks, count, meaning):
        return [[] for _ in chunks]

    def _likelihoods(self, sources, targets):
        return [[[0.0] * (len(target) + 1) for target in group] for group in targets]

    def best(self, chunks):
        return [Best(list(self._propose(chunk.words))) for chunk in chunks]


def corrector_with(propose):
    """No guard on words stands between `propose` and the document."""
    sentences = SentenceCorrector([Proposer(propose)])
    sentences.edits = lambda read, _=None: [list(propose(each.tokens)) for each in read]
    return Corrector(sentences, Settings.parse())


def checker_with(propose, dictionary=(), ignore=()):
    """For Ukrainian and Russian, with the guards, the dictionary's repairs and the lexicons."""
    settings, codes = Settings.parse(), ("uk", "ru")
    models = {code: (Language.load(code), [code]) for code in codes}
    checker = Checker(models, settings, Preferences.of(dictionary, ignore))
    for code in codes:
        sentences = SentenceCorrector([Proposer(propose, code)])
        checker._finders[code] = Finder(Corrector(sentences, settings))
    return checker


def schoolteacher(words):
    """Makes a sentence of whatever it is given, as models do, and knows a few errors."""
    fixes = {"незнаю": "не знаю", "-": "—", "--": "—", "звти": "звіти", "імя": "ім'я", "ну": ""}
    for i, word in enumerate(words):
        new = fixes.get(word, word)
        if word in ("що", "але") and i and words[i - 1] != ",":
            yield Edit(i, i, ",")
        if i == 0:
            new = new[:1].upper() + new[1:]
        elif i == len(words) - 1 and word in ",:":
            new = "."
        if new != word:
            yield Edit(i, i + 1, new)
    if words[-1][-1] not in ".!?…,:":
        yield Edit(len(words), len(words), ".")
