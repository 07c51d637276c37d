"""Parsing a poll's replies: here while they are few and small, and on every core once they are not."""

import pickle
import subprocess
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from aggregator.errors import FeedError
from aggregator.feeds.document import ParsedFeed
from aggregator.jobs.parse_worker import parse_or_explain
from aggregator.jobs.processes import start_module, usable_cores

IN_PROCESS_BYTES = 1_000_000  # parsing this much costs about what starting a process does
_MAX_PROCESSES = 4

Parsing = Future[ParsedFeed | FeedError]


class Parsers:
    """Child processes, if any were needed, end with the `with` block.

    ProcessPoolExecutor would not do: one crash fails all its tasks, and its children outlive a killed parent.
    """

    def __init__(self) -> None:
        self._in_process_bytes_left = IN_PROCESS_BYTES
        self._threads = ThreadPoolExecutor(min(usable_cores(), _MAX_PROCESSES), "parse")
        self._children: dict[int, subprocess.Popen[bytes]] = {}  # by the thread that drives each
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children.values():
            _reap(child)

    def isolate(self) -> None:
        """Parse everything from now on in a child process, where a crash costs only that feed."""
        self._in_process_bytes_left = -1

    def parse(self, body: bytes, url: str, content_type: str) -> Parsing:
        self._in_process_bytes_left -= len(body)
        if self._in_process_bytes_left < 0:
            return self._threads.submit(self._parse_in_child, body, url, content_type)
        parsing = Parsing()
        parsing.set_result(parse_or_explain(body, url, content_type))
        return parsing

    def _parse_in_child(self, *task: bytes | str) -> ParsedFeed | FeedError:
        try:
            child = self._own_child()
        except OSError as error:
            return FeedError(f"A process to read this feed could not be started: {error.strerror}.")
        assert child.stdin and child.stdout
        try:
            pickle.dump(task, child.stdin, pickle.HIGHEST_PROTOCOL)
            child.stdin.flush()
            result: ParsedFeed | FeedError = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._lock:
                del self._children[threading.get_ident()]
            _reap(child)
            return FeedError("The parser crashed on this feed, or went past its limit of time or memory.")
        return result

    def _own_child(self) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise InterruptedError(0, "the poll has ended")
            if thread not in self._children:
                self._children[thread] = start_module("aggregator.jobs.parse_worker")
            return self._children[thread]


def _reap(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    with suppress(OSError), child:  # closes the pipes and waits
        pass
