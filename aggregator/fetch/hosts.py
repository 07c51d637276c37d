"""Politeness: how many requests one host gets at once, and how soon after each other."""

import threading
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from aggregator.errors import FetchError
from aggregator.fetch.deadline import Deadline
from aggregator.fetch.messages import Limits

_SECONDS_BETWEEN_TRIES = 0.05


class Locks(Hashable, Protocol):
    """Shared with the other processes that make requests."""

    def try_lock(self, name: str) -> bool: ...
    def unlock(self, name: str) -> None: ...
    def unlock_later(self, name: str, seconds: float) -> None: ...


class HostGate:
    def __init__(self, limits: Limits, locks: Locks | None) -> None:
        self._limits = limits
        self._locks = locks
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
                raise _crowded(host)
            self._running[host] += 1
            pause = self._book_start(host) if paced else 0
        try:
            if pause:
                time.sleep(pause)
            with self._turn_among_processes(host, paced):
                deadline.extend(time.monotonic() - began)
                yield
        finally:
            with self._changed:
                self._running -= Counter([host])
                self._changed.notify_all()

    @contextmanager
    def _turn_among_processes(self, host: str, paced: bool) -> Iterator[None]:
        """A lock for each request that a host may have at once, and one that is kept for the gap."""
        if not (locks := self._locks):
            yield
            return
        limits = self._limits
        give_up = time.monotonic() + 2 * (limits.timeout + limits.per_host * limits.host_gap)

        def take_one(names: Sequence[str]) -> str:
            while time.monotonic() < give_up:
                if taken := next(filter(locks.try_lock, names), None):
                    return taken
                time.sleep(_SECONDS_BETWEEN_TRIES)
            raise _crowded(host)

        place = take_one([f"request {number} {host}" for number in range(limits.per_host)])
        try:
            if paced and limits.host_gap:
                locks.unlock_later(take_one([f"gap {host}"]), limits.host_gap)
            yield
        finally:
            locks.unlock(place)

    def _has_room(self, host: str) -> bool:
        return self._running[host] < self._limits.per_host

    def _book_start(self, host: str) -> float:
        now = time.monotonic()
        self._next_start = {name: at for name, at in self._next_start.items() if at > now}
        start = self._next_start.get(host, now)
        self._next_start[host] = start + self._limits.host_gap
        return start - now


def _crowded(host: str) -> FetchError:
    return FetchError(f"Too many other requests to {host} are waiting.")
