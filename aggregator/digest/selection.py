"""Which stories go in a digest, and in what order."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, zip_longest
from typing import NamedTuple, Self

from aggregator.errors import InputError
from aggregator.reading.scopes import in_folders, seen_from
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.health import Condition, feed_health
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.outputs.digest_memory import unsent_story_ids
from aggregator.store.outputs.digests import NO_FOLDER, Digest
from aggregator.store.outputs.new_entries import grouped_up_to
from aggregator.store.reading.stories import Story, load_stories

MAX_TOP_STORIES = 8
_MAX_RANKED = 3000  # the latest; any others are only counted
_FAILURES_WORTH_TELLING = 3


class Filed(NamedTuple):
    folder: str  # empty for feeds in none
    story: Story


@dataclass(frozen=True, slots=True)
class Edition:
    top: list[Story]
    rest: list[Filed]  # the most deserving first
    left_out: int
    failing_feeds: list[str]
    up_to: int  # the last entry that it accounts for

    @property
    def stories(self) -> list[Story]:
        return self.top + [each.story for each in self.rest]

    @property
    def sections(self) -> list[tuple[str, list[Story]]]:
        """The rest, by folder, with the feeds in none last."""
        names = sorted(
            {each.folder for each in self.rest}, key=lambda name: (not name, name.casefold(), name)
        )
        return [(name, [each.story for each in self.rest if each.folder == name]) for name in names]

    def cut_to(self, length: int) -> Self:
        top = self.top[:length]
        rest = self.rest[: length - len(top)]
        dropped = len(self.stories) - len(top) - len(rest)
        return replace(self, top=top, rest=rest, left_out=self.left_out + dropped)


def select_edition(db: Connection, digest: Digest, now: datetime) -> Edition:
    user_id, plan = digest.user_id, digest.plan
    feeds = [
        each
        for each in list_subscriptions(db, user_id)
        if not plan.folder_ids or (each.folder_id or NO_FOLDER) in plan.folder_ids
    ]
    if plan.folder_ids and not feeds:
        raise InputError("The folders that the digest is limited to are gone. Choose others in its settings.")
    chosen = {each.folder_id or NO_FOLDER: each.folder or "" for each in feeds}
    up_to = max(grouped_up_to(db, user_id, now), digest.seen_up_to)
    story_ids = unsent_story_ids(db, user_id, digest.seen_up_to, up_to, list(chosen))
    stories = load_stories(db, user_id, story_ids[:_MAX_RANKED])
    if plan.folder_ids:
        stories = sorted(seen_from(in_folders(chosen), stories), key=lambda story: story.at, reverse=True)

    def folder_of(story: Story) -> str:
        keys = (entry.folder_id or NO_FOLDER for entry in story.entries)
        return next((chosen[key] for key in keys if key in chosen), "")

    notable = [story for story in stories if story.independent_sources > 1 or _preferred_feed(story)]
    top = _ranked(notable)[: min(MAX_TOP_STORIES, plan.length // 4 + 1)]
    leading = {story.id for story in top}
    by_folder = _grouped((story for story in stories if story.id not in leading), folder_of)
    rest = [Filed(folder_of(story), story) for story in _in_turn(map(_ranked, by_folder))]
    failing = _failing_feeds(db, user_id, {each.id for each in feeds}, now)
    whole = Edition(top, rest, len(story_ids) - len(stories), failing, up_to)
    return whole.cut_to(plan.length)


def _ranked(stories: Sequence[Story]) -> list[Story]:
    """By independent sources, with every third place kept for the preferred feeds in turn."""
    # Among equals, each feed's latest comes before any feed's second: a busy one cannot fill the list.
    fair = _in_turn(_grouped(stories, lambda story: story.lead.subscription_id))
    widest = sorted(fair, key=lambda story: -story.independent_sources)
    preferred = _in_turn(_grouped(filter(_preferred_feed, widest), _preferred_feed))
    queues = {False: iter(widest), True: iter(preferred)}
    ranked: dict[int, Story] = {}
    while len(ranked) < len(widest):
        waiting = chain(queues[len(ranked) % 3 == 2], queues[False])
        story = next(story for story in waiting if story.id not in ranked)
        ranked[story.id] = story
    return list(ranked.values())


def _preferred_feed(story: Story) -> int | None:
    return next((entry.subscription_id for entry in story.entries if entry.preferred), None)


def _grouped(stories: Iterable[Story], key: Callable[[Story], Hashable]) -> list[list[Story]]:
    groups = defaultdict(list)
    for story in stories:
        groups[key(story)].append(story)
    return list(groups.values())


def _in_turn(groups: Iterable[list[Story]]) -> list[Story]:
    return [story for turn in zip_longest(*groups) for story in turn if story]


def _failing_feeds(db: Connection, user_id: int, among: Collection[int], now: datetime) -> list[str]:
    return [
        each.title
        for each in feed_health(db, user_id, now)
        if each.subscription_id in among
        if each.condition is Condition.RETIRED
        or (each.condition is Condition.FAILING and each.failures >= _FAILURES_WORTH_TELLING)
    ]
