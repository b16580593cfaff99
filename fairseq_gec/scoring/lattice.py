"""MaxMatch's edit lattice, and the path through it that best matches the gold edits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel, Levenshtein

from fairseq_gec.text.edits import Edit
from fairseq_gec.text.m2 import corrections

MAX_UNCHANGED = 2  # words inside one merged edit

Vertex = tuple[int, int]  # how many words of the source and of the hypothesis lie behind
Edge = tuple[Vertex, Vertex]
type _Path = tuple[_Path, Vertex, Vertex] | None  # earlier edits, and the last one
_BETWEEN = MAX_UNCHANGED + 1  # the count of unchanged words at which no edit is in progress


class Lattice:
    """Every cheapest Levenshtein alignment, with substitutions at cost 1 and at cost 2.

    The paper adds an edge for each run of steps that may merge into one edit. Here the search
    carries the edit in progress instead, so the work is linear in the size of the lattice.
    """

    def __init__(self, source: Sequence[str], hypothesis: Sequence[str]) -> None:
        self._source, self._hypothesis = list(source), list(hypothesis)
        self.steps: dict[Vertex, set[Vertex]] = defaultdict(set)
        letters: dict[str, str] = {}  # one for each word, since rapidfuzz is fastest on strings
        old, new = (
            "".join(letters.setdefault(word, chr(len(letters))) for word in words)
            for words in (source, hypothesis)
        )
        self._end = len(old), len(new)
        for distance, substitution in ((Levenshtein.distance, 1), (Indel.distance, 2)):
            costs = {self._end: distance(old, new)}
            pending = [self._end]
            while pending:
                i, j = vertex = pending.pop()
                diagonal = substitution * (old[i - 1 : i] != new[j - 1 : j])
                for a, b, step in ((i - 1, j - 1, diagonal), (i - 1, j, 1), (i, j - 1, 1)):
                    cost = costs[vertex] - step
                    if min(a, b) >= 0 and cost >= abs(a - b) and distance(old[:a], new[:b]) == cost:
                        self.steps[a, b].add(vertex)
                        if (a, b) not in costs:
                            costs[a, b] = cost
                            pending.append((a, b))
        self.steps = {vertex: self.steps[vertex] for vertex in sorted([*self.steps, self._end])}

    def _is_copy(self, start: Vertex, end: Vertex) -> bool:
        return self._source[start[0] : end[0]] == self._hypothesis[start[1] : end[1]]

    def best_edits(self, gold: Sequence[Edit]) -> list[Edit]:
        """Those of the path with the most gold edits, then the fewest steps, then other edits."""
        matches: dict[Vertex, list[Vertex]] = defaultdict(list)
        for start, end in self._matching_edges(gold):
            matches[start].append(end)
        edit_cost = 1
        step_cost = sum(self._end) + 1
        match_cost = -step_cost * (step_cost + 1)

        # For each vertex and count of unchanged words in the last edit: the cheapest way there.
        best: dict[Vertex, dict[int, tuple[int, _Path]]] = defaultdict(dict)
        best[0, 0][_BETWEEN] = 0, None

        def offer(vertex: Vertex, unchanged: int, cost: int, path: _Path) -> None:
            if unchanged not in best[vertex] or cost < best[vertex][unchanged][0]:
                best[vertex][unchanged] = cost, path

        for vertex, following in self.steps.items():
            steps = [(end, self._is_copy(vertex, end)) for end in following]
            for unchanged, (cost, path) in best[vertex].items():
                for end in matches.get(vertex, ()):
                    offer(end, _BETWEEN, cost + match_cost, (path, vertex, end))
                for end, is_copy in steps:
                    if is_copy:
                        offer(end, min(unchanged + 1, _BETWEEN), cost + step_cost, path)
                        continue
                    if path and unchanged != _BETWEEN:
                        offer(end, unchanged, cost + step_cost, (path[0], path[1], end))
                    offer(end, 0, cost + step_cost + edit_cost, (path, vertex, end))

        edits = []
        _, path = min(best[self._end].values(), key=lambda entry: entry[0])
        while path:
            path, (i, j), (end_i, end_j) = path
            edits.append(Edit(i, end_i, " ".join(self._hypothesis[j:end_j])))
        return edits[::-1]

    def _matching_edges(self, gold: Sequence[Edit]) -> Iterator[Edge]:
        columns: dict[int, list[int]] = defaultdict(list)
        for i, j in self.steps:
            columns[i].append(j)
        for position in {edit.start for edit in gold if edit.start == edit.end}:
            insertions = [edit for edit in gold if edit.start == edit.end == position]
            yield from self._matching_insertions(position, columns[position], insertions)
        for edit in gold:
            for words in map(str.split, corrections(edit) if edit.start < edit.end else ()):
                for j in columns[edit.start]:
                    edge = (edit.start, j), (edit.end, j + len(words))
                    if self._hypothesis[j : j + len(words)] == words and self._is_edit(*edge):
                        yield edge

    def _is_edit(self, start: Vertex, end: Vertex) -> bool:
        """Whether steps lead from one vertex to the other with few enough unchanged words."""
        reached, pending = {(start, 0)}, [(start, 0)]
        while pending:
            vertex, unchanged = pending.pop()
            if vertex == end:
                return not self._is_copy(start, end)
            for i, j in self.steps.get(vertex, ()):
                state = (i, j), unchanged + self._is_copy(vertex, (i, j))
                if (
                    i <= end[0]
                    and j <= end[1]
                    and state[1] <= MAX_UNCHANGED
                    and state not in reached
                ):
                    reached.add(state)
                    pending.append(state)
        return False

    def _matching_insertions(self, i: int, columns: list[int], gold: list[Edit]) -> Iterator[Edge]:
        """Insertions at one position are matched from both ends, and each gold edit once."""
        spans = []
        for start in columns:
            end = start
            while (i, end + 1) in self.steps[i, end]:
                end += 1
                spans.append((start, end))
        left, right, from_left = 0, len(spans) - 1, True
        while left <= right and gold:
            start, end = spans[left if from_left else right]
            text = " ".join(self._hypothesis[start:end])
            found = [n for n, edit in enumerate(gold) if text in corrections(edit)]
            if found:
                yield (i, start), (i, end)
                gold = gold[found[0] + 1 :] if from_left else gold[: found[-1]]
            # After a match, the next insertion from this side must touch it.
            if from_left:
                left += 1
                while found and left <= right and spans[left][0] != end:
                    left += 1
            else:
                right -= 1
                while found and left <= right and spans[right][1] != start:
                    right -= 1
            from_left ^= not found
