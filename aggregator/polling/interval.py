"""When to poll a feed next."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from aggregator.settings import Settings

# After errors, so that no fault can silence a feed for good.
LONGEST_WAIT = timedelta(days=1)

_RECENT_ITEMS = 10
_POLLS_PER_ITEM = 4
_SLOWING = 1.2
_JITTER = 0.1
_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class IntervalPolicy:
    shortest: timedelta
    longest: timedelta

    @property
    def longest_wait(self) -> timedelta:
        """For any feed, working or not, unless its server asked for a longer one."""
        return max(self.longest, LONGEST_WAIT) * (1 + _JITTER)

    def next_poll(self, now: datetime, interval: timedelta, *hints: timedelta) -> datetime:
        """For a working feed. A publisher's hints are obeyed up to the longest interval."""
        wait = min(max([interval, *hints]), self.longest / (1 + _JITTER))
        return min(spread(now, max(wait, self.shortest)), now + self.longest)

    def after_news(self, previous: timedelta, dates: Iterable[datetime | None]) -> timedelta:
        """The interval for a feed that has new items: a fraction of the usual gap between them."""
        recent = sorted({date for date in dates if date}, reverse=True)[:_RECENT_ITEMS]
        if len(recent) < 2:
            return self._bounded(previous / 2)
        return self._bounded((recent[0] - recent[-1]) / (len(recent) - 1) / _POLLS_PER_ITEM)

    def after_no_news(self, previous: timedelta) -> timedelta:
        return self._bounded(previous * _SLOWING)

    def after_errors(self, previous: timedelta, count: int) -> timedelta:
        """The wait after `count` failures in a row. It doubles, and is never shorter than usual."""
        doubled: timedelta = self.shortest * 2 ** min(count, 20)
        return max(previous, min(doubled, LONGEST_WAIT))

    def _bounded(self, interval: timedelta) -> timedelta:
        return max(self.shortest, min(interval, self.longest))


def interval_policy(settings: Settings) -> IntervalPolicy:
    polling = settings.polling
    return IntervalPolicy(
        shortest=timedelta(minutes=polling.min_interval_minutes),
        longest=timedelta(minutes=polling.max_interval_minutes),
    )


def spread(now: datetime, wait: timedelta) -> datetime:
    """A little after the wait, so that feeds do not all fall due together.

    It is on a whole minute where one is in reach, so that those of a minute share the process that polls.
    """
    earliest, latest = now + wait, now + wait * (1 + _JITTER)
    minute = latest.replace(second=0, microsecond=0)
    if minute < earliest:
        return now + wait * random.uniform(1, 1 + _JITTER)
    return minute - _MINUTE * random.randint(0, (minute - earliest) // _MINUTE)
