"""Systems on pairs of a wrong and a right sentence: the share mended, and the false alarms."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import regex
from tabulate import tabulate

from fairseq_gec.benchmarks.peer import PEER, peer_corrections
from fairseq_gec.correction.corrector import Corrector
from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.gold.tsv import read_labelled_tsv
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.progress import say
from fairseq_gec.text.tokens import plain

Records = list[dict[str, Any]]
_ALL = "all"
_WORD = regex.compile(r"\w+(?:['-]\w+)*")


class _Example(NamedTuple):
    kind: str
    wrong: str
    right: list[str]


class Everyday:
    def __init__(self, path: Path, words_only: bool) -> None:
        """With `words_only`, letter case, punctuation and е for ё make no difference."""
        self._examples = [
            _Example(kind, wrong, [each.strip() for each in right.split("|||")])
            for wrong, right, kind in read_labelled_tsv(path, "kind")
        ]
        if not self._examples:
            raise InputError(f"{path} has no sentences.")
        self._path, self._words_only = path, words_only

    def measure(
        self, systems: dict[str, list[str]], overrides: Sequence[str], folder: Path
    ) -> tuple[str, Records]:
        """`systems` has the models of each. The peer runs too, if it is installed."""
        texts = [text for each in self._examples for text in (each.wrong, each.right[0])]
        outputs = {}
        for name, models in systems.items():
            say(f"Running {name}")
            corrector = Corrector.load(models, overrides)
            outputs[name] = [each.corrected for each in corrector.correct(texts)]
        language = corrector.language
        if of_peer := peer_corrections(language.code, texts):
            outputs[PEER] = of_peer
        else:
            say(f"The peer is left out: it needs the bench extra, and data for {language.code!r}.")
        records = [row for each in outputs.items() for row in self._rows(*each, language)]
        table = _table(records)
        folder.mkdir(parents=True, exist_ok=True)
        write_lines(folder / "quality.md", [f"# Systems on {self._path}", "", table])
        write_lines(folder / "quality.json", [json.dumps(records, ensure_ascii=False, indent=2)])
        for number, lines in enumerate(outputs.values(), 1):
            write_lines(folder / f"system{number}.txt", lines[::2])
        return table, records

    def _rows(self, system: str, outputs: list[str], language: Language) -> Records:
        def words(text: str) -> object:
            return _WORD.findall(language.folded(plain(text).lower()))

        key: Callable[[str], object] = words if self._words_only else plain
        results = defaultdict(list)
        for example, of_wrong, of_right in zip(
            self._examples, outputs[::2], outputs[1::2], strict=True
        ):
            is_mended = key(of_wrong) in map(key, example.right)
            is_alarm = key(of_right) != key(example.right[0])
            for kind in filter(None, {example.kind, _ALL}):
                results[kind].append((is_mended, is_alarm))
        return [
            {
                "system": system,
                "kind": kind,
                "sentences": len(results[kind]),
                "mended": fmean(each[0] for each in results[kind]),
                "false_alarms": fmean(each[1] for each in results[kind]),
            }
            for kind in sorted(results, key=lambda kind: (kind == _ALL, kind))
        ]


def _table(records: Records) -> str:
    rows: dict[str, dict[str, Any]] = {}
    for each in records:
        row = rows.setdefault(each["kind"], {key: each[key] for key in ("kind", "sentences")})
        row[f"{each['system']}: mended %"] = 100 * each["mended"]
        row[f"{each['system']}: false alarms %"] = 100 * each["false_alarms"]
    return tabulate(list(rows.values()), "keys", "pipe", floatfmt=".1f")
