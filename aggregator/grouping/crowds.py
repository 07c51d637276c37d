"""An event that very many outlets report once each.

Its words are so common in the window that its reports score as low as those of a running subject, and it
falls into fragments. But a running subject has many items from each outlet, and a form that many outlets
fill in with their own names is full of guards.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping

from aggregator.values import Pair, PairKind

CROWD = 50  # neighbours
LEAST_AVERAGE = 0.03  # between two fragments. Most of their pairs were never scored.
_CLOSE = 0.35  # an item with no such pair shares only a kind of event with the rest
_FRAGMENT = 5
_LEAST_AVERAGE_OF_A_FEW = 0.1  # they may be the first to report a development
_MOST_REPEATED = 0.1  # of a crowd's outlets


def in_crowds(pairs: Iterable[Pair], sources: Mapping[int, Hashable]) -> set[int]:
    neighbours: dict[int, list[Hashable]] = defaultdict(list)
    guarded: Counter[int] = Counter()
    close: set[int] = set()
    for pair in pairs:
        neighbours[pair.first].append(sources[pair.second])
        neighbours[pair.second].append(sources[pair.first])
        if pair.kind is PairKind.APART:
            guarded.update((pair.first, pair.second))
        elif pair.score >= _CLOSE:
            close.update((pair.first, pair.second))
    return {
        key
        for key in close
        if len(near := neighbours[key]) >= CROWD
        and len(set(near)) - guarded[key] >= (1 - _MOST_REPEATED) * len(near)
    }


def are_fragments(first: Collection[Hashable], second: Collection[Hashable], average: float) -> bool:
    """Whether two groups in a crowd, given by their items' sources, are parts of one story."""
    smaller, larger = sorted((first, second), key=len)
    if len(smaller) < _FRAGMENT and (len(larger) < _FRAGMENT or average < _LEAST_AVERAGE_OF_A_FEW):
        return False
    # An outlet that is in both had something new to say.
    return len({*smaller} & {*larger}) <= _MOST_REPEATED * len(smaller)
