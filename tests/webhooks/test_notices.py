import json
from datetime import UTC, datetime, timedelta

import pytest

from aggregator.reading.rules import apply_to_stored
from aggregator.search.rules import Action, Condition, Field, Rule
from aggregator.store.outputs.destinations import (
    add_picks,
    create_destination,
    get_destination,
    waiting_calls,
)
from aggregator.store.outputs.webhooks import add_calls, drop_calls, update_webhook, webhooks_with_work
from aggregator.store.reading.read_state import mark_stories_read, mute_stories
from aggregator.store.reading.rules import flag_entries, save_rule
from aggregator.topics.stances import set_stance
from aggregator.values.destinations import Choices, Kind, Reason
from aggregator.values.topics import Stance
from aggregator.webhooks.destinations.notices import queue_notices
from aggregator.webhooks.destinations.quiet_hours import end_of_quiet
from tests.support.factory import NOON

LATER = NOON + timedelta(hours=1)  # nothing waits any longer to be grouped


class Desk:
    def __init__(self, database, settings, make, **choices):
        self.database, self.settings, self.make = database, settings, make
        self.user = make.user()
        self.feeds = [make.feed(self.user, title=f"Paper {number}") for number in range(4)]
        with database.write() as db:
            self.id = create_destination(db, self.user.id, Kind.APPRISE, "ntfy", "{}", Choices(**choices))

    def reports(self, title, *papers, **more):
        return [self.make.item(self.feeds[paper], title, **more) for paper in papers]

    def story(self, title, *papers, **more):
        return self.make.story(self.user, *self.reports(title, *papers, **more))

    def notices(self, now=LATER):
        """Takes them off the queue."""
        with self.database.read() as db:
            notifier = get_destination(db, self.user.id, self.id)
        queue_notices(self.database, self.settings, notifier, now)
        with self.database.write() as db:
            bodies = [json.loads(call.body) for call in waiting_calls(db, self.id)]
            drop_calls(db, self.id)
        return [(body["title"], body["text"].split("\n")[0]) for body in bodies]


@pytest.fixture
def connect(database, settings, make):
    return lambda **choices: Desk(database, settings, make, **choices)


def test_story_gets_one_notice_when_it_has_enough_sources(connect, make):
    desk = connect(sources=3)
    reports = desk.reports("Quay opens", 0, 1, 1)
    make.story(desk.user, *reports)
    desk.story("Last week's news", 0, 1, 2, published=NOON - timedelta(days=7), arrived=NOON)
    assert desk.notices() == []

    for paper, expected in [(2, [("Quay opens", "Paper 0 · 3 independent sources")]), (3, [])]:
        reports += desk.reports("Quay opens", paper)
        make.story(desk.user, *reports)
        assert desk.notices() == expected


def test_history_from_another_reader_gets_no_notice(connect, make, database):
    desk = connect(sources=2)
    reports = desk.reports("Quay opens", 0, 1)
    make.story(desk.user, *reports)
    with database.write() as db:
        flag_entries(db, desk.user.id, reports, imported=True)

    assert desk.notices() == []


def test_list_begins_with_what_a_rule_asked_for(connect, database):
    desk = connect(sources=2)
    for number in range(7):
        desk.story(f"Story {number}", 0, 1)
    asked = desk.story("Harbour", 2)
    with database.write() as db:
        add_picks(db, desk.user.id, desk.id, [asked], Reason.RULE)

    assert desk.notices() == [("8 new stories", "• Harbour (Paper 2)")]


def test_followed_topic_tells_only_of_later_stories(connect, make, database):
    desk = connect(followed_topics=True)
    first = desk.story("Strike called", 0, arrived=NOON - timedelta(hours=1))
    with database.write() as db:
        set_stance(db, desk.user.id, first, Stance.FOLLOWED, NOON)
    second = desk.story("Strike begins", 0, 1)
    desk.story("Goal", 2)
    assert desk.notices(NOON) == []  # their topics are not yet known

    make.topic(desk.user, first, second)
    assert desk.notices() == [("Strike begins", "Paper 0 · in a topic that you follow")]


@pytest.mark.parametrize("has_rule_match", [False, True])
def test_busy_topic_waits_an_hour_or_for_another_notice(connect, database, has_rule_match):
    desk = connect()
    stories = [desk.story(f"Strike, day {day}", 0) for day in range(2)]
    with database.write() as db:
        update_webhook(db, desk.id, delivered_at=LATER)
        add_picks(db, desk.user.id, desk.id, stories, Reason.TOPIC)
    assert desk.notices(LATER + timedelta(minutes=59)) == []

    with database.write() as db:
        add_picks(db, desk.user.id, desk.id, stories[1:] if has_rule_match else [], Reason.RULE)
    notices = desk.notices(LATER + timedelta(minutes=59 if has_rule_match else 60))

    expected = ["Strike, day 1", "Strike, day 0"] if has_rule_match else ["2 new stories"]
    assert [title for title, _ in notices] == expected


def test_rule_shows_the_report_that_matched_and_pings_nobody(connect, make, database):
    desk = connect()
    with database.write() as db:
        wish = Rule(Condition(Field.TITLE, "harbour"), Action.SEND, destination_id=desk.id)
        rule = save_rule(db, desk.user.id, wish)
    make.story(desk.user, *desk.reports("Quay", 0), *desk.reports("Harbour @everyone <!here>", 1, 2))
    for expected in [("Harbour @\u2060everyone <\u2060!here>", "Paper 1 · matches your rule")], []:
        apply_to_stored(database, desk.user.id, rule, NOON)
        assert desk.notices() == expected


def test_quiet_hours_end_with_one_notice_of_what_is_still_news(connect, database):
    desk, evening = connect(sources=2, quiet_from="12:00", quiet_until="18:00"), NOON + timedelta(hours=6)
    read, muted, *_ = (desk.story(f"Story {number}", 0, 1) for number in range(5))
    desk.story("Widest", 0, 1, 2)
    assert desk.notices() == []

    with database.write() as db:
        mark_stories_read(db, desk.user.id, [read], LATER)
        mute_stories(db, desk.user.id, [muted])
        assert webhooks_with_work(db, evening - timedelta(seconds=1)) == []
        assert webhooks_with_work(db, evening) == [(desk.user.id, desk.id)]
    assert desk.notices(evening) == [("4 new stories", "• Widest (Paper 0)")]


def test_retry_waits_for_the_quiet_to_end(connect, database, settings):
    desk = connect(quiet_from="12:00", quiet_until="18:00")
    with database.write() as db:
        add_calls(db, desk.id, ["{}"], NOON)
        notifier = get_destination(db, desk.user.id, desk.id)
    queue_notices(database, settings, notifier, LATER)

    with database.read() as db:
        assert [bool(webhooks_with_work(db, NOON + timedelta(hours=n))) for n in (5, 6)] == [False, True]


@pytest.mark.parametrize(
    ("until", "now", "end"),
    [
        ("07:00", "03-02T20:59", None),
        ("07:00", "03-02T21:00", "03-03T06:00"),
        ("07:00", "03-03T05:59", "03-03T06:00"),
        ("07:00", "03-03T06:00", None),
        ("07:00", "03-28T22:00", "03-29T05:00"),
        ("02:30", "10-25T01:10", "10-25T01:30"),
    ],
)
def test_quiet_hours_follow_the_readers_clock(until, now, end):
    def moment(text):
        return text and datetime.fromisoformat(f"2026-{text}").replace(tzinfo=UTC)

    choices = Choices(quiet_from="22:00", quiet_until=until)
    assert end_of_quiet(choices, "Europe/Paris", moment(now)) == moment(end)
