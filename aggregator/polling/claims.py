"""Sharing a poll's feeds among processes.

The lease is on a host, not a feed: then two processes can neither poll one feed at once nor, between
them, send a host more requests than one would.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime

from aggregator.fetch.messages import host_of
from aggregator.polling.holds import feeds_let_through
from aggregator.processes.leases import Holder
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.polling import PollState, Wanted, poll_states

_MAX_HOST_LENGTH = 255


class Claims:
    def __init__(self, holder: Holder, wanted: Iterable[Wanted], most_hosts: int) -> None:
        self.held_back = 0  # feeds whose servers answered another process with 429 meanwhile
        self._holder = holder
        self._most_hosts = most_hosts
        self._unclaimed: dict[str, list[Wanted]] = defaultdict(list)
        self._unfinished: Counter[str] = Counter()
        for feed in wanted:
            self._unclaimed[_lease_name(feed.url)].append(feed)

    @property
    def unclaimed(self) -> int:
        return sum(map(len, self._unclaimed.values()))

    @property
    def unfinished(self) -> int:
        return self._unfinished.total()

    @property
    def needs_exchange(self) -> bool:
        has_room = len(self._unfinished) < self._most_hosts
        return bool(self._holder.held - self._unfinished.keys()) or (has_room and bool(self._unclaimed))

    def finish(self, feeds: Iterable[PollState]) -> None:
        self._unfinished -= Counter(_lease_name(feed.url) for feed in feeds)

    def exchange(self, db: Connection, now: datetime) -> list[PollState]:
        """Give up the hosts that are finished, claim others, and return their feeds."""
        while True:
            self._holder.release(db, self._holder.held - self._unfinished.keys())
            room = self._most_hosts - len(self._holder.held)
            names = self._holder.claim(db, self._unclaimed, room) if self._unclaimed else []
            listed = [feed for name in names for feed in self._unclaimed.pop(name)]
            wanted = feeds_let_through(db, listed, now)
            self.held_back += len(listed) - len(wanted)
            states = poll_states(db, (feed.id for feed in wanted))
            # The rest have been polled by another process since this one listed them.
            claimed = [
                state
                for feed in wanted
                if (state := states.get(feed.id))
                and (state.url, state.polled_at) == (feed.url, feed.polled_at)
            ]
            self._unfinished.update(_lease_name(feed.url) for feed in claimed)
            if claimed or not names:
                return claimed

    def was_abandoned(self, feed: PollState) -> bool:
        return _lease_name(feed.url) in self._holder.abandoned


def _lease_name(url: str) -> str:
    return f"poll {host_of(url)[:_MAX_HOST_LENGTH]}"
