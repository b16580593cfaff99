"""The arguments of `fairseq-gec`. A command's module is imported only to run it."""

import argparse
import importlib
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from fairseq_gec import __version__
from fairseq_gec.errors import InputError

_OVERRIDE = re.compile(r"[+~]{0,2}[A-Za-z_][\w./@]*=.*|~[A-Za-z_][\w.]*", re.DOTALL)
_OVERRIDES_HELP = "Further arguments of the form key=value override the configuration."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help).")


def _add_stream_command(commands: Any, name: str, purpose: str) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=purpose, epilog=_OVERRIDES_HELP
    )
    command.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    command.add_argument("--encoding", default="utf-8", help="of the input (default: utf-8)")
    command.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    return command


def _add_models(command: argparse.ArgumentParser, default: str) -> None:
    command.add_argument(
        "--model",
        action="append",
        metavar="M",
        help="a bundled name, a model folder, a checkpoint or a Hugging Face model; "
        f"repeat for an ensemble (default: {default})",
    )


def _add_documents(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--syntax",
        choices=("text", "lines", "markdown", "html", "subtitles"),
        help="default: by the file's extension, else text",
    )
    _add_preferences(command)


def _add_preferences(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--dictionary",
        action="append",
        default=[],
        metavar="FILE",
        help="words that are right in all their forms",
    )
    command.add_argument(
        "--ignore",
        action="extend",
        type=lambda names: names.split(","),
        default=[],
        metavar="RULE,...",
        help="rules or types of error",
    )


def _add_explain(command: argparse.ArgumentParser, default: str = "the text's language") -> None:
    command.add_argument("--explain", choices=("en", "uk", "ru"), help=f"default: {default}")


def _add_server(commands: Any) -> None:
    serve = commands.add_parser(
        "serve", help="a web page, and LanguageTool's HTTP API", epilog=_OVERRIDES_HELP
    )
    _add_models(serve, "uk and ru")
    _add_preferences(serve)
    serve.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    serve.add_argument("--port", type=int, default=8081, help="default: 8081; 0 takes a free one")
    serve.add_argument(
        "--public", action="store_true", help="serve another --host without FAIRSEQ_GEC_KEY"
    )
    for name, value, purpose in (
        ("host", "NAME", "a further Host header to accept, as a proxy sends"),
        ("origin", "URL", "a page or an app that may call the server"),
    ):
        serve.add_argument(
            f"--allow-{name}", action="append", default=[], metavar=value, help=purpose
        )


def _add_gold(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--gold",
        required=True,
        metavar="GOLD",
        help="an M2, TSV or CSV file, or unlp:gec-only/valid",
    )
    command.add_argument("--metric", choices=("errant", "m2"), default="errant")
    command.add_argument(
        "--spacy-model", metavar="NAME", help="en_core_web_sm gives errant_compare's exact counts"
    )
    command.add_argument("--language", metavar="L", help="of the gold (default: by the alphabet)")
    command.add_argument("--json", action="store_true", help="print JSON, not tables")


def _add_benchmarks(commands: Any) -> None:
    benchmark = commands.add_parser("benchmark", help="measure systems side by side")
    measures = benchmark.add_subparsers(dest="measure", required=True)
    quality = measures.add_parser("quality", help="scores and costs", epilog=_OVERRIDES_HELP)
    quality.add_argument(
        "systems", nargs="+", metavar="SYSTEM", help="a model, models joined by +, or hypotheses"
    )
    _add_gold(quality)
    quality.add_argument(
        "--baseline", metavar="SYSTEM", help="for significance (default: the first)"
    )
    quality.add_argument("--published", metavar="SET", help="such as rulec-test: show its results")
    quality.add_argument(
        "--words-only", action="store_true", help="with a TSV: ignore punctuation and letter case"
    )
    quality.add_argument("-o", "--output", default="runs/quality", metavar="DIR")

    speed = measures.add_parser("speed", help="our decoder against others", epilog=_OVERRIDES_HELP)
    speed.add_argument("--gold", metavar="GOLD.m2", help="default: held out of UA-GEC's train")
    speed.add_argument("--model", action="append", metavar="M", help="default: it trains its own")
    speed.add_argument("--json", action="store_true", help="print JSON, not a table")

    gpu = measures.add_parser("gpu", help="rehearse every path that a GPU takes")
    gpu.add_argument("-o", "--output", metavar="DIR", help="keeps the logs and the checkpoints")


