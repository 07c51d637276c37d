from dataclasses import replace
from datetime import timedelta

import pytest

from aggregator.digest.selection import select_edition
from aggregator.digest.wording import extract
from aggregator.library.editing import change_subscription
from aggregator.store.accounts.users import save_preferences
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.grouping.members import mark_placed
from aggregator.store.outputs.digests import Digest, Plan
from aggregator.store.reading.read_state import mark_stories_read, mute_stories
from tests.support.factory import NOON

EVENING = NOON + timedelta(hours=6)


@pytest.fixture
def alice(make):
    return make.user("alice")


@pytest.fixture
def select(database, alice):
    def edition(now=EVENING, **plan):
        with database.read() as db:
            return select_edition(db, Digest(alice.id, Plan(**plan)), now)

    return edition


def titles(stories):
    return [story.lead.title for story in stories]


def test_widest_stories_lead_and_one_outlet_counts_once(make, alice, select):
    papers = [make.feed(alice) for _ in range(3)]
    make.story(alice, *(make.item(paper, "Three") for paper in papers))
    make.story(alice, *(make.item(paper, "Two") for paper in papers[:2]))
    make.story(alice, *(make.item(papers[0], "Repeated") for _ in range(5)))

    edition = select()

    assert titles(edition.top) == ["Three", "Two"]
    assert titles(edition.stories) == ["Three", "Two", "Repeated"]


def test_preferred_blog_is_not_drowned(make, database, alice, select):
    papers, blog = [make.feed(alice) for _ in range(2)], make.feed(alice)
    make.item(blog, "My allotment")
    for _ in range(12):
        make.story(alice, *(make.item(paper) for paper in papers))
    assert "My allotment" not in titles(select(length=10).stories)

    with database.write() as db:
        change_subscription(db, alice.id, blog.id, NOON, preferred=True)

    assert titles(select(length=10).top)[2] == "My allotment"


def test_busy_feed_or_folder_cannot_fill_the_digest(make, alice, select):
    make.item(make.feed(alice, folder="News"), "Quiet paper")
    make.item(make.feed(alice, folder="Arts"), "Quiet folder")
    make.item(make.feed(alice), "No folder")
    wire = make.feed(alice, folder="News")
    for _ in range(10):
        make.item(wire, "Wire", published=NOON + timedelta(hours=1))

    edition = select(length=5)

    assert [(name, titles(stories)) for name, stories in edition.sections] == [
        ("Arts", ["Quiet folder"]),
        ("News", ["Wire", "Quiet paper", "Wire"]),
        ("", ["No folder"]),
    ]
    assert edition.left_out == 8


def test_only_chosen_folders_are_drawn_on(make, database, alice, select):
    sport, arts, loose = make.feed(alice, folder="Sport"), make.feed(alice, folder="Arts"), make.feed(alice)
    for feed, title in ((sport, "Goal"), (arts, "Opera"), (loose, "Loose")):
        make.item(feed, title)
    with database.read() as db:
        folder_id = get_subscription(db, alice.id, arts.id).folder_id

    assert titles(select(folder_ids=[folder_id]).stories) == ["Opera"]
    assert titles(select(folder_ids=[0]).stories) == ["Loose"]


def test_read_and_muted_stories_stay_out_even_when_they_resurface(make, database, alice, select):
    feed = make.feed(alice)
    read, muted = make.item(feed), make.item(feed)
    with database.write() as db:
        save_preferences(db, alice.id, replace(alice.preferences, resurface=True))
        mark_stories_read(db, alice.id, [read], NOON)
        mute_stories(db, alice.id, [muted])
    make.story(alice, read, make.item(make.feed(alice)))

    assert select().stories == []


def test_entry_that_awaits_grouping_is_kept_for_the_next_digest(make, database, alice, select):
    feed = make.feed(alice)
    grouped = make.item(feed, "Grouped")
    make.item(feed, "Waiting")
    with database.write() as db:
        mark_placed(db, [grouped])

    edition = select(now=NOON)

    assert (titles(edition.stories), edition.up_to) == (["Grouped"], grouped)


def test_extract_passes_over_what_only_stands_in_for_a_summary(make, alice, select):
    texts = ["Comments", "Article URL: https://example.org/a Points: 9", "Bridge opens", "Cars may cross."]
    make.story(alice, *(make.item(make.feed(alice), "Bridge opens", text) for text in texts))

    assert extract(select().stories[0], 100) == "Cars may cross."
