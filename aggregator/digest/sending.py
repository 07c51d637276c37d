"""Sending digests. A message is stored before it is sent, so that a retry is the very same message."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from threading import Event

from aggregator.digest.addresses import clean_address, sender_of
from aggregator.digest.rendering import Letter, digest_message
from aggregator.digest.schedule import served
from aggregator.digest.selection import select_edition
from aggregator.digest.signed_urls import Links
from aggregator.digest.smtp import MailError, send_mail
from aggregator.errors import InputError, NotFoundError
from aggregator.processes.leases import leased
from aggregator.settings import Settings
from aggregator.store.accounts.signing_keys import load_signer
from aggregator.store.accounts.users import User, get_user
from aggregator.store.engine.database import Connection, Database
from aggregator.store.outputs import digests
from aggregator.store.outputs.digest_memory import remember_sent
from aggregator.store.outputs.digests import Digest, Outgoing, get_digest, get_outgoing, save_digest
from aggregator.store.reading.read_state import mark_stories_read

RETRY_DELAYS = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 15, 30, 60, 120, 240))
# A digest this late follows downtime, so the feeds get a few minutes to be polled first.
_AFTER_DOWNTIME = timedelta(hours=1)
TIME_TO_POLL = timedelta(minutes=5)

log = logging.getLogger(__name__)


def send_due_digests(
    database: Database, settings: Settings, now: datetime, stop: Event | None = None
) -> None:
    with database.read() as db:
        user_ids = digests.users_due(db, now)
    for user_id in user_ids:
        if stop and stop.is_set():
            return
        # The user may have been deleted since.
        with suppress(NotFoundError), leased(database, settings, _lease(user_id)) as granted:
            if granted:
                _take_turn(database, settings, user_id, now)


def send_digest_now(database: Database, settings: Settings, user: User, address: str, now: datetime) -> int:
    """Send the unsent stories, whatever the schedule. Returns how many messages were accepted."""
    address = clean_address(address)
    sender_of(settings.smtp)
    with leased(database, settings, _lease(user.id)) as granted:
        if not granted:
            raise InputError("A digest is being sent for this user just now. Try again in a minute.")
        with database.write() as db:
            waiting, sent = get_outgoing(db, user.id), 0
            if waiting and waiting.recipient != address:
                digests.drop_outgoing(db, user.id)
        if waiting and waiting.recipient == address:
            _deliver(database, settings, user, waiting, now)
            sent += 1
        if outgoing := _compose(database, settings, user, address, now):
            with database.write() as db:
                digests.add_outgoing(db, outgoing)
            _deliver(database, settings, user, outgoing, now)
            sent += 1
    return sent


def _lease(user_id: int) -> str:
    return f"digest {user_id}"


def _take_turn(database: Database, settings: Settings, user_id: int, now: datetime) -> None:
    with database.read() as db:
        user = get_user(db, user_id)
        outgoing = get_outgoing(db, user_id)
    try:
        outgoing = outgoing or _compose_if_due(database, settings, user, now)
        if outgoing and outgoing.retry_at <= now:
            _deliver(database, settings, user, outgoing, now)
    except (MailError, InputError) as error:
        log.warning("The digest of %s was not sent. %s", user.name, error)
        with database.write() as db:
            _save_attempt(db, replace(get_digest(db, user), problem=str(error)), now)


def _compose_if_due(database: Database, settings: Settings, user: User, now: datetime) -> Outgoing | None:
    with database.write() as db:
        before = get_digest(db, user)
        if before.due_at is None or before.due_at > now:
            return None
        if now - before.due_at > _AFTER_DOWNTIME:
            save_digest(db, replace(before, due_at=now + TIME_TO_POLL))
            return None
    outgoing = _compose(database, settings, user, before.plan.address, now)
    with database.write() as db:
        digest = get_digest(db, user)
        if (digest.plan, digest.due_at) != (before.plan, before.due_at):
            return None
        save_digest(db, served(digest, before.due_at, now))
        if outgoing:
            digests.add_outgoing(db, outgoing)
    return outgoing


def _compose(
    database: Database, settings: Settings, user: User, address: str, now: datetime
) -> Outgoing | None:
    with database.read() as db:
        digest = get_digest(db, user)
        edition = select_edition(db, digest, now)
    if not edition.stories:
        with database.write() as db:
            remember_sent(db, user.id, [], digest.seen_up_to, edition.up_to)
        return None
    letter = Letter(digest, address, Links(settings.server, load_signer(database)), now)
    message, edition = digest_message(sender_of(settings.smtp), letter, edition)
    entry_ids = [entry.id for story in edition.stories for entry in (*story.entries, *story.hidden)]
    return Outgoing(user.id, address, message, entry_ids, edition.up_to, attempts=0, retry_at=now)


def _deliver(database: Database, settings: Settings, user: User, outgoing: Outgoing, now: datetime) -> None:
    try:
        send_mail(settings.smtp, outgoing.recipient, outgoing.message)
    except (MailError, InputError) as error:
        with database.write() as db:
            if isinstance(error, MailError) and error.temporary and outgoing.attempts < len(RETRY_DELAYS):
                digests.postpone_outgoing(db, user.id, now + RETRY_DELAYS[outgoing.attempts])
            else:
                digests.drop_outgoing(db, user.id)
            save_digest(db, replace(get_digest(db, user), problem=str(error)))
        raise
    with database.write() as db:
        digest = get_digest(db, user)
        digests.drop_outgoing(db, user.id)
        remember_sent(db, user.id, outgoing.entry_ids, digest.seen_up_to, outgoing.up_to)
        if digest.plan.mark_read:
            mark_stories_read(db, user.id, outgoing.entry_ids, now, shown_up_to=max(outgoing.entry_ids))
        _save_attempt(db, replace(digest, seen_up_to=outgoing.up_to, sent_at=now, problem=""), now)


def _save_attempt(db: Connection, digest: Digest, now: datetime) -> None:
    """If a scheduled digest is overdue, the attempt just made stands in for it."""
    is_overdue = digest.due_at is not None and digest.due_at <= now
    save_digest(db, served(digest, now, now) if is_overdue else digest)
