"""Polling feeds: fetch, parse and store, with every feed's failure kept to itself."""

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from aggregator.clock import utc_now
from aggregator.errors import StorageError
from aggregator.lazy import lazy
from aggregator.polling.claims import Claims
from aggregator.polling.holds import any_paced, feeds_let_through, use_turns
from aggregator.polling.record import record_failure, record_success
from aggregator.polling.wrong_times import reschedule_stalled_feeds
from aggregator.processes.leases import Holder
from aggregator.settings import Settings
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.shares import of_feeds, of_leases
from aggregator.store.feeds.polling import feeds_by_id, feeds_to_poll, poll_states, put_off_feeds
from aggregator.store.items.search_index import indexing_at_once

if TYPE_CHECKING:
    from aggregator.fetch.client import Fetcher, fetcher_for
    from aggregator.polling.archives import store_older_items
    from aggregator.polling.pipeline import Polled, open_pipeline
else:  # httpx waits until a feed is due
    fetcher_for = lazy("aggregator.fetch.client:fetcher_for")
    store_older_items = lazy("aggregator.polling.archives:store_older_items")
    open_pipeline = lazy("aggregator.polling.pipeline:open_pipeline")


log = logging.getLogger(__name__)

_SECONDS_BETWEEN_CLAIMS = 0.25
_PAUSE_AFTER_STORAGE_FAULT = timedelta(minutes=5)


@dataclass(slots=True)
class PollSummary:
    polled: int = 0
    failed: int = 0  # of those polled
    added: int = 0  # items
    postponed: int = 0  # not polled, because their servers asked us to wait


def poll_feeds(
    database: Database,
    settings: Settings,
    *,
    everything: bool = False,
    feed_ids: Iterable[int] | None = None,
    stop: threading.Event | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    clock: Callable[[], datetime] = utc_now,
    fetcher: "Fetcher | None" = None,
) -> PollSummary:
    """Poll the feeds that are due, or all that are not retired, or exactly `feed_ids`.

    Due feeds that another process is polling are left to it; the other two kinds of poll wait for it.
    """
    now = clock()
    reschedule_stalled_feeds(database, settings, now)
    with database.read() as db:
        listed = (
            feeds_to_poll(db, None if everything else now) if feed_ids is None else feeds_by_id(db, feed_ids)
        )
        wanted = feeds_let_through(db, listed, now)
    summary = PollSummary(postponed=len(listed) - len(wanted))
    if not wanted:
        return summary

    stop = stop or threading.Event()
    fetcher = fetcher or fetcher_for(settings, database.locks)
    with Holder(database, settings) as holder, open_pipeline(fetcher) as pipeline:
        claims = Claims(holder, wanted, most_hosts=2 * fetcher.limits.concurrency)
        while not stop.is_set():
            batch = pipeline.next_batch()
            if stop.is_set():
                break
            asked = [polled for polled in batch if not polled.held_back]
            summary.postponed += len(batch) - len(asked)
            try:
                summary.added += sum(_store_ahead(database, polled, clock(), stop) for polled in asked)
                if stop.is_set():
                    break
                _record(database, settings, asked, summary, clock())
            except StorageError:
                # Or every tick would fetch them all again for as long as the disk is full.
                with suppress(StorageError), database.write() as db:
                    put_off_feeds(db, (feed.id for feed in wanted), clock() + _PAUSE_AFTER_STORAGE_FAULT)
                raise
            claims.finish(polled.feed for polled in batch)
            if claims.needs_exchange:
                with database.write(of_leases()) as db:
                    claimed = claims.exchange(db, clock())
                for feed in claimed:
                    pipeline.add(feed, clock(), suspect=claims.was_abandoned(feed))
            progress(len(wanted) - claims.unclaimed - claims.unfinished, len(wanted))
            if pipeline.is_empty:
                if not claims.unclaimed or (feed_ids is None and not everything):
                    break
                stop.wait(_SECONDS_BETWEEN_CLAIMS)
    summary.postponed += claims.held_back
    return summary


def _store_ahead(database: Database, polled: "Polled", now: datetime, stop: threading.Event) -> int:
    if not polled.parsed:
        return 0
    try:
        return store_older_items(database, polled, now, stop)
    except StorageError:
        raise
    except Exception:  # recording the feed meets the same fault, and reports it as that feed's
        return 0


def _record(
    database: Database, settings: Settings, batch: Sequence["Polled"], summary: PollSummary, now: datetime
) -> None:
    """Write a batch in one transaction or, if that fails, feed by feed to find the one at fault."""
    if not batch:
        return
    try:
        added = _write(database, settings, batch, now)
    except Exception as error:
        if len(batch) > 1:
            for polled in batch:
                _record(database, settings, [polled], summary, now)
            return
        _blame(database, settings, batch[0], error, now)
        summary.polled += 1
        summary.failed += 1
    else:
        summary.polled += len(batch)
        summary.failed += sum(bool(polled.error) for polled in batch)
        summary.added += added


def _write(database: Database, settings: Settings, batch: Sequence["Polled"], now: datetime) -> int:
    if not any(polled.reply and (polled.reply.moved_to or polled.reply.too_busy) for polled in batch):
        with database.write(of_feeds(polled.feed.id for polled in batch)) as db:
            if not any_paced(db, (polled.feed.url for polled in batch), now):
                return _record_each(db, settings, batch, now)
    with database.write() as db:  # a merge or a server's hold concerns other feeds too
        return _record_each(db, settings, batch, now)


def _record_each(db: Connection, settings: Settings, batch: Sequence["Polled"], now: datetime) -> int:
    added = 0
    current = poll_states(db, (polled.feed.id for polled in batch))
    with indexing_at_once(db):
        for polled in batch:
            feed = current.get(polled.feed.id)
            if feed is None or not feed.is_read_like(polled.feed):
                continue  # removed or changed while it was being fetched
            if polled.reply and not polled.error:
                added += record_success(db, settings, feed, polled.reply, polled.parsed, now)
            else:
                record_failure(db, settings, feed, polled.error, polled.reply, now)
    use_turns(db, (polled.feed.url for polled in batch if not (polled.reply and polled.reply.too_busy)), now)
    return added


def _blame(database: Database, settings: Settings, polled: "Polled", error: Exception, now: datetime) -> None:
    """Put off a feed that cannot be stored. A fault of the storage itself also ends the poll."""
    with suppress(StorageError), database.write() as db:
        record_failure(db, settings, polled.feed, "The feed was fetched, but could not be stored.", None, now)
    if isinstance(error, StorageError):
        raise error
    log.error("Feed %d could not be stored", polled.feed.id, exc_info=error)
