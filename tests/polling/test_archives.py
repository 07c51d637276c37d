from datetime import timedelta
from email.utils import format_datetime
from threading import Event

from sqlalchemy import event, select

from aggregator.polling.archives import ARCHIVE_ITEMS
from aggregator.store.engine import short_writes
from aggregator.store.tables.items import items
from tests.support.factory import NOON
from tests.support.http import reply, rss

TITLES = [f"Episode {number}" for number in range(ARCHIVE_ITEMS + 1)]
ARCHIVE = "".join(
    f"<item><title>{title}</title><pubDate>{format_datetime(NOON - timedelta(days=age))}</pubDate></item>"
    for age, title in enumerate(reversed(TITLES))
)


def test_an_archive_is_stored_in_short_writes_and_a_poll_cut_short_loses_none_of_it(world, monkeypatch):
    monkeypatch.setattr(short_writes, "SECONDS_A_WRITE", 0)
    world.follow("/a", reply(rss(channel=ARCHIVE), etag='"1"'))
    stop = Event()

    @event.listens_for(world.database.engine, "before_cursor_execute")
    def stop_at_the_first_item(_db, _cursor, statement, *_):
        if statement.startswith("INSERT INTO items "):
            stop.set()

    first = world.poll(stop=stop).added
    assert 0 < first == len(world.titles()) <= 100

    assert world.poll().added == len(TITLES) - first
    assert world.titles() == sorted(TITLES)
    with world.database.read() as db:
        assert list(db.scalars(select(items.c.title).order_by(items.c.id))) == TITLES
