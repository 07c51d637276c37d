import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import update

from aggregator.digest import sending as job
from aggregator.digest.choices import change_plan
from aggregator.digest.sending import RETRY_DELAYS, TIME_TO_POLL, send_digest_now, send_due_digests
from aggregator.digest.smtp import MailError
from aggregator.library.editing import unsubscribe
from aggregator.store.outputs.digests import Plan, get_digest
from aggregator.store.reading.stories import get_story
from aggregator.store.tables.feeds import feeds
from tests.support.factory import NOON
from tests.support.mail import text_of

ADDRESS = "alice@example.org"
EVENING = NOON.replace(hour=18)
DAY = timedelta(days=1)


class Reader:
    def __init__(self, make, database, settings):
        self.database, self.settings = database, settings
        self.user = make.user("alice", is_admin=True)
        self.feed = make.feed(self.user)

    def plan(self, now=NOON, minute=18 * 60, **choices):
        with self.database.write() as db:
            change_plan(db, self.user, Plan(True, ADDRESS, minute, **choices), now)

    def send(self):
        return send_digest_now(self.database, self.settings, self.user, ADDRESS, EVENING)

    def tick(self, now):
        send_due_digests(self.database, self.settings, now)

    @property
    def digest(self):
        with self.database.read() as db:
            return get_digest(db, self.user)

    def has_read(self, story_id):
        with self.database.read() as db:
            return not get_story(db, self.user.id, story_id).unread


@pytest.fixture
def alice(make, database, settings, mailbox):
    return Reader(make, database, mailbox.used_by(settings))


def test_digest_has_both_parts_and_a_link_to_each_source(alice, make, mailbox):
    urls = ["https://one.example.org/a", "https://two.example.org/b"]
    feeds = [make.feed(alice.user, title=title) for title in ("The Bugle", "The Echo")]
    reports = [
        make.item(f, "Bridge opens", "Cars may cross.", url=u) for f, u in zip(feeds, urls, strict=True)
    ]
    make.story(alice.user, *reports)

    assert [alice.send(), alice.send()] == [1, 0]

    (message,) = mailbox.accepted
    assert message["Subject"] == "Digest: Bridge opens"
    for body in (text_of(message), text_of(message, "html")):
        assert body.count("Bridge opens") == body.count("Cars may cross.") == 1
        assert all(each in body for each in (*urls, "The Bugle", "The Echo"))
    assert not re.search(r"<img|<link|<script|url\(", text_of(message, "html"))
    assert re.search(rb"\r\nList-Unsubscribe: <http://127.0.0.1:8080/[\w/-]+>\r\n", mailbox.offered[0])
    assert not alice.has_read(reports[0])


def test_topic_that_was_sent_comes_back_only_with_what_is_new(alice, make, mailbox):
    earlier = [make.item(alice.feed, title) for title in ("Quake strikes", "Toll rises")]
    make.topic(alice.user, *earlier)
    alice.send()
    make.topic(alice.user, *earlier, make.item(alice.feed, "Aid arrives"))
    alice.send()

    for kind in ("plain", "html"):
        first, second = (text_of(message, kind) for message in mailbox.accepted)
        assert "Quake strikes" in first and "Toll rises" in first and "earlier digest" not in first
        assert "Aid arrives" in second and "New since an earlier digest" in second
        assert "Quake" not in second and "Toll" not in second


def test_only_the_named_stories_of_a_topic_are_marked_read(alice, make, mailbox):
    alice.plan(length=5, mark_read=True)
    stories = {make.item(alice.feed, f"Quake {name}"): name for name in "ABCDEFG"}
    topic = make.topic(alice.user, *stories)

    alice.send()

    text = text_of(mailbox.accepted[0])
    assert f"2 more in this topic: http://127.0.0.1:8080/topics/{topic}" in text
    assert all(alice.has_read(key) == (f"Quake {name}" in text) for key, name in stories.items())


def test_late_report_or_merge_never_sends_a_story_again(alice, make, database):
    alice.plan(length=1)
    other = make.feed(alice.user)
    left_out, sent = make.item(other), make.item(alice.feed)
    alice.send()

    late = make.item(other)
    make.story(alice.user, left_out, sent, late)
    assert alice.send() == 0

    with database.write() as db:
        unsubscribe(db, alice.user.id, alice.feed.id)
    make.story(alice.user, left_out, late, make.item(other))
    assert alice.send() == 0


