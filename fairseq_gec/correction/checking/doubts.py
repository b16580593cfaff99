"""All that a model doubts in a sentence: its sure edits, its less sure ones, and bare flags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from fairseq_gec.correction.selection import clash, traced
from fairseq_gec.correction.sentences import Proposals, SentenceCorrector
from fairseq_gec.correction.sources.source import DOUBTED, UNKNOWN, Candidate, Sentence
from fairseq_gec.languages.expectation import KEPT
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.languages.usage import lexicon_names
from fairseq_gec.text.edits import Edit

_LEAST = {"threshold": 0.3, "form_threshold": 0.35}
_DOUBTED_FORM = 0.4  # the model's chance that another form belongs there
_LONGEST_DOUBTED = 13  # tokens: in a longer sentence, such a doubt is nearly always wrong
_EVEN = 0.5  # the confidence of what has no estimate
_SHORTEST_UNKNOWN = 4  # letters; a shorter word is likelier an abbreviation
_COMMON = 6.0  # the log of a word's count in 100 million: such a word is just too new


class Doubt(NamedTuple):
    candidate: Candidate  # a flag's edit changes nothing
    is_sure: bool = False


class Doubts:
    def __init__(self, corrector: SentenceCorrector) -> None:
        config, language = corrector.config, corrector.language
        self._corrector, self._speller = corrector, Speller(language)
        least = {key: min(value, getattr(config, key)) for key, value in _LEAST.items()}
        self._lenient = replace(config, **least)  # type: ignore[arg-type]
        unapplied = [name for name in lexicon_names(language) if name not in config.lexicons]
        self._lexicon = corrector.lexicon(unapplied) if unapplied and language.morphology else None

    def of(self, sentences: Sequence[Sentence]) -> list[list[Doubt]]:
        """In order, and none overlap."""
        usage = self._lexicon.propose(sentences) if self._lexicon else [[] for _ in sentences]
        return list(map(self._of_one, self._corrector.proposals(sentences), usage, strict=True))

    def _of_one(self, proposals: Proposals, usage: list[Candidate]) -> list[Doubt]:
        corrector, sentence = self._corrector, proposals.sentence
        doubts = [Doubt(each, True) for each in corrector.chosen(proposals)]
        for edit in corrector.guards.passed(sentence, usage):
            _add(doubts, traced(edit, usage))
        unsure = corrector.chosen(proposals, self._lenient)
        for each in (*unsure, *self._unknown(sentence), *self._doubled(sentence)):
            _add(doubts, each)
        for each in self._doubted(sentence, doubts):
            _add(doubts, each)
        return sorted(doubts, key=lambda each: each.candidate.edit[:2])

    def _unknown(self, sentence: Sentence) -> Iterator[Candidate]:
        """A capital makes a name likelier than a slip."""
        corrector, words = self._corrector, sentence.words
        spelling, counts = corrector.suggestions, corrector.spelling
        for i, word in enumerate(words):
            is_plain = word.islower() and len(word) >= _SHORTEST_UNKNOWN
            if not is_plain or not corrector.language.has_own_letter(word):
                continue
            if self._speller.knows(word) or words[i + 1 : i + 2] == (".",) != words[i + 1 :]:
                continue
            if not spelling or not counts:
                if corrector.language.is_own_word(word):
                    yield Candidate(Edit(i, i + 1, sentence.tokens[i], _EVEN), UNKNOWN)
            elif spelling.doubts(word) and counts.modern(corrector.language.folded(word)) < _COMMON:
                edit = Edit(i, i + 1, sentence.tokens[i], _EVEN)
                yield Candidate(edit, UNKNOWN, spelling.rivals(word, i == 0))

    def _doubled(self, sentence: Sentence) -> Iterator[Candidate]:
        """A word that is said twice on purpose has a comma or a hyphen between."""
        for i, (word, following) in enumerate(pairwise(sentence.words)):
            if word.lower() == following and self._corrector.language.is_own_word(word):
                yield Candidate(Edit(i, i + 2, sentence.tokens[i], _EVEN), "repair")

    def _doubted(self, sentence: Sentence, doubts: Sequence[Doubt]) -> Iterator[Candidate]:
        """One wrong word makes the model doubt others, so only the most doubted is flagged."""
        if sentence.expected is None or len(sentence.words) > _LONGEST_DOUBTED:
            return
        replacements = "".join(each.candidate.edit.replacement for each in doubts)
        if any(map(str.isalpha, replacements)):
            return
        i = int(sentence.expected[:, KEPT].argmin())
        chance, word = float(1 - sentence.expected[i, KEPT]), sentence.words[i]
        is_word = self._corrector.language.is_own_word(word) and self._speller.knows(word)
        if chance > _DOUBTED_FORM and is_word and (word.islower() or i == 0):
            yield Candidate(Edit(i, i + 1, sentence.tokens[i], chance / 2), DOUBTED)


def _add(doubts: list[Doubt], candidate: Candidate) -> None:
    new = candidate.edit
    edits = (each.candidate.edit for each in doubts)
    if not any(old[:2] == new[:2] or clash(old, new) or clash(new, old) for old in edits):
        doubts.append(Doubt(candidate))
