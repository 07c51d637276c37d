"""Stored pairs to each user's stories."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from threading import Event

from aggregator.grouping.linkage import JOINING, form_stories
from aggregator.store.accounts.users import get_user
from aggregator.store.engine.batches import MAX_ID
from aggregator.store.engine.database import Connection, Database
from aggregator.store.grouping.corrections import Correction, list_corrections
from aggregator.store.grouping.members import (
    Member,
    mark_placed,
    members_by_id,
    members_by_item,
    members_by_story,
    unplaced_entries,
    users_with_unlinked,
)
from aggregator.store.grouping.pairs import COPIES, pairs_touching
from aggregator.store.items.entries import Placement, assign_stories
from aggregator.values import FeedGrouping, Pair, PairKind

ENTRIES_AT_ONCE = 500
_LEAST_COST_OF_A_USER = 20  # in entries
_PAUSE_SECONDS = 0.01  # between steps, so that a reader who marks something gets a turn to write
# How many stories away from a changed entry stories are formed anew. A running affair chains for months.
_REACH = 3


def form_waiting(database: Database, stop: Event | None = None) -> None:
    """Place every entry that waits. Each step is small and one transaction, so no story is ever half made."""
    with database.read() as db:
        # Each user's limit moves down, so that entries of unscored items are passed only once.
        up_to = {key: MAX_ID for key in users_with_unlinked(db) if unplaced_entries(db, key, MAX_ID, 1)}
    while up_to and not (stop and stop.is_set()):
        with database.write() as db:
            _form_some(db, up_to)
        if up_to:
            time.sleep(_PAUSE_SECONDS)


def _form_some(db: Connection, up_to: dict[int, int]) -> None:
    """Users with few entries share a step: during a poll, the wait for a turn outlasts the work."""
    room = ENTRIES_AT_ONCE
    while up_to and room > 0:
        user_id, limit = next(iter(up_to.items()))
        # Chosen in this turn, or every worker that waited for it would place the same ones.
        waiting = unplaced_entries(db, user_id, limit, ENTRIES_AT_ONCE)
        if waiting:
            form_around(db, user_id, waiting)
        if len(waiting) == ENTRIES_AT_ONCE:
            up_to[user_id] = waiting[-1]
        else:
            del up_to[user_id]
        room -= max(len(waiting), _LEAST_COST_OF_A_USER)


def form_around(db: Connection, user_id: int, entry_ids: Iterable[int]) -> None:
    """Form anew the stories of these entries, and those close to them."""
    preferences = get_user(db, user_id).preferences
    seeds = members_by_id(db, user_id, entry_ids)
    if not preferences.grouping:
        alone = [member.id for member in members_by_story(db, user_id, (seed.story_id for seed in seeds))]
        assign_stories(db, user_id, ({entry_id: Placement()} for entry_id in alone))
        mark_placed(db, alone)
        return
    corrections = list_corrections(db, user_id)
    members, pairs = _surroundings(db, user_id, seeds, corrections)
    rulings = latest_rulings(corrections, members)
    stories = form_stories(
        members,
        pairs,
        preferences.strictness,
        together=[ends for ends, correction in rulings.items() if correction.together],
        apart=[ends for ends, correction in rulings.items() if not correction.together],
    )
    assign_stories(db, user_id, _placed(stories, pairs))
    mark_placed(db, (seed.id for seed in seeds))


def latest_rulings(
    corrections: Sequence[Correction], entry_ids: Collection[int]
) -> dict[tuple[int, int], Correction]:
    """For two of the entries, lower id first, the last correction that named them both."""
    return {
        (min(ends), max(ends)): correction
        for correction in corrections
        for ends in product(
            *([key for key in side if key in entry_ids] for side in (correction.first, correction.second))
        )
    }


def between_entries(pairs: Iterable[Pair], by_item: Mapping[int, Member]) -> Iterator[Pair]:
    """The pairs that these entries have and that their feeds' settings allow, with entry ids as ends."""
    for pair in pairs:
        if (a := by_item.get(pair.first)) and (b := by_item.get(pair.second)):
            modes = (a.grouping, b.grouping)
            if FeedGrouping.NEVER in modes or (FeedGrouping.COPIES in modes and pair.kind is PairKind.REPORT):
                continue
            yield Pair(min(a.id, b.id), max(a.id, b.id), pair.kind, pair.score, pair.evidence)


def _surroundings(
    db: Connection, user_id: int, seeds: list[Member], corrections: Sequence[Correction]
) -> tuple[set[int], list[Pair]]:
    """Whole stories, outward from the seeds along whatever could join two, and the pairs inside them."""
    by_item: dict[int, Member] = {}
    pairs: dict[tuple[int, int], Pair] = {}
    merges = [{*each.first, *each.second} for each in corrections if each.together]
    frontier = seeds
    for _ in range(_REACH + 1):
        reached = members_by_story(
            db, user_id, (each.story_id for each in frontier if each.item_id not in by_item)
        )
        by_item.update((member.item_id, member) for member in reached)
        touching = pairs_touching(db, (member.item_id for member in reached))
        pairs.update(((pair.first, pair.second), pair) for pair in touching)
        strong = [pair for pair in touching if pair.kind is not PairKind.APART and pair.score >= JOINING]
        ends = {end for pair in strong for end in (pair.first, pair.second)}
        reached_ids = {member.id for member in reached}
        merged = {entry_id for merge in merges if not merge.isdisjoint(reached_ids) for entry_id in merge}
        frontier = members_by_item(db, user_id, ends - by_item.keys()) + members_by_id(db, user_id, merged)
    return {member.id for member in by_item.values()}, list(between_entries(pairs.values(), by_item))


def _placed(stories: list[list[int]], pairs: Iterable[Pair]) -> Iterator[dict[int, Placement]]:
    story_of = {entry_id: story[0] for story in stories for entry_id in story}
    centrality: dict[int, float] = defaultdict(float)
    copies = set()
    for pair in pairs:
        if story_of[pair.first] == story_of[pair.second] and pair.kind is not PairKind.APART:
            centrality[pair.first] += pair.score
            centrality[pair.second] += pair.score
            if pair.kind in COPIES:
                copies.add(pair.second)
    # Rounded, so that the order of a sum cannot change a story's lead.
    return ({key: Placement(round(centrality[key], 3), key in copies) for key in story} for story in stories)
