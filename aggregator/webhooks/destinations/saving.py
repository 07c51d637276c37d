"""Saving a report at the press of a key or a button."""

from datetime import datetime
from typing import NamedTuple

from aggregator.errors import InputError, NotFoundError
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection, Database
from aggregator.store.outputs.destinations import list_savers
from aggregator.store.outputs.webhooks import Webhook
from aggregator.store.reading.stories import get_entry
from aggregator.webhooks.delivery import attempt, turn_of
from aggregator.webhooks.destinations.links import call_for, queue_links


class Outcome(NamedTuple):
    notice: str
    failed: bool = False


def save_now(
    database: Database, settings: Settings, user: User, entry_id: int, saver_id: int | None, now: datetime
) -> Outcome:
    """With no `saver_id`, to the first service. The link is queued first, so a failure loses nothing."""
    with database.write() as db:
        entry, saver = get_entry(db, user.id, entry_id), _saver(db, user.id, saver_id)
        if not entry.url:
            raise InputError("This item has no link to save.")
        queue_links(db, saver, [entry], now)
    name = saver.choices.name
    with turn_of(database, settings, saver.id) as granted:
        with database.read() as db:
            call = call_for(db, saver, entry.id)
        if not call:
            return Outcome(f"Already saved to {name}.")
        if not granted:
            return Outcome(f"On its way to {name}.")
        if problem := attempt(database, settings, user, saver, call, now):
            return Outcome(f"Not saved to {name} yet. {problem} It will be tried again.", failed=True)
    return Outcome(f"Saved to {name}.")


def _saver(db: Connection, user_id: int, saver_id: int | None) -> Webhook:
    for saver in list_savers(db, user_id):
        if saver_id in (None, saver.id):
            return saver
    if saver_id is None:
        raise InputError("Connect a read-later service first, in Settings → Sending.")
    raise NotFoundError("You have connected no such service.")
