"""Correctors whose edits come from a function, so that tests of logic need no weights."""

from fairseq_gec.decoding.chunks import Chunker
from fairseq_gec.decoding.repairs import Repairs

from fairseq_gec import Corrector, Edit
from fairseq_gec.backends.backend import Voter
from fairseq_gec.correction.guards import Guards
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.languages.language import Language
from fairseq_gec.models.settings import correct_config


class Proposer(Voter):
    _best = _nbest = _likelihoods = None

    def __init__(self, propose, language, config):
        self.language, self._propose = language, propose
        guards, repairs = Guards(language, config), Repairs(language, config)
        self.chunker = Chunker(lambda word: [5], 0, guards, repairs, 100)

    def best(self, sentences):
        return [list(self._propose(words)) for words in sentences]


def corrector_with(propose, language="uk"):
    """No guard on words stands between `propose` and the document."""
    config = correct_config({}, [])
    return Corrector(
        SentenceCorrector([Proposer(propose, Language.load(language), config.decode)], config)
    )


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
