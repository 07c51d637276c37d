"""One time limit for every step of a request."""

import time

from aggregator.errors import FetchError


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def remaining(self) -> float:
        """The seconds left. Raises when there are none."""
        left = self._end - time.monotonic()
        if left <= 0:
            raise self.error()
        return left

    def extend(self, seconds: float) -> None:
        self._end += seconds

    def error(self) -> FetchError:
        return FetchError(f"The server did not finish answering within {self._seconds:g} seconds.")
