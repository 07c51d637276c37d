"""Workers poll and group a load server's feeds on PostgreSQL: one, several, and several with one killed.

    python -m benchmarks.cluster PATH/TO/feed_server.py

It starts a cluster of its own, with the default durability, and exits 1 unless every check holds.
"""

import argparse
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from aggregator.clock import utc_now
from aggregator.library.following import subscribe
from aggregator.settings import Settings
from aggregator.store.accounts.users import create_user
from aggregator.store.engine.database import Database
from aggregator.store.feeds.pictures import postpone_icon
from benchmarks.distance import at_a_distance
from tests.support.postgres import Cluster
from tests.support.workers import eventually, kill_with_children

FOLLOWERS = 2  # of each feed
PHASES = {
    "polled": "SELECT count(*) FROM feeds WHERE succeeded_at IS NULL",
    "scored": "SELECT count(*) FROM items WHERE NOT scored",
    "in stories": "SELECT count(*) FROM entries WHERE NOT linked",
    "in topics": "SELECT count(*) FROM entries WHERE NOT topic_judged",
}
FAULTS = {
    "followers who lack an item": """
        SELECT count(*) FROM subscriptions s JOIN items i USING (feed_id)
        WHERE NOT EXISTS (SELECT FROM entries WHERE item_id = i.id AND user_id = s.user_id)""",
    "items not in the search index": """
        SELECT count(*) FROM items WHERE NOT EXISTS (SELECT FROM item_search WHERE item_id = id)""",
    "entries in no story of their user's": """
        SELECT count(*) FROM entries e WHERE NOT linked OR NOT EXISTS (
            SELECT FROM entries WHERE id = e.story_id AND story_id = id AND user_id = e.user_id)""",
    "stories without exactly one lead": """
        SELECT count(*) FROM (
            SELECT FROM entries GROUP BY story_id HAVING count(*) FILTER (WHERE heads = 3) != 1) AS wrong""",
    "difference between unread counts and stories": """
        SELECT abs((SELECT sum(unread_overall) FROM subscriptions) - count(DISTINCT story_id))
        FROM entries""",
    "stories in more than one topic": """
        SELECT count(*) FROM (
            SELECT FROM entries GROUP BY story_id HAVING count(DISTINCT topic_id) > 1) AS wrong""",
    "deadlocks": "SELECT sum(deadlocks) FROM pg_stat_database",
}


def download(url):
    with build_opener(ProxyHandler({})).open(url, timeout=60) as reply:
        return reply.read().decode()


def start(stack, line, **options):
    process = stack.enter_context(subprocess.Popen(line, text=True, **options))
    stack.callback(kill_with_children, process)
    return process


