"""The stories that a change to some items could affect."""

from collections import Counter
from collections.abc import Callable, Iterable

from aggregator.grouping.crowds import CROWD
from aggregator.grouping.linkage import JOINING
from aggregator.values import Pair, PairKind

_REACH = 2  # in stories. A running affair chains for months.


def surroundings(
    seeds: Iterable[int],
    whole_stories: Callable[[set[int]], set[int]],
    pairs_touching: Callable[[set[int]], Iterable[Pair]],
) -> tuple[set[int], list[Pair]]:
    """The items of whole stories, outward from the seeds along whatever could join two, and their pairs."""
    items: set[int] = set()
    pairs: dict[tuple[int, int], Pair] = {}
    frontier = set(seeds)
    for _ in range(_REACH + 1):
        reached = whole_stories(frontier - items) - items
        items |= reached
        touching = list(pairs_touching(reached))
        pairs.update(((pair.first, pair.second), pair) for pair in touching)
        counts = Counter(end for pair in touching for end in (pair.first, pair.second))
        frontier = {
            end
            for pair in touching
            if pair.kind is not PairKind.APART
            and (pair.score >= JOINING or max(counts[pair.first], counts[pair.second]) >= CROWD)
            for end in (pair.first, pair.second)
        }
    return items, list(pairs.values())
