"""Webhooks, the stories that each has announced, and the calls that wait to be made."""

import secrets
from base64 import b64encode
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, delete, exists, func, insert, literal, select, union, update

from aggregator.errors import NotFoundError
from aggregator.search.rules import Condition, Field
from aggregator.store.engine.batches import id_batches
from aggregator.store.reading.stories import newest_entry_id
from aggregator.store.tables.entries import entries
from aggregator.store.tables.outputs import webhook_calls, webhook_entries, webhook_picks, webhooks
from aggregator.values.destinations import Choices, Kind


class Webhook(NamedTuple):
    id: int
    user_id: int
    kind: str
    options: dict[str, Any] | None
    url: str
    secret: str
    field: str
    pattern: str
    is_regex: bool
    by_topic: bool
    seen_up_to: int
    delivered_at: datetime | None
    problem: str
    failed_at: datetime | None
    held_until: datetime | None
    gone: bool
    waiting: int  # calls

    @property
    def choices(self) -> Choices:
        return Choices(**self.options or {})

    @property
    def condition(self) -> Condition | None:
        return Condition(Field(self.field), self.pattern, self.is_regex) if self.pattern else None


class Call(NamedTuple):
    id: int
    message_id: str
    body: str
    attempts: int


_OWN_CALLS = webhook_calls.c.webhook_id == webhooks.c.id
_WEBHOOKS = select(
    *webhooks.c[Webhook._fields[:-1]], select(func.count()).where(_OWN_CALLS).scalar_subquery()
).order_by(webhooks.c.id)


def list_webhooks(db: Connection, user_id: int) -> list[Webhook]:
    return [each for each in list_receivers(db, user_id) if each.kind == Kind.WEBHOOK]


def list_receivers(db: Connection, user_id: int) -> list[Webhook]:
    """Of every kind."""
    return list(map(Webhook._make, db.execute(_WEBHOOKS.where(webhooks.c.user_id == user_id))))


def get_webhook(db: Connection, user_id: int, webhook_id: int) -> Webhook:
    for webhook in list_receivers(db, user_id):
        if webhook.id == webhook_id:
            return webhook
    raise NotFoundError("You have no such webhook.")


def create_webhook(
    db: Connection, user_id: int, url: str, condition: Condition, by_topic: bool = False
) -> Webhook:
    """It hears only of what arrives from now on. With an empty pattern, it hears of every story."""
    statement = insert(webhooks).values(
        user_id=user_id,
        url=url,
        secret=f"whsec_{b64encode(secrets.token_bytes(24)).decode()}",
        field=condition.field.value,
        pattern=condition.pattern,
        is_regex=condition.is_regex,
        by_topic=by_topic,
        seen_up_to=newest_entry_id(db, user_id),
        problem="",
    )
    return get_webhook(db, user_id, db.execute(statement.returning(webhooks.c.id)).scalar_one())


def delete_webhook(db: Connection, user_id: int, webhook_id: int) -> None:
    own = delete(webhooks).filter_by(id=get_webhook(db, user_id, webhook_id).id)
    db.execute(own.filter_by(kind=Kind.WEBHOOK.value))


def update_webhook(db: Connection, webhook_id: int, **values: object) -> None:
    db.execute(update(webhooks).filter_by(id=webhook_id).values(values))


def webhooks_with_work(db: Connection, now: datetime) -> list[tuple[int, int]]:
    """As (user, webhook)."""
    later = exists().where(entries.c.user_id == webhooks.c.user_id, entries.c.id > webhooks.c.seen_up_to)
    due = exists().where(_OWN_CALLS, webhook_calls.c.due_at <= now)
    every = select(webhooks.c.user_id, webhooks.c.id).where(~webhooks.c.gone)
    watching = every.where(later, webhooks.c.kind.in_([Kind.WEBHOOK.value, Kind.APPRISE.value]))
    picked = every.where(
        exists().where(webhook_picks.c.webhook_id == webhooks.c.id),
        webhooks.c.held_until.is_(None) | (webhooks.c.held_until <= now),
    )
    return [(user_id, key) for user_id, key in db.execute(union(watching, picked, every.where(due)))]


def announced_story_ids(db: Connection, webhook_id: int, story_ids: Iterable[int]) -> set[int]:
    return _announced(db, webhook_id, entries.c.story_id, story_ids)


def announced_topic_ids(db: Connection, webhook_id: int, topic_ids: Iterable[int]) -> set[int]:
    return _announced(db, webhook_id, entries.c.topic_id, topic_ids)


def _announced(db: Connection, webhook_id: int, column: Column[int], ids: Iterable[int]) -> set[int]:
    known = exists().where(
        webhook_entries.c.webhook_id == webhook_id, webhook_entries.c.entry_id == entries.c.id
    )
    holding = select(column).where(known)
    return {key for batch in id_batches(ids) for key in db.scalars(holding.where(column.in_(batch)))}


def remember_announced(db: Connection, webhook_id: int, entry_ids: Iterable[int]) -> None:
    known = exists().where(
        webhook_entries.c.webhook_id == webhook_id, webhook_entries.c.entry_id == entries.c.id
    )
    for batch in id_batches(entry_ids):
        new = select(literal(webhook_id), entries.c.id).where(entries.c.id.in_(batch), ~known)
        db.execute(insert(webhook_entries).from_select(["webhook_id", "entry_id"], new))


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


def add_calls(db: Connection, webhook_id: int, bodies: Sequence[str], due_at: datetime) -> None:
    if bodies:
        rows = [{"message_id": new_message_id(), "body": body} for body in bodies]
        db.execute(insert(webhook_calls).values(webhook_id=webhook_id, attempts=0, due_at=due_at), rows)


def due_calls(db: Connection, webhook_id: int, now: datetime, limit: int) -> list[Call]:
    own = select(*webhook_calls.c[Call._fields]).filter_by(webhook_id=webhook_id)
    due = own.where(webhook_calls.c.due_at <= now).order_by(webhook_calls.c.id).limit(limit)
    return list(map(Call._make, db.execute(due)))


def drop_call(db: Connection, call: Call) -> None:
    db.execute(delete(webhook_calls).filter_by(id=call.id))


def drop_calls(db: Connection, webhook_id: int) -> None:
    db.execute(delete(webhook_calls).filter_by(webhook_id=webhook_id))


def retry_call(db: Connection, call: Call, at: datetime) -> None:
    db.execute(update(webhook_calls).filter_by(id=call.id).values(attempts=call.attempts + 1, due_at=at))


def hold_calls(db: Connection, webhook_id: int, until: datetime) -> None:
    own = update(webhook_calls).filter_by(webhook_id=webhook_id)
    db.execute(own.where(webhook_calls.c.due_at < until).values(due_at=until))