def test_what_did_not_fit_stays_unread_and_returns_only_with_a_new_report(alice, make, mailbox):
    alice.plan(length=1, mark_read=True)
    left_out, sent = make.item(alice.feed, "Small fire"), make.item(alice.feed, "Big match")

    assert [alice.send(), alice.send()] == [1, 0]
    assert "1 more story did not fit" in text_of(mailbox.accepted[0])
    assert (alice.has_read(sent), alice.has_read(left_out)) == (True, False)

    make.story(alice.user, left_out, make.item(make.feed(alice.user)))
    assert alice.send() == 1
    assert "Small fire" in text_of(mailbox.accepted[1])


@pytest.mark.parametrize(
    "title",
    [
        "News\r\nBcc: x@example.org\r\n\r\n<b>bold</b>",
        "=?utf-8?q?a=0D=0ABcc:_x@example.org?= <b>",
        "é\u2028Bcc: <b>",
    ],
)
@pytest.mark.sqlite_only
def test_feed_can_inject_no_header_or_markup(title, alice, make, mailbox):
    feed = make.feed(alice.user, title=title, folder=title)
    make.item(feed, title, f"{title} more", url='https://example.org/"><b>')
    make.item(feed, title, url="javascript:alert(1)")

    alice.send()

    (message,) = mailbox.accepted
    assert message["Bcc"] is None and mailbox.recipients == [[ADDRESS]]
    assert len(message["Subject"].splitlines()) == 1
    assert not re.search("<b>(?!<a)|javascript:", text_of(message, "html"))


@pytest.mark.sqlite_only
def test_long_digest_is_cut_to_size_and_only_what_was_sent_is_marked(alice, make, mailbox):
    alice.plan(length=100, mark_read=True)
    ids = [make.item(alice.feed, "港" * 300, "橋" * 400, url=f"https://example.org/{n}/") for n in range(60)]

    alice.send()

    text = text_of(mailbox.accepted[0])
    shown = [key for n, key in enumerate(ids) if f"example.org/{n}/" in text]
    assert 50_000 < len(mailbox.offered[0]) < 100_000
    assert f"{60 - len(shown)} more stories did not fit" in text
    assert shown == list(filter(alice.has_read, ids))


@pytest.mark.sqlite_only
def test_links_to_sources_give_way_before_stories(alice, make, mailbox):
    feeds = [make.feed(alice.user) for _ in range(12)]
    for number in range(5):
        url = f"https://example.org/{number}/{'x' * 900}"
        make.story(alice.user, *(make.item(feed, url=f"{url}/{feed.id}") for feed in feeds))

    alice.send()

    html = text_of(mailbox.accepted[0], "html")
    assert html.count("and 8 more") == 5 and "did not fit" not in html


def test_failing_feeds_get_one_line_that_shows_no_key(alice, make, database, mailbox):
    broken = make.feed(alice.user, "https://paid.example.org/feed?key=hush")
    with database.write() as db:
        db.execute(update(feeds).filter_by(id=broken.feed_id).values(error="Gone", failures=5))
    assert alice.send() == 0

    make.item(alice.feed)
    alice.send()

    assert "Feeds that keep failing: paid.example.org.\n" in text_of(mailbox.accepted[0])


@pytest.mark.parametrize("minute", [0, 150])
@pytest.mark.parametrize(
    ("zone", "month", "day"),
    [
        ("Europe/Berlin", 3, 27),
        ("Europe/Berlin", 10, 23),
        ("America/Santiago", 9, 4),
        ("America/Havana", 10, 30),
    ],
)
@pytest.mark.sqlite_only
def test_one_digest_a_day_across_clock_changes(zone, month, day, minute, alice, make, mailbox):
    start = datetime(2026, month, day, 12, tzinfo=ZoneInfo(zone)).astimezone(UTC)
    alice.plan(start, minute, time_zone=zone)
    make.item(alice.feed)

    for step in range(3 * 48):
        before = len(mailbox.accepted)
        alice.tick(start + step * timedelta(minutes=30))
        if len(mailbox.accepted) > before:
            make.item(alice.feed)

    dates = [message["Date"].datetime for message in mailbox.accepted]
    assert [each.date() for each in dates] == [start.date() + n * DAY for n in (1, 2, 3)]
    assert all(each.hour * 60 + each.minute - minute in (0, 60) for each in dates)


