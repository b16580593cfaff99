"""`fairseq-gec corrupt`."""

import argparse
from collections.abc import Iterable

from tabulate import tabulate

from fairseq_gec.cli.streams import open_input, open_output, write_all
from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.preprocess.corrupter import CorruptConfig, corrupt_lines
from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.preprocess.summary import Summary


def main(args: argparse.Namespace) -> None:
    config = CorruptConfig.load(args.language, args.overrides)
    with (
        open_output(args.output, [args.file]) as output,
        open_input(args.file, args.encoding) as source,
        source.progress("lines", output) as bar,
    ):
        lines = (line.rstrip("\r\n") for line in source.lines)
        blocks = corrupt_lines(lines, config, args.tokenized)
        if args.summary:
            write_all(output, [_summary((pair for block in blocks for pair in block), config)])
            return
        for pairs in blocks:
            write_all(output, ["".join([f"{noisy}\t{clean}\n" for noisy, clean in pairs])])
            bar.update(len(pairs))


def _summary(pairs: Iterable[Pair], config: CorruptConfig) -> str:
    columns = {}
    for name, corpus in (("gold", config.gold_pairs()), ("synthetic", pairs)):
        summary = Summary(ErrorTypes(config.language))
        for pair in corpus:
            summary.add(*pair)
        if summary.sentences:
            columns[f"{name} ({summary.sentences} pairs)"] = summary.figures()
    names = dict.fromkeys(name for figures in columns.values() for name in figures)
    rows = [[name, *(figures.get(name, 0.0) for figures in columns.values())] for name in names]
    return tabulate(rows, ["", *columns], floatfmt=".1f") + "\n"
