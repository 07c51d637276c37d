from dataclasses import replace
from datetime import timedelta

import pytest

from aggregator.digest.selection import select_edition
from aggregator.library.editing import change_subscription
from aggregator.store.accounts.users import save_preferences
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.grouping.members import mark_placed
from aggregator.store.outputs.digests import Digest, Plan
from aggregator.store.reading.read_state import mark_stories_read, mute_stories
from aggregator.store.topics.queue import mark_judged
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


def leads(topics):
    return [topic.row.lead.title for topic in topics]


def test_widest_stories_lead_and_one_outlet_counts_once(make, alice, select):
    papers = [make.feed(alice) for _ in range(3)]
    make.story(alice, *(make.item(paper, "Three") for paper in papers))
    make.story(alice, *(make.item(paper, "Two") for paper in papers[:2]))
    make.story(alice, *(make.item(papers[0], "Repeated") for _ in range(5)))

    edition = select()

    assert leads(edition.top) == ["Three", "Two"]
    assert titles(edition.stories) == ["Three", "Two", "Repeated"]


def test_topic_of_many_lone_stories_leads_and_its_stories_count_towards_the_length(make, alice, select):
    papers = [make.feed(alice) for _ in range(6)]
    make.topic(alice, *(make.item(paper, "Quake") for paper in papers))
    for name in "ABCDEFGH":
        make.story(alice, *(make.item(paper, name) for paper in papers[:2]))

    short, long = select(length=8), select(length=20)

    assert (titles(short.top[0].stories), short.top[0].unnamed) == (["Quake"] * 3, 3)
    assert (len(short.topics), len(short.stories), short.left_out) == (6, 8, 6)
    assert (len(long.topics), len(long.stories), long.left_out) == (9, 14, 0)


def test_preferred_blog_is_not_drowned(make, database, alice, select):
    papers, blog = [make.feed(alice) for _ in range(2)], make.feed(alice)
    for _ in range(11):
        make.item(blog, "My allotment")
    for _ in range(12):
        make.story(alice, *(make.item(paper) for paper in papers))
    assert "My allotment" not in titles(select(length=10).stories)

    with database.write() as db:
        change_subscription(db, alice.id, blog.id, NOON, preferred=True)

    assert "My allotment" in titles(select(length=10).stories)


def test_busy_feed_or_folder_cannot_fill_the_digest(make, alice, select):
    make.item(make.feed(alice, folder="News"), "Quiet paper")
    make.item(make.feed(alice, folder="Arts"), "Quiet folder")
    make.item(make.feed(alice), "No folder")
    wire = make.feed(alice, folder="News")
    for _ in range(10):
        make.item(wire, "Wire", published=NOON + timedelta(hours=1))

    edition = select(length=5)

    assert [(name, leads(topics)) for name, topics in edition.sections] == [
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


def test_topic_shows_no_trace_of_its_stories_in_other_folders(make, alice, select):
    inside, secret = make.feed(alice), make.feed(alice, folder="Paid")
    make.topic(alice, make.item(secret, "Secret", "Long. " * 99), make.item(inside, "Open"))

    edition = select(folder_ids=[0])

    assert (edition.topics[0].unnamed, edition.topics[0].row.pick.outlets, edition.unsent) == (0, 1, 1)
    assert "Secret" not in repr(edition)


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
        mark_judged(db, [grouped])

    edition = select(now=NOON)

    assert (titles(edition.stories), edition.up_to) == (["Grouped"], grouped)


def test_extract_passes_over_what_only_stands_in_for_a_summary(make, alice, select):
    texts = ["Comments", "Article URL: https://example.org/a Points: 9", "Bridge opens", "Cars may cross."]
    make.story(alice, *(make.item(make.feed(alice), "Bridge opens", text) for text in texts))

    assert select().topics[0].row.extract == "Cars may cross."