def test_only_chosen_days_are_scheduled(alice):
    alice.plan(days=[5])

    assert alice.digest.due_at.strftime("%A %d %H:%M") == "Saturday 07 18:00"


def test_downtime_gives_one_catch_up_once_feeds_were_polled(alice, make, mailbox):
    alice.plan()
    back = EVENING + 5 * DAY - timedelta(hours=1)
    alice.tick(back)
    make.item(alice.feed)
    alice.tick(back + TIME_TO_POLL)
    make.item(alice.feed)
    alice.tick(EVENING + 5 * DAY)

    assert len(mailbox.accepted) == 1
    assert alice.digest.due_at == EVENING + 6 * DAY


@pytest.mark.parametrize(
    ("minute", "late"), [(7 * 60, timedelta(hours=15)), (23 * 60 + 59, timedelta(minutes=2))]
)
def test_late_digest_does_not_cost_the_next_one(minute, late, alice):
    alice.plan(minute=minute)
    due_at = alice.digest.due_at

    alice.tick(due_at + late)
    alice.tick(due_at + late + TIME_TO_POLL)

    assert alice.digest.due_at == due_at + DAY


def test_moving_the_time_gives_no_second_digest_that_day(alice, make):
    alice.plan()
    make.item(alice.feed)
    alice.tick(EVENING)

    alice.plan(EVENING + timedelta(minutes=5), minute=20 * 60)

    assert alice.digest.due_at == EVENING.replace(hour=20) + DAY


def test_workers_at_once_send_one_digest(alice, make, mailbox):
    alice.plan()
    make.item(alice.feed)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(alice.tick, [EVENING] * 8))

    assert len(mailbox.offered) == 1


def test_temporary_failure_is_retried_with_the_same_message(alice, make, mailbox):
    alice.plan(mark_read=True)
    story = make.item(alice.feed)
    mailbox.replies = ["451 Busy"]

    alice.tick(EVENING)
    alice.tick(EVENING + timedelta(seconds=30))
    assert len(mailbox.offered) == 1 and "451 Busy" in alice.digest.problem and not alice.has_read(story)

    alice.tick(EVENING + RETRY_DELAYS[0])
    assert mailbox.offered[1] == mailbox.offered[0]
    assert alice.digest.problem == "" and alice.has_read(story)


@pytest.mark.parametrize("replies", [["554 No"], ["451 No"] * (len(RETRY_DELAYS) + 1)])
@pytest.mark.sqlite_only
def test_digest_that_is_given_up_leaves_its_stories_for_the_next(replies, alice, make, mailbox):
    alice.plan()
    make.item(alice.feed, "Bridge opens")
    mailbox.replies = list(replies)

    for step in range(40):
        alice.tick(EVENING + step * timedelta(minutes=30))
    assert len(mailbox.offered) == len(replies) and replies[0] in alice.digest.problem

    alice.tick(EVENING + DAY)
    assert "Bridge opens" in text_of(mailbox.accepted[0])


def test_crash_after_acceptance_repeats_the_same_message_id(alice, make, mailbox, monkeypatch):
    alice.plan()
    make.item(alice.feed)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(job, "remember_sent", lambda *_: 1 / 0)
        alice.tick(EVENING)

    for now in (EVENING + 3 * DAY, EVENING + 3 * DAY + TIME_TO_POLL):
        alice.tick(now)
        make.item(alice.feed)

    first, second = mailbox.accepted
    assert first["Message-ID"] == second["Message-ID"]


def test_sending_by_hand_again_resends_the_refused_message(alice, make, mailbox):
    make.item(alice.feed)
    mailbox.replies = ["421 Later"]
    with pytest.raises(MailError):
        alice.send()

    assert alice.send() == 1
    assert mailbox.offered[0] == mailbox.offered[1]


def test_command_sends_once_and_names_what_is_missing(alice, make, mailbox, cli, monkeypatch):
    make.item(alice.feed, "Bridge opens")
    assert "[smtp]" in cli("digest", "send", "--to", ADDRESS, status=1).stderr
    for name in ("host", "port", "security", "sender"):
        monkeypatch.setenv(f"AGGREGATOR_SMTP_{name.upper()}", str(getattr(mailbox.smtp, name)))

    assert "Sent" in cli("digest", "send", "--to", ADDRESS).stderr
    assert alice.send() == 0
    assert mailbox.recipients == [[ADDRESS]]
