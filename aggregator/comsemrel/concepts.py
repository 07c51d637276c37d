"""Concepts, their neighbourhoods, and how far one encloses another."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module

from aggregator.comsemrel.wordnet import UPWARD, Edge, load_wordnet

Concept = int | str  # a WordNet synset's number, or the stem of a word that WordNet lacks
ConceptSet = dict[Concept, str]  # each concept, with the first word that named it

_CACHED = 1 << 14


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    distances: dict[Concept, int]  # each member's distance in edges from the centre, nearest first
    edges: tuple[Edge, ...]


@lru_cache(_CACHED)
def concept_of(word: str) -> Concept:
    """The most frequent sense of a word or phrase, nouns first; failing that, its Porter stem."""
    word = " ".join(word.lower().split())
    sense = load_wordnet().first_sense(word)
    if sense is not None:
        return sense
    # nltk is slow to import, and the default grouping needs none of it.
    return str(import_module("nltk.stem.porter").PorterStemmer().stem(word))


def concept_name(concept: Concept) -> str:
    return concept if isinstance(concept, str) else load_wordnet().name(concept)


def concept_set(words: Iterable[str]) -> ConceptSet:
    concepts: ConceptSet = {}
    for word in words:
        concepts.setdefault(concept_of(word), word)
    return concepts


def neighbourhood(concept: Concept, epsilon: int = 1) -> Neighbourhood:
    """The concept and all those within `epsilon` edges above it, as a graph."""
    if epsilon < 0:
        raise ValueError(f"epsilon must be 0 or more, not {epsilon}")
    distances: dict[Concept, int] = {concept: 0}
    edges: list[Edge] = []
    frontier = [concept] if isinstance(concept, int) else []
    for source in frontier:  # grows as it is walked: breadth first
        if distances[source] == epsilon:
            break
        for edge in load_wordnet().edges(source):
            if edge.relation in UPWARD:
                edges.append(edge)
                if edge.target not in distances:
                    distances[edge.target] = distances[source] + 1
                    frontier.append(edge.target)
    return Neighbourhood(distances, tuple(edges))


@lru_cache(_CACHED)
def neighbours(concept: Concept, epsilon: int = 1) -> frozenset[Concept]:
    """N(concept): the members of its neighbourhood."""
    return frozenset(neighbourhood(concept, epsilon).distances)


def enclosure(a: Concept, b: Concept, epsilon: int = 1) -> float:
    """ES(a, b): the share of b's neighbourhood that lies in a's."""
    enclosed = neighbours(b, epsilon)
    return len(neighbours(a, epsilon) & enclosed) / len(enclosed)
