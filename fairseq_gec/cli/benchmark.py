"""`fairseq-gec benchmark`."""

import argparse
import json
import shutil
import sys
from itertools import chain
from pathlib import Path
from tempfile import mkdtemp

from tabulate import tabulate

from fairseq_gec.config import compose_config, overrides_under, validated
from fairseq_gec.errors import InputError, require_extra
from fairseq_gec.models.settings import Settings
from fairseq_gec.preprocess.downloads import local_path
from fairseq_gec.text.files import read_lines, suffix_of
from fairseq_gec.text.m2 import read_m2
from fairseq_gec.text.progress import say
from fairseq_gec.text.tokens import detokenize

_SHOWN = (
    "case",
    "peer",
    "ratio",
    "sentences_per_second",
    "f05",
    "peer_f05",
    "passes_per_sentence",
    "seconds",
    "megabytes",
)


def main(args: argparse.Namespace) -> None:
    require_extra("bench" if args.measure == "speed" else "train", f"`benchmark {args.measure}`")
    {"quality": _quality, "speed": _speed, "gpu": _gpu}[args.measure](args)


def _gpu(args: argparse.Namespace) -> None:
    if args.overrides:
        raise InputError("`benchmark gpu` takes no overrides.")
    if args.output and any(Path(args.output).glob("*")):
        raise InputError(f"{args.output} is not empty: set another folder with -o.")
    from fairseq_gec.benchmarks.rehearsal import machine, rehearse

    folder, rows = Path(args.output or mkdtemp(prefix="fairseq-gec-")).absolute(), []
    folder.mkdir(parents=True, exist_ok=True)
    for row in rehearse(folder):
        say(f"{row['path']}: {row['result']}")
        rows.append(row)
    print(machine(), tabulate(rows, "keys", "pipe"), sep="\n\n")
    if any(row["result"] != "ok" for row in rows):
        sys.exit(f"The logs are in {folder}.")
    if not args.output:
        shutil.rmtree(folder)


def _quality(args: argparse.Namespace) -> None:
    from fairseq_gec.benchmarks.everyday import Everyday
    from fairseq_gec.benchmarks.quality import FILES, Quality, models_of
    from fairseq_gec.scoring.scorer import Scorer

    if not args.systems:
        raise InputError("Name at least one system.")
    folder = Path(args.output)
    if folder.is_file() or (any(folder.glob("*")) and not (folder / FILES[1]).is_file()):
        raise InputError(f"{folder} exists and is not a benchmark's folder: set another with -o.")
    for name in (args.gold, *args.systems):
        if Path(name).is_file() and Path(name).resolve().parent == folder.resolve():
            raise InputError(f"{name} might be overwritten in {folder}: set another with -o.")
    names = [args.baseline, *args.systems] if args.baseline else args.systems
    if suffix_of(gold := Path(local_path(args.gold))) in (".tsv", ".csv"):
        systems = {name: models_of(name) for name in names}
        table, records = Everyday(gold, args.words_only).measure(systems, args.overrides, folder)
    elif args.words_only:
        raise InputError("--words-only is for a TSV file of wrong and right sentences.")
    else:
        scorer = Scorer(gold, args.metric, False, args.spacy_model, args.language)
        quality = Quality(scorer, args.gold, args.published)
        table, records = quality.measure(names, args.overrides, folder)
    print(json.dumps(records, ensure_ascii=False, indent=2) if args.json else table)
    say(f"The reports are in {folder}.")


def _speed(args: argparse.Namespace) -> None:
    of_recipe = [
        each.replace("recipe.", "", 1) for each in overrides_under(args.overrides, "recipe.")
    ]
    of_decoding = overrides_under(args.overrides, "decode.")
    own = [each for each in args.overrides if not overrides_under([each], "recipe.", "decode.")]
    settings = Settings.parse(of_decoding)
    gold = read_m2(Path(local_path(args.gold))) if args.gold else None
    from fairseq_gec.benchmarks import processes
    from fairseq_gec.benchmarks.speed import Speed, SpeedConfig
    from fairseq_gec.benchmarks.speed_models import Models, held_out_sentences

    config = validated(SpeedConfig, compose_config("speed", own))
    gold = gold or held_out_sentences(of_recipe)
    sentences = (detokenize(" ".join(each.words)) for each in gold)
    lines = list(read_lines(Path(config.text)) if config.text else sentences)
    measured = processes.rows(config.cases, lines, config.process_lines)
    if set(config.cases) - set(processes.CASES):
        models = (
            Models.given(args.model) if args.model else Models.trained(of_recipe, config.widening)
        )
        measured = chain(Speed(models, gold, config, settings).rows(), measured)
    rows = []
    for row in measured:
        say(f"{row['case']}: {row['ratio']:.2f} times {row['peer']}")
        rows.append(row)
    shown = [{key: row[key] for key in _SHOWN if key in row} for row in rows]
    print(json.dumps(rows, indent=2) if args.json else tabulate(shown, "keys", floatfmt=".2f"))
