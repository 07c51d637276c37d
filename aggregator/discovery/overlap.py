"""What each feed adds to the others, from the stories that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

# A feed adds next to nothing if others carry this share of its stories, and it has enough to judge by.
COVERED = 0.95
ENOUGH_STORIES = 5


@dataclass(slots=True)
class Coverage:
    """One feed's stories."""

    alone: int = 0
    first: int = 0  # shared, and no other feed was earlier
    delays: list[timedelta] = field(default_factory=list)  # behind the first, for each of the rest
    shared: Counter[int] = field(default_factory=Counter)  # with each other feed
    spare: bool = False
    missed: int = 0  # if spare: its stories that no feed has once all the spare ones are dropped

    @property
    def later(self) -> int:
        return len(self.delays)

    @property
    def stories(self) -> int:
        return self.alone + self.first + self.later

    @property
    def usual_delay(self) -> timedelta | None:
        return sorted(self.delays)[self.later // 2] if self.delays else None


def measure_coverage(reports: Iterable[tuple[int, int, datetime]]) -> dict[int, Coverage]:
    """`reports` are a story, a feed and the time of its first report."""
    stories: defaultdict[int, dict[int, datetime]] = defaultdict(dict)
    for story, feed, at in reports:
        stories[story][feed] = at
    feeds: defaultdict[int, Coverage] = defaultdict(Coverage)
    for times in stories.values():
        earliest = min(times.values())
        for feed, at in times.items():
            coverage = feeds[feed]
            if len(times) == 1:
                coverage.alone += 1
                continue
            coverage.shared.update(times.keys() - {feed})
            if at == earliest:
                coverage.first += 1
            else:
                coverage.delays.append(at - earliest)
    _mark_spare(feeds, [set(times) for times in stories.values() if len(times) > 1])
    return dict(feeds)


def _mark_spare(feeds: dict[int, Coverage], carriers: list[set[int]]) -> None:
    """One at a time, smallest and slowest first, so that of two mirrors one stays."""

    def may_lose(feed: int, stories: int) -> bool:
        return feeds[feed].stories - stories >= COVERED * feeds[feed].stories

    spare: set[int] = set()
    for feed in sorted(feeds, key=lambda feed: (feeds[feed].stories, feeds[feed].first, -feed)):
        if feeds[feed].stories < ENOUGH_STORIES or not may_lose(feed, feeds[feed].alone):
            continue
        dropped = spare | {feed}
        lost = Counter(each for story in carriers if story <= dropped for each in story)
        if all(may_lose(each, feeds[each].alone + lost[each]) for each in dropped):
            spare = dropped
            for each in spare:
                feeds[each].spare, feeds[each].missed = True, feeds[each].alone + lost[each]
