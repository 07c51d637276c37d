"""A topic's title, its main developments, and its stories in the parts that are read one at a time."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from math import pow, sqrt
from typing import NamedTuple

from aggregator.store.reading.views import PAGE_SIZE, Cursor
from aggregator.store.topics.contents import TopicStory

_SHORTEST_HALF_LIFE = timedelta(hours=18)
_DEVELOPMENTS = 5
_TOO_MANY_TO_SCAN = 10  # stories
_RECAP = 2  # read stories above the line, where a timeline opens at it


class Place(NamedTuple):
    """Where a part begins. It is a position, so marking stories read neither skips nor repeats a new one."""

    after: Cursor
    among_read: bool = False


class Part(NamedTuple):
    stories: Sequence[TopicStory]
    line: int | None  # how many of them are above "You read up to here"
    before: int  # stories in earlier parts
    remaining: int
    previous: Place | None
    next: Place | None


def freshness(age: timedelta, span: timedelta) -> float:
    """Over a long `span` of stories age counts for less, so an afterthought does not displace the event."""
    return pow(0.5, age / max(span, _SHORTEST_HALF_LIFE))


def fitness_to_lead(feeds: int, centrality: float) -> float:
    """A story stands for its topic by being central and widely carried."""
    return sqrt(max(feeds, 1)) * (0.1 + centrality)


def title_story(stories: Sequence[TopicStory]) -> TopicStory:
    """One of the new stories, if any are new."""
    among = _new_or_all(stories)
    if len(among) == 1:
        return among[0]
    latest = max(story.at for story in among)
    span = latest - min(story.at for story in among)

    def fitness(story: TopicStory) -> tuple[float, int]:
        return fitness_to_lead(story.feeds, story.centrality) * freshness(latest - story.at, span), -story.id

    return max(among, key=fitness)


def developments(stories: Sequence[TopicStory]) -> list[TopicStory]:
    """Where there is a lot to read, the stories that most feeds carry: the new ones, if any are new."""
    among = _new_or_all(stories)
    if len(among) <= _TOO_MANY_TO_SCAN:
        return []
    carried = (story for story in among if story.feeds > 1)
    return sorted(carried, key=lambda story: (story.feeds, story.at, story.id), reverse=True)[:_DEVELOPMENTS]


def latest_first(stories: Sequence[TopicStory], place: Place | None) -> Part:
    """Every new story comes above the line, even one that was published before those that were read."""
    ordered = sorted(stories, key=lambda story: (story.unread, story.at, story.id), reverse=True)
    start = 0
    if place:
        start = sum(
            (each.unread, each.at, each.id) >= (not place.among_read, *place.after) for each in ordered
        )
    shown = ordered[start : start + PAGE_SIZE]
    remaining = len(ordered) - start - len(shown)
    following = Place(Cursor(shown[-1].at, shown[-1].id), not shown[-1].unread) if remaining else None
    new = sum(story.unread for story in ordered)
    has_line = 0 < new < len(ordered) and start < new <= start + len(shown)
    return Part(shown, new - start if has_line else None, start, remaining, None, following)


def timeline(stories: Sequence[TopicStory], place: Place | None) -> Part:
    """By first report. The line is above the earliest new story, and a long timeline opens there."""
    ordered = sorted(stories, key=lambda story: (story.began, story.id))
    read = next((number for number, story in enumerate(ordered) if story.unread), 0)
    if place:
        start = sum((story.began, story.id) <= place.after for story in ordered)
    else:
        start = max(read - _RECAP, 0) if len(ordered) > PAGE_SIZE else 0
    shown = ordered[start : start + PAGE_SIZE]
    remaining = len(ordered) - start - len(shown)
    earlier = ordered[max(start - PAGE_SIZE, 0)] if start else None
    return Part(
        shown,
        read - start if read and start <= read < start + len(shown) else None,
        start,
        remaining,
        Place(Cursor(earlier.began, earlier.id - 1)) if earlier else None,
        Place(Cursor(shown[-1].began, shown[-1].id)) if remaining else None,
    )


def next_new(stories: Sequence[TopicStory], story_id: int, *, oldest_first: bool) -> TopicStory | None:
    """The new story after this one, in the order of `timeline` or of `latest_first`."""
    ordered = sorted(
        (story for story in stories if story.unread or story.id == story_id),
        key=lambda story: (story.began if oldest_first else story.at, story.id),
        reverse=not oldest_first,
    )
    return next((after for story, after in pairwise(ordered) if story.id == story_id), None)


def _new_or_all(stories: Sequence[TopicStory]) -> Sequence[TopicStory]:
    return [story for story in stories if story.unread] or stories