def _recipes() -> str:
    """Each with the first sentence of its file's comment."""
    conf, lines = Path(__file__).parents[1] / "conf", ["recipes:"]
    for path in (p for g in ("recipe", "refit", "table") for p in sorted(conf.glob(f"{g}/*.yaml"))):
        found = re.search(
            r"(?m)^(?:# |title: )(?!@)\"?(.*?)(?:(?<!al)\. |\.?\"?$)", path.read_text("utf-8")
        )
        lines.append(f"  {path.stem:18}{found[1] if found else ''}")
    return "\n".join([*lines, "", _OVERRIDES_HELP, "All take output=, cores=, gpus= and dry_run=."])


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="fairseq-gec", description="Grammatical error correction.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    correct = _add_stream_command(commands, "correct", "correct documents")
    _add_models(correct, "uk")
    _add_documents(correct)
    _add_explain(correct, "the text's language; for the comments in a .docx")
    correct.add_argument("--in-place", action="store_true", help="rewrite each FILE")
    correct.add_argument("--tokenized", action="store_true", help="spaces separate the tokens")
    correct.add_argument(
        "--format", choices=("text", "jsonl", "m2", "diff", "html"), default="text"
    )
    correct.add_argument("--nbest", type=int, default=0, metavar="N", help="list N hypotheses")

    check = _add_stream_command(commands, "check", "show what may be wrong in documents, and why")
    _add_models(check, "uk and ru, by each paragraph's language")
    _add_documents(check)
    _add_explain(check)
    check.add_argument("--format", choices=("text", "jsonl", "html"), default="text")
    _add_server(commands)

    assess = _add_stream_command(commands, "assess", "judge learners' answers to exercises")
    _add_models(assess, "ru")
    assess.add_argument("--rule", metavar="R", help="contrast (default), top3, all or reranked")
    _add_explain(assess, "en")
    assess.add_argument("--format", choices=("jsonl", "csv", "marks", "html"), default="jsonl")
    assess.add_argument("--report", metavar="OUT.md", help="measure every rule against the labels")

    corrupt = _add_stream_command(commands, "corrupt", "add synthetic errors to a text")
    corrupt.add_argument("--language", required=True, metavar="L", help="uk, ru or a YAML file")
    corrupt.add_argument("--tokenized", action="store_true", help="spaces separate the tokens")
    corrupt.add_argument(
        "--summary", action="store_true", help="compare the errors with the gold's; print no pairs"
    )

    score = commands.add_parser("score", help="score corrections against gold ones")
    score.add_argument(
        "hypotheses", nargs="+", metavar="HYPOTHESIS", help="a line for each sentence"
    )
    _add_gold(score)
    score.add_argument("--source", metavar="FILE", help="the sentences that --gold's lines correct")
    score.add_argument("--raw", action="store_true", help="tokenise the output as an M2 gold is")
    score.add_argument("--detection", action="store_true", help="match ERRANT's spans alone")
    score.add_argument("--types", action="store_true", help="by type, operation and gold tag too")
    score.add_argument("--html", metavar="OUT", help="also write a report to look at")

    run = commands.add_parser(
        "run",
        help="train and score models",
        epilog=_recipes() if "run" in sys.argv else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    run.add_argument("recipe", metavar="RECIPE", help="a name, such as demo, or a .yaml file")
    _add_benchmarks(commands)
    return parser


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    """argparse takes positional arguments only in one place, and knows no overrides."""
    parser = _parser()
    args, rest = parser.parse_known_args(arguments)
    key = next((key for key in ("files", "systems", "hypotheses") if hasattr(args, key)), "")
    given = getattr(args, key, [])
    names, args.overrides = [], []
    for i, argument in enumerate([*given, *rest]):
        if _OVERRIDE.fullmatch(argument) and key != "hypotheses" and not os.path.lexists(argument):
            args.overrides.append(argument)
        elif key and (i < len(given) or argument == "-" or not argument.startswith("-")):
            names.append(None if (key, argument) == ("files", "-") else argument)
        else:
            parser.error(f"unrecognized argument: {argument}")
    if key:
        setattr(args, key, names)
    if key == "files" and args.command not in ("correct", "check"):
        if len(names) > 1:
            parser.error(f"unrecognized argument: {names[1]}")
        args.file = next(iter(names), None)
    return args


def main() -> None:
    # An exception, unlike the signal's own effect, removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        args = _parse(sys.argv[1:])
        importlib.import_module(f"fairseq_gec.cli.{args.command}").main(args)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        sys.exit(141)
    except (InputError, OSError) as error:
        print(f"fairseq-gec: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
