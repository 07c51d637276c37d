"""Laying out a neighbourhood in rows, with the word at the bottom and more general concepts above.

A relation's label takes a place of its own in the row between two concepts, and a long edge takes one in
each row that it crosses. So no text can fall on other text, or on a line.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from aggregator.comsemrel import Neighbourhood, concept_name
from aggregator.web.drawing.layers import Slot, arrange, join, ranks

_ROW_HEIGHT = 46
_MARGIN = 20
_HALF_HEIGHT = {"concept": 14, "relation": 9, "bend": 14}
_ARROW = 6


Kind = Literal["concept", "relation", "bend"]


@dataclass(eq=False, slots=True, kw_only=True)
class Place(Slot):
    kind: Kind
    text: str
    distance: int  # of a concept, in edges from the word
    y: float = 0


@dataclass(frozen=True, slots=True)
class Drawing:
    width: int
    height: int
    places: list[Place]
    lines: list[str]  # SVG paths from a concept up to a label
    arrows: list[str]  # and from the label on


def draw(neighbourhood: Neighbourhood) -> Drawing:
    words = [concept for concept, distance in neighbourhood.distances.items() if not distance]
    upward = [(edge.source, edge.target) for edge in neighbourhood.edges]
    concepts = {
        concept: _place("concept", concept_name(concept), 2 * rank, neighbourhood.distances[concept])
        for concept, rank in ranks(words, upward).items()
    }
    chains = []
    for edge in neighbourhood.edges:
        source, target = concepts[edge.source], concepts[edge.target]
        step = 1 if target.row > source.row else -1
        label, *bends = range(source.row + step, target.row, step)
        chain = [
            source,
            _place("relation", edge.relation, label),
            *(_place("bend", "", row) for row in bends),
        ]
        chains.append([*chain, target])
        join(chains[-1])
    places = [*concepts.values(), *(place for chain in chains for place in chain[1:-1])]
    top = max(place.row for place in places)
    width = arrange(places, _MARGIN)
    for place in places:
        place.y = _MARGIN + (top - place.row) * _ROW_HEIGHT
    return Drawing(
        width,
        top * _ROW_HEIGHT + 2 * _MARGIN,
        [place for place in places if place.text],
        [_path(chain[:2]) for chain in chains],
        [_path(chain[1:]) for chain in chains],
    )


def _place(kind: Kind, text: str, row: int, distance: int = 0) -> Place:
    width = {"concept": 7.6 * len(text) + 22, "relation": 6.4 * len(text), "bend": 0}[kind]
    return Place(row, width, kind=kind, text=text, distance=distance)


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
