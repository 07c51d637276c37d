"""Counting and logging the failures of jobs."""

import logging
from collections import Counter

from aggregator.errors import AggregatorError

log = logging.getLogger(__name__)


class Failures(Counter[str]):
    """How many times in a row each job has failed."""

    def note(self, name: str, error: Exception) -> None:
        self[name] += 1
        # A lasting fault is logged ever more rarely: at the 1st, 2nd, 4th, 8th... failure.
        if self[name].bit_count() == 1:
            log.error("The %s job failed: %s", name, error, exc_info=not isinstance(error, AggregatorError))

    def forget(self, name: str) -> None:
        self[name] = 0
