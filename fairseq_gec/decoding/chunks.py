"""The parts of a sentence that a model corrects in one go, and the edits that it makes to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain

from fairseq_gec.decoding.guards import Guards, with_users_apostrophe
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.sentences import split_chunks
from fairseq_gec.text.tokens import Token
from fairseq_gec.text.vocabulary import UNK


@dataclass
class Chunk:
    tokens: Sequence[Token]
    offset: int  # of its first token in the sentence
    is_last: bool
    words: list[str]  # as the model reads them
    pieces: list[int]
    word_starts: list[int]


class Chunker:
    def __init__(self, lexicon: Lexicon, guards: Guards, max_pieces: int) -> None:
        self._lexicon = lexicon
        self._guards = guards
        self._max_pieces = max_pieces
        self._read = lru_cache(100_000)(self._word_and_pieces)
        self._repair = lru_cache(100_000)(guards.repair)

    def _word_and_pieces(self, token: str) -> tuple[str, list[int]]:
        word = self._guards.read(token)
        return word, self._lexicon.source.encode(word)[: self._max_pieces]

    def split(self, tokens: Sequence[Token]) -> Iterator[Chunk]:
        """The chunks of a sentence, less those in another language."""
        readings = [self._read(token.text) for token in tokens]
        words, sizes = [word for word, _ in readings], [len(pieces) for _, pieces in readings]
        for span in split_chunks(words, sizes, self._max_pieces):
            part = slice(span.start, span.stop)
            if self._lexicon.language.is_language_of(words[part]):
                pieces = list(chain.from_iterable(pieces for _, pieces in readings[part]))
                starts = [0, *accumulate(sizes[part])]
                is_last = span.stop == len(words)
                yield Chunk(tokens[part], span.start, is_last, words[part], pieces, starts)

    def edits(self, chunk: Chunk, hypothesis: Hypothesis, threshold: float) -> list[Edit]:
        """The edits that pass the guards, with offsets in the tokens of the sentence."""
        source = self._lexicon.as_target(chunk.pieces)
        edits = [
            part
            for edit in hypothesis.edits(source, chunk.word_starts, self._lexicon.target)
            if edit.confidence >= threshold and self._allows(chunk, edit)
            for part in self._word_by_word(chunk, edit)
        ]
        edited = {i for edit in edits for i in range(edit.start, edit.end)}
        for i, token in enumerate(chunk.tokens):
            if i not in edited and (mended := self._repair(token.text)):
                edits.append(Edit(i, i + 1, mended))
        return [
            edit._replace(start=edit.start + chunk.offset, end=edit.end + chunk.offset)
            for edit in sorted(edits, key=lambda edit: edit[:2])
        ]

    def _allows(self, chunk: Chunk, edit: Edit) -> bool:
        pieces = chunk.pieces[chunk.word_starts[edit.start] : chunk.word_starts[edit.end]]
        is_blind = UNK in pieces  # only a dictionary of whole words can lack one
        if is_blind or (len(pieces) == len(chunk.pieces) and not edit.replacement):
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
        sentence = " ".join(token.text for token in chunk.tokens)
        for part in word_edits(chunk.words[edit.start : edit.end], edit.replacement.split()):
            start, end = edit.start + part.start, edit.start + part.end
            old = [token.text for token in chunk.tokens[start:end]]
            typed = dict(zip(chunk.words[start:end], old, strict=True))
            new = [
                typed.get(word) or with_users_apostrophe(word, " ".join(old), sentence)
                for word in part.replacement.split()
            ]
            yield Edit(start, end, " ".join(new), edit.confidence)
