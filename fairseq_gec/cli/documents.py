"""What the commands that read documents share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fairseq_gec.errors import DocumentError, InputError
from fairseq_gec.models.names import bundled_names
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.progress import say


def read_dictionaries(names: Iterable[str]) -> list[str]:
    return [line for name in names for line in read_lines(Path(name)) if not line.startswith("#")]


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except DocumentError as error:
        raise InputError(f"{name}: {error}") from error


def report_skipped(name: str, sentences: Counter[str], own: Collection[str]) -> None:
    models, skipped = bundled_names(), Counter[str]()
    for code, count in sentences.items():
        if code not in own:
            skipped[f"for --model {code}" if code in models else "for no bundled model"] += count
    if skipped:
        details = ", ".join(f"{count} {advice}" for advice, count in skipped.most_common())
        say(
            f"fairseq-gec: {name}: skipped {skipped.total()} of {sentences.total()} sentences "
            f"as another language: {details}."
        )
