"""Feeds are stored once, but that must give nobody what they could not have fetched themselves."""

import json

import pytest
from sqlalchemy import select

from aggregator.accounts.management import remove_user
from aggregator.library.change_address import change_address
from aggregator.library.starred import export_starred, import_starred
from aggregator.library.subscribe import add_feed, import_feeds
from aggregator.polling.poll import poll_feeds
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.reading.stories import every_entry
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from tests.support.factory import NOON
from tests.support.http import Server, rss


@pytest.fixture
def intranet(database, settings, make):
    """The address of a feed on the local network, which an administrator follows."""
    with Server() as server:
        url = server.add("/feed", rss("Payroll figures", name="Payroll", site="https://payroll.example.org"))
        add_feed(database, settings, make.user(is_admin=True), url, NOON)
        yield url


def starred_file(feed_url):
    item = {"title": "Kept", "alternate": [{"href": "https://example.org/kept"}], "published": 1700000000}
    state = "user/-/state/com.google/starred"
    origin = {"streamId": f"feed/{feed_url}"}
    return json.dumps({"id": state, "items": [item | {"origin": origin, "categories": [state]}]}).encode()


def all_seen_by(database, user):
    with database.read() as db:
        held = [list_subscriptions(db, user.id), *every_entry(db, user.id)]
    return f"{held} {''.join(export_starred(database, user.id))}".lower()


@pytest.mark.parametrize("way", ["list of feeds", "new address", "starred items"])
def test_naming_a_private_feed_does_not_reveal_it(database, settings, make, intranet, way):
    bob = make.user()
    if way == "starred items":
        import_starred(database, bob.id, starred_file(intranet), NOON)
    elif way == "new address":
        moving = make.feed(bob, f"{intranet}/old")
        make.feed(make.user(), f"{intranet}/old")
        with database.write() as db:
            change_address(db, bob, moving.id, intranet, NOON)
    else:
        import_feeds(database, bob, intranet.encode(), NOON)
    poll_feeds(database, settings, everything=True)

    assert intranet in all_seen_by(database, bob)
    assert "payroll" not in all_seen_by(database, bob)


def test_the_command_line_lets_a_user_have_a_private_feed(cli, database, make, intranet):
    bob = make.user("bob")
    make.feed(bob, intranet)
    cli("feeds", "add", intranet, "--user", "bob")
    assert "payroll figures" in all_seen_by(database, bob)


def test_a_removed_user_leaves_no_imported_items(database, make):
    bob = make.user()
    import_starred(database, bob.id, starred_file("https://example.org/feed"), NOON)
    with database.write() as db:
        remove_user(db, bob)
        assert db.execute(select(items)).all() == db.execute(select(feeds)).all() == []
