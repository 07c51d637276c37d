"""Compare the feed and OPML readers with feedparser and listparser, on a folder of real files.

pip install listparser
python benchmarks/parsers.py ../shared/data
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import listparser

from aggregator.feeds.addresses import feed_address
from aggregator.feeds.document import RawFeed
from aggregator.feeds.envelope import feed_markup
from aggregator.feeds.malformed import read_malformed
from aggregator.feeds.opml import read_feed_list
from aggregator.feeds.parsing import clean_feed
from aggregator.feeds.well_formed import read_well_formed
from aggregator.textfiles import decode_text


def cpu_seconds(read: Callable[[str], RawFeed | None], bodies: list[bytes]) -> float:
    """From bytes to clean items."""
    start = time.process_time()
    for body in bodies:
        raw = read(feed_markup(decode_text(body))[0])
        assert raw, "the comparison needs well-formed feeds"
        clean_feed(raw, "https://example.org/")
    return time.process_time() - start


def compare_feed_readers(files: list[Path]) -> None:
    bodies = [file.read_bytes() for file in files]
    quick, forgiving = (
        min(cpu_seconds(read, bodies) for _ in range(3)) for read in (read_well_formed, read_malformed)
    )
    print(f"{len(files)} feeds: lxml {quick:.2f} s, feedparser {forgiving:.2f} s")


def compare_list_readers(files: list[Path]) -> None:
    total = missing = renamed = 0
    for data in map(Path.read_bytes, files):
        theirs = {
            feed_address(feed.url): " ".join(feed.title.split())
            for feed in listparser.parse(data).feeds[::-1]
        }
        for feed in read_feed_list(data).feeds:
            total += 1
            missing += feed.url not in theirs
            renamed += bool(feed.title) and theirs.get(feed.url, feed.title) != feed.title
    print(f"{len(files)} lists, {total} feeds: listparser misses {missing} and gives {renamed} another title")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    compare_feed_readers(sorted(folder.glob("feeds/*/*.xml")))
    compare_list_readers(sorted(folder.glob("opml/*.opml")))
