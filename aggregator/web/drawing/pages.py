"""Laying out pages in columns, with links running from left to right.

A long link takes a place in each column that it crosses, so no line falls on a page.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from aggregator.web.drawing.layers import Slot, arrange, join, ranks

_LONGEST_LABEL = 32
_BOX_HEIGHT = 28
_BETWEEN_COLUMNS = 70
_MARGIN = 10
_ARROW = 6


class Box(NamedTuple):
    name: str
    label: str
    is_end: bool
    x: int  # of its middle
    y: int
    width: int


@dataclass(frozen=True, slots=True)
class PageDrawing:
    width: int
    height: int
    boxes: list[Box]
    arrows: list[str]  # SVG paths


def draw_pages(
    links: Sequence[tuple[int, int]], names: Mapping[int, str], ends: Collection[int]
) -> PageDrawing:
    columns = ranks([source for source, _ in links], links)
    slots = {page: Slot(column, _BOX_HEIGHT) for page, column in columns.items()}
    chains = []
    for source, target in links:
        step = 1 if columns[target] > columns[source] else -1
        bends = (Slot(column, 0) for column in range(columns[source] + step, columns[target], step))
        chains.append([slots[source], *bends, slots[target]])
        join(chains[-1])
    every = [*slots.values(), *(bend for chain in chains for bend in chain[1:-1])]
    height = arrange(every, _MARGIN)
    labels = {page: _shortened(names[page]) for page in slots}
    widths = [
        max(round(7.8 * len(labels[page])) + 22 for page in slots if columns[page] == column)
        for column in range(max(columns.values()) + 1)
    ]
    lefts = list(accumulate((width + _BETWEEN_COLUMNS for width in widths), initial=_MARGIN))
    sides = [(left, left + width) for left, width in zip(lefts, widths, strict=False)]
    boxes = [
        Box(names[page], labels[page], page in ends, sum(sides[at.row]) // 2, round(at.x), widths[at.row])
        for page, at in slots.items()
    ]
    return PageDrawing(sides[-1][1] + _MARGIN, height, boxes, [_path(chain, sides) for chain in chains])


def _shortened(name: str) -> str:
    """Addresses on one site differ at the end."""
    if len(name) <= _LONGEST_LABEL:
        return name
    kept = 0 if " " in name else _LONGEST_LABEL // 3
    return f"{name[: _LONGEST_LABEL - 1 - kept]}…{name[len(name) - kept :]}"


def _path(chain: list[Slot], sides: list[tuple[int, int]]) -> str:
    forwards = chain[1].row > chain[0].row
    steps: list[str] = []
    for start, end in pairwise(chain):
        leaves, arrives = sides[start.row][forwards], sides[end.row][not forwards]
        if end is chain[-1]:
            arrives += -_ARROW if forwards else _ARROW
        middle = (leaves + arrives) / 2
        steps.append(f"{'L' if steps else 'M'}{leaves} {start.x}")
        steps.append(f"C{middle} {start.x} {middle} {end.x} {arrives} {end.x}")
    return "".join(steps)