def serve_feeds(stack, options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    given = {"feeds": options.feeds, "items": options.items, "days": options.days, "hosts": 250, "port": port}
    given |= {"latency-ms": 100, "max-seconds": 86_400}
    line = [sys.executable, options.feed_server, *(f"--{name}={value}" for name, value in given.items())]
    listing = start(stack, line, stdout=subprocess.PIPE).stdout.readline().strip()
    return re.findall(r'xmlUrl="([^"]+)"', download(listing))


def follow(url, feed_urls, user_count):
    now = utc_now()
    with closing(Database(Settings(database_url=url))) as database, database.write() as db:
        users = [create_user(db, f"reader{number}", now) for number in range(user_count)]
        for number, feed_url in enumerate(feed_urls):
            for offset in range(FOLLOWERS):
                feed = subscribe(
                    db, users[(number + offset) % user_count].id, feed_url, now, allow_private=True
                )
            postpone_icon(db, feed.feed_id, now + timedelta(days=1))  # their sites are invented


def start_worker(stack, url):
    """Each has its own data folder, as on separate hosts: a dead one's leases must run out."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    settings = {"AGGREGATOR_DATABASE_URL": url, "AGGREGATOR_PAGES__FETCH": "never"}
    line = [sys.executable, "-m", "aggregator", "--data-dir", folder, "worker"]
    return folder, start(stack, line, env=os.environ | settings)


def kill_a_poller(workers, query):
    """Returns how many hosts it held."""
    held = Counter(holder for (holder,) in query("SELECT holder FROM leases WHERE name LIKE 'poll %'"))
    for folder, process in workers.items():
        if hosts := sum(held[path.name] for path in folder.glob("locks/*")):
            kill_with_children(process)
            return hosts
    return 0


def cpu_seconds(pid):
    """Of a process and all that it started, whether or not they have ended."""
    top, seconds = psutil.Process(pid), 0
    for process in (top, *top.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def watch(workers, query, options, kill):
    """Timed from the first claim, so that starting Python does not count."""
    eventually(lambda: query("SELECT name FROM leases"), 60 * options.minutes)
    began = time.monotonic()
    for phase, remaining in PHASES.items():
        while left := query(remaining)[0][0]:
            if (
                kill
                and phase == "polled"
                and left <= options.feeds / 2
                and (held := kill_a_poller(workers, query))
            ):
                print(f"{time.monotonic() - began:5.0f} s  killed a worker that held {held} hosts")
                kill = False
            if time.monotonic() - began > 60 * options.minutes:
                sys.exit(f"Gave up: {left} are not yet {phase}.")
            time.sleep(0.5)
        seconds = time.monotonic() - began
        print(f"{seconds:5.0f} s  all {phase}: {options.feeds / seconds:.1f} feeds a second")
    if kill:
        sys.exit("The poll ended before a worker could be killed. Use more feeds.")


def check(query, feed_urls):
    with ThreadPoolExecutor(32) as pool:
        bodies = "".join(pool.map(download, feed_urls))
    published = Counter(re.findall(r"<item>.*?<link>(.*?)</link>", bodies))
    stored = Counter(url for (url,) in query("SELECT url FROM items"))
    entries, stories = query("SELECT count(*), count(DISTINCT story_id) FROM entries")[0]
    print(f"{published.total():,} items published, {stored.total():,} stored")
    print(f"{entries:,} entries in {stories:,} stories")
    print("database:", query("SELECT pg_size_pretty(pg_database_size(current_database()))")[0][0])
    faults = {
        "items missing": (published - stored).total(),
        "items stored twice, or never published": (stored - published).total(),
    } | {name: query(statement)[0][0] for name, statement in FAULTS.items()}
    for name, count in faults.items():
        print(f"{count:5}  {name}")
    return not any(faults.values())


def run(cluster, feed_urls, options, worker_count, kill):
    with ExitStack() as stack:
        url = stack.enter_context(cluster.database())
        query = partial(cluster.execute, url=url)
        follow(url, feed_urls, options.users)
        print(f"\nworkers: {worker_count}, feeds: {len(feed_urls):,}, users: {options.users}")
        if options.delay_ms:
            url = stack.enter_context(at_a_distance(cluster, url, options.delay_ms / 1000))
        workers = dict(start_worker(stack, url) for _ in range(worker_count))
        before = cpu_seconds(cluster.pid)
        watch(workers, query, options, kill)
        if not kill:
            working = sum(cpu_seconds(process.pid) for process in workers.values())
            print(f"CPU: {working:.0f} s in workers, {cpu_seconds(cluster.pid) - before:.0f} s in PostgreSQL")
        print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        return check(query, feed_urls)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("feed_server", type=Path)
    defaults = {"workers": 2, "feeds": 5000, "users": 100, "items": 3, "days": 3, "minutes": 30}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=int, default=default, help="default: %(default)s")
    parser.add_argument("--delay-ms", type=int, help="of each message from a worker to the database")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(durable=True))
        feed_urls = serve_feeds(stack, options)
        runs = (1, False), (options.workers, False), (options.workers, True)
        return 0 if all(run(cluster, feed_urls, options, *each) for each in runs) else 1


if __name__ == "__main__":
    sys.exit(main())
