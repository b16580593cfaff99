"""The SentencePiece model."""

import io
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from sentencepiece import SentencePieceTrainer

from fairseq_gec.errors import InputError
from fairseq_gec.text.vocabulary import BOS, EOS, PAD, UNK

_MOST_WORDS = 300_000  # rarer ones would not change the pieces, and each takes memory


@dataclass
class SubwordsConfig:
    size: int
    sentences: int


def train_subwords(path: Path, words: Counter[str], size: int) -> None:
    model = io.BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{n}" for word, n in words.most_common(_MOST_WORDS)),
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,  # a small corpus gets fewer pieces
            byte_fallback=True,  # no character is ever unknown
            character_coverage=0.9999,
            normalization_rule_name="identity",  # NFKC would hide errors, such as ... for …
            bos_id=BOS,
            pad_id=PAD,
            eos_id=EOS,
            unk_id=UNK,
            num_threads=1,
            minloglevel=2,
        )
    except RuntimeError as error:
        reason = str(error).rpartition("] ")[2].split(". ")[0]
        raise InputError(f"Cannot learn subwords.size={size} pieces: {reason}.") from error
    path.write_bytes(model.getvalue())
