"""Laying out a neighbourhood in rows, with the word at the bottom and more general concepts above.

A relation's label takes a place of its own in the row between two concepts, and a long edge takes one in
each row that it crosses. So no text can fall on other text, or on a line.
"""

from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import fmean
from typing import Literal

from aggregator.comsemrel import Concept, Neighbourhood, concept_name

_ROW_HEIGHT = 46
_MARGIN = 20
_GAP = 14
_SWEEPS = 12
_HALF_HEIGHT = {"concept": 14, "relation": 9, "bend": 14}
_ARROW = 6


@dataclass(eq=False, slots=True)
class Place:
    kind: Literal["concept", "relation", "bend"]
    text: str
    row: int
    distance: int = 0  # of a concept, in edges from the word
    x: float = 0
    y: float = 0
    below: list["Place"] = field(default_factory=list)
    above: list["Place"] = field(default_factory=list)

    @property
    def width(self) -> float:
        return {"concept": 7.6 * len(self.text) + 22, "relation": 6.4 * len(self.text), "bend": 0}[self.kind]


@dataclass(frozen=True, slots=True)
class Drawing:
    width: int
    height: int
    places: list[Place]
    lines: list[str]  # SVG paths from a concept up to a label
    arrows: list[str]  # and from the label on


def draw(neighbourhood: Neighbourhood) -> Drawing:
    concepts = {
        concept: Place("concept", concept_name(concept), 2 * rank, neighbourhood.distances[concept])
        for concept, rank in _ranks(neighbourhood).items()
    }
    chains = []
    for edge in neighbourhood.edges:
        source, target = concepts[edge.source], concepts[edge.target]
        step = 1 if target.row > source.row else -1
        label, *bends = range(source.row + step, target.row, step)
        chain = [source, Place("relation", edge.relation, label), *(Place("bend", "", row) for row in bends)]
        chains.append([*chain, target])
        for lower, upper in pairwise(chains[-1][::step]):
            lower.above.append(upper)
            upper.below.append(lower)
    places = [*concepts.values(), *(place for chain in chains for place in chain[1:-1])]
    top = max(place.row for place in places)
    _arrange([[place for place in places if place.row == row] for row in range(top + 1)])
    left = min(place.x - place.width / 2 for place in places)
    for place in places:
        place.x, place.y = round(place.x - left + _MARGIN), _MARGIN + (top - place.row) * _ROW_HEIGHT
    return Drawing(
        round(max(place.x + place.width / 2 for place in places)) + _MARGIN,
        top * _ROW_HEIGHT + 2 * _MARGIN,
        [place for place in places if place.text],
        [_path(chain[:2]) for chain in chains],
        [_path(chain[1:]) for chain in chains],
    )


def _ranks(neighbourhood: Neighbourhood) -> dict[Concept, int]:
    """The longest way up to each concept. WordNet has a few cycles, whose closing edges point down."""
    finished: list[Concept] = []
    seen: set[Concept] = set()

    def walk(concept: Concept) -> None:
        seen.add(concept)
        for edge in neighbourhood.edges:
            if edge.source == concept and edge.target not in seen:
                walk(edge.target)
        finished.append(concept)

    walk(next(iter(neighbourhood.distances)))
    ranks: dict[Concept, int] = {}
    for concept in reversed(finished):
        lower = (ranks[e.source] for e in neighbourhood.edges if e.target == concept and e.source in ranks)
        ranks[concept] = max(lower, default=-1) + 1
    return ranks


def _arrange(rows: list[list[Place]]) -> None:
    """Sweep up and down, drawing each place towards its neighbours, and keep the order that crosses least."""
    orders = []
    for sweep in range(_SWEEPS):
        for row in rows[::-1] if sweep % 2 else rows:
            wanted = {place: _middle(place, place.above if sweep % 2 else place.below) for place in row}
            row.sort(key=wanted.__getitem__)
            _spread(row, [wanted[place] for place in row])
        orders.append((_crossings(rows), [list(row) for row in rows]))
    best = min(orders, key=lambda order: order[0])[1]
    for row in best * 4 * _SWEEPS:
        _spread(row, [_middle(place, place.above + place.below) for place in row])


def _middle(place: Place, neighbours: list[Place]) -> float:
    return fmean([each.x for each in neighbours or [place]])


def _spread(row: list[Place], wanted: list[float]) -> None:
    """As near to the wanted positions as order and width allow: places that collide move as one block."""
    offsets = [0.0]
    for left, right in pairwise(row):
        offsets.append(offsets[-1] + (left.width + right.width) / 2 + _GAP)
    blocks: list[list[float]] = []
    for x, offset in zip(wanted, offsets, strict=True):
        blocks.append([x - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    starts = [start for block in blocks for start in [fmean(block)] * len(block)]
    for place, start, offset in zip(row, starts, offsets, strict=True):
        place.x = start + offset


def _crossings(rows: list[list[Place]]) -> int:
    return sum(
        (a - c) * (b - d) < 0
        for row in rows
        for (a, b), (c, d) in combinations([(low.x, high.x) for low in row for high in low.above], 2)
    )


def _path(chain: list[Place]) -> str:
    up = -1 if chain[1].row > chain[0].row else 1
    steps: list[str] = []
    for start, end in pairwise(chain):
        leaves = start.y + up * _HALF_HEIGHT[start.kind]
        arrives = end.y - up * (_HALF_HEIGHT[end.kind] + _ARROW * (end.kind == "concept"))
        middle = (leaves + arrives) / 2
        steps.append(f"{'L' if steps else 'M'}{start.x} {leaves}")
        steps.append(f"C{start.x} {middle} {end.x} {middle} {end.x} {arrives}")
    return "".join(steps)
