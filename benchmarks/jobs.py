"""Each background job under a heavy load: its longest hold on the write lock, and how soon SIGTERM ends it.

    python -m benchmarks.jobs

For the second figure, `serve` runs that job alone on a copy of the data, while every server is silent.
First it imports 2,000 and 20,000 feeds, to show how that grows.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from email.utils import format_datetime
from pathlib import Path

from aggregator.background.tasks import TASKS
from aggregator.clock import utc_now
from aggregator.digest.choices import change_plan
from aggregator.library.subscribe import import_feeds
from aggregator.search.rules import Condition, Field
from aggregator.settings import Settings
from aggregator.store.accounts.users import create_user, save_preferences
from aggregator.store.discovery.site_visits import allow_visits
from aggregator.store.engine.database import Database
from aggregator.store.engine.migrate import open_database
from aggregator.store.outputs.digests import Plan
from aggregator.store.outputs.webhooks import create_webhook
from aggregator.store.reading.read_state import mark_stories_read, star_entries
from benchmarks.timed_database import TimedDatabase
from tests.support.http import Server
from tests.support.mail import mail_server

FEEDS, ITEMS, ARCHIVE_ITEMS, USERS = 100, 30, 5000, 2
SECONDS_BEFORE_SIGTERM = 6
SERVE_ONE_JOB = """
import runpy, sys
from aggregator.background import tasks
name = sys.argv.pop(1)
tasks.TASKS = [task for task in tasks.TASKS if task.name == name]
runpy.run_module("aggregator", run_name="__main__")
"""


class Web:
    """Feeds, and a second site that they cite. Both fall silent while `open` is clear."""

    def __init__(self, server, cited):
        self.server, self.cited, self.open = server, cited, threading.Event()
        self.random = random.Random(1)
        self.words = ["".join(self.random.choices("abcdefghiklmnoprstu", k=7)) for _ in range(30_000)]
        self.events = [self.random.choices(self.words, k=60) for _ in range(FEEDS * ITEMS // 3)]
        sizes = [ITEMS] * FEEDS + [ARCHIVE_ITEMS]
        self.urls = [self.add(server, f"/feed/{key}", self.feed(key, size)) for key, size in enumerate(sizes)]
        for path in ("/hook", "/favicon.ico", "/robots.txt"):
            self.add(server, path, b"")
            self.add(cited, path, b"")

    def add(self, server, path, body):
        return server.add(path, lambda exchange: self.open.wait() and exchange.send(200, body))

    def feed(self, key, size):
        items = []
        for number in range(size):
            is_archive = size == ARCHIVE_ITEMS
            words = [] if is_archive else self.random.choice(self.events)
            words = words + self.random.choices(self.words, k=80)
            age = timedelta(hours=6 * number if is_archive else self.random.uniform(0, 48))
            link = f'<a href="{self.cited.url(f"/story/{key}/{number}")}">{words[9]}</a>'
            items.append(
                f"<item><title>{' '.join(words[:8])}</title>"
                f"<link>{self.server.url(f'/a/{key}/{number}')}</link>"
                f"<pubDate>{format_datetime(utc_now() - age)}</pubDate>"
                f"<description><![CDATA[<p>{' '.join(words)} {link}.</p>]]></description></item>"
            )
        return f'<rss version="2.0"><channel><title>{key}</title>{"".join(items)}</channel></rss>'.encode()


def prepare(name, database, users):
    """Give the job something to do."""
    now = utc_now()
    with database.write() as db:
        for user in users:
            own = list(db.exec_driver_sql(f"SELECT id FROM entries WHERE user_id = {user.id}").scalars())
            if name == "digest":
                change_plan(db, user, Plan(True, "reader@example.org"), now)
                db.exec_driver_sql(f"UPDATE digests SET due_at = {int(now.timestamp() * 1e6)}")
            elif name == "discover":
                star_entries(db, user.id, own[:20], now)
                allow_visits(db, user.id, True, now)
                db.exec_driver_sql("DELETE FROM page_requests")
            elif name == "expire":
                save_preferences(db, user.id, replace(user.preferences, expire_days=7))
            elif name == "prune":
                mark_stories_read(db, user.id, own, now)
        if name in ("expire", "prune"):
            for table in ("entries", "items"):
                db.exec_driver_sql(f"UPDATE {table} SET arrived_at = 0")


def seconds_to_stop(name, options, folder):
    copy = shutil.copytree(options["data_dir"], folder / name)
    variables = {
        f"AGGREGATOR_{section}__{key}".upper(): str(value)
        for section in ("pages", "smtp")
        for key, value in options[section].items()
    }
    line = [sys.executable, "-c", SERVE_ONE_JOB, name, "--data-dir", copy, "serve", "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, env=os.environ | variables, text=True) as serving:
        first = serving.stderr.readline()
        assert "is at" in first, first
        time.sleep(SECONDS_BEFORE_SIGTERM)
        serving.terminate()
        began = time.monotonic()
        serving.communicate()  # until its children have gone too
    shutil.rmtree(copy)
    return time.monotonic() - began


def time_import(folder, count):
    settings = Settings(data_dir=folder / f"import-{count}")
    with closing(open_database(settings)) as database, database.write() as db:
        user = create_user(db, "reader", utc_now())
    outlines = "".join(
        f'<outline text="Folder {key // 20}"><outline xmlUrl="https://{key}.example.org/feed"/></outline>'
        for key in range(count)
    )
    with closing(TimedDatabase(settings)) as database:
        began = time.process_time()
        report = import_feeds(database, user, f"<opml><body>{outlines}</body></opml>".encode(), utc_now())
        seconds = time.process_time() - began
    print(f"import of {report.added} feeds: {seconds:.1f} s of CPU, longest write {database.longest:.2f} s")


def main(folder, web, mail):
    for count in (2000, 20_000):
        time_import(folder, count)
    smtp = {"host": "127.0.0.1", "security": "none", "sender": "news@example.org"}
    options = {"data_dir": folder / "data", "pages": {"fetch": "always"}}
    settings = Settings(**options, smtp=smtp | {"port": mail.smtp.port})
    options["smtp"] = smtp | {"port": web.server.port}  # which never greets
    with closing(open_database(settings)) as database:
        with database.write() as db:
            users = [create_user(db, f"reader{key}", utc_now(), is_admin=True) for key in range(USERS)]
            for user in users:
                create_webhook(db, user.id, web.server.url("/hook"), Condition(Field("title"), "", False))
        for user in users:
            import_feeds(database, user, "\n".join(web.urls).encode(), utc_now())
    print("job        longest write (CPU)   SIGTERM to exit")
    for task in TASKS:
        with closing(Database(settings)) as database:
            prepare(task.name, database, users)
        web.open.clear()
        stopping = seconds_to_stop(task.name, options, folder)
        web.open.set()
        with closing(TimedDatabase(settings)) as database:
            task.run(database, settings, threading.Event())
        print(
            f"{task.name:10} {database.longest:6.2f} s ({database.longest_cpu:.2f} s) {stopping:12.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as made,
        Server() as feeds,
        Server("127.0.0.2") as other,
        mail_server() as mail,
    ):
        main(Path(made), Web(feeds, other), mail)
