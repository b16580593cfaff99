"""Which candidates become edits: the thresholds, and the settling of overlaps."""

from collections.abc import Iterable, Iterator, Sequence

from fairseq_gec.correction.sources.source import INFLECTION, MODEL, Candidate, Sentence
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import Edit, apply_to_words
from fairseq_gec.text.tokens import is_punctuation


def sure(sentence: Sentence, candidates: list[Candidate], config: DecodeConfig) -> list[Candidate]:
    def threshold(edit: Edit, source: str) -> float:
        if source == INFLECTION:
            return config.form_threshold
        words = (*sentence.words[edit.start : edit.end], *edit.replacement.split())
        is_word_of_model = source == MODEL and not all(map(is_punctuation, words))
        return max(config.threshold, config.word_threshold * is_word_of_model)

    return [each for each in candidates if each.edit.confidence >= threshold(*each[:2])]


def settled(edits: list[Edit], challengers: Iterable[Edit]) -> list[Edit]:
    """Of edits to the same words, the surest wins, and of equals the earlier."""
    for new in challengers:
        rivals = [edit for edit in edits if clash(edit, new)]
        if all(edit.confidence < new.confidence for edit in rivals):
            edits = [*(edit for edit in edits if edit not in rivals), new]
    return sorted(edits, key=lambda edit: edit[:2])


def clash(edit: Edit, new: Edit) -> bool:
    """They overlap, or one inserts a word that the other brings along."""
    if edit.start == edit.end and new.start <= edit.start <= new.end:
        return new.start < edit.start < new.end or edit.replacement in new.replacement.split()
    return edit.start < new.end and new.start < edit.end


def traced(edit: Edit, candidates: Iterable[Candidate]) -> Candidate:
    """The edit, with what its candidate knows. Guards may cut one up, but keep its confidence."""
    for each in candidates:
        start, end, _, confidence = each.edit
        if confidence == edit.confidence and start <= edit.start <= edit.end <= end:
            is_whole = (start, end) == edit[:2]
            return each._replace(edit=edit, rivals=each.rivals if is_whole else ())
    return Candidate(edit, MODEL)


def composed(source: Sequence[str], first: list[Edit], later: list[Edit]) -> Iterator[Edit]:
    """Two passes' edits as edits of the source. A new one is as sure as its least sure step."""
    known = {edit[:3]: edit.confidence for edit in first}
    least = min(edit.confidence for edit in later)
    for edit in word_edits(source, apply_to_words(apply_to_words(source, first), later)):
        yield edit._replace(confidence=known.get(edit[:3], least))
