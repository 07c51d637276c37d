"""Documents scored as the worker would score them, with the database's part kept in memory."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta

from aggregator.grouping.batch import deserves_rescoring, score_batch
from aggregator.grouping.copies.finding import CopyIndex
from aggregator.grouping.documents import WINDOW, Document
from aggregator.grouping.scoring.model import Model
from aggregator.grouping.text.profiles import Profile, analyse
from aggregator.values import Method, Pair, PairKind

_POLL_INTERVAL = timedelta(hours=1)
# The more there is to compare with, the more a worker finds waiting when it comes back.
_BACKLOG = 0.1


def polls(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """The documents in time order, in the batches that polling would bring."""
    ordered = sorted(documents, key=lambda each: (each.published, each.source, each.url, each.title))
    times = [document.published.timestamp() for document in ordered]
    start = 0
    while start < len(ordered):
        in_window = start - bisect_left(times, times[start] - WINDOW.total_seconds())
        end = bisect_left(times, times[start] + _POLL_INTERVAL.total_seconds())
        end = max(end, start + int(in_window * _BACKLOG))
        yield ordered[start:end]
        start = end


def replay(
    batches: Iterable[Sequence[Document]],
    method: Method = Method.TUNED,
    *,
    vectors: Mapping[int, bytes] | None = None,
    model: Model | None = None,
    report: Callable[[int], None] = lambda done: None,
) -> list[Pair]:
    """The pairs that would be stored once every batch had arrived."""
    index = CopyIndex()
    profiles: list[Profile] = []
    scored_among: dict[int, int] = {}
    stored: dict[tuple[int, int], Pair] = {}
    scored_pairs: dict[int, set[tuple[int, int]]] = defaultdict(set)
    copies: dict[tuple[int, int], Pair] = {}
    for batch in batches:
        new = [analyse(document, method) for document in batch]
        for profile in new:
            insort(profiles, profile, key=_time)
        window = _around(new, profiles)
        new += [
            p for p in window if p.id in scored_among and deserves_rescoring(scored_among[p.id], len(window))
        ]
        window = _around(new, profiles)
        for profile in new:
            scored_among[profile.id] = len(window)
            for ends in scored_pairs.pop(profile.id, ()):
                stored.pop(ends, None)
        for pair in score_batch(new, window, method, copies=index.add(batch), vectors=vectors, model=model):
            ends = pair.first, pair.second
            if pair.kind in (PairKind.SAME_ADDRESS, PairKind.SAME_TEXT):
                copies[ends] = pair
            else:
                stored[ends] = pair
                scored_pairs[pair.first].add(ends)
                scored_pairs[pair.second].add(ends)
        report(len(profiles))
    return list((stored | copies).values())


def _time(profile: Profile) -> float:
    return profile.published.timestamp()


def _around(new: Sequence[Profile], profiles: list[Profile]) -> list[Profile]:
    start = bisect_left(profiles, min(map(_time, new)) - WINDOW.total_seconds(), key=_time)
    return profiles[start : bisect_right(profiles, max(map(_time, new)) + WINDOW.total_seconds(), key=_time)]
