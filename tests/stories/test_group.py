import signal
import subprocess
import sys
from datetime import timedelta
from threading import Event

import pytest
from sqlalchemy import func, select, update

from aggregator.comsemrel import Item, compare_items
from aggregator.errors import InputError
from aggregator.grouping import intake
from aggregator.grouping.evidence import unpack_evidence
from aggregator.library.editing import change_subscription, unsubscribe
from aggregator.settings import GroupingSettings
from aggregator.store.grouping.fingerprints import list_url_rules
from aggregator.store.grouping.pairs import pairs_among
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.tables.pairs import item_profiles, pairs
from aggregator.stories import archive, forming, score_items, vectors
from aggregator.stories.group import group_items
from aggregator.values import FeedGrouping, Method, Strictness
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, COMET, FERRY, ReadingRoom

ARTICLE = "https://paper.example.org/2026/ferry-strike-ends"


@pytest.fixture
def room(database, settings, make):
    return ReadingRoom(database, settings, make)


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen once, after the worker has read its batch and before it writes."""

    def arrange(action):
        real = intake.score_batch

        def interrupted(*arguments, **options):
            monkeypatch.setattr(intake, "score_batch", real)
            action()
            return real(*arguments, **options)

        monkeypatch.setattr(intake, "score_batch", interrupted)

    return arrange


def count(database, table):
    with database.read() as db:
        return db.scalar(select(func.count()).select_from(table))


def test_reports_join_as_they_arrive_and_the_story_keeps_its_id(room):
    first, choir, second = map(room.publish, (FERRY[0], CHOIR, FERRY[1]))
    assert room.stories() == [[first], [choir], [second]]
    assert room.group() == 3
    third = room.publish(FERRY[2], published=NOON + timedelta(hours=1))
    assert room.group() == 1
    assert room.stories() == [[first, second, third], [choir]]
    assert room.story(third).id == first
    assert room.group() == 0


def test_small_batches_give_the_same_stories(room, monkeypatch):
    monkeypatch.setattr(score_items, "MAX_BATCH", 2)
    monkeypatch.setattr(forming, "ENTRIES_AT_ONCE", 1)
    ids = [room.publish(report) for report in (FERRY[0], COMET[0], FERRY[1], COMET[1], FERRY[2])]
    assert room.grouped() == [ids[::2], ids[1::2]]


def test_progress_moves_with_scoring_and_then_with_topics(room):
    for report in (*FERRY[:2], *COMET[:2]):
        room.publish(report)
    reports = []
    group_items(room.database, room.settings, progress=lambda *counts: reports.append(counts))
    assert reports == [(0, 4), (2, 4), (4, 4)]


def test_years_later_a_copy_joins_and_a_report_does_not(room):
    original = room.publish(FERRY[0], url=ARTICLE)
    room.group()
    later = NOON + timedelta(days=800)
    by_address = room.publish(("Worth reading", ""), url=f"{ARTICLE}?utm_source=x", published=later)
    by_text = room.publish(FERRY[0], published=later + timedelta(days=100))
    report = room.publish(FERRY[1], published=later + timedelta(days=200))
    assert room.grouped() == [[original, by_address, by_text], [report]]
    assert room.story(original).independent_sources == 1


def test_old_item_finds_its_window_after_the_profiles_were_dropped(room):
    old = room.publish(FERRY[0])
    room.group()
    recent = room.publish(CHOIR, published=NOON + timedelta(days=30))
    room.group()
    assert count(room.database, item_profiles) == 1
    late = room.publish(FERRY[1])
    assert room.grouped() == [[old, late], [recent]]


def test_a_long_backlog_is_analysed_once_and_leaves_only_recent_profiles(room, monkeypatch):
    monkeypatch.setattr(score_items, "MAX_BATCH", 1)
    monkeypatch.setattr(archive, "analyse", lambda *_: pytest.fail("analysed again"))
    first, second = (room.publish(FERRY[day], published=NOON + timedelta(days=day)) for day in (0, 1))
    recent = room.publish(CHOIR, published=NOON + timedelta(days=30))
    assert room.grouped() == [[first, second], [recent]]
    assert count(room.database, item_profiles) == 1


def test_items_dated_at_the_start_of_time_are_grouped(room):
    ids = [room.publish(report, published=NOON.replace(1, 1, 1), arrived=NOON) for report in FERRY]
    assert room.grouped() == [ids]


def test_profile_of_another_version_is_made_again(room):
    first = room.publish(FERRY[0])
    room.group()
    with room.database.write() as db:
        db.execute(update(item_profiles).values(profile=b"\xff\xff"))
    second = room.publish(FERRY[1])
    assert room.grouped() == [[first, second]]


def test_published_method_reads_descriptions_whichever_method_came_before(room):
    first = room.publish(FERRY[0])
    room.group()
    room.settings = room.settings.model_copy(update={"grouping": GroupingSettings(method=Method.PUBLISHED)})
    room.publish(FERRY[1])
    room.group()
    with room.database.read() as db:
        [pair] = pairs_among(db, {first, first + 1})
    by_library = compare_items(Item(*FERRY[0]), Item(*FERRY[1]))
    assert unpack_evidence(pair.evidence).item_part == pytest.approx(by_library.item, abs=0.01)


def test_edited_item_moves_and_nothing_read_turns_unread(room):
    ferry, moving, comet = map(room.publish, (FERRY[0], FERRY[1], COMET[0]))
    room.group()
    with room.database.write() as db:
        mark_stories_read(db, room.user.id, [ferry], NOON)
    room.edit(moving, COMET[1])
    assert room.grouped() == [[ferry], [moving, comet]]
    assert not room.story(ferry).unread
    assert not room.story(moving).unread


def test_item_edited_while_it_is_scored_is_scored_again(room, meanwhile):
    first, second = map(room.publish, FERRY[:2])
    meanwhile(lambda: room.edit(second, CHOIR))
    assert room.grouped() == [[first], [second]]


def test_item_deleted_while_it_is_scored_is_left_out(room, meanwhile):
    feed = room.make.feed(room.user)
    first, _, third = room.publish(FERRY[0]), room.publish(FERRY[1], feed), room.publish(FERRY[2])

    def leave():
        with room.database.write() as db:
            unsubscribe(db, room.user.id, feed.id)

    meanwhile(leave)
    assert room.grouped() == [[first, third]]


def test_second_worker_cannot_split_a_story(room, meanwhile, monkeypatch):
    monkeypatch.setattr(score_items, "MAX_BATCH", 1)
    ids = [room.publish(FERRY[0])]

    def rival():  # takes a newer report, and cannot see ours, which is not yet scored
        ids.append(room.publish(FERRY[1], published=NOON + timedelta(minutes=5)))
        assert score_items.score_next_batch(room.database, room.settings, Event()) == 1

    meanwhile(rival)
    assert room.group() == 1
    assert room.stories() == [ids]


@pytest.mark.parametrize("step", ["score_items.save_pairs", "forming.mark_placed"])
def test_killed_worker_loses_nothing(room, step):
    ids = list(map(room.publish, FERRY))
    script = (
        "import os, sys; from aggregator.stories import forming, score_items\n"
        f"{step} = lambda *_: os.kill(os.getpid(), 9)\n"
        "from aggregator.cli.main import main; main()"
    )
    line = [sys.executable, "-c", script, "--data-dir", room.settings.data_dir, "regroup"]
    assert subprocess.run(line, timeout=120).returncode == -signal.SIGKILL
    assert room.stories() == [[each] for each in ids]
    assert room.grouped() == [ids]


def test_stopped_worker_leaves_the_queue_as_it_was(room):
    ids = list(map(room.publish, FERRY))
    stop = Event()
    stop.set()
    assert score_items.score_next_batch(room.database, room.settings, stop) == 0
    assert room.group() == 3
    assert room.stories() == [ids]


@pytest.mark.sqlite_only
def test_idle_worker_does_not_import_numpy(room):
    room.publish(CHOIR)
    room.group()
    script = (
        "import sys; from aggregator.stories.group import group_items\n"
        "from aggregator.settings import Settings\n"
        "from aggregator.store.engine.database import Database; settings = Settings(data_dir=sys.argv[1])\n"
        "sys.exit(group_items(Database(settings), settings) or 'numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, room.settings.data_dir], check=True, timeout=120)


def test_later_subscriber_gets_stories_of_their_own_feeds_without_scoring(room):
    urls = [f"https://paper{n}.example.org/rss" for n in range(3)]
    ids = [
        room.publish(report, room.make.feed(room.user, url)) for report, url in zip(FERRY, urls, strict=True)
    ]
    room.group()
    bob = room.make.user("bob")
    for url in urls[1:]:
        room.make.feed(bob, url)
    assert room.group() == 0
    [story] = room.stories(bob)
    assert {entry.title for entry in room.story(story[0], bob).entries} == {FERRY[1][0], FERRY[2][0]}
    assert room.stories() == [ids]


def test_feed_can_be_grouped_fully_as_copies_only_or_never(room):
    feed = room.make.feed(room.user)
    ferry, comet = room.publish(FERRY[0], url=ARTICLE), room.publish(COMET[0])
    copy, report = room.publish(FERRY[0], feed, url=ARTICLE), room.publish(COMET[1], feed)
    for mode, stories in {
        FeedGrouping.NEVER: [[ferry], [comet], [copy], [report]],
        FeedGrouping.FULL: [[ferry, copy], [comet, report]],
        FeedGrouping.COPIES: [[ferry, copy], [comet], [report]],
    }.items():
        with room.database.write() as db:
            change_subscription(db, room.user.id, feed.id, NOON, grouping=mode)
        assert room.grouped() == stories


def test_users_switch_and_strictness_apply_to_stored_stories(room):
    first, second = map(room.publish, FERRY[:2])
    room.group()
    room.prefer(grouping=False)
    assert room.grouped() == [[first], [second]]
    with room.database.write() as db:
        db.execute(update(pairs).values(score=0.42))  # enough for a loose reader alone
    room.prefer(grouping=True)
    assert room.grouped() == [[first], [second]]
    room.prefer(strictness=Strictness.LOOSE)
    assert room.grouped() == [[first, second]]


def test_learned_url_rule_is_kept_for_later_batches(room):
    desks = {name: room.make.feed(room.user) for name in ("home", "world")}

    def in_both(number, report, days=0):
        url = f"https://paper.example.org/story/{number}?desk="
        return [
            room.publish(report, feed, url=url + name, published=NOON + timedelta(days=days * place))
            for place, (name, feed) in enumerate(desks.items())
        ]

    for number, report in enumerate((FERRY[0], COMET[0], FERRY[1])):
        in_both(number, report)
    room.group()
    with room.database.read() as db:
        assert list_url_rules(db) == {("paper.example.org", "parameter", "desk")}
    without_text = in_both(9, (CHOIR[0], ""), days=20)
    assert without_text in room.grouped()


def test_embeddings_need_their_model_and_encode_each_text_once(room, monkeypatch):
    settings = room.settings.model_copy(update={"grouping": GroupingSettings(method=Method.EMBEDDINGS)})
    first, _ = map(room.publish, FERRY[:2])
    with pytest.raises(InputError, match="aggregator model download"):
        group_items(room.database, settings)
    read = []

    class Encoder:
        def encode(self, texts):
            read.extend(texts)
            return [bytes([1]) * 384 for _ in texts]

    monkeypatch.setattr(vectors, "_encoder", lambda folder: Encoder())
    assert group_items(room.database, settings) == 2
    room.edit(first, FERRY[0])
    room.publish(CHOIR)
    assert group_items(room.database, settings) == 2
    assert len(read) == 3
    room.edit(first, FERRY[2])
    group_items(room.database, settings)
    assert read[3].startswith(FERRY[2][0])
