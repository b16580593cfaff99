"""Edit scripts: what the decoder of the edits form writes.

A step is KEEP, DELETE, or the id of a piece to insert. KEEP and DELETE move a pointer over the
source. A replacement deletes first.
"""

from collections.abc import Sequence

from fairseq_gec.text.alignment import differences

KEEP = -1
DELETE = -2


def write_script(source: Sequence[int], target: Sequence[int]) -> list[int]:
    script: list[int] = []
    pointer = 0
    for start, end, target_start, target_end in differences(source, target):
        script += [KEEP] * (start - pointer) + [DELETE] * (end - start)
        script += target[target_start:target_end]
        pointer = end
    return script + [KEEP] * (len(source) - pointer)


def run_script(source: Sequence[int], script: Sequence[int]) -> list[int]:
    target = []
    pieces = iter(source)
    for step in script:
        piece = next(pieces) if step in (KEEP, DELETE) else step
        if step != DELETE:
            target.append(piece)
    return target
