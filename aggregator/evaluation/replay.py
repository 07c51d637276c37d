"""Documents grouped as the worker would group them, with the database's part kept in memory."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from aggregator.grouping.copies.finding import CopyIndex, fingerprints
from aggregator.grouping.documents import WINDOW, Document
from aggregator.grouping.intake import Batch, take_batch
from aggregator.grouping.linkage import COPIES, THRESHOLDS, Known, form_stories_at
from aggregator.grouping.scoring.model import Model
from aggregator.grouping.surroundings import surroundings
from aggregator.grouping.text.profiles import Profile, analyse
from aggregator.values import Method, Pair, Strictness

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


class Reader:
    """One who follows every feed and reads nothing."""

    def __init__(self, threshold: float = THRESHOLDS[Strictness.BALANCED]) -> None:
        self._threshold = threshold
        self._sources: dict[int, str] = {}
        self.story_of: dict[int, int] = {}
        self.members: dict[int, list[int]] = {}  # by story, which is named by the lowest of them

    def after_batch(
        self, batch: Batch, changed: set[int], pairs_touching: Callable[[set[int]], Iterable[Pair]]
    ) -> None:
        for key in batch.taken:
            self._sources[key], self.story_of[key], self.members[key] = batch.profiles[key].source, key, [key]
        items, pairs = surroundings(changed, self._whole_stories, pairs_touching)
        known = {key: Known(self._sources[key], self.story_of[key]) for key in items}
        known |= {key: Known(self._sources[key]) for key in batch.taken}
        for key in items:
            self.members.pop(key, None)
        for story in form_stories_at(known, pairs, self._threshold):
            self.members[story[0]] = story
            self.story_of.update(dict.fromkeys(story, story[0]))

    def stories(self) -> list[list[int]]:
        return sorted(self.members.values())

    def _whole_stories(self, items: set[int]) -> set[int]:
        return {key for story in {self.story_of[key] for key in items} for key in self.members[story]}


def replay(
    batches: Iterable[Sequence[Document]],
    method: Method = Method.TUNED,
    *,
    vectors: Mapping[int, bytes] | None = None,
    model: Model | None = None,
    readers: Sequence[Reader] = (),
    report: Callable[[int], None] = lambda done: None,
) -> list[Pair]:
    """The pairs that would be stored once every batch had arrived. `readers` form stories on the way."""
    archive = _Memory(method)
    for documents in batches:
        archive.receive(documents)
        while archive.waiting:
            batch = take_batch(archive, archive.waiting)
            pairs = batch.pairs(method, vectors, model)
            archive.store(batch, pairs)
            for reader in readers:
                reader.after_batch(batch, batch.changed(pairs), archive.pairs_touching)
        report(len(archive.profiles))
    return archive.pairs_touching(archive.profiles)


def replayed_stories(
    batches: Iterable[Sequence[Document]],
    threshold: float = THRESHOLDS[Strictness.BALANCED],
    *,
    method: Method = Method.TUNED,
    vectors: Mapping[int, bytes] | None = None,
    model: Model | None = None,
) -> list[list[int]]:
    reader = Reader(threshold)
    replay(batches, method, vectors=vectors, model=model, readers=[reader])
    return reader.stories()


class _Memory(CopyIndex):
    def __init__(self, method: Method) -> None:
        super().__init__()
        self._method = method
        self.waiting: dict[int, datetime] = {}
        self.profiles: dict[int, Profile] = {}
        self._in_order: list[Profile] = []
        self._scored_among: dict[int, int] = {}
        self._pairs: dict[int, dict[int, Pair]] = defaultdict(dict)  # by either end, then by the other

    def receive(self, documents: Iterable[Document]) -> None:
        for document in documents:
            self._documents[document.id], self.waiting[document.id] = document, document.published

    def scored_between(self, start: datetime, end: datetime) -> dict[int, tuple[datetime, int]]:
        span = slice(
            bisect_left(self._in_order, start, key=_TIME), bisect_right(self._in_order, end, key=_TIME)
        )
        return {each.id: (each.published, self._scored_among[each.id]) for each in self._in_order[span]}

    def analyse_waiting(self, ids: Collection[int]) -> list[tuple[Profile, Sequence[int]]]:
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
            self._scored_among[key] = batch.scored_among(key)
            for other, pair in list(self._pairs[key].items()):
                if pair.kind not in COPIES:
                    del self._pairs[key][other], self._pairs[other][key]
        for pair in pairs:
            stored = self._pairs[pair.first].get(pair.second)
            if not stored or stored.kind not in COPIES:
                self._pairs[pair.first][pair.second] = self._pairs[pair.second][pair.first] = pair

    def pairs_touching(self, ids: Collection[int]) -> list[Pair]:
        return [
            pair for key in ids for other, pair in self._pairs[key].items() if other > key or other not in ids
        ]
