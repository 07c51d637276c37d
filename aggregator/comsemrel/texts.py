"""TextSim: the cosine of two texts' concept vectors."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot

from aggregator.comsemrel.concepts import Concept, ConceptSet, concept_set, enclosure, neighbours
from aggregator.comsemrel.words import text_words, url_words


@dataclass(frozen=True, slots=True)
class Weight:
    value: float
    word: str  # the text's own word that gave the value; empty when it is 0


@dataclass(frozen=True, slots=True)
class TextComparison:
    """Both vectors, position by position, and their cosine."""

    concepts: tuple[Concept, ...]
    first: tuple[Weight, ...]
    second: tuple[Weight, ...]
    score: float


def _vector(own: ConceptSet, axes: Iterable[Concept], epsilon: int) -> tuple[Weight, ...]:
    # Only concepts with a neighbour in common enclose each other at all.
    below: dict[Concept, list[Concept]] = defaultdict(list)
    for concept in own:
        for neighbour in neighbours(concept, epsilon):
            below[neighbour].append(concept)

    def weight(axis: Concept) -> Weight:
        if axis in own:
            return Weight(1.0, own[axis])
        near = {concept for neighbour in neighbours(axis, epsilon) for concept in below.get(neighbour, ())}
        return Weight(*max(((enclosure(c, axis, epsilon), own[c]) for c in near), default=(0.0, "")))

    return tuple(map(weight, axes))


def compare_concepts(first: ConceptSet, second: ConceptSet, epsilon: int = 1) -> TextComparison:
    axes = tuple(first | second)
    left, right = _vector(first, axes, epsilon), _vector(second, axes, epsilon)
    product = sum(a.value * b.value for a, b in zip(left, right, strict=True))
    lengths = hypot(*(a.value for a in left)) * hypot(*(b.value for b in right))
    return TextComparison(axes, left, right, min(product / lengths, 1.0) if product else 0.0)


def compare_texts(first: str, second: str, epsilon: int = 1) -> TextComparison:
    return compare_concepts(concept_set(text_words(first)), concept_set(text_words(second)), epsilon)


def compare_urls(first: str, second: str, epsilon: int = 1) -> TextComparison:
    return compare_concepts(concept_set(url_words(first)), concept_set(url_words(second)), epsilon)


def text_similarity(first: str, second: str, epsilon: int = 1) -> float:
    """TextSim, from 0 to 1. An empty text scores 0."""
    return compare_texts(first, second, epsilon).score
