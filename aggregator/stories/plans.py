"""What one user's stories should become, worked out from the stored pairs without writing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

from aggregator.grouping.linkage import COPIES, THRESHOLDS, Known, form_stories_at
from aggregator.grouping.surroundings import surroundings
from aggregator.store.accounts.users import get_user
from aggregator.store.engine.database import Connection
from aggregator.store.grouping.corrections import Correction, list_corrections
from aggregator.store.grouping.members import Member, members_by_id, members_by_item, members_by_story
from aggregator.store.grouping.pairs import copies_of, pairs_touching
from aggregator.store.grouping.scoring import batches_scored
from aggregator.store.items.entries import Placement
from aggregator.values import FeedGrouping, Pair, PairKind
from aggregator.values.preferences import Preferences


class _Premises(NamedTuple):
    preferences: Preferences
    corrections: list[Correction]
    batches: int


@dataclass(frozen=True, slots=True)
class Plan:
    user_id: int
    seeds: list[int]
    premises: _Premises
    members: dict[int, Member]  # as they were
    stories: list[dict[int, Placement]]

    def parted_from_read(self) -> list[int]:
        """Entries that count as read only through others, which they are about to leave."""
        if not self.premises.preferences.grouping:
            return []  # the reader has asked to see every item
        silencing = _silencing(self.members.values(), self.premises.preferences)
        read = {self.members[key].story_id for key in silencing}
        unread = (story for story in self.stories if silencing.isdisjoint(story))
        return [key for story in unread for key in story if self.members[key].story_id in read]


def plan_around(
    db: Connection, user_id: int, seeds: list[int], shown_in: Mapping[int, int] | None = None
) -> Plan:
    """For the stories of these entries, and those close to them."""
    premises = preferences, corrections, _ = _premises(db, user_id)
    first = members_by_id(db, user_id, seeds)
    if not preferences.grouping:
        members = {each.id: each for each in members_by_story(db, user_id, (seed.story_id for seed in first))}
        return Plan(user_id, seeds, premises, members, [{key: Placement()} for key in members])
    members, pairs = _surroundings(db, user_id, first, corrections)
    read = {members[key].story_id for key in _silencing(members.values(), preferences)}
    held = {key: each.story_id for key, each in members.items() if each.held} | dict(shown_in or {})
    rulings = latest_rulings(corrections, members)
    stories = form_stories_at(
        {key: Known(m.subscription_id, held.get(key), m.story_id in read) for key, m in members.items()},
        pairs,
        THRESHOLDS[preferences.strictness],
        together=[
            *(ends for ends, correction in rulings.items() if correction.together),
            *_left_behind(corrections, held),
        ],
        apart=[ends for ends, correction in rulings.items() if not correction.together],
    )
    return Plan(user_id, seeds, premises, members, _placed(stories, pairs))


def is_current(db: Connection, plan: Plan) -> bool:
    """Whether nothing has changed that the plan was made from."""
    members = members_by_story(db, plan.user_id, {each.story_id for each in plan.members.values()})
    return {each.id: each for each in members} == plan.members and _premises(
        db, plan.user_id
    ) == plan.premises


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


def between_entries(pairs: Collection[Pair], by_item: Mapping[int, Member]) -> Iterator[Pair]:
    """The pairs that these entries have and that their feeds' settings allow, with entry ids as ends."""
    allowed = {key: each for key, each in by_item.items() if each.grouping != FeedGrouping.NEVER}
    for pair in (*pairs, *_copies_of_one_article(pairs, allowed)):
        if (a := allowed.get(pair.first)) and (b := allowed.get(pair.second)):
            if FeedGrouping.COPIES in (a.grouping, b.grouping) and pair.kind is PairKind.REPORT:
                continue
            yield Pair(min(a.id, b.id), max(a.id, b.id), pair.kind, pair.score, pair.evidence)


def _copies_of_one_article(pairs: Collection[Pair], items: Collection[int]) -> list[Pair]:
    """Where copies are very many, two of them may be paired only with a third that the user lacks."""
    copies = defaultdict(set)
    for pair in pairs:
        if pair.kind in COPIES and (pair.first in items) != (pair.second in items):
            own, other = (pair.first, pair.second) if pair.first in items else (pair.second, pair.first)
            copies[other].add(own)
    wanted = {(first, key) for first, *rest in map(sorted, copies.values()) for key in rest}
    compared = {(pair.first, pair.second) for pair in pairs} if wanted else set()
    return [Pair(*ends, PairKind.SAME_TEXT, 1.0) for ends in wanted - compared]


def _left_behind(corrections: Sequence[Correction], held: Mapping[int, int]) -> Iterator[tuple[int, int]]:
    """Taking one report out leaves the rest of its story whole, though that report may have linked them."""
    for correction in corrections:
        if not correction.together:
            rest = sorted((held[key], key) for key in correction.second if key in held)
            yield from ((a, b) for (story, a), (other, b) in pairwise(rest) if story == other)


def _premises(db: Connection, user_id: int) -> _Premises:
    return _Premises(get_user(db, user_id).preferences, list_corrections(db, user_id), batches_scored(db))


def _silencing(members: Iterable[Member], preferences: Preferences) -> set[int]:
    """The entries that keep their story out of Unread, whatever joins it."""
    return {each.id for each in members if each.muted or (each.read_at and not preferences.resurface)}


def _surroundings(
    db: Connection, user_id: int, seeds: list[Member], corrections: Sequence[Correction]
) -> tuple[dict[int, Member], list[Pair]]:
    by_item: dict[int, Member] = {}
    merges = [{*each.first, *each.second} for each in corrections if each.together]

    def whole_stories(items: set[int]) -> set[int]:
        found = members_by_item(db, user_id, items)
        found += members_by_item(db, user_id, copies_of(db, items - {each.item_id for each in found}))
        reached: dict[int, Member] = {}
        while found:
            reached |= {each.id: each for each in members_by_story(db, user_id, {m.story_id for m in found})}
            merged = {key for merge in merges if not merge.isdisjoint(reached) for key in merge}
            found = members_by_id(db, user_id, merged - reached.keys())
        by_item.update((each.item_id, each) for each in reached.values())
        return {each.item_id for each in reached.values()}

    _, pairs = surroundings(
        (seed.item_id for seed in seeds), whole_stories, lambda ids: pairs_touching(db, ids)
    )
    return {each.id: each for each in by_item.values()}, list(between_entries(pairs, by_item))


def _placed(stories: list[list[int]], pairs: Iterable[Pair]) -> list[dict[int, Placement]]:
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
    return [{key: Placement(round(centrality[key], 3), key in copies) for key in story} for story in stories]
