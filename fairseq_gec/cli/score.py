"""`fairseq-gec score`."""

import argparse
import importlib
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tabulate import tabulate

from fairseq_gec.errors import require_extra
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.downloads import local_path
from fairseq_gec.scoring.breakdown import Breakdown
from fairseq_gec.scoring.counts import Counts
from fairseq_gec.scoring.scorer import Score, Scorer
from fairseq_gec.text.files import suffix_of
from fairseq_gec.text.m2 import AnnotatedSentence
from fairseq_gec.text.output import check_writable, write_lines
from fairseq_gec.text.tokenizers import TokenizerConfig, build_tokenizer
from fairseq_gec.text.tokens import composed

_COLUMNS = ["TP", "FP", "FN", "P", "R", "F0.5"]


def main(args: argparse.Namespace) -> None:
    page = Path(args.html) if args.html else None
    if page:
        check_writable(page, [args.gold, args.source or args.gold, *args.hypotheses])
    path = local_path(args.gold)
    is_pairs = bool(args.source) or suffix_of(Path(path)) in (".tsv", ".csv")
    if args.metric == "errant" or is_pairs:
        require_extra("score", "Scoring by ERRANT")
        _import_spacy_without_torch()
    scorer = Scorer(
        _annotated(path, args.source) if is_pairs else path,
        args.metric,
        args.detection,
        args.spacy_model,
        args.language,
    )
    systems = [scorer.read(name, args.raw or is_pairs) for name in args.hypotheses]
    scores = scorer.compare(systems)
    breakdowns = [scorer.breakdown(score) if args.types else None for score in scores]
    if page:
        from fairseq_gec.scoring.html_report import render_report

        write_lines(page, [render_report(f"Scores on {args.gold}", scorer, systems, scores)])
    if args.json:
        records = [
            score.to_dict() | (breakdown.to_dict() if breakdown else {})
            for score, breakdown in zip(scores, breakdowns, strict=True)
        ]
        print(json.dumps(records, ensure_ascii=False, indent=2))
    else:
        print(*_tables(scores, breakdowns), scorer.signature, sep="\n\n")


def _annotated(gold: str, source: str | None) -> list[AnnotatedSentence]:
    """Raw pairs, as `run` reads them. Their edits are made by alignment."""
    from fairseq_gec.preprocess.gold.reading import GoldConfig, read_gold
    from fairseq_gec.scoring.errant import annotate

    path, target = (None, gold) if source else (gold, None)
    config = GoldConfig(
        "gec-only", path, source, target, tokenized=False, sentences=None, held_out=0
    )
    sentences = read_gold(config, Language(), build_tokenizer(TokenizerConfig(), "", ()))
    return [
        annotate(composed(each.source).split(), (composed(r).split() for r in each.references))
        for each in sentences
    ]


def _import_spacy_without_torch() -> None:
    """spaCy imports torch if it is installed, which takes longer than scoring does."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("spacy")
        finally:
            del sys.modules["torch"]


def _cells(counts: Counts) -> list[float]:
    measures = counts.precision, counts.recall, counts.f05
    return [counts.tp, counts.fp, counts.fn, *(100 * measure for measure in measures)]


def _tables(scores: Sequence[Score], breakdowns: Sequence[Breakdown | None]) -> Iterator[str]:
    rows = []
    for score in scores:
        low, high = score.intervals["f05"]
        row = [score.name, *_cells(score), f"{100 * low:.2f} - {100 * high:.2f}"]
        rows.append(row + [score.p_value] * (len(scores) > 1))
    formats = [".2f"] * 8 + [".3f"]
    yield tabulate(rows, ["system", *_COLUMNS, "95% interval", "p"], floatfmt=formats)
    for score, breakdown in zip(scores, breakdowns, strict=True):
        if score.reference_in_top:
            shares = [[n, 100 * share] for n, share in enumerate(score.reference_in_top, 1)]
            yield tabulate(shares, [f"{score.name}: top", "% with a reference"], floatfmt=".2f")
        if breakdown:
            for name, table in (("type", breakdown.by_type), ("operation", breakdown.by_operation)):
                rows = [[key, *_cells(counts)] for key, counts in table.items()]
                yield tabulate(rows, [f"{score.name}: {name}", *_COLUMNS], floatfmt=".2f")
            rows = [[tag, c.tp, c.fn, 100 * c.recall] for tag, c in breakdown.by_gold_tag.items()]
            yield tabulate(rows, [f"{score.name}: gold tag", "TP", "FN", "R"], floatfmt=".2f")
