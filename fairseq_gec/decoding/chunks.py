"""The parts of a sentence that a model corrects in one go, and the edits that it makes to them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain

from fairseq_gec.decoding.guards import Guards, with_users_apostrophe
from fairseq_gec.decoding.repairs import Repairs
from fairseq_gec.languages.identification import Identifier
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import Edit, apply_to_words, shifted
from fairseq_gec.text.sentences import split_chunks
from fairseq_gec.text.tokens import CACHED_READINGS


@dataclass
class Chunk:
    tokens: Sequence[str]  # as they were typed
    offset: int  # of its first token in the sentence
    is_last: bool
    words: list[str]  # as the model reads them
    pieces: list[int]
    word_starts: list[int]


class Chunker:
    def __init__(
        self,
        encode: Callable[[str], list[int]],
        unknown: int,
        guards: Guards,
        repairs: Repairs,
        max_pieces: int,
    ) -> None:
        """`encode` gives a word's pieces, with `unknown` for what the model cannot read."""
        self._encode, self._unknown, self._guards = encode, unknown, guards
        self.repairs, self.max_pieces = repairs, max_pieces
        self._identifier = Identifier(guards.language)
        self.read = lru_cache(CACHED_READINGS)(self._word_and_pieces)

    def _word_and_pieces(self, token: str) -> tuple[str, list[int]]:
        word = self._guards.read(token)
        return word, self._encode(word)[: self.max_pieces] or [self._unknown]

    def split(self, tokens: Sequence[str]) -> Iterator[Chunk]:
        """The chunks of a sentence, less those in another language."""
        readings = list(map(self.read, tokens))
        words, sizes = [word for word, _ in readings], [len(pieces) for _, pieces in readings]
        for span in split_chunks(words, sizes, self.max_pieces):
            part = slice(span.start, span.stop)
            if self._identifier.is_language_of(words[part]):
                pieces = list(chain.from_iterable(pieces for _, pieces in readings[part]))
                starts = [0, *accumulate(sizes[part])]
                is_last = span.stop == len(words)
                yield Chunk(tokens[part], span.start, is_last, words[part], pieces, starts)

    def language_of(self, tokens: Sequence[str], before: str | None = None) -> str | None:
        """`before` is the language of the sentences before this one."""
        words = tuple(self.read(token)[0] for token in tokens)
        found, own = self._identifier.language_of(words), self._guards.language.code
        if found == own and before and before != own and self._identifier.reads_as(words, before):
            return before
        return found

    def guarded(self, chunk: Chunk, proposed: Iterable[Edit]) -> list[Edit]:
        """The edits that pass the guards, with offsets in the tokens of the sentence."""
        allowed = [edit for edit in proposed if self._allows(chunk, edit)]
        if allowed and self._guards.is_repetition(
            chunk.words, apply_to_words(chunk.words, allowed)
        ):
            allowed = []
        edits = [part for edit in allowed for part in self._word_by_word(chunk, edit)]
        for repair in self.repairs.of_sentence(chunk.tokens):
            edits = _with_repair(edits, repair)
        return shifted(sorted(edits, key=lambda edit: edit[:2]), chunk.offset)

    def _allows(self, chunk: Chunk, edit: Edit) -> bool:
        pieces = chunk.pieces[chunk.word_starts[edit.start] : chunk.word_starts[edit.end]]
        if self._unknown in pieces or (len(pieces) == len(chunk.pieces) and not edit.replacement):
            return False
        # Where a sentence was cut, the model would add a capital or a full stop.
        at_cut_start = chunk.offset > 0 and edit.start == 0
        at_cut_end = not chunk.is_last and edit.end == len(chunk.words)
        if at_cut_start and edit.replacement[:1].isupper() != chunk.words[0][:1].isupper():
            return False
        if at_cut_end and not edit.replacement[-1:].isalpha():
            return False
        return self._guards.allows(chunk.words, edit)

    def _word_by_word(self, chunk: Chunk, edit: Edit) -> Iterator[Edit]:
        """Words inside an edit that it does not change stay as they were typed."""
        sentence = " ".join(chunk.tokens)
        for part in word_edits(chunk.words[edit.start : edit.end], edit.replacement.split()):
            start, end = edit.start + part.start, edit.start + part.end
            old = chunk.tokens[start:end]
            typed = dict(zip(chunk.words[start:end], old, strict=True))
            new = [
                typed.get(word) or with_users_apostrophe(word, " ".join(old), sentence)
                for word in part.replacement.split()
            ]
            yield Edit(start, end, " ".join(new), edit.confidence)


def _with_repair(edits: list[Edit], repair: Edit) -> list[Edit]:
    """Of edits to the same words, the surest wins."""
    rivals = [edit for edit in edits if edit.start < repair.end and repair.start < edit.end]
    if any(edit.confidence >= repair.confidence for edit in rivals):
        return edits
    return [*(edit for edit in edits if edit not in rivals), repair]
