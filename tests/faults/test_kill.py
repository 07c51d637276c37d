"""kill -9 at seeded moments of polling and grouping, in turn of the server and of `poll`."""

import os
import random
import re
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx

from aggregator.polling.poll import poll_feeds
from aggregator.store.engine.database import sqlite_path
from aggregator.store.engine.migrate import open_database
from aggregator.store.feeds.polling import change_feed, feeds_to_poll
from aggregator.stories.group import group_items
from tests.support.factory import NOON
from tests.support.newsroom import assert_complete, assert_sound, query, ungrouped
from tests.support.web import Client

ROUNDS = int(os.environ.get("FAULT_ROUNDS", "10"))
STAGES = ("polling", "scoring", "linking", "done")
LONGEST_DELAY = {"polling": 0.4, "scoring": 0.8, "linking": 0.02}  # seconds: about how long each takes


class Reader:
    """Reads and stars through the site, and remembers what the server acknowledged."""

    def __init__(self, settings, seed):
        self.settings, self.random = settings, random.Random(seed)
        self.acknowledged = {"read": set(), "star": set()}
        self.started = threading.Event()

    def mark_until_cut_off(self, url):
        with Client(url) as client, suppress(httpx.TransportError):
            client.csrf_token = re.search(r'name="csrf_token" value="(.+?)"', client.get("/").text)[1]
            while True:
                mark = self.random.choice(["read", "star"])
                entry = self.random.choice(
                    query(self.settings, "SELECT id FROM entries ORDER BY -id LIMIT 200")
                )
                assert client.submit(f"/stories/{entry}/mark/{mark}").status_code == 303
                self.acknowledged[mark].add(entry)
                self.started.set()
                time.sleep(0.03)

    def assert_nothing_lost(self):
        read = "SELECT id FROM entries WHERE read_at IS NOT NULL AND NOT story_unread"
        starred = "SELECT id FROM entries WHERE starred_at IS NOT NULL"
        assert self.acknowledged["read"] - set(query(self.settings, read)) == set()
        assert self.acknowledged["star"] - set(query(self.settings, starred)) == set()


def stage(settings, newsroom):
    if query(settings, "SELECT count(*) FROM items") != [len(newsroom.published)]:
        return "polling"
    if query(settings, "SELECT id FROM items WHERE NOT scored LIMIT 1"):
        return "scoring"
    return "linking" if ungrouped(settings) else "done"


def is_writing(settings):
    with closing(sqlite3.connect(sqlite_path(settings), timeout=0)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def wait_until(condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.002)


def kill_during(target, process, settings, newsroom, chance):
    delay, mid_write = chance.uniform(0, LONGEST_DELAY[target]), chance.random() < 0.7
    assert newsroom.asked.wait(120)
    newsroom.open.set()
    wait_until(lambda: STAGES.index(stage(settings, newsroom)) >= STAGES.index(target))
    time.sleep(delay)
    if mid_write:
        wait_until(lambda: is_writing(settings) or stage(settings, newsroom) == "done")
    process.kill()
    assert "Traceback" not in process.communicate(timeout=120)[1]  # which also waits for its children


def restart(settings):
    """Does what is due, as the next start would, and then makes every feed due again."""
    with closing(open_database(settings)) as database:
        assert poll_feeds(database, settings).failed == 0
        group_items(database, settings)
        with database.write() as db:
            for feed in feeds_to_poll(db, None):
                change_feed(db, feed.id, {"next_poll_at": NOON})


def test_nothing_is_lost_or_doubled_by_a_kill(start, settings, database, newsroom, seed):
    chance, reader, killed_while = random.Random(seed), Reader(settings, seed), Counter()
    database.close()  # so that each restart has to recover the log
    restart(settings)

    for number in range(ROUNDS):
        newsroom.publish(chance.randint(1, 6))
        newsroom.asked.clear()
        newsroom.open.clear()
        target = STAGES[number % 3]
        if number % 2:
            kill_during(target, start("poll", "--all"), settings, newsroom, chance)
        else:
            server = start("serve", "--port", "0")
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            reader.started.clear()
            with ThreadPoolExecutor() as pool:
                marking = pool.submit(reader.mark_until_cut_off, url)
                try:
                    wait_until(lambda marking=marking: reader.started.is_set() or marking.done())
                    kill_during(target, server, settings, newsroom, chance)
                finally:
                    server.kill()
            marking.result()
        killed_while[stage(settings, newsroom)] += 1
        assert_sound(settings)

        restart(settings)

        assert_complete(settings, newsroom)
        reader.assert_nothing_lost()

    marks = {mark: len(entries) for mark, entries in reader.acknowledged.items()}
    print(f"Killed while {dict(killed_while)}; {len(newsroom.published)} items; acknowledged {marks}")
    assert killed_while["done"] < ROUNDS and all(marks.values())
    assert query(settings, "SELECT id FROM entries WHERE story_id != id LIMIT 1"), "no story ever formed"
