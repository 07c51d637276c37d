"""Topics formed as the worker would form them, with the database's part kept in memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from heapq import nlargest, nsmallest

from aggregator.evaluation.replay import Reader
from aggregator.grouping.intake import Batch
from aggregator.grouping.text.languages import key_of
from aggregator.grouping.text.profiles import Profile
from aggregator.grouping.topics.arranging import Judge, arrange
from aggregator.grouping.topics.gists import gist_of
from aggregator.grouping.topics.precedence import largest
from aggregator.grouping.topics.steps import ENTRIES_AT_ONCE, take_step
from aggregator.values import Pair
from aggregator.values.topics import Member


class Topics:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._members: dict[int, Member] = {}
        self._times: dict[int, datetime] = {}
        self._stories: dict[int, set[int]] = defaultdict(set)
        self._story_times: dict[int, datetime] = {}
        self._next_id = -1  # for a story that leaves its topic; no item has these

    def topic_of(self) -> dict[int, int]:
        """By item. A topic is named by the lowest of its items."""
        names: dict[int, int] = {}
        return {key: names.setdefault(each.topic_id, key) for key, each in sorted(self._members.items())}

    def add(self, new: Iterable[Profile], story_of: Mapping[int, int]) -> None:
        """`story_of` gives every item's story, now that the new ones are placed."""
        waiting = self._follow_stories(new, story_of)
        while waiting:
            newest = nlargest(ENTRIES_AT_ONCE, waiting, key=self._story_times.__getitem__)
            taken, around = take_step({key: self._story_times[key] for key in newest}, self._between)
            around |= {key: self._members[key] for story_id in taken for key in self._stories[story_id]}
            merged, leaving, _ = arrange([around[key] for key in sorted(around)], taken, self._judge)
            for key, member in self._members.items():
                if member.topic_id in merged:
                    self._members[key] = member._replace(topic_id=merged[member.topic_id])
            for story_id in leaving:
                self._put(story_id, self._next_id)
                self._next_id -= 1
            waiting -= taken - leaving

    def _follow_stories(self, new: Iterable[Profile], story_of: Mapping[int, int]) -> set[int]:
        touched = set()
        for each in new:
            time, key = round(each.published.timestamp() * 1e6), each.id
            self._members[key] = Member(key, key, key, key_of(each.source), time, 0, gist_of(each))
            self._times[key] = each.published
            self._stories[key].add(key)
            touched.add(key)
        for key, member in self._members.items():
            if story_of[key] != member.story_id:
                self._stories[member.story_id].remove(key)
                self._stories[story_of[key]].add(key)
                self._members[key] = member._replace(story_id=story_of[key])
                touched |= {member.story_id, story_of[key]}
        sizes = Counter(member.topic_id for member in self._members.values())
        for story_id in touched:
            if items := self._stories[story_id]:
                self._story_times[story_id] = max(self._times[key] for key in items)
                self._put(story_id, largest({self._members[key].topic_id for key in items}, sizes))
            else:
                self._story_times.pop(story_id, None)
        return touched & self._story_times.keys()

    def _put(self, story_id: int, topic_id: int) -> None:
        for key in self._stories[story_id]:
            self._members[key] = self._members[key]._replace(topic_id=topic_id)

    def _between(self, start: datetime, end: datetime, limit: int) -> list[Member]:
        middle = start + (end - start) / 2
        inside = [key for key, time in self._story_times.items() if start <= time <= end]
        if len(self._members) > limit:
            inside = nsmallest(limit, inside, key=lambda key: abs(self._story_times[key] - middle))
        return [self._members[key] for story_id in inside for key in self._stories[story_id]][:limit]


class TopicReader(Reader):
    def __init__(self, threshold: float, judge: Judge) -> None:
        super().__init__(threshold)
        self.topics = Topics(judge)

    def after_batch(
        self, batch: Batch, changed: set[int], pairs_touching: Callable[[set[int]], Iterable[Pair]]
    ) -> None:
        super().after_batch(batch, changed, pairs_touching)
        self.topics.add((batch.profiles[key] for key in batch.taken), self.story_of)
