"""Politeness: how many requests one host gets at once, and how soon after each other."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from aggregator.errors import FetchError
from aggregator.fetch.deadline import Deadline
from aggregator.fetch.messages import Limits


class HostGate:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._changed = threading.Condition()
        self._running: Counter[str] = Counter()
        self._next_start: dict[str, float] = {}

    @contextmanager
    def turn(self, host: str, deadline: Deadline, *, paced: bool) -> Iterator[None]:
        """Wait for a turn at `host`. The wait is ours, so it is not counted against the server."""
        began = time.monotonic()
        with self._changed:
            # Twice the timeout outlasts any requests that are stalling there now.
            if not self._changed.wait_for(lambda: self._has_room(host), 2 * self._limits.timeout):
                raise FetchError(f"Too many other requests to {host} are waiting.")
            self._running[host] += 1
            pause = self._book_start(host) if paced else 0
        try:
            if pause:
                time.sleep(pause)
            deadline.extend(time.monotonic() - began)
            yield
        finally:
            with self._changed:
                self._running -= Counter([host])
                self._changed.notify_all()

    def _has_room(self, host: str) -> bool:
        return self._running[host] < self._limits.per_host

    def _book_start(self, host: str) -> float:
        now = time.monotonic()
        self._next_start = {name: at for name, at in self._next_start.items() if at > now}
        start = self._next_start.get(host, now)
        self._next_start[host] = start + self._limits.host_gap
        return start - now
