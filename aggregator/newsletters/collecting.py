"""Checking mailboxes for new letters."""

import logging
from collections.abc import Iterable
from concurrent.futures import wait
from dataclasses import dataclass
from datetime import datetime, timedelta
from threading import Event
from typing import TYPE_CHECKING

from aggregator.errors import FetchError, StorageError
from aggregator.lazy import lazy
from aggregator.polling.interval import interval_policy
from aggregator.processes.pool import Pool
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.engine.short_writes import in_short_writes
from aggregator.store.feeds.mailboxes import (
    Mailbox,
    change_mailbox,
    find_mailbox,
    mailboxes_due,
    record_check,
)
from aggregator.values.mail import Letters, MailAccount, Position

if TYPE_CHECKING:
    from aggregator.library.access import may_fetch_private
    from aggregator.newsletters.senders import deliver
    from aggregator.store.accounts.users import User, get_user
else:  # most polls have no mailbox to check
    may_fetch_private = lazy("aggregator.library.access:may_fetch_private")
    get_user = lazy("aggregator.store.accounts.users:get_user")
    deliver = lazy("aggregator.newsletters.senders:deliver")

log = logging.getLogger(__name__)

FIRST_LOOK_BACK = timedelta(days=14)
_BATCHES_A_TURN = 10  # then other mailboxes have theirs
_GLANCE_SECONDS = 0.2


@dataclass(slots=True)
class Collected:
    mailboxes: int = 0
    added: int = 0
    problem: str = ""  # of the last that failed


def collect_letters(
    database: Database,
    settings: Settings,
    now: datetime,
    stop: Event | None = None,
    *,
    everything: bool = False,
    mailbox_ids: Iterable[int] | None = None,
) -> Collected:
    """From the mailboxes that are due, or all, or those named. A letter read twice is stored once."""
    stop, collected = stop or Event(), Collected()
    with database.read() as db:
        wanted = mailboxes_due(db, None if everything else now) if mailbox_ids is None else mailbox_ids
    for mailbox_id in wanted:
        collected.mailboxes += 1
        for _ in range(_BATCHES_A_TURN):
            if stop.is_set() or not _collect_batch(database, settings, mailbox_id, now, stop, collected):
                break
    return collected


def read_letters(
    settings: Settings, user: "User", account: MailAccount, position: Position, since: datetime, stop: Event
) -> Letters:
    """Raises FetchError. When stopped, it gives none."""
    with Pool[Letters | FetchError]("aggregator.newsletters.mail_worker", 1, _failure) as pool:
        timeout = settings.fetch.timeout_seconds
        reading = pool.call(account, position, since.date(), timeout, may_fetch_private(user))
        while wait([reading], _GLANCE_SECONDS).not_done:
            if stop.is_set():
                return Letters([], position, has_more=True)
    if isinstance(found := reading.result(), FetchError):
        raise found
    return found


def store_letters(
    database: Database, settings: Settings, mailbox: Mailbox, found: Letters, now: datetime
) -> int:
    """The position moves last, so that whatever is cut short is read again."""
    added = sum(in_short_writes(database, found.letters, lambda db, each: deliver(db, mailbox, each, now)))
    with database.write() as db:
        if _is_unchanged(find_mailbox(db, mailbox.id), mailbox):
            change_mailbox(db, mailbox.id, **found.position._asdict())
            record_check(db, mailbox.id, now, now if found.has_more else now + _interval(settings))
    return added


def _collect_batch(
    database: Database, settings: Settings, mailbox_id: int, now: datetime, stop: Event, collected: Collected
) -> bool:
    """Returns whether more is waiting."""
    with database.read() as db:
        mailbox = find_mailbox(db, mailbox_id)
        if mailbox is None:
            return False
        user = get_user(db, mailbox.user_id)
    since = min(mailbox.succeeded_at or now, now) - FIRST_LOOK_BACK
    try:
        found = read_letters(settings, user, mailbox.account, mailbox.position, since, stop)
        if not stop.is_set():
            collected.added += store_letters(database, settings, mailbox, found, now)
        return found.has_more
    except FetchError as error:
        collected.problem = str(error)
    except StorageError:
        raise
    except Exception:
        log.exception("The letters of mailbox %d could not be stored", mailbox_id)
        collected.problem = "The letters were fetched, but could not be stored."
    with database.write() as db:
        if _is_unchanged(find_mailbox(db, mailbox_id), mailbox):
            failures = mailbox.failures + 1
            retry_at = now + interval_policy(settings).after_errors(_interval(settings), failures)
            record_check(db, mailbox_id, now, retry_at, collected.problem, failures)
    return False


def _is_unchanged(current: Mailbox | None, mailbox: Mailbox) -> bool:
    return current is not None and current.account == mailbox.account


def _interval(settings: Settings) -> timedelta:
    return timedelta(minutes=settings.polling.min_interval_minutes)


def _failure(error: OSError | None) -> FetchError:
    if error:
        return FetchError(f"A process to read the mailbox could not be started: {error.strerror}.")
    return FetchError("Reading the mailbox went past its limit of time or memory.")
