"""Who has sent a user newsletters."""

from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from aggregator.store.tables.mailboxes import mail_senders


class Sender(NamedTuple):
    id: int
    url: str
    mailbox_id: int | None  # None once its mailbox is disconnected
    name: str
    unsubscribe_url: str


_SENDERS = select(*mail_senders.c[Sender._fields])


def list_senders(db: Connection, user_id: int) -> list[Sender]:
    found = map(Sender._make, db.execute(_SENDERS.filter_by(user_id=user_id)))
    return sorted(found, key=lambda each: each.name.casefold())


def find_sender(db: Connection, user_id: int, url: str) -> Sender | None:
    row = db.execute(_SENDERS.filter_by(user_id=user_id, url=url)).first()
    return Sender._make(row) if row else None


def save_sender(db: Connection, user_id: int, url: str, **values: object) -> None:
    if not db.execute(update(mail_senders).filter_by(user_id=user_id, url=url).values(values)).rowcount:
        db.execute(insert(mail_senders).values(user_id=user_id, url=url, **values))
