"""Counting and logging the failures of jobs."""

import logging
import threading
import time
from collections import Counter

from aggregator.background.turns import Load, OverdueError, Turn
from aggregator.errors import AggregatorError

log = logging.getLogger(__name__)

FAILURES_WHEN_STALLED = 3
# A job that fails may put its work off for an hour. If it stays idle for longer, that work is gone.
_IDLE_SECONDS_WHEN_OVER = 2 * 3600


class Failures(Counter[str]):
    """How many times in a row each job has failed."""

    def __init__(self) -> None:
        super().__init__()
        self._overdue: set[str] = set()
        self._failed_at_work: dict[str, float] = {}

    def note(self, name: str, error: Exception) -> None:
        self[name] += 1
        if isinstance(error, OverdueError):
            self._overdue.add(name)
        # A lasting fault is logged ever more rarely: at the 1st, 2nd, 4th, 8th... failure.
        if self[name].bit_count() == 1 or isinstance(error, OverdueError):
            log.error("The %s job failed: %s", name, error, exc_info=not isinstance(error, AggregatorError))

    def forget(self, name: str) -> None:
        self[name] = 0
        self._overdue.discard(name)
        self._failed_at_work.pop(name, None)

    def watch(self, name: str, turn: Turn, stop: threading.Event) -> None:
        """Take the turn, and raise its failure once noted. Finding no work makes up for no failed work."""
        try:
            turn.take(stop)
        except Exception as error:
            self.note(name, error)
            if turn.load:
                self._failed_at_work[name] = time.monotonic()
            raise
        failed_at = self._failed_at_work.get(name)
        if (
            turn.load is not Load.NONE
            or failed_at is None
            or time.monotonic() - failed_at > _IDLE_SECONDS_WHEN_OVER
        ):
            self.forget(name)

    def stalled(self) -> list[str]:
        counts = list(self.items())
        return [name for name, count in counts if count >= FAILURES_WHEN_STALLED or name in self._overdue]
