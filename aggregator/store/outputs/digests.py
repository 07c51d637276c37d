"""Each user's digest: what they chose, how it stands, and the one that waits to be accepted."""

from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, union, update

from aggregator.store.accounts.users import User
from aggregator.store.tables.digests import digest_outbox, digests

NO_FOLDER = 0


@dataclass(frozen=True, slots=True)
class Plan:
    enabled: bool = False
    address: str = ""
    minute: int = 7 * 60  # of the day, on the local clock
    time_zone: str = "UTC"
    days: list[int] = field(default_factory=lambda: list(range(7)))  # Monday is 0
    folder_ids: list[int] = field(default_factory=list)  # none: all of them
    length: int = 30
    mark_read: bool = False


@dataclass(frozen=True, slots=True)
class Digest:
    """The columns of `tables.digests` say what each field means."""

    user_id: int
    plan: Plan
    confirmed_address: str = ""
    due_at: datetime | None = None
    served_at: datetime | None = None
    sent_at: datetime | None = None
    seen_up_to: int = 0
    problem: str = ""
    requests: list[float] = field(default_factory=list)

    @property
    def is_confirmed(self) -> bool:
        return bool(self.plan.address) and self.plan.address == self.confirmed_address


class Outgoing(NamedTuple):
    user_id: int
    recipient: str
    message: bytes
    entry_ids: list[int]
    up_to: int
    attempts: int
    retry_at: datetime


def get_digest(db: Connection, user: User) -> Digest:
    row = db.execute(select(digests).filter_by(user_id=user.id)).mappings().first()
    if row is None:
        return Digest(user.id, Plan(time_zone=user.preferences.time_zone))
    plan = Plan(**{each.name: row["plan"][each.name] for each in fields(Plan) if each.name in row["plan"]})
    return Digest(plan=plan, **{name: row[name] for name in digests.c.keys() if name != "plan"})  # noqa: SIM118


def save_digest(db: Connection, digest: Digest) -> None:
    """Give it what `get_digest` returned in the same transaction, changed."""
    values = asdict(digest)
    if not db.execute(update(digests).filter_by(user_id=digest.user_id).values(values)).rowcount:
        db.execute(insert(digests).values(values))


def users_due(db: Connection, now: datetime) -> list[int]:
    scheduled = select(digests.c.user_id).where(digests.c.due_at <= now)
    retrying = select(digest_outbox.c.user_id).where(digest_outbox.c.retry_at <= now)
    return sorted(db.scalars(union(scheduled, retrying)))


def get_outgoing(db: Connection, user_id: int) -> Outgoing | None:
    row = db.execute(select(*digest_outbox.c[Outgoing._fields]).filter_by(user_id=user_id)).first()
    return Outgoing._make(row) if row else None


def add_outgoing(db: Connection, outgoing: Outgoing) -> None:
    db.execute(insert(digest_outbox).values(outgoing._asdict()))


def postpone_outgoing(db: Connection, user_id: int, retry_at: datetime) -> None:
    waiting = update(digest_outbox).filter_by(user_id=user_id)
    db.execute(waiting.values(attempts=digest_outbox.c.attempts + 1, retry_at=retry_at))


def drop_outgoing(db: Connection, user_id: int) -> None:
    db.execute(delete(digest_outbox).filter_by(user_id=user_id))
