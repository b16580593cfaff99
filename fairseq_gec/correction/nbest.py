"""Lists of scored corrections."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from fairseq_gec.backends.backend import Scored
from fairseq_gec.text.edits import Edit


def identity(edits: Iterable[Edit]) -> Hashable:
    return tuple(edit[:3] for edit in edits)


def best_distinct(options: Iterable[Scored], count: int) -> list[Scored]:
    distinct: dict[Hashable, Scored] = {}
    for option in sorted(options, key=lambda option: -option.score):
        distinct.setdefault(identity(option.edits), option)
    return list(distinct.values())[:count]


def best_combinations(parts: Iterable[list[Scored]], count: int) -> list[Scored]:
    """The best ways to take one option for each part of a text."""
    beam: list[tuple[float, tuple[Scored, ...]]] = [(0.0, ())]
    for options in parts:
        extended = [(total + each.score, path, each) for total, path in beam for each in options]
        extended.sort(key=lambda entry: -entry[0])
        beam = [
            (total, (*path, each) if each.edits else path) for total, path, each in extended[:count]
        ]
    return [Scored(total, [e for each in path for e in each.edits]) for total, path in beam]


def pooled(lists: Sequence[list[Scored]]) -> list[Scored]:
    """A correction's probability is its mean over the lists, of which some may lack it."""
    alike: dict[Hashable, list[Scored]] = defaultdict(list)
    for option in (option for options in lists for option in options):
        alike[identity(option.edits)].append(option)
    options = []
    for same in alike.values():
        top = max(each.score for each in same)
        mean = sum(math.exp(each.score - top) for each in same) / len(lists)
        options.append(Scored(top + math.log(mean), same[0].edits))
    return options
