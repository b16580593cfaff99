"""Names that lack their capital, and the days and months that have one as in English."""

from collections.abc import Iterable, Sequence

from fairseq_gec.languages.data_files import rows
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of


class Capitals:
    def __init__(self, language: Language, names: Iterable[str]) -> None:
        morphology = morphology_of(language)
        assert morphology
        self._morphology, self._language, self._names = morphology, language, frozenset(names)
        self._common = frozenset(row[0] for row in rows(language, "lower_case.txt"))

    def rival(self, word: str) -> str | None:
        """The word in its other case, if that is how it is mostly written."""
        if not (word.isalpha() and word[1:].islower() and self._morphology.knows(word)):
            return None
        lemmas = {self._language.folded(each.lemma) for each in self._morphology.readings(word)}
        if word.islower():
            return word.capitalize() if lemmas <= self._names else None
        return word.lower() if lemmas & self._common else None

    def fits(self, words: Sequence[str], i: int) -> bool:
        """Feasts, titles and surnames keep a capital: `8 Марта`, `Чистий Четвер`, `пан Середа`."""
        if words[i].islower():
            return True
        before, after = words[i - 1] if i else "", "".join(words[i + 1 : i + 2])
        is_preposition = any(r.part_of_speech == "PREP" for r in self._morphology.readings(before))
        return is_preposition and not after[:1].isupper()
