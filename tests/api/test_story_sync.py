"""What apps see of stories, whichever protocol they use."""

import threading
from dataclasses import replace

import pytest
from sqlalchemy import update

from aggregator.clock import utc_now
from aggregator.library.editing import unsubscribe
from aggregator.store.accounts.users import save_preferences
from aggregator.store.items.entries import Placement, assign_stories
from aggregator.store.reading.read_state import mark_stories_read, mute_stories
from aggregator.store.reading.settle import settle
from aggregator.store.reading.stories import get_story
from aggregator.store.tables.entries import entries
from tests.support.factory import NOON
from tests.support.sync import STATE, App


@pytest.fixture
def app(site):
    return App(site)


@pytest.fixture
def report(site, make):
    """A new item in a feed of its own."""
    return lambda title=None, **fields: make.item(make.feed(site.user, title="Gazette"), title, **fields)


@pytest.fixture
def regroup(site):
    """Each argument is a story, led by its first entry."""

    def assign(*stories):
        placed = [{each: Placement(float(each == story[0])) for each in story} for story in stories]
        with site.database.write() as db:
            assign_stories(db, site.user.id, placed)

    return assign


def story_of(site, entry_id):
    with site.database.read() as db:
        return get_story(db, site.user.id, entry_id)


def test_only_the_lead_is_unread_and_it_links_the_others(site, app, report, regroup):
    other = report("Ferry <b>returns</b> & sails", url='https://a.example.org/?a=1&b="2"')
    lead = report("Ferry back", text="At last.")
    regroup([lead, other])

    assert app.unread() == [lead]
    assert app.fever("unread_item_ids")["unread_item_ids"] == str(lead)
    assert app.get("unread-count")["max"] == 1
    first, second = app.fever("items")["items"]
    assert (first["is_read"], second["is_read"]) == (1, 0)
    assert second["html"] == (
        "<p>At last.</p><hr><p><strong>Also reported by</strong></p><ul><li>Gazette: "
        '<a href="https://a.example.org/?a=1&amp;b=&quot;2&quot;">'
        "Ferry &lt;b&gt;returns&lt;/b&gt; &amp; sails</a>"
        "</li></ul>"
    )
    app.mark("read", lead)
    assert not story_of(site, other).unread and not story_of(site, other).late


def test_synced_lead_stays_when_the_story_finds_a_better_one(site, app, report, regroup):
    first, second = report(), report()
    regroup([first, second])
    assert [item["is_read"] for item in app.fever("items&since_id=0")["items"]] == [0, 1]

    third = report()
    regroup([second, first, third])

    assert story_of(site, first).lead.id == second
    assert [item["is_read"] for item in app.fever(f"items&since_id={second}")["items"]] == [1]
    assert app.unread() == [first]


def test_regrouping_neither_revives_a_read_story_nor_loses_a_star(app, report, regroup):
    first, second = report(), report()
    regroup([first, second])
    app.mark("read", first)
    app.mark("starred", second)
    late = report()

    for stories in ([[late, first, second]], [[first], [late, second]]):
        regroup(*stories)
        assert app.unread() == []
        assert app.ids(STATE + "starred") == [second]


def test_item_read_offline_reads_the_story_it_has_since_joined(app, report, regroup):
    first, second = report(), report()
    assert app.unread() == [first, second]
    regroup([first, second])
    assert app.unread() == [first]

    app.mark("read", second)
    assert app.unread() == []


def test_split_story_gives_each_part_an_unread_item(app, report, regroup):
    first, second = report(), report()
    regroup([first, second])
    assert app.unread() == [first]
    regroup([first], [second])
    assert app.unread() == [first, second]


def test_the_item_marked_unread_is_the_one_that_comes_back(site, app, report, regroup):
    first, second = report(), report()
    regroup([first, second])
    app.mark("read", *app.unread())
    app.mark("read", second, on=False)
    assert app.unread() == [second] and story_of(site, first).unread


def test_marking_a_feed_spares_a_story_that_another_feed_leads(site, app, report, regroup):
    lead, other = report(), report()
    regroup([lead, other])
    app.post("mark-all-as-read", s=f"feed/{story_of(site, lead).others[0].subscription_id}")
    assert app.unread() == [lead]


def test_resurfacing_story_shows_its_new_report(site, app, report, regroup):
    with site.database.write() as db:
        save_preferences(db, site.user.id, replace(site.user.preferences, resurface=True))
    first = report()
    app.mark("read", *app.unread())
    late = report()
    regroup([first, late])
    assert app.unread() == [late]


def test_lead_that_a_rule_hides_gives_way(site, app, report, regroup):
    first, second = report(), report()
    regroup([first, second])
    assert app.unread() == [first]
    with site.database.write() as db:
        db.execute(update(entries).filter_by(id=first).values(hidden=True))
        settle(db, site.user.id, [first])
    assert app.unread() == app.ids() == [second]


def test_sync_waits_for_a_fresh_repeat_to_be_grouped(site, app, report, regroup):
    first = report()
    app.mark("read", first)
    repeat = report(arrived=utc_now())

    def group():
        regroup([first, repeat])
        with site.database.write() as db:
            db.execute(update(entries).values(linked=True))

    worker = threading.Timer(0.3, group)
    worker.start()
    assert app.unread() == []
    worker.join()


def test_stars_from_feeds_no_longer_followed_belong_to_a_listed_feed(site, app, make):
    feeds = [make.feed(site.user) for _ in range(3)]
    *kept, followed = (make.item(feed) for feed in feeds)
    app.mark("starred", *kept)
    assert len(app.fever("feeds")["feeds"]) == 3
    with site.database.write() as db:
        for feed in feeds[:2]:
            unsubscribe(db, site.user.id, feed.id)

    fever = app.fever("feeds&items")
    own, others = (feed["id"] for feed in fever["feeds"])
    assert [item["feed_id"] for item in fever["items"]] == [others, others, own]
    streams = [each["id"] for each in app.get("subscription/list")["subscriptions"]]
    assert {item["origin"]["streamId"] for item in app.get("stream/contents")["items"]} == set(streams)
    assert [app.ids(stream) for stream in streams] == [[followed], kept]
    app.mark("read", *kept, on=False)
    assert {each["id"]: each["count"] for each in app.get("unread-count")["unreadcounts"]}[streams[1]] == 2


def test_every_item_mode_keeps_items_apart(site, report, regroup):
    app = App(site, every_item=True)
    first, second, third, muted = report(), report(), report(), report()
    regroup([first, second, third])
    with site.database.write() as db:
        mute_stories(db, site.user.id, [muted])

    assert app.unread() == [first, second, third]
    assert "Also reported" not in str(app.fever("items"))
    app.mark("read", second)
    assert app.unread() == [first, third] and not story_of(site, first).unread
    with site.database.write() as db:
        mark_stories_read(db, site.user.id, [first], NOON)
    assert app.unread() == []
    app.mark("read", third, muted, on=False)
    assert app.unread() == [third, muted]
