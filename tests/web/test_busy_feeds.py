"""Keeping busy feeds out of Unread, and letting old stories expire."""

from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest

from aggregator.clock import utc_now
from aggregator.library.editing import change_subscription
from aggregator.library.floods import FLOOD
from aggregator.reading.expiry import expire_unread
from aggregator.store.accounts.users import get_user, save_preferences
from aggregator.store.items.entries import Placement, assign_stories
from aggregator.store.outputs.digest_memory import unsent_story_ids
from aggregator.store.reading.read_state import star_entries
from aggregator.topics.membership import follow_stories
from aggregator.values import FeedItem
from tests.support.factory import store_and_deliver
from tests.support.reading import document, headlines, press, texts

DAY = timedelta(days=1)


@pytest.fixture
def client(site):
    return site.client()


def choose(client, path, label):
    return press(client, document(client.get(path)), label)


def listed(client, path="/"):
    """The headlines, once the count beside the title is seen to agree."""
    page = document(client.get(path))
    assert int(page.xpath("string(//h1/span)") or 0) == len(texts(page, "headline"))
    return sorted(texts(page, "headline"))


def test_a_story_surfaces_when_an_independent_source_joins(site, client, make, database):
    wire, reprint, paper = (make.feed(site.user, folder="Busy") for _ in range(3))
    ferry = make.item(wire, "Ferry")
    choose(client, "/folders/1", "If others carry it")
    make.item(wire, "Horoscope")
    copy = make.item(reprint, "Ferry, copied")
    with database.write() as db:
        copied = {ferry: Placement(), copy: Placement(is_copy=True)}
        follow_stories(db, site.user.id, assign_stories(db, site.user.id, [copied]))
    assert listed(client) == []
    assert listed(client, f"/feeds/{wire.id}") == listed(client, "/folders/1") == ["Ferry", "Horoscope"]
    assert len(headlines(client, "/all")) == 2
    assert [len(headlines(client, path)) for path in ("/briefing", "/briefing?folder=1")] == [0, 2]

    make.item(make.feed(site.user), "Blog post")
    opened_before = document(client.get("/"))
    make.story(site.user, ferry, copy, make.item(paper, "Ferry again"))
    assert listed(client) == ["Blog post", "Ferry"]
    press(client, opened_before, "Mark all read")
    assert listed(client) == ["Ferry"]
    with database.read() as db:
        assert unsent_story_ids(db, site.user.id, 0, 99, []) == [ferry]


def test_a_feed_follows_its_folder_until_it_has_a_choice_of_its_own(site, client, make, database):
    first = make.feed(site.user, folder="Busy")
    choose(client, "/folders/1", "Keep out")
    later, outside = make.feed(site.user, folder="Busy"), make.feed(site.user)
    make.item(first, "First")
    make.item(later, "Later")
    make.story(site.user, make.item(first, "Shared, kept out"), make.item(outside, "Shared"))
    assert listed(client) == ["Shared"]
    choose(client, f"/feeds/{later.id}", "Always show")
    assert listed(client) == ["Later", "Shared"]
    with database.write() as db:
        change_subscription(db, site.user.id, first.id, utc_now(), folder="")
    assert len(listed(client)) == 3


def test_a_flood_is_pointed_out_until_the_reader_chooses(site, client, make, database):
    flood, backlog = make.feed(site.user, title="Ticker"), make.feed(site.user, title="Weekly")
    now = utc_now()
    with database.write() as db:
        for feed, count, gap in ((flood, FLOOD + 5, timedelta(minutes=5)), (backlog, FLOOD, DAY / 4)):
            items = [FeedItem(f"Item {n}", published=now - n * gap) for n in range(count)]
            store_and_deliver(db, feed.feed_id, items, now)
    assert not texts(document(client.get("/")), "flood")  # a new reader is asked to the briefing instead
    client.get(f"/stories/{make.item(backlog)}")
    assert "Ticker brings about 45 stories a day" in texts(document(client.get("/")), "flood")[0]
    assert texts(document(client.get(f"/feeds/{flood.id}")), "flood")
    assert not texts(document(client.get(f"/feeds/{backlog.id}")), "flood")
    assert texts(document(client.get("/feeds/busy")), "warning") == ["Suggested: keep out"]
    assert not texts(choose(client, "/", "Always show"), "flood")
    assert not texts(document(client.get("/feeds/busy")), "warning")


def test_choosing_an_age_expires_stories_and_can_be_undone(site, client, make, database):
    feed, now = make.feed(site.user), utc_now()
    make.item(feed, "Old", published=now - 8 * DAY)
    make.item(feed, "Recent", published=now - 6 * DAY)
    starred = [make.item(feed, "Starred", published=now - 9 * DAY) for _ in range(2)]
    make.story(site.user, *starred)
    with database.write() as db:
        star_entries(db, site.user.id, starred[1:], now)
    settings = document(client.get("/settings"))
    settings.xpath("//select[@name='expire_days']")[0].value = "7"
    saved = press(client, settings, "Save")
    assert listed(client) == ["Recent", "Starred"]
    assert headlines(client, "/history") == []
    assert press(client, saved, "Undo").xpath("//select[@name='expire_days']")[0].value == "0"
    assert listed(client) == ["Old", "Recent", "Starred"]


def test_stories_expire_as_time_passes_but_not_before_they_could_be_seen(site, client, make, database):
    feed, now = make.feed(site.user), utc_now()
    make.item(feed, "Backdated", published=now - 30 * DAY, arrived=now)
    old = make.item(feed, "Old", published=now - 4 * DAY)
    expire_unread(database, now, Event())
    assert listed(client) == ["Backdated", "Old"]
    with database.write() as db:
        save_preferences(db, site.user.id, replace(get_user(db, site.user.id).preferences, expire_days=3))
    expire_unread(database, now, Event())
    assert listed(client) == ["Backdated"]
    make.story(site.user, old, make.item(feed, "Revived", published=now + DAY))
    expire_unread(database, now + 2 * DAY, Event())
    assert listed(client) == ["Revived"]
