"""Pairs to stories, by average linkage: an item must suit a story as a whole, so stories do not chain."""

import heapq
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

from aggregator.grouping.crowds import LEAST_AVERAGE, are_fragments, in_crowds
from aggregator.values import Pair, PairKind, Strictness

THRESHOLDS = {Strictness.STRICT: 0.64, Strictness.BALANCED: 0.44, Strictness.LOOSE: 0.28}
# Two items that no third one bears out must score this much higher. Most merges of unrelated news are
# such pairs, which share little but a famous name.
LONE_PAIR_MARGIN = 0.12
# What joins a story that has been read is never seen, so it must score this much higher.
READ_MARGIN = 0.2
# So must two stories that were shown apart. Scores waver from poll to poll, and a merge is for good.
SECOND_LOOK_MARGIN = 0.06
# Reports that were shown together part only below this share of the threshold.
PARTING = 0.4
# No two groups join unless some pair across them reaches this.
JOINING = min(THRESHOLDS.values())
# Scores for which the items' related links could change the outcome.
BORDERLINE = (0.15, THRESHOLDS[Strictness.BALANCED] + LONE_PAIR_MARGIN)
# Scoring keeps only so many pairs an item, so in a larger story a missing pair is not a low one.
MOST_PAIRS = 100

COPIES = (PairKind.SAME_ADDRESS, PairKind.SAME_TEXT)


class Known(NamedTuple):
    """What a reader already has of an item."""

    source: Hashable
    shown_in: int | None = None  # the story that it is held in
    read: bool = False  # whether its story is, so that whatever joins it is too


class _Groups:
    """Groups named by their lowest member, with the summed scores and the bans between them."""

    def __init__(self, members: Iterable[int]) -> None:
        self.members = {member: [member] for member in members}
        self.of = {member: member for member in self.members}
        self.totals: dict[int, dict[int, float]] = {member: {} for member in self.members}
        self.banned: dict[int, set[int]] = {member: set() for member in self.members}

    def known(self, ends: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        return sorted((min(a, b), max(a, b)) for a, b in ends if a != b and a in self.of and b in self.of)

    def ban(self, first: int, second: int) -> None:
        a, b = self.of[first], self.of[second]
        if a != b:
            self.banned[a].add(b)
            self.banned[b].add(a)

    def join(self, first: int, second: int) -> bool:
        kept, gone = sorted((self.of[first], self.of[second]))
        if kept == gone or gone in self.banned[kept]:
            return False
        for other in self.banned.pop(gone):
            self.banned[other].remove(gone)
            self.ban(kept, other)
        for other, total in self.totals.pop(gone).items():
            del self.totals[other][gone]
            if other != kept:
                self.totals[kept][other] = self.totals[other][kept] = self.totals[kept].get(other, 0) + total
        for member in self.members[gone]:
            self.of[member] = kept
        self.members[kept] += self.members.pop(gone)
        return True

    def average(self, a: int, b: int) -> float:
        smaller, larger = sorted((len(self.members[a]), len(self.members[b])))
        return self.totals[a][b] / (smaller * min(larger, MOST_PAIRS // 2))


def form_stories(
    members: Iterable[int],
    pairs: Iterable[Pair],
    strictness: Strictness = Strictness.BALANCED,
    *,
    together: Iterable[tuple[int, int]] = (),
    apart: Iterable[tuple[int, int]] = (),
) -> list[list[int]]:
    """The stories of items that were never shown, each from a source of its own."""
    known = {member: Known(member) for member in members}
    return form_stories_at(known, pairs, THRESHOLDS[strictness], together=together, apart=apart)


def form_stories_at(
    members: Mapping[int, Known],
    pairs: Iterable[Pair],
    threshold: float,
    *,
    together: Iterable[tuple[int, int]] = (),
    apart: Iterable[tuple[int, int]] = (),
) -> list[list[int]]:
    """Every member's story, in order of id.

    From strongest to weakest: `apart`, `together`, copies, guards, having been shown together, scores.
    """
    groups = _Groups(members)
    inside = [pair for pair in pairs if pair.first in members and pair.second in members]
    inside.sort(key=lambda pair: (pair.first, pair.second))
    crowded = in_crowds(inside, {key: known.source for key, known in members.items()})
    for pair in inside:
        if pair.kind is not PairKind.APART:
            groups.totals[pair.first][pair.second] = groups.totals[pair.second][pair.first] = pair.score
    for ends in groups.known(apart):
        groups.ban(*ends)
    for ends in groups.known(together):
        groups.join(*ends)
    for pair in inside:
        if pair.kind in COPIES:
            groups.join(pair.first, pair.second)
    for pair in inside:
        if pair.kind is PairKind.APART:
            groups.ban(pair.first, pair.second)

    def were_shown_together(a: int, b: int, _average: float) -> bool:
        first, second = ({members[key].shown_in for key in groups.members[group]} for group in (a, b))
        return bool(first & second - {None})

    def is_one_read(a: int, b: int) -> bool:
        return sum(any(members[key].read for key in groups.members[group]) for group in (a, b)) == 1

    def is_beyond_doubt(a: int, b: int, average: float) -> bool:
        if is_one_read(a, b):
            return average >= threshold + READ_MARGIN
        were_apart = all(any(members[k].shown_in is not None for k in groups.members[g]) for g in (a, b))
        return average >= threshold + were_apart * SECOND_LOOK_MARGIN

    def are_parts_of_a_crowd(a: int, b: int, average: float) -> bool:
        sides = groups.members[a], groups.members[b]
        if any(2 * len(crowded.intersection(side)) <= len(side) for side in sides):
            return False
        if were_shown_together(a, b, average):
            return True
        first, second = ([members[key].source for key in side] for side in sides)
        return not is_one_read(a, b) and are_fragments(first, second, average)

    _join_closest(groups, threshold * PARTING, were_shown_together)
    settled = {member for group in groups.members.values() if len(group) > 1 for member in group}
    _join_closest(groups, threshold, is_beyond_doubt)
    if crowded:
        _join_closest(groups, LEAST_AVERAGE, are_parts_of_a_crowd)
    weak = {(p.first, p.second) for p in inside if p.score < threshold + LONE_PAIR_MARGIN}
    stories: list[list[int]] = []
    for group in map(sorted, groups.members.values()):
        is_lone_and_weak = tuple(group) in weak and group[0] not in settled
        stories += [[member] for member in group] if is_lone_and_weak else [group]
    return sorted(stories)


def _join_closest(groups: _Groups, threshold: float, may_join: Callable[[int, int, float], bool]) -> None:
    queue: list[tuple[float, int, int]] = []

    def offer(group: int) -> None:
        for other in groups.totals[group]:
            if (average := groups.average(group, other)) >= threshold:
                heapq.heappush(queue, (-average, min(group, other), max(group, other)))

    for group in groups.members:
        offer(group)
    while queue:
        negated, a, b = heapq.heappop(queue)
        is_current = a in groups.members and b in groups.members and groups.average(a, b) == -negated
        if is_current and may_join(a, b, -negated) and groups.join(a, b):
            offer(a)
