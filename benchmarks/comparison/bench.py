"""What the rows share: scratch folders, feed servers, and the stores after a first poll."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from aggregator.feeds.opml import read_feed_list
from comparison.programs import Aggregator, Newsboat, Reader

FEEDS = 200
ITEMS = 50  # in each feed, unless a row says otherwise
DAYS = 3  # that those items span


class Feeds(NamedTuple):
    urls: list[str]
    items: int  # in all

    @property
    def advance_url(self) -> str:
        """Each request to it adds an item to every tenth feed."""
        return self.urls[0].partition("/feed/")[0] + "/advance"

    def publish(self, items: int) -> "Feeds":
        for _ in range(10 * items // len(self.urls)):
            urlopen(self.advance_url).close()
        return Feeds(self.urls, self.items + items)


@dataclass
class Bench:
    shared: Path
    scratch: Path
    repeats: int
    stack: ExitStack

    def folder(self) -> Path:
        """An empty one, removed at the end of the run."""
        return Path(self.stack.enter_context(tempfile.TemporaryDirectory(dir=self.scratch, prefix="run-")))

    def ours(self, feeds: Feeds) -> Aggregator:
        return Aggregator(self.folder()).subscribe(feeds.urls)

    def reader(self, feeds: Feeds) -> Reader:
        return Reader(self.folder(), self.scratch).subscribe(feeds.urls)

    def newsboat(self, feeds: Feeds) -> Newsboat:
        return Newsboat(self.folder()).subscribe(feeds.urls)

    def copy_of(self, folder: Path) -> Path:
        return shutil.copytree(folder, self.folder(), dirs_exist_ok=True)

    @contextmanager
    def feed_server(
        self, items: int = ITEMS, days: int = DAYS, port: int = 8401, feeds: int = FEEDS
    ) -> Iterator[Feeds]:
        options = f"--feeds {feeds} --items {items} --days {days} --port {port} --max-seconds 7200".split()
        line = [sys.executable, self.shared / "tools" / "feed_server.py", *options]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                with urlopen(server.stdout.readline().strip()) as reply:
                    urls = [feed.url for feed in read_feed_list(reply.read()).feeds]
                yield Feeds(urls, feeds * items)
            finally:
                server.terminate()

    @cached_property
    def feeds(self) -> Feeds:
        """The usual feeds, which never change."""
        return self.stack.enter_context(self.feed_server(port=8400))

    @cached_property
    def polled_ours(self) -> Aggregator:
        ours = self.ours(self.feeds)
        ours.poll(self.feeds.items)
        return ours

    @cached_property
    def polled_reader(self) -> Reader:
        reader = self.reader(self.feeds)
        reader.poll(self.feeds.items)
        return reader
