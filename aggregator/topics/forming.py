"""The topics of the stories that wait. Each step is worked out first, then stored in one short write."""

import random
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from functools import partial
from threading import Event
from typing import NamedTuple

from aggregator.grouping.documents import Document
from aggregator.grouping.intake import earlier
from aggregator.grouping.text.profiles import analyse
from aggregator.grouping.topics.arranging import Arrangement, arrange
from aggregator.grouping.topics.gists import gist_of, is_current
from aggregator.grouping.topics.judging import shipped_judge
from aggregator.grouping.topics.steps import ENTRIES_AT_ONCE, REACH, take_step
from aggregator.store.accounts.users import get_user
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.shares import of_users
from aggregator.store.grouping.scoring import newest_item_time
from aggregator.store.topics import queue
from aggregator.store.topics.gists import Gists, drop_gists, replace_gists
from aggregator.store.topics.membership import current_topic_ids, emptied_topics, topics_of_stories
from aggregator.store.topics.moves import Move, list_moves
from aggregator.topics.membership import merge_topics, stand_alone
from aggregator.values.topics import Member

_GISTS_KEPT = REACH + timedelta(days=3)  # feeds deliver items late
_MOST_REMADE = 1000  # gists of the items around, so that one late item does not cost a week's analysis

Loader = Callable[[Connection, Iterable[int]], Iterable[Document]]  # by item ids


class _Step(NamedTuple):
    topics: dict[int, set[int]]  # of the stories judged, as they were read
    moves: list[Move]
    alone: set[int]  # stories that are to have no topic
    arrangement: Arrangement
    gists: Gists


def form_topics(database: Database, user_ids: list[int], load: Loader, stop: Event) -> None:
    """One step for each user, so that a long backlog does not keep new items from their stories."""
    has_worked = False
    for user_id in random.sample(user_ids, len(user_ids)):  # so that two workers seldom take the same one
        with database.read() as db:
            step = None if stop.is_set() else _plan(db, user_id, load)
        if step:
            with database.write(None if step.gists else of_users(user_id)) as db:  # gists are everyone's
                _apply(db, user_id, step)
            has_worked = True
    if has_worked:
        _drop_old_gists(database)


def _drop_old_gists(database: Database) -> None:
    """Only once nobody waits: a backlog's next step may need them."""
    with database.read() as db:
        newest = None if queue.users_awaiting_topics(db) else newest_item_time(db)
    if newest:
        with database.write() as db:
            drop_gists(db, earlier(newest, _GISTS_KEPT))


def _plan(db: Connection, user_id: int, load: Loader) -> _Step | None:
    waiting = queue.newest_awaiting_topics(db, user_id, ENTRIES_AT_ONCE)
    if not waiting:
        return None
    moves, preferences = list_moves(db, user_id), get_user(db, user_id).preferences
    if not preferences.grouping:
        return _Step(
            topics_of_stories(db, user_id, waiting), moves, set(waiting), Arrangement({}, set(), {}), {}
        )
    taken, around = take_step(waiting, partial(queue.members_between, db, user_id))
    own = queue.members_of_stories(db, user_id, taken)
    around |= {member.item_id: member for member in own}
    gists = _remake_gists(db, around, taken, load)

    latest = {move.story_id: move for move in moves}
    put_out = {story_id for story_id, move in latest.items() if move.to_topic_id is None}
    members = [
        each._replace(gist=gists[key][1]) if key in gists else each
        for key, each in sorted(around.items())
        if each.story_id not in put_out and (key in gists or is_current(each.gist))
    ]
    left = current_topic_ids(db, user_id, (move.from_topic_id for move in moves))
    apart = {(move.topic_id, left[move.from_topic_id]) for move in moves if move.from_topic_id in left}
    return _Step(
        topics_of_stories(db, user_id, taken),
        moves,
        taken - {member.story_id for member in own} - latest.keys(),
        arrange(members, taken, shipped_judge(), pinned=latest, apart=apart),
        gists,
    )


def _remake_gists(db: Connection, members: Mapping[int, Member], taken: set[int], load: Loader) -> Gists:
    """For items that an earlier release stored, or that are old."""
    lacking = sorted((each for each in members.values() if not is_current(each.gist)), reverse=True)
    wanted = [each.item_id for each in lacking if each.story_id in taken]
    wanted += [each.item_id for each in lacking if each.story_id not in taken][:_MOST_REMADE]
    return {each.id: (each.published, gist_of(analyse(each))) for each in load(db, wanted)}


def _apply(db: Connection, user_id: int, step: _Step) -> None:
    """If a reader or another worker has changed what the step rests on, its stories go on waiting."""
    replace_gists(db, step.gists)
    merged, leaving, centralities = step.arrangement
    if (
        topics_of_stories(db, user_id, step.topics) != step.topics
        or list_moves(db, user_id) != step.moves
        or emptied_topics(db, user_id, {*merged, *merged.values()})
    ):
        return
    merge_topics(db, user_id, merged)
    stand_alone(db, user_id, step.alone | leaving)
    queue.set_centralities(db, centralities)
    queue.mark_judged(db, step.topics.keys() - leaving)
