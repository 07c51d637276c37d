"""Many requests at once."""

import logging
import threading
from collections import Counter, deque
from dataclasses import replace
from functools import partial
from typing import Generic, Self, TypeVar

from aggregator.errors import BusyError, FetchError
from aggregator.fetch.client import Download, Fetcher
from aggregator.fetch.messages import Reply, Request, host_of, server_of

log = logging.getLogger(__name__)

Key = TypeVar("Key")


class Downloads(Generic[Key]):
    """Runs requests in the background, and hands their results over as they finish.

    Hosts take turns, so a slow one holds up only its own requests. No more are started while
    results wait to be taken. Leaving the `with` block abandons the rest at once.
    After a 429, a server's other requests are not sent, and each gives a BusyError.
    """

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._changed = threading.Condition()
        self._waiting: dict[str, deque[tuple[Key, Request]]] = {}
        self._running: Counter[str] = Counter()
        self._finished: deque[tuple[Key, Download | FetchError]] = deque()
        self._refusing: set[str] = set()
        self._closed = False
        self.outstanding = 0  # added and not yet taken

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._waiting.clear()
            self._discard_finished()

    def add(self, key: Key, request: Request) -> None:
        with self._changed:
            self.outstanding += 1
            self._waiting.setdefault(host_of(request.url), deque()).append((key, request))
            self._start_more()

    def take(self, timeout: float | None = None) -> tuple[Key, Reply | FetchError] | None:
        """The next result, or None if there is none within `timeout` seconds."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._finished, timeout):
                return None
            key, result = self._finished.popleft()
            self.outstanding -= 1
            self._start_more()
        return key, result.load() if isinstance(result, Download) else result

    def _start_more(self) -> None:
        while task := self._next_task():
            # Daemon threads, so that a stalled server cannot delay the end of the process.
            threading.Thread(target=self._work, args=(task,), name="fetch", daemon=True).start()

    def _next_task(self) -> tuple[str, Key, Request] | None:
        limits = self._fetcher.limits
        if self._running.total() >= limits.concurrency or len(self._finished) >= 2 * limits.concurrency:
            return None
        host = next((host for host in self._waiting if self._running[host] < limits.per_host), None)
        if host is None:
            return None
        line = self._waiting.pop(host)
        key, request = line.popleft()
        if line:
            self._waiting[host] = line  # now last in turn
        self._running[host] += 1
        return host, key, request

    def _work(self, task: tuple[str, Key, Request] | None) -> None:
        while task:
            host, key, request = task
            result = self._download(host, request)
            with self._changed:
                self._running -= Counter([host])
                self._finished.append((key, result))
                if self._closed:
                    self._discard_finished()
                self._changed.notify()
                task = self._next_task()

    def _download(self, host: str, request: Request) -> Download | FetchError:
        server = server_of(request.url)
        check = partial(self._require_welcome, server)
        try:
            check()
            download = self._fetcher.download(replace(request, before_sending=check))
        except FetchError as error:
            return type(error)(str(error))  # without the traceback, whose frames hold buffers
        except Exception as error:
            log.error("A request to %s failed with %s", host, type(error).__name__)
            return FetchError(f"The request failed unexpectedly ({type(error).__name__}).")
        if download.head.holds_server_of(request.url, request.access):
            self._refusing.add(server)
        return download

    def _require_welcome(self, server: str) -> None:
        if server in self._refusing:
            raise BusyError("The server has asked for fewer requests.")

    def _discard_finished(self) -> None:
        while self._finished:
            _, result = self._finished.pop()
            if isinstance(result, Download):
                result.body.close()
