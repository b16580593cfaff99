"""The tokenisers of conf/tokenizer. Each turns a text into sentences of tokens with offsets."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fairseq_gec.errors import InputError, import_extra
from fairseq_gec.text.sentences import may_hold_several, split_sentences
from fairseq_gec.text.tokens import Token, spaced, split_on_spaces, tokenize


@dataclass
class TokenizerConfig:
    name: str = "lossless"
    model: str | None = None  # Stanza only: a tokeniser file, in place of the download


class Tokenizer:
    """Tokens by a regular expression, and the ends of sentences by rules."""

    def __init__(self, config: TokenizerConfig, code: str, abbreviations: Collection[str]) -> None:
        self.abbreviations = frozenset(abbreviations)

    def normalize(self, text: str) -> str:
        """What this tokeniser adds to the cleaning of a corpus."""
        return text

    def tokens(self, text: str) -> list[Token]:
        return tokenize(text)

    def sentences(self, texts: list[str]) -> list[list[list[Token]]]:
        return [
            list(split_sentences(text, self.tokens(text), self.abbreviations)) for text in texts
        ]

    def spaced(self, texts: list[str]) -> list[list[str]]:
        """Each text's sentences, with a space between tokens."""
        return [
            [" ".join(" ".join(token.text for token in tokens).split()) for tokens in sentences]
            for sentences in self.sentences(texts)
        ]


class LosslessTokenizer(Tokenizer):
    def spaced(self, texts: list[str]) -> list[list[str]]:
        """Offsets are needed only where a text may hold several sentences."""
        by_offsets = super().spaced
        return [
            by_offsets([text])[0] if may_hold_several(text) else [spaced(text)] for text in texts
        ]


class MosesTokenizer(Tokenizer):
    def __init__(self, config: TokenizerConfig, code: str, abbreviations: Collection[str]) -> None:
        super().__init__(config, code, abbreviations)
        sacremoses = import_extra("sacremoses", "aspell")
        self._moses = sacremoses.MosesTokenizer(code)
        self._normalizer = sacremoses.MosesPunctNormalizer(code)
        # Moses turns dashes into hyphens, which would put the commonest error into clean text.
        rules = self._normalizer.substitutions
        self._normalizer.substitutions = [rule for rule in rules if rule[0] not in ("–", "—")]

    def normalize(self, text: str) -> str:
        return str(self._normalizer.normalize(text))

    def tokens(self, text: str) -> list[Token]:
        tokens: list[Token] = []
        position = 0
        for word in self._moses.tokenize(text, escape=False):
            start = text.find(word, position)
            if start < 0:  # Moses removed a control character from it
                continue
            position = start + len(word)
            if tokens and tokens[-1].end == start and _inside_word(text, start):
                start = tokens.pop().start
            tokens.append(Token(text[start:position], start, position))
        return tokens


def _inside_word(text: str, position: int) -> bool:
    """Moses cuts at apostrophes and stress marks; the lossless tokeniser knows better."""
    left = max(0, position - 3)
    return any(
        token.start < position - left < token.end and token.text[0].isalpha()
        for token in tokenize(text[left : position + 3])
    )


class StanzaTokenizer(Tokenizer):
    def __init__(self, config: TokenizerConfig, code: str, abbreviations: Collection[str]) -> None:
        super().__init__(config, code, abbreviations)
        stanza = import_extra("stanza", "aspell")
        load = partial(stanza.Pipeline, code, processors="tokenize", verbose=False)
        try:
            self._pipeline = (
                _load_stanza_file(load, config.model)
                if config.model
                else load(download_method="reuse_resources")  # or it needs a network at each start
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot load Stanza's tokeniser {config.model or code!r} "
                f"({type(error).__name__}): set tokenizer.model=FILE or tokenizer=lossless."
            ) from error

    def sentences(self, texts: list[str]) -> list[list[list[Token]]]:
        return [
            [
                [
                    Token(part.text, token.start_char + part.start, token.start_char + part.end)
                    for token in sentence.tokens
                    for part in split_on_spaces(text[token.start_char : token.end_char])
                ]
                for sentence in document.sentences
            ]
            for text, document in zip(texts, self._pipeline.bulk_process(texts), strict=True)
        ]


def _load_stanza_file(load: Callable[..., Any], model: str) -> Any:
    Path(model).stat()  # Stanza's own report of a missing file crashes
    # Stanza reads an index of its downloads even when it needs none of them.
    with TemporaryDirectory() as folder:
        Path(folder, "resources.json").write_text("{}")
        return load(
            dir=folder, tokenize_model_path=model, download_method=None, allow_unknown_language=True
        )


_TOKENIZERS = {"lossless": LosslessTokenizer, "moses": MosesTokenizer, "stanza": StanzaTokenizer}


def build_tokenizer(
    config: TokenizerConfig, code: str, abbreviations: Collection[str]
) -> Tokenizer:
    if config.name not in _TOKENIZERS:
        raise InputError(f"Unknown tokeniser {config.name!r}: choose {', '.join(_TOKENIZERS)}.")
    return _TOKENIZERS[config.name](config, code, abbreviations)
