"""Ranking sites against a reader's profile. docs/using/discovery.md explains the score."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import hypot

Vector = Mapping[str, float]  # a weight for each concept

_LEAST_FIT = 0.01  # so that citations still order the sites of which nothing is known
_NAMED_CONCEPTS = 4
_NOTABLY_ALIKE = 0.15


@dataclass(frozen=True, slots=True)
class Prospect:
    site: str
    vector: Vector  # of its feed, or until that is known, of the links to it
    citations: float  # each citing story counts up to 1
    repeats: float  # the share of its items that the reader already gets
    weight: float  # as the reader set it


@dataclass(frozen=True, slots=True)
class Ranked:
    site: str
    score: float
    fit: float
    concepts: list[str]  # those that add most to the fit
    lowered_by: str  # the unwanted site that it is notably like, if any


def unit(vector: Vector) -> dict[str, float]:
    length = hypot(*vector.values())
    return {concept: weight / length for concept, weight in vector.items()} if length else {}


def blend(weighted: Iterable[tuple[Vector, float]]) -> dict[str, float]:
    total: defaultdict[str, float] = defaultdict(float)
    for vector, share in weighted:
        for concept, weight in vector.items():
            total[concept] += share * weight
    return dict(total)


def rank(profile: Vector, prospects: Iterable[Prospect]) -> list[Ranked]:
    """Best first. A site with a weight below 0 is left out, and lowers those like it."""
    profile = unit(profile)
    sites = [(prospect, unit(prospect.vector)) for prospect in prospects]
    unwanted = [(prospect, vector) for prospect, vector in sites if prospect.weight < 0]
    ranked = []
    for prospect, vector in sites:
        if prospect.weight < 0:
            continue
        matches = _products(vector, profile)
        fit = sum(matches.values())
        alike = (
            (-other.weight * sum(_products(vector, its).values()), other.site) for other, its in unwanted
        )
        likeness, lowered_by = max(alike, default=(0.0, ""))
        # Citations can at most double a score, so no number of them makes up for a poor fit.
        support = 1 + prospect.citations / (prospect.citations + 2)
        score = max(fit + _LEAST_FIT, 0) * support * (1 + prospect.weight)
        score *= (1 - prospect.repeats / 2) * (1 - likeness) ** 2
        best = sorted(matches, key=matches.__getitem__, reverse=True)[:_NAMED_CONCEPTS]
        concepts = [concept for concept in best if matches[concept] > 0]
        ranked.append(Ranked(prospect.site, score, fit, concepts, lowered_by * (likeness >= _NOTABLY_ALIKE)))
    return sorted(ranked, key=lambda each: (-each.score, each.site))


def _products(first: Vector, second: Vector) -> dict[str, float]:
    return {concept: first[concept] * second[concept] for concept in sorted(first.keys() & second.keys())}
