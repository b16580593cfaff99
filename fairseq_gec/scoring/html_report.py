"""One self-contained page: scores, charts, and sentences with their edits marked."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader

from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.scoring.charts import LineChart
from fairseq_gec.scoring.judgement import Judgement
from fairseq_gec.scoring.scorer import Score, Scorer
from fairseq_gec.scoring.systems import System
from fairseq_gec.text.m2 import corrections

MAX_SENTENCES = 3000  # of each system; a browser slows down on many more


class Mark(NamedTuple):
    """An edit, and the plain words before it."""

    before: str
    old: str = ""
    new: str = ""
    outcome: str = ""
    kind: str = ""


class Table(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]


def render_report(
    title: str,
    scorer: Scorer,
    systems: Sequence[System],
    scores: Sequence[Score],
    charts: Sequence[LineChart] = (),
    tables: Sequence[Table] = (),
) -> str:
    curves = {
        system.name: {
            f"threshold {threshold}: F0.5 {100 * c.f05:.2f}": (100 * c.recall, 100 * c.precision)
            for threshold, c in scorer.curve(system).items()
            if c.tp
        }
        for system in systems
    }
    if curves := {name: points for name, points in curves.items() if points}:
        chart = LineChart("Precision and recall by edit threshold", "recall", "precision", curves)
        charts = [chart, *charts]
    environment = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    return environment.get_template("report.html").render(
        title=title,
        scores=scores,
        breakdowns=[scorer.breakdown(score) for score in scores],
        charts=charts,
        tables=tables,
        sentences=[list(islice(_edited(scorer, each), MAX_SENTENCES)) for each in scores],
        limit=MAX_SENTENCES,
    )


def _edited(scorer: Scorer, score: Score) -> Iterator[tuple[int, list[Mark]]]:
    for number, (gold, judgement) in enumerate(zip(scorer.gold, score.judgements, strict=True), 1):
        if any(judgement):
            yield number, list(_marks(gold.words, judgement, scorer.types))


def _marks(words: list[str], judgement: Judgement, types: ErrorTypes) -> Iterator[Mark]:
    edits = [(each.edit, "true") for each in judgement.true]
    edits += [(edit, "false") for edit in judgement.false]
    edits += [(each.edit, "missed") for each in judgement.missed]
    position = 0
    for edit, outcome in sorted(edits, key=lambda entry: entry[0][:2]):
        old, new = " ".join(words[edit.start : edit.end]), corrections(edit)[0]
        yield Mark(" ".join(words[position : edit.start]), old, new, outcome, types.of(old, new))
        position = max(position, edit.end)
    yield Mark(" ".join(words[position:]))
