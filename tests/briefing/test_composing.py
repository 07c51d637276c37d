from datetime import timedelta

import pytest

from aggregator.briefing.composing import rank_stories, rank_unread
from aggregator.briefing.rows import load_rows
from aggregator.reading.scopes import among, seen_from
from aggregator.store.discovery import interests
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.reading.read_state import mark_stories_read, star_entries
from aggregator.store.reading.stories import load_stories
from tests.support.factory import NOON

FULL = "Crews went back to work on Sunday, and the first boat left at dawn. " * 8


@pytest.fixture
def user(make):
    return make.user()


def rows(database, user, **options):
    with database.read() as db:
        return load_rows(db, user.id, rank_unread(db, user.id, **options), lambda _: True)


def test_the_fullest_report_leads_and_threads_are_links(database, make, user):
    thread = "https://news.ycombinator.com/item?id=1"
    make.story(
        user,
        make.item(make.feed(user), "Stub", "Strike over."),
        make.item(make.feed(user), "Shared", "Comments", comments_url=thread),
        make.item(make.feed(user), "Chat", FULL * 3, url="https://www.reddit.com/r/ferries/comments/1"),
        make.item(make.feed(user), "Strike live updates", FULL * 2),
        make.item(make.feed(user), "Full", FULL),
    )

    (row,) = rows(database, user)

    assert (row.lead.title, row.extract[:18]) == ("Full", "Crews went back to")
    assert [each.name for each in row.threads] == ["Hacker News", "r/ferries"]
    assert row.threads[0].url == thread


@pytest.mark.parametrize(
    ("text", "is_thread"),
    [
        ('<p>Comments URL: <a href="{}">there</a></p>', True),
        ("Comments URL: {} Points: 3", True),
        ('Last year, <a href="{}">they said</a> otherwise.', False),
    ],
)
@pytest.mark.sqlite_only
def test_a_thread_that_only_the_text_names_is_a_link_too(database, make, user, text, is_thread):
    thread = "https://news.ycombinator.com/item?id=1"
    make.item(make.feed(user), "Shared", text.format(thread))

    (row,) = rows(database, user)

    assert row.threads == [("Hacker News", thread)] * is_thread


@pytest.mark.parametrize(("stories", "on_show"), [(11, 2), (12, 3), (24, 4)])
@pytest.mark.sqlite_only
def test_a_bigger_topic_shows_more_headlines(database, make, user, stories, on_show):
    feed = make.feed(user)
    make.topic(user, *(make.item(feed) for _ in range(stories)))

    (row,) = rows(database, user)

    assert (len(row.on_show), row.unnamed, len(row.all_ids)) == (on_show, stories - on_show - 1, stories)


def test_taste_is_learned_only_from_the_latest_reading(database, make, user, monkeypatch):
    monkeypatch.setattr(interests, "_LOOKED_BACK", 2)
    feed = make.feed(user)
    stories = [make.item(feed) for _ in range(4)]
    with database.write() as db:
        for hours, story in enumerate(stories):
            mark_stories_read(db, user.id, [story], NOON + timedelta(hours=hours))

        assert sorted(interests.attention(db, user.id)) == stories[2:]


def test_of_two_stubs_the_much_later_one_leads(database, make, user):
    early = make.item(make.feed(user), "Ten hurt", "Ten were hurt when a ferry struck the quay.")
    late = make.item(make.feed(user), "Forty hurt", "Forty were hurt.", published=NOON + timedelta(days=1))
    make.story(user, early, late)

    assert rows(database, user)[0].lead.title == "Forty hurt"


def test_a_scope_shows_no_trace_of_the_rest_and_fails_closed(database, make, user):
    work, home = make.feed(user, folder="Work"), make.feed(user, folder="Home")
    inside = make.item(work, "Inside", "Short.")
    make.topic(user, make.story(user, inside, make.item(home, "Secret", FULL)), make.item(home, "Secret too"))
    with database.read() as db:
        folder = get_subscription(db, user.id, work.id).folder_id
        stories = seen_from(among({inside}), load_stories(db, user.id, [inside]))
        for picks in (rank_unread(db, user.id, [folder]), rank_stories(db, user.id, stories)):
            (row,) = load_rows(db, user.id, picks, among({inside}))
            assert (row.pick.outlets, row.pick.story_ids) == (1, [inside])
            assert "Secret" not in repr(row)
        assert rank_unread(db, user.id, []) == rank_unread(db, user.id, [999]) == []
        assert rank_unread(db, user.id + 1, [folder]) == []


def test_past_the_limit_only_the_busiest_feeds_are_cut(database, make, user):
    busy = make.feed(user)
    make.item(make.feed(user), "Old post", published=NOON - timedelta(days=30))
    for number in range(6):
        make.item(busy, f"Flash {number}", published=NOON + timedelta(hours=number))

    assert {row.lead.title for row in rows(database, user, most=3)} == {"Old post", "Flash 5", "Flash 4"}


@pytest.mark.parametrize("act", [star_entries, mark_stories_read])
def test_stars_and_opened_stories_move_the_ranking(database, make, user, act):
    feed = make.feed(user)
    liked = make.item(feed, "Telescope finds a comet near Jupiter")
    make.item(feed, "How to photograph the comet this weekend")
    make.item(feed, "Council debates parking fees", published=NOON + timedelta(hours=1))
    assert rows(database, user)[0].lead.title.startswith("Council")

    with database.write() as db:
        act(db, user.id, [liked], NOON)

    *_, comet, council = rows(database, user)
    assert council.lead.title.startswith("Council")
    assert "“comet”" in " ".join(comet.pick.reasons)


def test_the_command_lists_unread_topics_in_order(database, make, user, cli):
    first, second = make.feed(user), make.feed(user)
    lone, read = make.item(first, "Lone"), make.item(first, "Read")
    stories = [make.item(first, "Quake"), make.item(second, "Aid", FULL), make.item(second, "Earlier")]
    topic = make.topic(user, *stories)
    with database.write() as db:
        mark_stories_read(db, user.id, [read, stories[2]], NOON)

    listed = [(row["id"], row["title"], row["stories"], row["unread"]) for row in cli.rows("topics")]

    assert listed == [(topic, "Aid", stories, stories[:2]), (lone, "Lone", [lone], [lone])]
