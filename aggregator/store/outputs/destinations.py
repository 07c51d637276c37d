"""Read-later services and notifications. Each is a row of `webhooks`, so as to share its queue."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, literal, select, update

from aggregator.errors import NotFoundError
from aggregator.store.engine.batches import id_batches
from aggregator.store.outputs.webhooks import Call, Webhook, list_receivers, update_webhook
from aggregator.store.reading.stories import newest_entry_id
from aggregator.store.tables.entries import entries, owned_by
from aggregator.store.tables.outputs import webhook_calls, webhook_entries, webhook_picks, webhooks
from aggregator.store.tables.rules import rules
from aggregator.values.destinations import Choices, Kind, Reason


class Pick(NamedTuple):
    entry_id: int
    reason: str


def list_destinations(db: Connection, user_id: int) -> list[Webhook]:
    return [each for each in list_receivers(db, user_id) if each.kind != Kind.WEBHOOK]


def list_savers(db: Connection, user_id: int) -> list[Webhook]:
    return [each for each in list_receivers(db, user_id) if Kind(each.kind).saves]


def count_failing(db: Connection, user_id: int) -> int:
    """Those whose last call failed."""
    own = select(func.count()).where(webhooks.c.user_id == user_id, webhooks.c.kind != Kind.WEBHOOK.value)
    return db.execute(own.where(webhooks.c.failed_at.is_not(None))).scalar_one()


def get_destination(db: Connection, user_id: int, destination_id: int | None) -> Webhook:
    for destination in list_destinations(db, user_id):
        if destination.id == destination_id:
            return destination
    raise NotFoundError("You have connected no such service.")


def create_destination(
    db: Connection, user_id: int, kind: Kind, url: str, secret: str, choices: Choices
) -> int:
    statement = insert(webhooks).values(
        user_id=user_id,
        kind=kind.value,
        url=url,
        secret=secret,
        options=asdict(choices),
        field="",
        pattern="",
        is_regex=False,
        seen_up_to=newest_entry_id(db, user_id),
        problem="",
    )
    return int(db.execute(statement.returning(webhooks.c.id)).scalar_one())


def delete_destination(db: Connection, destination_id: int, problem_for_rules: str) -> None:
    own_rules = update(rules).filter_by(destination_id=destination_id)
    db.execute(own_rules.values(destination_id=None, problem=problem_for_rules))
    db.execute(delete(webhooks).filter_by(id=destination_id))


def add_picks(
    db: Connection, user_id: int, destination_id: int, entry_ids: Iterable[int], reason: Reason
) -> None:
    known = exists().where(
        webhook_picks.c.webhook_id == destination_id,
        webhook_picks.c.entry_id == entries.c.id,
        webhook_picks.c.reason == reason.value,
    )
    is_own = exists().where(webhooks.c.id == destination_id, webhooks.c.user_id == user_id)
    rows = select(literal(destination_id), entries.c.id, literal(reason.value))
    for batch in id_batches(entry_ids):
        new = rows.where(entries.c.id.in_(batch), owned_by(user_id), is_own, ~known)
        db.execute(insert(webhook_picks).from_select(["webhook_id", "entry_id", "reason"], new))


def ready_picks(db: Connection, destination_id: int, up_to: int, limit: int) -> list[Pick]:
    """Oldest first. A star need not wait for its entry to be grouped."""
    own = select(*webhook_picks.c[Pick._fields]).filter_by(webhook_id=destination_id)
    ready = own.where((webhook_picks.c.entry_id <= up_to) | (webhook_picks.c.reason == Reason.STAR.value))
    return list(map(Pick._make, db.execute(ready.order_by(*webhook_picks.c[Pick._fields]).limit(limit))))


def drop_picks(db: Connection, destination_id: int, picks: Iterable[Pick]) -> None:
    for pick in picks:
        db.execute(delete(webhook_picks).filter_by(webhook_id=destination_id, **pick._asdict()))


def was_sent(db: Connection, destination_id: int, entry_id: int) -> bool:
    """Or waits to be."""
    own = select(webhook_entries).filter_by(webhook_id=destination_id, entry_id=entry_id)
    return db.execute(own).first() is not None


def forget_sent(db: Connection, destination_id: int, entry_id: int) -> None:
    db.execute(delete(webhook_entries).filter_by(webhook_id=destination_id, entry_id=entry_id))


def waiting_calls(db: Connection, destination_id: int, limit: int | None = None) -> list[Call]:
    own = select(*webhook_calls.c[Call._fields]).filter_by(webhook_id=destination_id)
    return list(map(Call._make, db.execute(own.order_by(webhook_calls.c.id).limit(limit))))


def release_calls(db: Connection, destination_id: int, now: datetime) -> None:
    update_webhook(db, destination_id, held_until=None)
    db.execute(update(webhook_calls).filter_by(webhook_id=destination_id).values(due_at=now))
