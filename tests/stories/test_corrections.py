from datetime import timedelta

import pytest

from aggregator.errors import InputError, NotFoundError
from aggregator.evaluation.labelled import read_news_file
from aggregator.library.editing import change_subscription
from aggregator.store.grouping.scoring import queue_all_for_scoring
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.stories.corrections import describe_corrections, merge, separate, undo
from aggregator.stories.reasons import Label, merge_candidates, story_reasons
from aggregator.values import Strictness
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, COMET, FERRY, ReadingRoom


@pytest.fixture
def room(database, settings, make):
    return ReadingRoom(database, settings, make)


def do(room, action, *arguments, user=None):
    with room.database.write() as db:
        return action(db, (user or room.user).id, *arguments)


def ask(room, question, entry_id, user=None):
    with room.database.read() as db:
        return question(db, room.story(entry_id, user))


def regrouped_every_way(room):
    room.prefer(grouping=False)
    room.group()
    room.prefer(grouping=True, strictness=Strictness.LOOSE)
    with room.database.write() as db:
        queue_all_for_scoring(db, None)
    return room.grouped()


def test_separation_acts_at_once_survives_regrouping_and_can_be_undone(room):
    first, second, third = map(room.publish, FERRY)
    room.group()
    correction = do(room, separate, first, NOON)
    assert room.stories() == regrouped_every_way(room) == [[first], [second, third]]
    do(room, undo, correction)
    assert room.stories() == [[first, second, third]]


def test_even_a_copy_can_be_separated(room):
    first, second = room.publish(FERRY[0]), room.publish(FERRY[0])
    room.group()
    do(room, separate, second, NOON)
    third = room.publish(FERRY[0])
    assert room.grouped() == [[first, third], [second]]


def test_merge_survives_regrouping_and_undoing_it_restores_unread(room):
    ferry, comets = [room.publish(report) for report in FERRY], [room.publish(report) for report in COMET]
    room.group()
    do(room, mark_stories_read, ferry[:1], NOON)
    correction = do(room, merge, comets[1], ferry[0], NOON)
    assert room.stories() == regrouped_every_way(room) == [ferry + comets]
    do(room, undo, correction)
    assert room.stories() == [ferry, comets]
    assert [room.story(key).unread for key in (ferry[0], comets[0])] == [False, True]


def test_the_later_correction_wins(room):
    first, second, choir = map(room.publish, (*FERRY[:2], CHOIR))
    room.group()
    do(room, merge, first, choir, NOON)
    do(room, separate, first, NOON)
    assert room.stories() == [[first], [second, choir]]
    back = do(room, merge, first, second, NOON)
    assert room.stories() == [[first, second, choir]]
    do(room, undo, back)
    assert room.stories() == [[first], [second, choir]]
    with room.database.read() as db:
        listed = describe_corrections(db, room.user.id)
    assert [(each.merged, each.first.id, each.second.id) for each in listed] == [
        (False, first, second),
        (True, first, choir),
    ]


def test_corrections_belong_to_one_user(room):
    bob = room.make.user("bob")
    ids = []
    for number, report in enumerate(FERRY[:2]):
        url = f"https://paper{number}.example.org/rss"
        room.make.feed(bob, url)
        ids.append(room.publish(report, room.make.feed(room.user, url)))
    room.group()
    correction = do(room, separate, ids[0], NOON)
    assert len(room.grouped(bob)) == 1
    for attempt in (
        (undo, correction),
        (separate, ids[0], NOON),
        (merge, *ids, NOON),
        (separate, 10**30, NOON),
    ):
        with pytest.raises(NotFoundError):
            do(room, *attempt, user=bob)


def test_corrections_that_make_no_sense_are_refused(room):
    first, second, choir = map(room.publish, (*FERRY[:2], CHOIR))
    room.group()
    with pytest.raises(InputError, match="of its own"):
        do(room, separate, choir, NOON)
    with pytest.raises(InputError, match="already one story"):
        do(room, merge, first, second, NOON)
    room.prefer(grouping=False)
    with pytest.raises(InputError, match="turned off"):
        do(room, merge, first, choir, NOON)


def test_each_entry_has_its_label_and_reason(room):
    url = "https://paper.example.org/2026/ferry-strike-ends"
    feed = room.make.feed(room.user, title="Harbour Post")
    lead = room.publish(FERRY[0], feed, url=url)
    by_address, by_text = room.publish((FERRY[0][0], ""), url=url), room.publish(FERRY[0])
    report, choir = room.publish(FERRY[2]), room.publish(CHOIR)
    room.edit(report, FERRY[1])
    with room.database.write() as db:
        change_subscription(db, room.user.id, feed.id, NOON, preferred=True)
    room.group()
    correction = do(room, merge, lead, choir, NOON)

    reasons = ask(room, story_reasons, lead)

    assert {key: reason.label for key, reason in reasons.items()} == {
        lead: Label.LEAD,
        by_address: Label.SAME_ADDRESS,
        by_text: Label.SAME_TEXT,
        report: Label.REPORT,
        choir: Label.MERGED,
    }
    assert [key for key, reason in reasons.items() if reason.updated] == [report]
    assert reasons[by_text].sentence == "It shares 100% of its wording with the item from Harbour Post."
    assert "alder" in reasons[report].sentence.lower()
    assert reasons[report].explanation.signals
    assert reasons[choir].correction_id == correction


def test_reasons_and_candidates_name_only_the_users_own_entries(room):
    bob = room.make.user("bob")
    first, second = map(room.publish, FERRY[:2])
    room.publish(FERRY[0], room.make.feed(bob), published=NOON - timedelta(hours=1))
    room.publish(CHOIR)
    room.group()
    assert {reason.other_id for reason in ask(room, story_reasons, first).values()} <= {None, first, second}
    assert ask(room, merge_candidates, first) == []
    do(room, separate, second, NOON)
    assert [story.id for story in ask(room, merge_candidates, first)] == [second]


def test_commands_correct_regroup_and_export_labels(room, cli, tmp_path):
    first, second, third, choir, _ = map(room.publish, (*FERRY, CHOIR, COMET[0]))
    assert "Grouped 5 items" in cli("regroup", "--strictness", "loose").stderr
    do(room, separate, third, NOON)
    cli("corrections", "merge", first, choir)
    assert [row["action"] for row in cli.rows("corrections", "list")] == ["merge", "separate"]
    file = tmp_path / "mine.jsonl"
    file.write_text(cli("corrections", "export").stdout)
    labelled = read_news_file(file, labelled=True)
    assert dict(zip(map(int, labelled.ids), map(int, labelled.stories), strict=True)) == {
        first: first,
        second: first,
        third: third,
        choir: first,
    }
