"""One batch of waiting items to stored pairs.

All computing happens outside write transactions. An item's pairs are stored in the transaction that takes it
off the queue; whatever was written before that is harmless to write again.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from threading import Event

from aggregator.grouping.documents import WINDOW
from aggregator.grouping.intake import Batch, earlier, take_batch
from aggregator.grouping.scoring.model import Model, load_model
from aggregator.grouping.text.profiles import Profile
from aggregator.grouping.topics.gists import gist_of
from aggregator.processes.memory import give_back_memory
from aggregator.settings import Settings
from aggregator.store.engine.batches import batches
from aggregator.store.engine.database import Connection, Database
from aggregator.store.grouping import scoring
from aggregator.store.grouping.fingerprints import add_url_rules, replace_fingerprints
from aggregator.store.grouping.members import queue_items_for_forming
from aggregator.store.grouping.pairs import delete_pairs, save_pairs
from aggregator.store.topics.gists import replace_gists
from aggregator.store.topics.queue import queue_items_for_topics
from aggregator.stories.analysis import Analyst
from aggregator.stories.archive import StoredArchive
from aggregator.stories.forming import PAUSE_SECONDS
from aggregator.stories.vectors import vectors_for
from aggregator.textfiles import decode_text, read_file
from aggregator.values import Method, Pair

_USUAL_BATCH = 20_000
# A batch costs at least as much as its window, so items of one window are best scored all at once.
MAX_BATCH = 100_000
_MAX_EMBEDDED_BATCH = 1000
_ITEMS_PER_WRITE = 2000
_ROWS_PER_WRITE = 8000  # of items and their pairs
# Feeds deliver items late, so a profile is kept for longer than one window behind the newest item.
_PROFILES_KEPT = WINDOW + timedelta(days=2)
_MAX_WEIGHTS_MEGABYTES = 20


class _Abandoned(Exception):
    """We were asked to stop, or another worker stored a batch that ours did not take into account."""


@dataclass(slots=True)
class _Turn:
    database: Database
    stop: Event
    number: int  # of batches stored before it
    keep_since: datetime
    keep_until: datetime | None = None  # older profiles stay too, if the next batch will need them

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


def score_next_batch(
    database: Database, settings: Settings, stop: Event, analyst: Analyst | None = None
) -> int:
    """Returns how many items left the queue."""
    method, model = settings.grouping.method, _own_model(settings)
    limit = _MAX_EMBEDDED_BATCH if method is Method.EMBEDDINGS else MAX_BATCH
    try:
        with database.read() as db:
            queue, newest = scoring.newest_waiting(db, limit + 1), scoring.newest_item_time(db)
            if newest is None or not queue:
                return 0
            turn = _Turn(database, stop, scoring.batches_scored(db), earlier(newest, _PROFILES_KEPT))
            in_one_window = sum(queue[0].published_at - each.published_at <= WINDOW for each in queue)
            offered = queue[: min(max(in_one_window, _USUAL_BATCH), limit)]
            archive = StoredArchive(db, method, analyst or Analyst(method), turn.check_stop)
            batch = take_batch(archive, {each.id: each.published_at for each in offered})
        revisions = {each.id: each.revision for each in offered}
        if len(batch.taken) < len(queue):
            turn.keep_until = queue[len(batch.taken)].published_at + WINDOW
        vectors = None
        if method is Method.EMBEDDINGS:
            vectors = vectors_for(database, settings, window := batch.window(), set(batch.taken), stop)
            if len(vectors) < len(window):  # stopped, or an item was deleted meanwhile
                return 0
        _save_indexes(turn, batch, archive.uncached)
        # Scoring needs the memory.
        del queue, offered
        batch.copies.keys.clear()
        give_back_memory()
        turn.check_stop()
        return _finish(turn, batch, batch.pairs(method, vectors, model), revisions)
    except _Abandoned:
        return 0


def _own_model(settings: Settings) -> Model | None:
    if not settings.grouping.weights:
        return None
    return load_model(
        decode_text(read_file(Path(settings.grouping.weights).expanduser(), _MAX_WEIGHTS_MEGABYTES))
    )


def _save_indexes(turn: _Turn, batch: Batch, uncached: list[int]) -> None:
    keys = batch.copies.keys
    for ids in batches(sorted({*batch.taken, *uncached}), _ITEMS_PER_WRITE):
        recent = [batch.profiles[key] for key in ids if turn.keeps(batch.profiles[key])]
        packed = [
            scoring.StoredProfile(p.id, p.published, batch.scored_among(p.id), p.packed) for p in recent
        ]
        gists = {p.id: (p.published, gist_of(p)) for p in map(batch.profiles.__getitem__, ids)}
        with turn.write() as db:
            replace_gists(db, gists)
            present = scoring.revisions(db, ids)
            scoring.replace_profiles(db, [each for each in packed if each.item_id in present])
            replace_fingerprints(db, {key: keys[key] for key in present if key in keys})


def _finish(turn: _Turn, batch: Batch, pairs: list[Pair], revisions: Mapping[int, int]) -> int:
    count, revisited = 0, set(batch.revisited)
    unqueued = batch.changed(pairs).difference(batch.taken, revisited)
    for number, (ids, own) in enumerate(_parts([*batch.revisited, *batch.taken], pairs)):
        time.sleep(PAUSE_SECONDS if number else 0)
        with turn.write() as db:
            present = scoring.revisions(db, ids.union(*((pair.first, pair.second) for pair in own)))
            # An item that was edited meanwhile stays in the queue.
            done = [key for key in ids - revisited if present.get(key) == revisions[key]]
            scoring.mark_scored(db, done)
            queue_items_for_topics(db, done)
            scoring.note_window_size(db, ids & revisited, len(batch.profiles))
            delete_pairs(db, done, keep_copies=False)
            delete_pairs(db, ids & revisited, keep_copies=True)
            save_pairs(db, [pair for pair in own if pair.first in present and pair.second in present])
            queue_items_for_forming(db, ids if number else ids | unqueued)
            if not number:
                add_url_rules(db, {(rule.host, rule.part.value, rule.name) for rule in batch.copies.rules})
                scoring.drop_profiles(db, after=turn.keep_until, before=turn.keep_since)
            scoring.count_batch(db)
        turn.number += 1
        count += len(done)
    return count


def _parts(ids: list[int], pairs: list[Pair]) -> Iterator[tuple[set[int], list[Pair]]]:
    """Each pair goes with the later of its items, so that after any part the rest are like new arrivals."""
    places = {key: place for place, key in enumerate(ids)}
    own: list[list[Pair]] = [[] for _ in ids]
    for pair in pairs:
        own[max(places.get(pair.first, 0), places.get(pair.second, 0))].append(pair)
    start, rows = 0, 0
    for end, its_pairs in enumerate(own, 1):
        rows += 1 + len(its_pairs)
        if rows >= _ROWS_PER_WRITE or end == len(ids):
            yield set(ids[start:end]), [pair for each in own[start:end] for pair in each]
            start, rows = end, 0
