"""A Hugging Face seq2seq model, run by transformers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import regex
import torch

from fairseq_gec.backends.backend import Backend, Best, Chunk, Meaning, Scored
from fairseq_gec.errors import InputError
from fairseq_gec.hub import load_pretrained, load_tokenizer
from fairseq_gec.languages.language import Language
from fairseq_gec.models.pretrained import Reading
from fairseq_gec.models.settings import DecodeConfig, Settings
from fairseq_gec.network.hardware import choose_device, choose_precision
from fairseq_gec.network.padding import pad
from fairseq_gec.search.search import by_length
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import Edit, apply_to_words
from fairseq_gec.text.tokens import spaced

_SENTINEL = regex.compile(r"<extra_id_\d+>")
_SPARE_PIECES = 16  # a correction may be so much longer than its source
_LOST_TAIL = 2  # so many words missing at the end mean that the model stopped early


def load_hugging_face(
    name: str, settings: Settings, default_language: Language | None = None
) -> HuggingFaceBackend:
    reading = Reading.read(Path(name))
    config, given = settings.decoding(reading.decode), settings.pretrained
    if given.language:
        reading.language = Language.load(given.language)
    elif default_language and not reading.language.alphabet:
        reading.language = default_language
    prefix = reading.prefix if given.prefix is None else given.prefix
    reading = replace(reading, prefix=prefix, max_length=given.max_length or reading.max_length)
    if config.precision in ("fp16", "int8"):
        raise InputError("Hugging Face models run in fp32 or bf16; T5 overflows in fp16.")
    device = choose_device(config.device)
    is_bf16 = choose_precision(config.precision, device) == "bf16"
    dtype = torch.bfloat16 if is_bf16 else torch.float32
    model = load_pretrained("AutoModelForSeq2SeqLM", name, dtype=dtype).to(device)
    tokenizer = load_tokenizer(name)
    return HuggingFaceBackend(model, tokenizer, reading, config)


class HuggingFaceBackend(Backend):
    def __init__(self, model: Any, tokenizer: Any, reading: Reading, config: DecodeConfig) -> None:
        self._model, self._tokenizer, self._reading = model.eval(), tokenizer, reading
        *self._opening, self._end = tokenizer("").input_ids
        self._prefix = tokenizer.encode(reading.prefix.strip(), add_special_tokens=False)
        room = reading.max_length - len(self._opening) - len(self._prefix) - 1
        if room < _SPARE_PIECES:
            raise InputError(
                f"A max_length of {reading.max_length} leaves too few tokens for text."
            )
        unknown = -1 if tokenizer.unk_token_id is None else tokenizer.unk_token_id
        super().__init__(reading.language, config, model.num_parameters(), unknown, room)
        self._as_seen = lru_cache(100_000)(lambda word: self._decode(self._encode(word)))

    def _encode(self, word: str) -> list[int]:
        text = f" {self._reading.target(word)}"
        return list(
            self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        )

    def _decode(self, ids: list[int]) -> list[str]:
        return spaced(
            _SENTINEL.sub(" ", self._tokenizer.decode(ids, skip_special_tokens=True))
        ).split()

    def best(self, chunks: list[Chunk]) -> list[Best]:
        edits = [options[0] for options in self._generate(chunks, 1)]
        changed = [i for i, of_chunk in enumerate(edits) if of_chunk]
        pairs = [(chunks[i].words, apply_to_words(chunks[i].words, edits[i])) for i in changed]
        for i, scores in zip(changed, self.likelihoods(pairs), strict=True):
            edits[i] = list(_with_confidences(edits[i], scores))
        return list(map(Best, edits))

    def nbest(self, chunks: list[Chunk], count: int, meaning: Meaning) -> list[list[Scored]]:
        lists = self._generate(chunks, count)
        pairs = [
            (chunk.words, apply_to_words(chunk.words, edits))
            for chunk, options in zip(chunks, lists, strict=True)
            for edits in options
        ]
        scores = map(sum, self.likelihoods(pairs))
        return [[Scored(next(scores), edits) for edits in options] for options in lists]

    @torch.inference_mode()
    def _generate(self, chunks: list[Chunk], count: int) -> list[list[list[Edit]]]:
        beam = max(count, self.config.beam)
        found: list[list[list[Edit]]] = [[] for _ in chunks]
        for batch in by_length(
            [chunk.pieces for chunk in chunks], self.config.batch_pieces // beam
        ):
            texts = [self._reading.source(" ".join(chunks[i].words)) for i in batch]
            inputs = self._tokenizer(
                texts, padding=True, return_tensors="pt", split_special_tokens=True
            )
            outputs = self._model.generate(
                **inputs.to(self._model.device),
                num_beams=beam,
                num_return_sequences=count,
                max_new_tokens=inputs.input_ids.size(1) + _SPARE_PIECES,
                # A model's own settings may be for summaries, which must not repeat their source.
                **{"do_sample": False, "min_length": 0, "no_repeat_ngram_size": 0},
            )
            for number, ids in enumerate(outputs.tolist()):
                i = batch[number // count]
                has_ended = self._end in ids[1:]
                found[i].append(
                    list(self._edits(chunks[i], self._decode(ids))) if has_ended else []
                )
        return found

    def _edits(self, chunk: Chunk, output: list[str]) -> Iterator[Edit]:
        """Against the source as the model saw it: what its tokeniser loses is no edit."""
        seen = list(map(self._as_seen, chunk.words))
        bounds = list(enumerate([0, *accumulate(map(len, seen))]))
        word_at = {position: word for word, position in bounds}
        typed = {
            parts[0]: word for word, parts in zip(chunk.words, seen, strict=True) if len(parts) == 1
        }
        for start, end, replacement, _ in word_edits([p for parts in seen for p in parts], output):
            new = replacement.split()
            stops_early = end == bounds[-1][1] and end - start - len(new) >= _LOST_TAIL
            if start in word_at and end in word_at and not stops_early:
                old = chunk.words[word_at[start] : word_at[end]]
                new = [typed[word] if typed.get(word) in old else word for word in new]
                yield Edit(word_at[start], word_at[end], " ".join(new))

    @torch.inference_mode()
    def _likelihoods(
        self, sources: list[list[int]], targets: list[list[list[int]]]
    ) -> list[list[list[float]]]:
        pairs = [
            (
                [*self._opening, *self._prefix, *source, self._end],
                [*self._opening, *target, self._end],
            )
            for source, group in zip(sources, targets, strict=True)
            for target in group
        ]
        found: dict[int, list[float]] = {}
        # The logits of a multilingual vocabulary take a megabyte for each piece.
        for batch in by_length([target for _, target in pairs], self.config.batch_pieces // 4):
            inputs, labels = (
                pad([pairs[i][side] for i in batch], self._model.device, -100) for side in (0, 1)
            )
            logits = self._model(inputs.clamp(min=0), inputs >= 0, labels=labels).logits
            losses = torch.nn.functional.cross_entropy(logits.float().mT, labels, reduction="none")
            for i, row in zip(batch, (-losses).tolist(), strict=True):
                found[i] = row[len(self._opening) : len(pairs[i][1])]
        scores = (found[i] for i in range(len(pairs)))
        return [[next(scores) for _ in group] for group in targets]


def _with_confidences(edits: list[Edit], scores: list[float]) -> Iterator[Edit]:
    """An edit is as likely as its new words, and a deletion as the word that follows it."""
    shift = 0
    for edit in edits:
        start, size = edit.start + shift, len(edit.replacement.split())
        yield edit._replace(confidence=math.exp(sum(scores[start : start + max(size, 1)])))
        shift += size - (edit.end - edit.start)
