"""Train a small Marian pair, to try round-trip translation where OPUS-MT is out of reach.

Usage: python scripts/train_translators.py OUT PAIRS.tsv... [--updates N]
Each line of PAIRS is a sentence, a tab and its translation. Writes OUT/there and OUT/back.
"""

import argparse
import json
import random
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from tqdm import trange
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

from fairseq_gec.plugin.muon import MuonConfig, MuonWithAdamW, mark_embeddings
from fairseq_gec.text.files import read_lines

PIECES, WIDTH, LAYERS, BATCH_PIECES, LONGEST, RATE = 4000, 128, 2, 1500, 60, 0.004


def train_tokenizer(pairs: list[list[str]], folder: Path) -> MarianTokenizer:
    subwords, vocabulary = folder / "subwords.spm", folder / "vocab.json"
    with subwords.open("wb") as file:
        SentencePieceTrainer.train(
            sentence_iterator=(text for pair in pairs for text in pair),
            model_writer=file,
            vocab_size=PIECES,
            hard_vocab_limit=False,
            bos_id=-1,
            eos_id=0,
            unk_id=1,
            minloglevel=2,
        )
    processor = SentencePieceProcessor(str(subwords))
    # As in OPUS-MT, padding comes last, and its zero embedding starts the decoder.
    pieces = [*processor.id_to_piece(list(range(len(processor)))), "<pad>"]
    vocabulary.write_text(json.dumps({piece: i for i, piece in enumerate(pieces)}))
    return MarianTokenizer(str(subwords), str(subwords), str(vocabulary))


def build_model(tokenizer: MarianTokenizer) -> MarianMTModel:
    sizes = {"layers": LAYERS, "attention_heads": 4, "ffn_dim": 3 * WIDTH}
    config = MarianConfig(
        vocab_size=len(tokenizer),
        d_model=WIDTH,
        scale_embedding=True,
        init_std=0.06,
        dropout=0.0,
        pad_token_id=tokenizer.pad_token_id,
        decoder_start_token_id=tokenizer.pad_token_id,
        **{f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()},
    )
    return MarianMTModel(config)


def batches(pairs: list[list[list[int]]]) -> list[list[list[list[int]]]]:
    found: list[list[list[list[int]]]] = [[]]
    for pair in sorted(pairs, key=lambda pair: max(map(len, pair))):
        if len(found[-1]) * max(map(len, pair)) > BATCH_PIECES:
            found.append([])
        found[-1].append(pair)
    return found


def train(pairs: list[list[list[int]]], tokenizer: MarianTokenizer, updates: int) -> MarianMTModel:
    model, pad = build_model(tokenizer), tokenizer.pad_token_id
    mark_embeddings(model)
    optimizer = MuonWithAdamW(list(model.parameters()), MuonConfig(lr=[RATE], weight_decay=0.1))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 50, 1 - step / updates)
    )
    all_batches, waiting = batches(pairs), []
    for _ in (bar := trange(updates, mininterval=10)):
        waiting = waiting or random.sample(all_batches, len(all_batches))
        source, target = (
            tokenizer.pad({"input_ids": list(side)}, return_tensors="pt")
            for side in zip(*waiting.pop(), strict=True)
        )
        loss = model(**source, labels=target.input_ids.masked_fill(target.input_ids == pad, -100))[
            0
        ]
        loss.backward()
        model.get_input_embeddings().weight.grad[pad] = 0
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        bar.set_postfix(loss=loss.item(), refresh=False)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--updates", type=int, default=1600)
    args = parser.parse_args()
    random.seed(1)
    torch.manual_seed(1)
    args.output.mkdir(parents=True, exist_ok=True)
    texts = [line.split("\t") for path in args.files for line in read_lines(path)]
    tokenizer = train_tokenizer(texts, args.output)
    pairs = [tokenizer(pair).input_ids for pair in texts]
    pairs = [pair for pair in pairs if max(map(len, pair)) <= LONGEST]
    for name, step in (("there", 1), ("back", -1)):
        model = train([pair[::step] for pair in pairs], tokenizer, args.updates)
        model.save_pretrained(args.output / name)
        tokenizer.save_pretrained(args.output / name)


if __name__ == "__main__":
    main()
