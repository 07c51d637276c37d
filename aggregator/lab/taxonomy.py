"""Six measures of two concepts over WordNet's is-a hierarchy. docs/how-it-works/lab.md defines each."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import log
from statistics import fmean
from typing import NamedTuple

from aggregator.comsemrel import (
    STOP_WORDS,
    Concept,
    ConceptSet,
    Edge,
    Neighbourhood,
    PartOfSpeech,
    Relation,
    concept_set,
    load_wordnet,
    text_words,
)
from aggregator.grouping.text.languages import ENGLISH, UNLISTED, frequency

DEPTHS = {PartOfSpeech.NOUN: 19, PartOfSpeech.VERB: 12}  # in edges; other words have no hierarchy
_RARE = 10 ** (UNLISTED / 10)  # added to every count, so that none is 0
_MOST_WORDS = 40  # of a text: each meets each of the other's
_CACHED = 1 << 12


@dataclass(frozen=True, slots=True)
class Kinship:
    """Two concepts with an ancestor in common. A concept is among its own ancestors."""

    first: int
    second: int
    steps: dict[int, int]  # from one to the other, by way of each common ancestor

    @property
    def nearest(self) -> int:
        return min(self.steps, key=self.steps.__getitem__)

    @property
    def lowest(self) -> int:
        return max(self.steps, key=lambda ancestor: (depth(ancestor), -self.steps[ancestor]))

    @property
    def rarest(self) -> int:
        return max(self.steps, key=lambda ancestor: (information(ancestor), depth(ancestor)))

    def path(self) -> float:
        return 1 / (self.steps[self.nearest] + 1)

    def leacock_chodorow(self) -> float:
        return log(2 * DEPTHS[load_wordnet().part_of_speech(self.first)] * self.path())

    def wu_palmer(self) -> float:
        lowest = self.lowest
        return 2 * depth(lowest) / (2 * depth(lowest) + self.steps[lowest])

    def resnik(self) -> float:
        return max(map(information, self.steps))

    def lin(self) -> float:
        own = information(self.first) + information(self.second)
        return 2 * self.resnik() / own if own else 1.0

    def jiang_conrath(self) -> float:
        """A distance."""
        return information(self.first) + information(self.second) - 2 * self.resnik()

    def drawn(self) -> Neighbourhood:
        """The shortest ways up from both concepts to the ancestors that the measures use."""
        distances: dict[Concept, int] = {self.first: 0, self.second: 0}
        edges: dict[Edge, None] = {}
        for start in (self.first, self.second):
            above = ancestors(start)
            leading = {edge.target: edge for each in reversed(above) for edge in _is_a(each)}
            for concept in (self.nearest, self.lowest, self.rarest):
                while concept != start:
                    distances[concept] = min(above[concept], distances.get(concept, above[concept]))
                    edges[leading[concept]] = None
                    concept = leading[concept].source
        return Neighbourhood(distances, tuple(edges))


class WordMeasure(NamedTuple):
    name: str
    meaning: str
    score: Callable[[Kinship], float]
    bounded: bool = True  # from 0 to 1
    is_distance: bool = False


WORD_MEASURES = (
    WordMeasure("Path", "1 over the concepts on the shortest path", Kinship.path),
    WordMeasure(
        "Leacock-Chodorow", "That path against the hierarchy’s depth", Kinship.leacock_chodorow, False
    ),
    WordMeasure("Wu-Palmer", "How deep their common ancestor lies", Kinship.wu_palmer),
    WordMeasure("Resnik", "How rare their common ancestor is", Kinship.resnik, False),
    WordMeasure("Lin", "That rarity against their own", Kinship.lin),
    WordMeasure("Jiang-Conrath", "A distance: the rarity not shared", Kinship.jiang_conrath, False, True),
)


def kinship(first: Concept, second: Concept) -> Kinship | None:
    if isinstance(first, str) or isinstance(second, str):
        return None
    mine, theirs = ancestors(first), ancestors(second)
    steps = {ancestor: up + theirs[ancestor] for ancestor, up in mine.items() if ancestor in theirs}
    return Kinship(first, second, steps) if steps and load_wordnet().part_of_speech(first) in DEPTHS else None


def text_score(measure: WordMeasure, first: str, second: str) -> float | None:
    """The mean of each concept's best match in the other text. A distance d counts as 1 / (1 + d)."""
    rows, columns = _concepts(first), _concepts(second)
    best: dict[tuple[int, Concept], float] = {}
    for a in rows:
        for b in columns:
            if related := kinship(a, b):
                score = 1 / (1 + measure.score(related)) if measure.is_distance else measure.score(related)
                for key in ((0, a), (1, b)):
                    best[key] = max(score, best.get(key, 0.0))
    return fmean(best.values()) if best else None


def nearest_words(first: str, second: str) -> list[tuple[str, str]]:
    """Each word of one text with the word of the other that is fewest edges away, nearest first.

    A concept that both have is left out, since there is no path to draw.
    """
    rows, columns = _concepts(first), _concepts(second)
    nearest = []
    for a, word in rows.items():
        paths = [(related.path(), other) for b, other in columns.items() if (related := kinship(a, b))]
        if paths and a not in columns:
            nearest.append((*max(paths), word))
    return [(word, other) for _, other, word in sorted(nearest, reverse=True)]


def _concepts(text: str) -> ConceptSet:
    return concept_set(text_words(text)[:_MOST_WORDS])


@lru_cache(_CACHED)
def ancestors(concept: int) -> dict[int, int]:
    """With the fewest edges up to each, nearest first."""
    found, queue = {concept: 0}, [concept]
    for each in queue:  # grows as it is walked
        for edge in _is_a(each):
            if edge.target not in found:
                found[edge.target] = found[each] + 1
                queue.append(edge.target)
    return found


@lru_cache(_CACHED)
def depth(concept: int) -> int:
    """The concepts on the longest way to the top."""
    return 1 + max((depth(edge.target) for edge in _is_a(concept)), default=0)


@lru_cache(_CACHED)
def information(concept: int) -> float:
    """IC: the negative log of the share of nouns, or of verbs, in use that fall under the concept."""
    under, totals = word_counts()
    return log((totals[load_wordnet().part_of_speech(concept)] + _RARE) / (under.get(concept, 0) + _RARE))


@cache
def word_counts() -> tuple[dict[int, float], dict[PartOfSpeech, float]]:
    """Uses in a billion words, under each concept and in all. A word's senses share its uses equally."""
    wordnet = load_wordnet()
    under: dict[int, float] = defaultdict(float)
    totals = dict.fromkeys(PartOfSpeech, 0.0)
    for word in wordnet.lemmas():
        if word.isalpha() and word not in STOP_WORDS and (zipf := frequency(word, ENGLISH)) > UNLISTED:
            senses = wordnet.senses(word)
            uses = 10 ** (zipf / 10) / len(senses)
            for sense in senses:
                totals[wordnet.part_of_speech(sense)] += uses
                for ancestor in ancestors(sense):
                    under[ancestor] += uses
    return dict(under), totals


@lru_cache(_CACHED)
def _is_a(concept: int) -> Sequence[Edge]:
    edges = load_wordnet().edges(concept)
    return [edge for edge in edges if edge.relation in (Relation.IS_A, Relation.INSTANCE_OF)]
