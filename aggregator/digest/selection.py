"""Which topics and stories go in a digest. Their order and their rows are the briefing's."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import zip_longest
from typing import NamedTuple, Self, TypeVar

from aggregator.briefing.composing import MOST_REPORTS, rank_stories
from aggregator.briefing.ranking import select
from aggregator.briefing.rows import Row, load_rows
from aggregator.errors import InputError
from aggregator.reading.scopes import in_folders, seen_from
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.health import Condition, feed_health
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.outputs.digest_memory import in_topics_sent_before, unsent_story_ids
from aggregator.store.outputs.digests import NO_FOLDER, Digest
from aggregator.store.outputs.new_entries import grouped_up_to
from aggregator.store.reading.stories import Story, load_stories
from aggregator.values.briefing import Pick

_MOST_TOP_TOPICS = 10
_TOP_SHARE, _DEVELOPMENTS_SHARE = 3, 4  # one place in so many
_MOST_DEVELOPMENTS = 3  # of one topic, while other topics wait
_FAILURES_WORTH_TELLING = 3
_T = TypeVar("_T")


class Topic(NamedTuple):
    row: Row  # whose other stories are those that the mail names
    folder: str  # empty for feeds in none
    is_top: bool
    was_sent: bool  # an earlier digest had some other story of it

    @property
    def stories(self) -> list[Story]:
        return [self.row.story, *self.row.others]

    @property
    def unnamed(self) -> int:
        return len(self.row.pick.story_ids) - len(self.stories)


@dataclass(frozen=True, slots=True)
class Edition:
    topics: list[Topic]  # the most deserving first
    unsent: int  # stories, whether they fitted or not
    failing_feeds: list[str]
    up_to: int  # the last entry that it accounts for

    @property
    def stories(self) -> list[Story]:
        return [story for topic in self.topics for story in topic.stories]

    @property
    def left_out(self) -> int:
        return self.unsent - len(self.stories)

    @property
    def top(self) -> list[Topic]:
        return [topic for topic in self.topics if topic.is_top]

    @property
    def sections(self) -> list[tuple[str, list[Topic]]]:
        """The rest, by folder, with the feeds in none last."""
        rest = [topic for topic in self.topics if not topic.is_top]
        names = sorted({each.folder for each in rest}, key=lambda name: (not name, name.casefold(), name))
        return [(name, [each for each in rest if each.folder == name]) for name in names]

    def cut_to(self, length: int) -> Self:
        """To so many stories. A top topic's main developments come before the last topics."""
        developments = sorted(
            _in_turn(topic.row.others[:_MOST_DEVELOPMENTS] for topic in self.top),
            key=lambda story: -story.independent_sources,
        )[: length // _DEVELOPMENTS_SHARE]
        chosen = select([topic.row.pick for topic in self.topics], length - len(developments)).shown
        by_id = {topic.row.pick.topic_id: topic for topic in self.topics}
        topics = [by_id[pick.topic_id] for pick in chosen]
        others = dict.fromkeys(each.id for each in developments + _in_turn(t.row.others for t in topics))
        named = set(list(others)[: length - len(topics)])
        return replace(self, topics=[_naming(topic, named) for topic in topics])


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
    scope = in_folders(chosen)
    up_to = max(grouped_up_to(db, user_id, now), digest.seen_up_to)
    story_ids = unsent_story_ids(db, user_id, digest.seen_up_to, up_to, list(chosen))
    stories = seen_from(scope, load_stories(db, user_id, story_ids[:MOST_REPORTS]))
    folders = {story.id: chosen[story.lead.folder_id or NO_FOLDER] for story in stories}

    ranked = rank_stories(db, user_id, stories)
    notable = [pick for pick in ranked if pick.outlets > 1 or pick.followed]
    top = {pick.topic_id: pick for pick in notable[: min(_MOST_TOP_TOPICS, plan.length // _TOP_SHARE or 1)]}
    rest = _folders_in_turn((pick for pick in ranked if pick.topic_id not in top), folders)
    rows = load_rows(db, user_id, select([*top.values(), *rest], plan.length).shown, scope)

    sent = in_topics_sent_before(db, [row.story.id for row in rows])
    topics = [
        Topic(row, folders[row.pick.story_ids[0]], row.pick.topic_id in top, row.pick.topic_id in sent)
        for row in rows
    ]
    failing = _failing_feeds(db, user_id, {each.id for each in feeds}, now)
    return Edition(topics, len(story_ids), failing, up_to).cut_to(plan.length)


def _naming(topic: Topic, story_ids: Collection[int]) -> Topic:
    others = [story for story in topic.row.others if story.id in story_ids]
    return topic._replace(row=replace(topic.row, others=others))


def _folders_in_turn(picks: Iterable[Pick], folder_of_story: Mapping[int, str]) -> list[Pick]:
    by_folder = defaultdict(list)
    for pick in picks:
        by_folder[folder_of_story[pick.story_ids[0]]].append(pick)
    return _in_turn(by_folder.values())


def _in_turn(groups: Iterable[Sequence[_T]]) -> list[_T]:
    return [each for turn in zip_longest(*groups) for each in turn if each is not None]


def _failing_feeds(db: Connection, user_id: int, among: Collection[int], now: datetime) -> list[str]:
    return [
        each.title
        for each in feed_health(db, user_id, now)
        if each.subscription_id in among
        if each.condition is Condition.RETIRED
        or (each.condition is Condition.FAILING and each.failures >= _FAILURES_WORTH_TELLING)
    ]
