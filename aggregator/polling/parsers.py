"""Parsing a poll's replies: here while they are few and small, and on every core once they are not."""

from concurrent.futures import Future

from aggregator.cores import usable_cores
from aggregator.errors import FeedError
from aggregator.feeds.document import ParsedFeed
from aggregator.polling.parse_worker import parse_or_explain
from aggregator.processes.pool import Pool
from aggregator.values.recipes import Recipe

IN_PROCESS_BYTES = 1_000_000  # parsing this much costs about what starting a process does
_MAX_PROCESSES = 4

Parsing = Future[ParsedFeed | FeedError]


class Parsers(Pool[ParsedFeed | FeedError]):
    def __init__(self) -> None:
        super().__init__("aggregator.polling.parse_worker", min(usable_cores(), _MAX_PROCESSES), _failure)
        self._in_process_bytes_left = IN_PROCESS_BYTES

    def isolate(self) -> None:
        """Parse everything from now on in a child process, where a crash costs only that feed."""
        self._in_process_bytes_left = -1

    def parse(self, body: bytes, url: str, content_type: str) -> Parsing:
        self._in_process_bytes_left -= len(body)
        if self._in_process_bytes_left < 0:
            return self.call(body, url, content_type)
        parsing = Parsing()
        parsing.set_result(parse_or_explain(body, url, content_type))
        return parsing

    def scrape(self, body: bytes, url: str, content_type: str, recipe: Recipe) -> Parsing:
        return self.call(body, url, content_type, recipe)


def _failure(error: OSError | None) -> FeedError:
    if error:
        return FeedError(f"A process to read this feed could not be started: {error.strerror}.")
    return FeedError("The parser crashed on this feed, or went past its limit of time or memory.")
