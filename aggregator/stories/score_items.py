"""One batch of waiting items to stored pairs.

All computing happens outside write transactions. One last transaction stores the pairs and takes the
items off the queue; whatever was written before it is harmless to write again.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event

from aggregator.grouping.batch import deserves_rescoring, score_batch
from aggregator.grouping.documents import WINDOW
from aggregator.grouping.scoring.model import Model, load_model
from aggregator.grouping.text.profiles import Profile, analyse, pack, unpack
from aggregator.settings import Settings
from aggregator.store.engine.batches import batches
from aggregator.store.engine.database import Connection, Database
from aggregator.store.grouping import scoring
from aggregator.store.grouping.fingerprints import add_url_rules, replace_fingerprints
from aggregator.store.grouping.members import queue_items_for_linking
from aggregator.store.grouping.pairs import delete_pairs, save_pairs
from aggregator.stories.analysis import analyse_all
from aggregator.stories.documents import load_documents
from aggregator.stories.stored_copies import Copies, load_url_rules, match_copies
from aggregator.stories.vectors import vectors_for
from aggregator.textfiles import decode_text, read_file
from aggregator.values import Method, Pair

_USUAL_BATCH = 10_000
# A batch costs at least as much as its window, so items of one window are best scored all at once.
MAX_BATCH = 100_000
_MAX_EMBEDDED_BATCH = 1000
_MAX_WINDOW = 20_000  # a batch takes in no older items once its window is this large
_ITEMS_PER_WRITE = 2000
# Feeds deliver items late, so a profile is kept for longer than one window behind the newest item.
_PROFILES_KEPT = WINDOW + timedelta(days=2)
_MAX_WEIGHTS_MEGABYTES = 20


class _Abandoned(Exception):
    """We were asked to stop, or another worker stored a batch that ours did not take into account."""


@dataclass(slots=True)
class _Batch:
    database: Database
    stop: Event
    method: Method
    number: int  # of batches stored before it
    keep_since: datetime
    keep_until: datetime | None = None  # older profiles stay too, if the next batch will need them
    waiting: dict[int, int] = field(default_factory=dict)  # each item's revision when it was taken
    earlier: dict[int, scoring.Scored] = field(default_factory=dict)  # the window's scored items
    revisited: set[int] = field(default_factory=set)  # those of them to score again
    profiles: dict[int, Profile] = field(default_factory=dict)
    uncached: set[int] = field(default_factory=set)

    def keeps(self, profile: Profile) -> bool:
        is_needed_next = self.keep_until is not None and profile.published <= self.keep_until
        return is_needed_next or profile.published >= self.keep_since

    def check_stop(self) -> None:
        if self.stop.is_set():
            raise _Abandoned

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self.database.write() as db:
            if scoring.batches_scored(db) != self.number:
                raise _Abandoned
            yield db


def score_next_batch(database: Database, settings: Settings, stop: Event, cores: int = 1) -> int:
    """Returns how many items left the queue."""
    method, model = settings.grouping.method, _own_model(settings)
    try:
        with database.read() as db:
            newest = scoring.newest_item_time(db)
            if newest is None or not scoring.count_waiting(db):
                return 0
            batch = _Batch(
                database, stop, method, scoring.batches_scored(db), _earlier(newest, _PROFILES_KEPT)
            )
            _take(db, batch, _MAX_EMBEDDED_BATCH if method is Method.EMBEDDINGS else MAX_BATCH)
            copies = _analyse_waiting(db, batch, cores)
            _restore_window(db, batch)
        vectors = None
        if method is Method.EMBEDDINGS:
            vectors = vectors_for(database, settings, batch.profiles, batch.waiting, stop)
            if len(vectors) < len(batch.profiles):  # stopped, or an item was deleted meanwhile
                return 0
        batch.check_stop()
        new = [batch.profiles[key] for key in (*batch.waiting, *batch.revisited)]
        window = list(batch.profiles.values())
        pairs = score_batch(new, window, method, copies=copies.pairs, vectors=vectors, model=model)
        _save_indexes(batch, copies)
        return _finish(batch, copies, pairs)
    except _Abandoned:
        return 0


def _own_model(settings: Settings) -> Model | None:
    if not settings.grouping.weights:
        return None
    return load_model(
        decode_text(read_file(Path(settings.grouping.weights).expanduser(), _MAX_WEIGHTS_MEGABYTES))
    )


def _take(db: Connection, batch: _Batch, limit: int) -> None:
    """The newest waiting items, since a reader sees those first, with the scored items around them."""
    queue = scoring.newest_waiting(db, limit + 1)
    in_one_window = sum(queue[0].published_at - each.published_at <= WINDOW for each in queue)
    waiting = deque(queue[: min(max(in_one_window, _USUAL_BATCH), limit)])
    for start, end in _periods([each.published_at for each in waiting]):
        if len(batch.earlier) >= _MAX_WINDOW:
            break
        _add_window(db, batch, start, end)
        while waiting and waiting[0].published_at >= start:
            item = waiting.popleft()
            batch.waiting[item.id] = item.revision
    if len(batch.waiting) < len(queue):
        batch.keep_until = queue[len(batch.waiting)].published_at + WINDOW
    size = len(batch.earlier) + len(batch.waiting)
    outgrown = [
        e for e in batch.earlier.values() if e.scored_among and deserves_rescoring(e.scored_among, size)
    ]
    batch.revisited = {each.id for each in outgrown}
    for start, end in _periods([each.published_at for each in outgrown]):
        _add_window(db, batch, start, end)


def _periods(times: Sequence[datetime]) -> list[tuple[datetime, datetime]]:
    """Stretches no longer than a window that cover the times, newest first."""
    periods: list[tuple[datetime, datetime]] = []
    for time in sorted(times, reverse=True):
        if periods and periods[-1][1] - time <= WINDOW:
            periods[-1] = (time, periods[-1][1])
        else:
            periods.append((time, time))
    return periods


def _earlier(time: datetime, span: timedelta) -> datetime:
    """Some feeds write the year 1 for "no date", and nothing comes before it."""
    return time - min(span, time - datetime.min.replace(tzinfo=UTC))


def _add_window(db: Connection, batch: _Batch, start: datetime, end: datetime) -> None:
    batch.earlier.update(
        (each.id, each) for each in scoring.scored_between(db, _earlier(start, WINDOW), end + WINDOW)
    )


def _analyse_waiting(db: Connection, batch: _Batch, cores: int) -> Copies:
    rules, documents = load_url_rules(db), load_documents(db, batch.waiting)
    keys = {}
    for profile, own_keys in analyse_all(documents, len(batch.waiting), batch.method, rules, cores):
        batch.check_stop()
        batch.profiles[profile.id], keys[profile.id] = profile, own_keys
    return match_copies(db, keys, rules)


def _restore_window(db: Connection, batch: _Batch) -> None:
    for key, item in batch.earlier.items():
        if profile := unpack(item.profile or b"", key, str(item.feed_id), item.published_at, batch.method):
            batch.profiles[key] = profile
            batch.earlier[key] = item._replace(profile=None)  # so as not to hold it twice
        else:
            batch.uncached.add(key)
    for document in load_documents(db, batch.uncached):
        batch.check_stop()
        batch.profiles[document.id] = analyse(document, batch.method)


def _save_indexes(batch: _Batch, copies: Copies) -> None:
    size = len(batch.profiles)
    for ids in batches(sorted({*batch.waiting, *batch.uncached}), _ITEMS_PER_WRITE):
        recent = [batch.profiles[key] for key in ids if batch.keeps(batch.profiles[key])]
        packed = [scoring.StoredProfile(each.id, each.published, size, pack(each)) for each in recent]
        with batch.write() as db:
            present = scoring.revisions(db, ids)
            scoring.replace_profiles(db, [each for each in packed if each.item_id in present])
            replace_fingerprints(db, {key: copies.keys[key] for key in present if key in copies.keys})


def _finish(batch: _Batch, copies: Copies, pairs: list[Pair]) -> int:
    renewed = {*batch.waiting, *batch.revisited}
    affected = {
        end
        for p in pairs
        if p.first not in renewed and p.second not in renewed
        for end in (p.first, p.second)
    }
    with batch.write() as db:
        present = scoring.revisions(db, renewed.union(*((pair.first, pair.second) for pair in pairs)))
        # An item that was edited meanwhile stays in the queue.
        done = [key for key, revision in batch.waiting.items() if present.get(key) == revision]
        scoring.mark_scored(db, done)
        scoring.note_window_size(db, batch.revisited, len(batch.profiles))
        delete_pairs(db, done, keep_copies=False)
        delete_pairs(db, batch.revisited, keep_copies=True)
        save_pairs(db, [pair for pair in pairs if pair.first in present and pair.second in present])
        queue_items_for_linking(db, renewed | affected)
        add_url_rules(db, {(rule.host, rule.part.value, rule.name) for rule in copies.rules})
        scoring.drop_profiles(db, after=batch.keep_until, before=batch.keep_since)
        scoring.count_batch(db)
    return len(done)
