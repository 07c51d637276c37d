"""Keeping the analysis of text out of the server.

Pages that explain or quote need NumPy, WordNet and lxml, and a process never gives back what it has
imported. So the server has them in a child, which ends when nobody is reading.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pkgutil import resolve_name

from aggregator.errors import AggregatorError
from aggregator.processes.pool import Pool, answer_calls

_IDLE_SECONDS = 180  # about the reading of a long article
_PATIENCE_SECONDS = 10  # every reader's pages wait for the one child

_Results = tuple[object, ...]  # one, or none if the call failed


class _Child:
    """Started by the first call, and again by the first after a pause."""

    def __init__(self, idle_seconds: float, patience_seconds: float) -> None:
        self._idle_seconds, self._patience_seconds = idle_seconds, patience_seconds
        self._turn = threading.Lock()
        self._pool: Pool[_Results | None] | None = None
        self._used_at = time.monotonic()

    def call(self, name: str, arguments: tuple[object, ...]) -> _Results:
        with self._turn:
            if not self._pool:
                self._pool = Pool(__name__, 1, lambda error: None)
                threading.Thread(target=self._end_when_idle, name="aside", daemon=True).start()
            try:
                for _ in range(2):  # the child may have died since its last call
                    results = self._pool.call(name, arguments).result(self._patience_seconds)
                    if results is not None:
                        return results
            except TimeoutError:
                self.end()
            finally:
                self._used_at = time.monotonic()
        return ()

    def end(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close()

    def _end_when_idle(self) -> None:
        while (left := self._used_at + self._idle_seconds - time.monotonic()) > 0 or self._turn.locked():
            time.sleep(max(left, 0.1))
        with self._turn:
            self.end()


_children: list[_Child] = []


def aside(name: str) -> object:
    """Like `lazy`, for a "module:function" without side effects whose arguments and result can be pickled.

    Their classes must be in modules that load nothing large.
    """
    return partial(_call, name)


@contextmanager
def calling_aside(
    idle_seconds: float = _IDLE_SECONDS, patience_seconds: float = _PATIENCE_SECONDS
) -> Iterator[None]:
    """Outside this block, such functions run in the calling process."""
    _children.append(_Child(idle_seconds, patience_seconds))
    try:
        yield
    finally:
        _children.pop().end()


def _call(name: str, *arguments: object) -> object:
    results = _children[-1].call(name, arguments) if _children else ()
    if results and isinstance(results[0], AggregatorError):
        raise results[0]
    # Made again here, a failed call raises with its traceback, or succeeds if the child was at fault.
    return results[0] if results else resolve_name(name)(*arguments)


def _answer(name: str, arguments: tuple[object, ...]) -> _Results:
    try:
        return (resolve_name(name)(*arguments),)
    except AggregatorError as expected:
        return (expected,)
    except Exception:
        return ()


if __name__ == "__main__":
    answer_calls(_answer)
