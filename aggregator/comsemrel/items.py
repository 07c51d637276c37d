"""Similarity of hyperlinks and of news items."""

from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import NamedTuple

from aggregator.comsemrel.texts import compare_urls, text_similarity


class Hyperlink(NamedTuple):
    url: str
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    title: str
    description: str = ""
    url: str = ""
    links: tuple[tuple[Hyperlink, ...], ...] = ()  # related links by level, from level 1

    def level(self, number: int) -> list[Hyperlink]:
        """The related links at a level from 1 up, each once, less those at an earlier level."""
        if not 1 <= number <= len(self.links):
            return []
        earlier = {self.url, *(link.url for level in self.links[: number - 1] for link in level)}
        fresh: dict[str, Hyperlink] = {}
        for link in self.links[number - 1]:
            if link.url not in earlier:
                fresh.setdefault(link.url, link)
        return list(fresh.values())


@dataclass(frozen=True, slots=True)
class ItemComparison:
    title: float
    description: float
    link: float

    @property
    def item(self) -> float:
        """ItemSim."""
        return (self.title + self.description) / 2

    @property
    def combined(self) -> float:
        """ComSemRel."""
        return (self.item + self.link) / 2


def hyperlink_similarity(first: Hyperlink, second: Hyperlink, epsilon: int = 1, alpha: float = 0.5) -> float:
    """Sim: `alpha` of the URLs' TextSim, and the rest of the anchor texts'."""
    if not 0 <= alpha <= 1:
        raise ValueError(f"alpha must be from 0 to 1, not {alpha}")
    urls = compare_urls(first.url, second.url, epsilon).score
    return alpha * urls + (1 - alpha) * text_similarity(first.anchor, second.anchor, epsilon)


def level_similarity(
    first: Item, second: Item, level: int, epsilon: int = 1, alpha: float = 0.5
) -> float | None:
    """The mean Sim over all pairs of links at one level, or None if either item has none there."""
    pairs = product(first.level(level), second.level(level))
    scores = [hyperlink_similarity(p, q, epsilon, alpha) for p, q in pairs]
    return fmean(scores) if scores else None


def link_similarity(first: Item, second: Item, depth: int = 0, epsilon: int = 1, alpha: float = 0.5) -> float:
    """LinkSim. A level without links is no evidence and is left out; with none at all, the result is 0."""
    if depth < 0:
        raise ValueError(f"depth must be 0 or more, not {depth}")
    if depth == 0:
        return compare_urls(first.url, second.url, epsilon).score
    deepest = min(depth, len(first.links), len(second.links))
    levels = (level_similarity(first, second, level, epsilon, alpha) for level in range(1, deepest + 1))
    scores = [score for score in levels if score is not None]
    return fmean(scores) if scores else 0.0


def compare_items(
    first: Item, second: Item, depth: int = 0, epsilon: int = 1, alpha: float = 0.5
) -> ItemComparison:
    """ComSemRel and its parts."""
    return ItemComparison(
        title=text_similarity(first.title, second.title, epsilon),
        description=text_similarity(first.description, second.description, epsilon),
        link=link_similarity(first, second, depth, epsilon, alpha),
    )
