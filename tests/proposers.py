"""Correctors whose edits come from a function, so that tests of logic need no weights."""

from fairseq_gec import Corrector, Edit
from fairseq_gec.backends.backend import Backend, Best
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.languages.language import Language
from fairseq_gec.models.settings import Settings


class Proposer(Backend):
    """A model that does what a function says."""

    nbest = None

    def __init__(self, propose, language="uk", overrides=()):
        super().__init__(Language.load(language), Settings.parse(overrides).decode, 0, 0, 1000)
        self._propose = propose

    def _encode(self, word):
        return [5]

    def _likelihoods(self, sources, targets):
        return [[[0.0] * (len(target) + 1) for target in group] for group in targets]

    def best(self, chunks):
        return [Best(list(self._propose(chunk.words))) for chunk in chunks]


def corrector_with(propose):
    """No guard on words stands between `propose` and the document."""
    sentences = SentenceCorrector([Proposer(propose)])
    sentences.edits = lambda read: [list(propose(each.tokens)) for each in read]
    return Corrector(sentences, Settings.parse())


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
