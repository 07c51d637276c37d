import pytest

from aggregator.errors import InputError
from aggregator.library.access import feed_of
from aggregator.library.change_address import change_address, mend_address
from aggregator.library.editing import unsubscribe
from aggregator.store.feeds.polling import change_feed
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.reading.read_state import star_entries
from aggregator.store.reading.stories import every_entry
from tests.support.cited_web import publish
from tests.support.factory import NOON
from tests.support.http import Server, reply

OLD, NEW = "https://old.example.org/feed", "https://new.example.org/feed"


def held(database, user):
    """The addresses that the user follows, and the titles of their entries."""
    with database.read() as db:
        titles = sorted(entry.title for batch in every_entry(db, user.id) for entry in batch)
        return [each.url for each in list_subscriptions(db, user.id)], titles


@pytest.mark.parametrize("old_is_shared", [False, True])
def test_an_address_that_another_user_follows_brings_its_backlog_once(database, make, old_is_shared):
    alice, bob = make.user(), make.user()
    old, new = make.feed(alice, OLD), make.feed(bob, NEW)
    if old_is_shared:
        make.feed(bob, OLD)
    for feed in (old, new):
        make.item(feed, "Both", url="https://example.org/both")
    make.item(new, "Missed")

    with database.write() as db:
        change_feed(db, new.feed_id, {"succeeded_at": NOON})
        change_address(db, alice, old.id, NEW, NOON)

    assert held(database, alice) == ([NEW], ["Both", "Missed"])


def test_the_address_of_a_feed_that_was_left_is_free_and_its_stars_stay(database, make):
    alice = make.user()
    old, left = make.feed(alice, OLD), make.feed(alice, NEW)
    starred = make.item(left, "Starred")
    with database.write() as db:
        with pytest.raises(InputError, match="already have"):
            change_address(db, alice, old.id, NEW, NOON)
        star_entries(db, alice.id, [starred], NOON)
        unsubscribe(db, alice.id, left.id)

        change_address(db, alice, old.id, NEW, NOON)

    assert held(database, alice) == ([NEW], ["Starred"])


def test_a_home_page_leads_to_its_feed_and_a_page_with_none_is_refused(database, settings, make):
    admin = make.user(is_admin=True)
    feed = make.feed(admin, OLD)
    with Server() as server:
        with pytest.raises(InputError, match="No working feed"):
            mend_address(database, settings, admin, feed.id, server.add("/", "<html></html>"), NOON)
        assert held(database, admin)[0] == [OLD]

        publish(server, "Sky", ["One"], path="/news")
        assert mend_address(database, settings, admin, feed.id, server.url("/"), NOON) == ""
        assert held(database, admin)[0] == [server.url("/news")]

        locked = server.add("/locked", reply(status=401))
        assert "HTTP 401" in mend_address(database, settings, admin, feed.id, locked, NOON)
        assert held(database, admin)[0] == [locked]


def test_a_password_goes_up_to_https_but_not_back_down(database, make):
    user, access = make.user(), {"username": "al", "password": "secret"}
    feed = make.feed(user, "http://old.example.org/feed", access=access)

    with database.write() as db:
        change_address(db, user, feed.id, OLD, NOON)
        assert feed_of(db, user.id, feed.id).access == access
        change_address(db, user, feed.id, "http://old.example.org/feed", NOON)
        assert feed_of(db, user.id, feed.id).access is None
