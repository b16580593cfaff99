"""What was meant by a word that the dictionary lacks: a small model cannot learn the lexicon.

Words near it compete with leaving it alone, by how common they are and how common the slip is.
"""

import math
from itertools import groupby
from os.path import commonprefix

import regex
from rapidfuzz.distance import OSA

from fairseq_gec.errors import InputError
from fairseq_gec.languages.data_files import rows
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.orthography.rivals import LONGEST_ENDING, SHORTEST_WORD, Rivals
from fairseq_gec.languages.orthography.slips import slip_keys
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.languages.orthography.spelling_model import (
    Chances,
    Features,
    Options,
    SpellingModel,
)
from fairseq_gec.text.tokens import match_case

_LONGEST_WORD = 30
_SHORTEST_IN_CAPITALS = 7  # shorter ones are abbreviations
_SHORTEST_ROOT = 5
_COMMON_ROOT = math.log(100)  # times in 100 million words
_FAR_COMMONER = math.log(20)
_TOLERATED = 0.03  # the gold leaves most distorted words alone, and the ranker learns that
_ENDING = 2  # letters
_CYRILLIC = regex.compile(r"[\p{Cyrillic}'-]+")


class Suggester:
    def __init__(self, language: Language, model: SpellingModel) -> None:
        morphology = morphology_of(language)
        if morphology is None:
            raise InputError("Spelling suggestions need a language with `morphology`.")
        self._language, self._morphology, self._model = language, morphology, model
        self._knows, self._rivals = Speller(language).knows, Rivals(language, morphology, model)
        prefixes = list(rows(language, "prefixes.txt"))
        self._prefixes = [row[0] for row in prefixes if not row[1:]]
        self._weak_prefixes = [row[0] for row in prefixes if row[1:]]
        # A model of format 1 has no weights for distorted words, capitals or foreign letters.
        self._is_wide = "kept distorted" in model.weights or not model.weights

    def chances(self, word: str, is_first: bool = False) -> Chances:
        options = self.options(word, is_first)
        chances = self._model.chances(options)
        if options.get(word, {}).get("kept distorted") and any(
            _is_standard_twin(options[word], rival) for rival in options.values()
        ):
            chances[word] *= _TOLERATED
        total = sum(chances.values())
        return {option: chance / total for option, chance in chances.items()}

    def is_doubtful(self, word: str) -> bool:
        is_own, is_plain = self._language.is_own_word(word), word[1:].islower()
        if not self._is_wide:
            return is_own and is_plain and len(word) <= _LONGEST_WORD and not self._knows(word)
        is_plain = is_plain or (word.isupper() and len(word) >= _SHORTEST_IN_CAPITALS)
        if not (is_plain and len(word) <= _LONGEST_WORD):
            return False
        if not is_own:
            return bool(_CYRILLIC.fullmatch(word)) and self._language.has_own_letter(word)
        if self._knows(word):
            return self._morphology.is_distorted(word)
        return not self._is_coined(word.lower(), self._prefixes)

    def is_coined(self, word: str) -> bool:
        prefixes = self._prefixes + self._weak_prefixes
        return not self._knows(word) and self._is_coined(word.lower(), prefixes)

    def _is_coined(self, word: str, prefixes: list[str]) -> bool:
        """A prefix and a common word, as in `пересборка`."""
        roots = (word.removeprefix(each) for each in prefixes if word.startswith(each))
        return any(
            len(root) >= _SHORTEST_ROOT
            and self._knows(root)
            and self._model.modern(self._language.folded(root)) > _COMMON_ROOT
            for root in roots
        )

    def options(self, word: str, is_first: bool = False) -> Options:
        """None, if the word is not in doubt or has no rival."""
        lower = word.lower()
        if not self.is_doubtful(word) or not (rivals := self._rivals.of(lower)):
            return {}
        if self.is_coined(word) and not (rivals := list(filter(self._is_attested, rivals))):
            return {}
        is_capital = word[0].isupper()
        options = {word: self._as_written(lower, is_capital, is_first, word.isupper())}
        for rival in rivals:
            features = self._as_meant(self._language.folded(rival), self._language.folded(lower))
            if is_capital and not is_first:  # a rare name lies near a common one
                features["capital modern"] = features.get("modern", 0.0)
            options[match_case(rival, word)] = features
        return options

    def _is_attested(self, rival: str) -> bool:
        folded = self._language.folded(rival)
        return bool(self._model.count(folded) or self._model.modern(folded))

    def _as_written(self, word: str, is_capital: bool, is_first: bool, is_upper: bool) -> Features:
        roots = (word[i:] for i in range(2, len(word) - _SHORTEST_ROOT + 1))
        folded, knows = self._language.folded(word), self._morphology.knows
        count, modern = self._model.count(folded), self._model.modern(folded)
        # The other forms of a real word are in use too.
        stems = [folded[:-n] for n in (1, 2) if len(folded) - n >= SHORTEST_WORD]
        forms = {stem + end for stem in (folded, *stems) for end in self._model.endings[:12]}
        kin = [
            n for form in forms - {folded} if (n := self._model.modern(form)) and not knows(form)
        ]
        return {
            "kept": 1.0,
            "kept capital": float(is_capital and not is_first and not is_upper),
            "kept first": float(is_capital and is_first),
            "kept upper": float(is_upper),
            "kept seen": float(count > 0),
            "kept count": math.log1p(count),
            "kept modern seen": float(modern > 0),
            "kept modern": modern,
            "kept kin": math.log1p(len(kin)),
            "kept kin modern": max(kin, default=0.0),
            "kept length": math.log(len(word)),
            "kept compound": float(any(map(knows, roots))),
            "kept hyphen": float("-" in word),
            "kept distorted": float(knows(word)),
            "kept distorted modern": modern * knows(word),
            "kept foreign": float(not self._language.is_own_word(word)),
        }

    def _as_meant(self, rival: str, word: str) -> Features:
        model, parts = self._model, rival.split()
        fixed = (
            {"fixed so": 1.0} if self._language.folded(model.fixes.get(word, "")) == rival else {}
        )
        if "".join(parts) == word:
            counts = [math.log(model.count(part) or 1) for part in parts]
            return fixed | {
                "apart": 1.0,
                "apart count": math.log1p(model.count(rival)),
                "apart rarer": min(counts),
                "apart commoner": max(counts),
                "apart letter": float(min(map(len, parts)) == 1),
                "apart long": float(min(map(len, parts)) >= SHORTEST_WORD),
                "apart modern": min(map(model.modern, parts)),
                "apart unknown": float(not all(map(self._knows, parts))),
            }
        slips = model.slips
        seen = [[math.log1p(slips.get(key, 0)) for key in keys] for keys in slip_keys(rival, word)]
        alone, left, right = map(min, zip(*seen, strict=True))
        lemmas = {reading.lemma for reading in self._morphology.readings(rival)}
        distance, modern = OSA.distance(rival, word), model.modern(rival)
        is_ending = len(commonprefix([rival, word])) >= len(word) - LONGEST_ENDING
        return fixed | {
            "count": math.log1p(model.count(rival)),
            "seen": float(model.count(rival) > 0),
            "lemma count": math.log1p(max(map(model.count, lemmas))),
            "modern": modern,
            "modern seen": float(modern > 0),
            "lemma modern": max(map(model.modern, lemmas)),
            "known": float(self._knows(rival)),
            "distorted": float(self._morphology.is_distorted(rival)),
            "name": float(self._morphology.is_name(rival)),
            "two slips": float(distance > 1),
            "more slips": float(max(distance - 2, 0)),
            "slips by length": distance / len(word),
            "two slips in ending": float(distance > 1 and is_ending),
            "hyphen": float(rival.replace("-", "") == word),
            "swap": float(distance < len(seen)),
            "doubling": float(_singled(rival) == _singled(word)),
            "slip": alone,
            "slip after": left,
            "slip before": right,
            "second slip": sum(map(sum, seen)) / 3 * (len(seen) == 2),
            "longer": float(len(rival) > len(word)),
            "shorter": float(len(rival) < len(word)),
            "other opening": float(rival[0] != word[0]),
            "other ending": float(rival[-_ENDING:] != word[-_ENDING:]),
        }


def _is_standard_twin(written: Features, rival: Features) -> bool:
    """A far commoner word with one slip inside, as `прийняти` for `приняти`."""
    differs = any(map(rival.get, ("two slips", "other opening", "other ending", "distorted")))
    return not differs and rival.get("modern", 0) > written["kept modern"] + _FAR_COMMONER


def _singled(word: str) -> list[str]:
    return [letter for letter, _ in groupby(word)]
