"""Parsing one reply, and a child process that does it for each reply on its standard input."""

import logging
from typing import TYPE_CHECKING

from aggregator.errors import FeedError
from aggregator.feeds.document import ParsedFeed
from aggregator.lazy import lazy
from aggregator.processes.limits import ended_after, limit_memory, lower_priority
from aggregator.processes.pool import answer_calls
from aggregator.values.recipes import Recipe

if TYPE_CHECKING:
    from aggregator.feeds.parsing import parse_feed
    from aggregator.polling.scraping import scrape
else:  # most polls have nothing to parse
    parse_feed = lazy("aggregator.feeds.parsing:parse_feed")
    scrape = lazy("aggregator.polling.scraping:scrape")

log = logging.getLogger(__name__)

MAX_CPU_SECONDS = 60
MAX_CPU_SECONDS_FOR_A_PAGE = 10
MAX_MEMORY_BYTES = 1_500_000_000


def parse_or_explain(
    body: bytes, url: str, content_type: str, recipe: Recipe | None = None
) -> ParsedFeed | FeedError:
    try:
        return scrape(body, url, content_type, recipe) if recipe else parse_feed(body, url, content_type)
    except FeedError as error:
        return FeedError(str(error))  # without the traceback, whose frames hold the body
    except MemoryError:
        return FeedError("Reading this feed needs more memory than is allowed.")
    except Exception as error:
        log.exception("The feed parser failed")
        return FeedError(f"The parser failed on this feed ({type(error).__name__}).")


def serve() -> None:
    lower_priority()
    limit_memory(MAX_MEMORY_BYTES)
    answer_calls(_parse_in_limited_time)


def _parse_in_limited_time(
    body: bytes, url: str, content_type: str, recipe: Recipe | None = None
) -> ParsedFeed | FeedError:
    with ended_after(MAX_CPU_SECONDS_FOR_A_PAGE if recipe else MAX_CPU_SECONDS):
        return parse_or_explain(body, url, content_type, recipe)


if __name__ == "__main__":
    serve()
