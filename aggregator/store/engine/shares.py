"""Writes that PostgreSQL lets run side by side, because each names the share of the data that it changes.

Every other write waits for them and has the database to itself. So under a share, whatever no share
covers stands still: who follows what, settings, pairs, servers' holds. Feeds are locked before users,
each in order of id, so that no two writers can wait for each other. On SQLite a share makes no difference.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, any_, bindparam, func, select
from sqlalchemy.types import ARRAY

from aggregator.store.tables.base import Id
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.store.tables.users import users

Share = Select[Any]  # the statement that takes its locks

_POSTGRESQL_LEASES_LOCK = 0x41676773


def of_users(*user_ids: int) -> Share:
    """Their entries, with their marks, tags, stories, topics and unread counts."""
    return _locking(users, users.c.id == _any_of(user_ids))


def of_feeds(feed_ids: Iterable[int]) -> Share:
    """Their polling state, but not their addresses, and their items. See also `for_subscribers`."""
    return _locking(feeds, feeds.c.id == _any_of(feed_ids))


def of_leases() -> Share:
    return select(func.pg_advisory_xact_lock(_POSTGRESQL_LEASES_LOCK))


def for_subscribers(db: Connection, feed_id: int, work: Callable[[], None]) -> None:
    """Change the entries of a feed's subscribers, in the caller's transaction and in the order of calls.

    Under a share of feeds this is left until last, so that the users are locked for the least time.
    """
    if turn := shared_turn(db):
        turn.put_off.append((feed_id, work))
    else:
        work()


@dataclass
class SharedTurn:
    db: Connection
    closing: ExitStack
    put_off: list[tuple[int, Callable[[], None]]] = field(default_factory=list)

    @cached_property
    def aside(self) -> Connection:
        """A second connection, on which each statement commits at once and so keeps no lock."""
        db = self.closing.enter_context(self.db.engine.connect())
        return db.execution_options(isolation_level="AUTOCOMMIT")


@contextmanager
def sharing(db: Connection, share: Share) -> Iterator[None]:
    """The body of a transaction that holds the share."""
    with ExitStack() as closing:
        turn = SharedTurn(db, closing)
        db.execution_options(shared_turn=turn).execute(share)
        yield
        if turn.put_off:
            of_these = subscriptions.c.feed_id == _any_of({feed_id for feed_id, _ in turn.put_off})
            db.execute(_locking(users, users.c.id.in_(select(subscriptions.c.user_id).where(of_these))))
        for _, work in turn.put_off:
            work()


def shared_turn(db: Connection) -> SharedTurn | None:
    turn: SharedTurn | None = db.get_execution_options().get("shared_turn")
    return turn


def _any_of(ids: Iterable[int]) -> ColumnElement[Any]:
    return any_(bindparam("ids", list(ids), ARRAY(Id)))


def _locking(table: Table, chosen: ColumnElement[bool]) -> Share:
    # FOR NO KEY UPDATE, which lets others add rows that refer to these.
    return select(table.c.id).where(chosen).order_by(table.c.id).with_for_update(key_share=True)
