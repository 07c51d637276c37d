"""What apps see of the briefing and of muted topics."""

import threading

import pytest

from aggregator.clock import utc_now
from aggregator.store.grouping.members import mark_placed
from aggregator.store.topics.queue import mark_judged
from aggregator.topics.stances import set_stance
from aggregator.values.topics import Stance
from tests.support.sync import STATE, App

LABEL = "user/-/label/"
BRIEFING = LABEL + "Briefing"


@pytest.fixture
def app(site):
    return App(site)


@pytest.fixture
def news(site, make):
    """A quake that two outlets report, a lesser story of its topic, and a story that stands alone."""
    quake, again, toll, chess = (make.item(make.feed(site.user)) for _ in range(4))
    make.topic(site.user, make.story(site.user, quake, again), toll)
    return quake, toll, chess


def labelled(app, name):
    items = app.get("stream/contents", r="o")["items"]
    return [int(item["id"][-16:], 16) for item in items if name in item["categories"]]


def test_the_label_has_the_unread_item_of_each_row(site, app, make, news):
    quake, toll, chess = news
    assert {"id": BRIEFING, "label": "Briefing", "type": "tag"} in app.get("tag/list")["tags"]
    assert labelled(app, BRIEFING) == app.ids(BRIEFING, xt=STATE + "read") == [quake, chess]
    assert app.ids(STATE + "unread", xt=BRIEFING) == [toll]
    hottest, other = app.fever("links")["links"]
    assert (hottest["item_id"], other["item_id"]) == (quake, chess)
    assert hottest["temperature"] > other["temperature"] and str(toll) in hottest["item_ids"].split(",")
    assert app.fever("links&page=2")["links"] == []

    unseen = make.item(make.feed(site.user))
    app.post("mark-all-as-read", s=BRIEFING)
    assert app.unread() == [toll, unseen]
    assert app.ids(BRIEFING, it=STATE + "read") == [quake, chess]


def test_the_label_makes_way_for_a_folder_or_tag_of_its_name(site, app, make, news):
    quake, toll, chess = news
    own = make.item(make.feed(site.user, folder="Briefing"))
    app.mark("read", own)
    assert (app.ids(BRIEFING), app.ids(f"{BRIEFING} (2)")) == ([own], [quake, chess])

    app.post("edit-tag", i=toll, a=f"{LABEL}briefing (2)")
    names = [tag.get("label") for tag in app.get("tag/list")["tags"]]
    assert names == [None, "Briefing", "Briefing (3)", "briefing (2)"]
    assert (app.ids(f"{LABEL}briefing (2)"), labelled(app, f"{BRIEFING} (3)")) == ([toll], [quake, chess])


@pytest.mark.parametrize("every_item", [False, True])
def test_a_muted_topic_is_read_and_a_sync_waits_for_its_later_story(site, make, news, every_item):
    app, (quake, _, chess) = App(site, every_item), news
    later = make.item(make.feed(site.user), published=utc_now())
    with site.database.write() as db:
        set_stance(db, site.user.id, quake, Stance.MUTED, utc_now())
        mark_placed(db, [later])

    def judge():
        make.topic(site.user, quake, later)
        with site.database.write() as db:
            mark_judged(db, [later])

    worker = threading.Timer(0.3, judge)
    worker.start()
    assert app.unread() == [chess]
    worker.join()
    assert app.fever("unread_item_ids")["unread_item_ids"] == str(chess)
