"""n-best lists by drafting.

The pass that checks a draft also gives the rivals of its least sure steps. The likeliest
deviations are expanded first, and each is completed by drafting.
"""

import heapq
import math
from collections.abc import Callable, Hashable, Iterator
from itertools import accumulate, count

from fairseq_gec.search.drafting import Drafter
from fairseq_gec.search.drafts import Option, ScriptDraft
from fairseq_gec.search.hypothesis import Hypothesis

Key = Callable[[int, Hypothesis], Hashable]  # equal for a source's hypotheses that mean the same
_ROUNDS = 5
_REACH = 2  # a deviation is taken to change so many of the steps after it, and no more
_Deviation = tuple[ScriptDraft, int, Option]


class _List:
    """One source's finished hypotheses, and the deviations from them that are still untried."""

    def __init__(self, size: int) -> None:
        self._size, self._order = size, count()
        self._found: dict[Hashable, Hypothesis] = {}
        self._untried: list[tuple[float, int, float, Iterator[Option], _Deviation]] = []
        self._repeats = 0

    def add(self, draft: ScriptDraft, key: Key) -> None:
        hypothesis = draft.hypothesis()
        meaning = key(draft.number, hypothesis)
        self._repeats += meaning in self._found
        if meaning not in self._found or hypothesis.score > self._found[meaning].score:
            self._found[meaning] = hypothesis
        before = [0.0, *accumulate(draft.log_probs)]
        for position, rivals in draft.rivals.items():
            after = before[-1] - before[min(position + 1 + _REACH, len(before) - 1)]
            self._offer(before[position] + after, draft, position, iter(rivals))

    def _offer(
        self, base: float, draft: ScriptDraft, position: int, rivals: Iterator[Option]
    ) -> None:
        """Only a step's best rival waits its turn. The next is offered when that is taken."""
        if (rival := next(rivals, None)) and rival[0] > -math.inf:
            entry = -base - rival[0], next(self._order), base, rivals, (draft, position, rival)
            heapq.heappush(self._untried, entry)

    def promising(self) -> list[_Deviation]:
        """Those that would enter the list. Where many have proved repeats, more are tried."""
        scores = [hypothesis.score for hypothesis in self._found.values()]
        room = self._size + (min(self._repeats, 2 * self._size) if len(scores) < self._size else 0)
        chosen: list[_Deviation] = []
        while self._untried and len(chosen) + sum(s >= -self._untried[0][0] for s in scores) < room:
            *_, base, rivals, deviation = heapq.heappop(self._untried)
            chosen.append(deviation)
            self._offer(base, *deviation[:2], rivals)
        return chosen

    def best(self) -> list[Hypothesis]:
        return sorted(self._found.values(), key=lambda each: -each.score)[: self._size]


def nbest_by_deviations(drafter: Drafter, size: int, key: Key) -> list[list[Hypothesis]]:
    """Each source's distinct hypotheses, best first."""
    lists, drafts = [_List(size) for _ in drafter.drafts], drafter.drafts
    for rounds_left in reversed(range(_ROUNDS + 1)):
        # A second deviation ranks below each of the two alone, so few of them can enter the list.
        drafter.finish(drafts, size if rounds_left == _ROUNDS else size // 3 + 1)
        for draft in drafts:
            lists[draft.number].add(draft, key)
        chosen = [deviation for each in lists for deviation in each.promising()]
        if not (chosen and rounds_left):
            break
        slots = drafter.fork([parent.slot for parent, _, _ in chosen])
        drafts = [
            parent.deviation(position, rival, slot)
            for (parent, position, rival), slot in zip(chosen, slots, strict=True)
        ]
    return [each.best() for each in lists]
