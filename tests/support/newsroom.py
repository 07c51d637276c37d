"""Healthy feeds that keep publishing, and the checks that a database holds them whole."""

import random
import sqlite3
import threading
from collections import Counter
from contextlib import ExitStack, closing
from datetime import timedelta
from email.utils import format_datetime

from aggregator.store.engine.database import sqlite_path
from tests.support.factory import NOON
from tests.support.http import Server, reply

HOSTS = 4
LISTED = 30  # a feed lists only its latest items
COMMON_WORD = "bulletin"
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class Newsroom(ExitStack):
    """Some items retell another feed's, so that there are stories to form."""

    def __init__(self, feeds, seed, padding=0):
        super().__init__()
        self.random = random.Random(seed)
        self.servers = [self.enter_context(Server(f"127.0.0.{1 + number}")) for number in range(HOSTS)]
        self.urls = [self.add(number, f"/feed/{number}", self._answer) for number in range(feeds)]
        self.published = []  # every item's address
        self.asked = threading.Event()
        self.open = threading.Event()  # clear it to hold all replies back
        self.open.set()
        self._items = [[] for _ in range(feeds)]
        self._padding = padding
        self._now = NOON

    def add(self, number, path, behaviour):
        return self.servers[number % HOSTS].add(path, behaviour)

    def requests(self):
        return Counter(seen.path for server in self.servers for seen in server.requests)

    def publish(self, count):
        """Add `count` items to every feed."""
        for _ in range(count):
            self._now += timedelta(minutes=30)
            event = self._words(40)
            for feed, items in enumerate(self._items):
                words = event + self._words(5) if self.random.random() < 0.3 else self._words(45)
                url = f"https://paper{feed}.example.org/{len(items)}"
                items.append(
                    f"<item><title>{' '.join(words[:8])}</title><link>{url}</link>"
                    f"<pubDate>{format_datetime(self._now)}</pubDate>"
                    f"<description>{' '.join(words)} {COMMON_WORD}.</description></item>"
                )
                self.published.append(url)

    def _words(self, count):
        return ["".join(self.random.choices(_SYLLABLES, k=3)) for _ in range(count)]

    def _answer(self, exchange):
        self.asked.set()
        self.open.wait(60)
        feed = int(exchange.path.rpartition("/")[2])
        items = self._items[feed]
        listed = "".join(reversed(items[-LISTED:])) + " " * self._padding
        body = f'<rss version="2.0"><channel><title>Paper {feed}</title>{listed}</channel></rss>'
        reply(body, etag=f'"{len(items)}"')(exchange)


def query(settings, statement):
    """The first column, read on a connection of its own and by none of the code under test."""
    with closing(sqlite3.connect(sqlite_path(settings), timeout=60)) as connection:
        return [row[0] for row in connection.execute(statement)]


def assert_sound(settings):
    """What must hold at every moment, however the last process ended."""
    assert query(settings, "PRAGMA integrity_check") == ["ok"]
    assert query(settings, "PRAGMA foreign_key_check") == []
    stored = query(settings, "SELECT id FROM items ORDER BY id")
    assert query(settings, "SELECT item_id FROM item_bodies ORDER BY item_id") == stored
    assert query(settings, "SELECT item_id FROM entries ORDER BY item_id") == stored
    assert query(settings, f"SELECT rowid FROM item_search('{COMMON_WORD}') ORDER BY rowid") == stored
    assert query(settings, "SELECT url FROM items GROUP BY url HAVING count(*) > 1") == []
    assert query(settings, "SELECT story_id FROM entries GROUP BY story_id HAVING min(id) != story_id") == []
    unread = query(settings, "SELECT count(DISTINCT story_id) FROM entries WHERE story_unread")
    assert query(settings, "SELECT sum(unread_overall) FROM subscriptions") == unread


def ungrouped(settings):
    waiting = "SELECT count(*) FROM entries JOIN items ON items.id = item_id WHERE NOT (scored AND linked)"
    return query(settings, waiting)[0]


def assert_complete(settings, newsroom):
    """Every item is there exactly once, and has been through grouping."""
    assert_sound(settings)
    assert sorted(query(settings, "SELECT url FROM items")) == sorted(newsroom.published)
    assert ungrouped(settings) == 0
