"""A lexicon's calques, substandard words and wrong government, reworded to fit their sentence."""

from collections.abc import Callable, Iterator, Sequence

from fairseq_gec.correction.sources.source import (
    GOVERNMENT,
    USAGE,
    Candidate,
    Fluency,
    Sentence,
    Source,
    around,
)
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.paradigms import Count
from fairseq_gec.languages.rewording import Rewording
from fairseq_gec.languages.usage import Entry, Match, Usage, read_entries
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import match_case

_OPENINGS = ("«", '"', "„", "“", "—", "–", "-", "(", ":")


class Lexicon(Source):
    def __init__(
        self, language: Language, lexicons: Sequence[str], count: Count, fluency: Fluency
    ) -> None:
        self._usage, self._folded = (
            Usage(language, read_entries(language, lexicons)),
            language.folded,
        )
        self._rewording, self._fluency = Rewording(language, count), fluency

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        found = [list(self._choices(each.words)) for each in sentences]
        rivals = [
            around(sentence.words, edit)
            for sentence, choices in zip(sentences, found, strict=True)
            for _, options in choices
            for edit in (options if options[1:] else ())
        ]
        scores = iter(self._fluency(rivals))

        def best(entry: Entry, options: list[Edit]) -> Candidate:
            if options[1:]:
                options = sorted(options, key=lambda _: -next(scores))
            first, *rest = options
            others = [each.replacement for each in rest if each[:2] == first[:2]]
            source = GOVERNMENT if entry.lexicon == GOVERNMENT else USAGE
            return Candidate(first, source, others, entry.reason)

        return [[best(*choice) for choice in each] for each in found]

    def _choices(self, words: Sequence[str]) -> Iterator[tuple[Entry, list[Edit]]]:
        """The ways to reword each match. Of matches that overlap, the longest wins."""
        taken: set[int] = set()
        for match in sorted(self._usage.matches(words), key=lambda each: each.start - each.end):
            span = range(match.start, match.end)
            if taken.isdisjoint(span) and not _is_name(words, match):
                options = [
                    _trimmed(words, start, match.end, new, self._folded)
                    for start, new in self._rewording.options(words, match)
                ]
                if options:
                    taken.update(span)
                    if None not in options:  # or else one reading is right as it is
                        yield match.entry, list(filter(None, options))


def _is_name(words: Sequence[str], match: Match) -> bool:
    """Whether a word of the entry has a capital that its place does not explain."""
    opens = not match.start or words[match.start - 1] in _OPENINGS
    own = [w for part in match.parts if part.phrase is None for w in part.words]
    is_inside = own[0][0].isupper() and not opens
    return is_inside or any(
        word[0].isupper() and word.lower() != own[0].lower() for word in own[1:]
    )


def _trimmed(
    words: Sequence[str], start: int, end: int, new: list[str], folded: Callable[[str], str]
) -> Edit | None:
    """With the old capitals, and without the words at either end that stay."""
    old = list(words[start:end])
    capitals = {word[:3].lower() for word in old[1:] if word[0].isupper()}
    new = [word.capitalize() if word[:3] in capitals else word for word in new]
    new[0] = match_case(new[0], old[0])
    if list(map(folded, old)) == list(map(folded, new)):
        return None
    while len(old) > 1 and len(new) > 1 and folded(old[-1]) == folded(new[-1]):
        old, new, end = old[:-1], new[:-1], end - 1
    while len(old) > 1 and len(new) > 1 and folded(old[0]) == folded(new[0]):
        old, new, start = old[1:], new[1:], start + 1
    return Edit(start, end, " ".join(new))
