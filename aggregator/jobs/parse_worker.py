"""Parsing one reply, and a child process that does it for each reply on its standard input."""

import logging
import os
import pickle
import resource
import signal
import sys
from contextlib import suppress

from aggregator.errors import FeedError
from aggregator.feeds.document import ParsedFeed

log = logging.getLogger(__name__)

MAX_CPU_SECONDS = 60
MAX_MEMORY_BYTES = 1_500_000_000


def parse_or_explain(body: bytes, url: str, content_type: str) -> ParsedFeed | FeedError:
    from aggregator.feeds.parsing import parse_feed  # late: most polls have nothing to parse

    try:
        return parse_feed(body, url, content_type)
    except FeedError as error:
        return FeedError(str(error))  # without the traceback, whose frames hold the body
    except MemoryError:
        return FeedError("Reading this feed needs more memory than is allowed.")
    except Exception as error:
        log.exception("The feed parser failed")
        return FeedError(f"The parser failed on this feed ({type(error).__name__}).")


def serve() -> None:
    """Runs until standard input closes, so it ends with its parent however that dies."""
    os.nice(5)  # pages come first
    with suppress(ValueError, OSError):  # the limit may be lower already, or not supported
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    results, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must not corrupt the results
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            task = pickle.load(sys.stdin.buffer)
            signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)  # its signal ends the process
            pickle.dump(parse_or_explain(*task), results, pickle.HIGHEST_PROTOCOL)
            results.flush()


if __name__ == "__main__":
    serve()
