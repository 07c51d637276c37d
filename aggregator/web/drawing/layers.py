"""Placing a graph's nodes in rows, so that few edges cross and nothing overlaps."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import fmean
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)

_GAP = 14
_SWEEPS = 12


@dataclass(eq=False, slots=True)
class Slot:
    row: int
    width: float
    x: float = 0
    below: list["Slot"] = field(default_factory=list)
    above: list["Slot"] = field(default_factory=list)


def ranks(starts: Iterable[Node], edges: Sequence[tuple[Node, Node]]) -> dict[Node, int]:
    """The longest way to each node. The edge that closes a cycle points back."""
    finished: list[Node] = []
    seen: set[Node] = set()

    def walk(node: Node) -> None:
        if node not in seen:
            seen.add(node)
            for source, target in edges:
                if source == node:
                    walk(target)
            finished.append(node)

    for start in starts:
        walk(start)
    found: dict[Node, int] = {}
    for node in reversed(finished):
        lower = (found[source] for source, target in edges if target == node and source in found)
        found[node] = max(lower, default=-1) + 1
    return found


def join(chain: Sequence[Slot]) -> None:
    """Record an edge, given as its slot in each row that it touches."""
    for lower, upper in pairwise(sorted(chain, key=lambda slot: slot.row)):
        lower.above.append(upper)
        upper.below.append(lower)


def arrange(slots: Sequence[Slot], margin: int) -> int:
    """Set each slot's `x`, and return the width of the whole."""
    top = max(slot.row for slot in slots)
    _sweep([[slot for slot in slots if slot.row == row] for row in range(top + 1)])
    left = min(slot.x - slot.width / 2 for slot in slots)
    for slot in slots:
        slot.x = round(slot.x - left + margin)
    return round(max(slot.x + slot.width / 2 for slot in slots)) + margin


def _sweep(rows: list[list[Slot]]) -> None:
    """Sweep up and down, drawing each slot towards its neighbours, and keep the order that crosses least."""
    orders = []
    for sweep in range(_SWEEPS):
        for row in rows[::-1] if sweep % 2 else rows:
            wanted = {slot: _middle(slot, slot.above if sweep % 2 else slot.below) for slot in row}
            row.sort(key=wanted.__getitem__)
            _spread(row, [wanted[slot] for slot in row])
        orders.append((_crossings(rows), [list(row) for row in rows]))
    best = min(orders, key=lambda order: order[0])[1]
    for row in best * 4 * _SWEEPS:
        _spread(row, [_middle(slot, slot.above + slot.below) for slot in row])


def _middle(slot: Slot, neighbours: list[Slot]) -> float:
    return fmean([each.x for each in neighbours or [slot]])


def _spread(row: list[Slot], wanted: list[float]) -> None:
    """As near to the wanted positions as order and width allow: slots that collide move as one block."""
    offsets = [0.0]
    for left, right in pairwise(row):
        offsets.append(offsets[-1] + (left.width + right.width) / 2 + _GAP)
    blocks: list[list[float]] = []
    for x, offset in zip(wanted, offsets, strict=True):
        blocks.append([x - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    starts = [start for block in blocks for start in [fmean(block)] * len(block)]
    for slot, start, offset in zip(row, starts, offsets, strict=True):
        slot.x = start + offset


def _crossings(rows: list[list[Slot]]) -> int:
    return sum(
        (a - c) * (b - d) < 0
        for row in rows
        for (a, b), (c, d) in combinations([(low.x, high.x) for low in row for high in low.above], 2)
    )
