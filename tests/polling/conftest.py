import pytest
from sqlalchemy import select

from aggregator.polling.poll import poll_feeds
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.tables.entries import entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from tests.support.factory import NOON
from tests.support.http import Server


class World:
    """One user, one server, and short ways to poll and to look."""

    def __init__(self, database, settings, make, server):
        self.database, self.settings, self.make, self.server = database, settings, make, server
        self.user = make.user()

    def follow(self, path, behaviour=None, user=None, **options):
        url = self.server.add(path, behaviour) if behaviour else self.server.url(path)
        return self.make.feed(user or self.user, url, allow_private=True, **options)

    def poll(self, at=NOON, **options):
        return poll_feeds(self.database, self.settings, clock=lambda: at, **options)

    def row(self, feed):
        with self.database.read() as db:
            return db.execute(select(feeds).filter_by(id=feed.feed_id)).one_or_none()

    def titles(self, user=None):
        own = select(items.c.title).join(entries).where(entries.c.user_id == (user or self.user).id)
        with self.database.read() as db:
            return sorted(db.scalars(own))

    def subscriptions(self, user=None):
        with self.database.read() as db:
            return list_subscriptions(db, (user or self.user).id)


@pytest.fixture
def world(database, settings, make):
    with Server() as server:
        yield World(database, settings, make, server)
