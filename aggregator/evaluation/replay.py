"""Documents scored as the worker would score them, with the database's part kept in memory."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from aggregator.grouping.copies.finding import CopyIndex, fingerprints
from aggregator.grouping.documents import WINDOW, Document
from aggregator.grouping.intake import Batch, take_batch
from aggregator.grouping.scoring.model import Model
from aggregator.grouping.text.profiles import Profile, analyse
from aggregator.values import Method, Pair, PairKind

_TIME = attrgetter("published")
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
    archive = _Memory(method)
    for documents in batches:
        archive.receive(documents)
        while archive.waiting:
            batch = take_batch(archive, archive.waiting)
            archive.store(batch, batch.pairs(method, vectors, model))
        report(len(archive.profiles))
    return list((archive.pairs | archive.copies).values())


class _Memory(CopyIndex):
    def __init__(self, method: Method) -> None:
        super().__init__()
        self._method = method
        self.waiting: dict[int, datetime] = {}
        self.profiles: dict[int, Profile] = {}
        self.pairs: dict[tuple[int, int], Pair] = {}
        self.copies: dict[tuple[int, int], Pair] = {}
        self._in_order: list[Profile] = []
        self._scored_among: dict[int, int] = {}
        self._scored_pairs: dict[int, set[tuple[int, int]]] = defaultdict(set)

    def receive(self, documents: Iterable[Document]) -> None:
        for document in documents:
            self._documents[document.id], self.waiting[document.id] = document, document.published

    def scored_between(self, start: datetime, end: datetime) -> dict[int, tuple[datetime, int]]:
        span = slice(
            bisect_left(self._in_order, start, key=_TIME), bisect_right(self._in_order, end, key=_TIME)
        )
        return {each.id: (each.published, self._scored_among[each.id]) for each in self._in_order[span]}

    def analyse_waiting(self, ids: Collection[int]) -> list[tuple[Profile, set[int]]]:
        return [(analyse(each, self._method), fingerprints(each, self.rules)) for each in self.documents(ids)]

    def scored_profiles(self, ids: Collection[int]) -> list[Profile]:
        return [self.profiles[key] for key in ids]

    def store(self, batch: Batch, pairs: Iterable[Pair]) -> None:
        self.keep(batch.copies)
        for key in batch.taken:
            del self.waiting[key]
            self.profiles[key] = batch.profiles[key]
            insort(self._in_order, batch.profiles[key], key=_TIME)
        for key in (*batch.taken, *batch.revisited):
            self._scored_among[key] = len(batch.profiles)
            for ends in self._scored_pairs.pop(key, ()):
                self.pairs.pop(ends, None)
        for pair in pairs:
            ends = pair.first, pair.second
            if pair.kind in (PairKind.SAME_ADDRESS, PairKind.SAME_TEXT):
                self.copies[ends] = pair
            else:
                self.pairs[ends] = pair
                self._scored_pairs[pair.first].add(ends)
                self._scored_pairs[pair.second].add(ends)
