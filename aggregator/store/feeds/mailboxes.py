"""The mail folders that users read newsletters from."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select, update

from aggregator.errors import NotFoundError
from aggregator.store.engine.batches import id_batches, possible_id
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.mailboxes import mail_senders, mailboxes
from aggregator.values.mail import MailAccount, Position

_FEEDS_SENDER = (mail_senders.c.url == feeds.c.url) & (mail_senders.c.user_id == feeds.c.owner_id)


class Mailbox(NamedTuple):
    id: int
    user_id: int
    account: MailAccount
    position: Position
    file_under: str
    succeeded_at: datetime | None
    error: str | None
    failures: int


def list_mailboxes(db: Connection, user_id: int) -> list[Mailbox]:
    return _load(db, mailboxes.c.user_id == user_id)


def find_mailbox(db: Connection, mailbox_id: int) -> Mailbox | None:
    return next(iter(_load(db, mailboxes.c.id == possible_id(mailbox_id))), None)


def get_mailbox(db: Connection, user_id: int, mailbox_id: int) -> Mailbox:
    mailbox = find_mailbox(db, mailbox_id)
    if mailbox is None or mailbox.user_id != user_id:
        raise NotFoundError("You have no such mailbox.")
    return mailbox


def mailboxes_due(db: Connection, due_by: datetime | None) -> list[int]:
    """Longest due first. With no time, due or not."""
    listed = select(mailboxes.c.id).order_by(mailboxes.c.next_check_at)
    return list(db.scalars(listed.where(mailboxes.c.next_check_at <= due_by) if due_by else listed))


def make_mailboxes_due(db: Connection, feed_ids: Iterable[int], now: datetime) -> None:
    """Those from which any of these feeds is filled."""
    for batch in id_batches(feed_ids):
        filling = select(mail_senders.c.mailbox_id).join(feeds, _FEEDS_SENDER).where(feeds.c.id.in_(batch))
        db.execute(update(mailboxes).where(mailboxes.c.id.in_(filling)).values(next_check_at=now))


def add_mailbox(db: Connection, user_id: int, **values: object) -> int:
    added = insert(mailboxes).values(user_id=user_id, **values).returning(mailboxes.c.id)
    return int(db.execute(added).scalar_one())


def change_mailbox(db: Connection, mailbox_id: int, **values: object) -> None:
    db.execute(update(mailboxes).filter_by(id=mailbox_id).values(values))


def record_check(
    db: Connection,
    mailbox_id: int,
    now: datetime,
    next_at: datetime,
    error: str | None = None,
    failures: int = 0,
) -> None:
    """On its senders' feeds too, which is where a reader looks."""
    outcome = {"error": error, "failures": failures} | ({} if error else {"succeeded_at": now})
    change_mailbox(db, mailbox_id, next_check_at=next_at, **outcome)
    _change_feeds(db, mailbox_id, polled_at=now, next_poll_at=next_at, **outcome)


def delete_mailbox(db: Connection, user_id: int, mailbox_id: int) -> None:
    """Its senders' feeds stay."""
    _change_feeds(db, get_mailbox(db, user_id, mailbox_id).id, error=None, failures=0)
    db.execute(delete(mailboxes).filter_by(id=mailbox_id))


def _change_feeds(db: Connection, mailbox_id: int, **values: object) -> None:
    filled = exists().where(_FEEDS_SENDER, mail_senders.c.mailbox_id == mailbox_id)
    db.execute(update(feeds).where(filled).values(values))


def _load(db: Connection, condition: ColumnElement[bool]) -> list[Mailbox]:
    return [
        Mailbox(
            row.id,
            row.user_id,
            MailAccount(row.host, row.port, row.security, row.username, row.password, row.folder),
            Position(row.uid_validity, row.last_uid),
            row.file_under,
            row.succeeded_at,
            row.error,
            row.failures,
        )
        for row in db.execute(select(mailboxes).where(condition).order_by(mailboxes.c.id))
    ]
