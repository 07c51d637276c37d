"""The large stores, made once and kept in the scratch folder. Ours are made anew when the schema changes.

Polling that many items would take reader many minutes, so each store repeats the rows of a real
first poll, three days apart. That of 100,000 items has every body and a whole search index, on both sides.
In that of 1,000,000, the further items are not in the index, and only the newest have bodies.
"""

import shutil
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from aggregator.crawling.link_graph import update_link_graph
from aggregator.resources import MIGRATIONS
from aggregator.settings import Settings
from aggregator.store.engine.migrate import open_database
from aggregator.store.grouping.scoring import load_headers
from aggregator.store.items.items import load_bodies
from aggregator.store.items.search_index import Indexed, index_items
from comparison.bench import DAYS, FEEDS, ITEMS, Bench
from comparison.programs import Aggregator, Reader
from comparison.results import say

_POLLED = FEEDS * ITEMS
_DAY = 86400 * 10**6  # in our store's unit of time
_TIMES = ("published_at", "arrived_at", "story_at")
_IDS = ("id", "item_id", "story_id", "topic_id")
_LISTED = ("items", "entries", "item_addresses")
_REPEATS = range(1, 10)


def large(bench: Bench) -> Aggregator:
    place = _place(bench, "large")
    if not place.exists():
        say("  making our store of 100,000 items")
        new = Aggregator(bench.copy_of(bench.polled_ours.folder))
        with closing(open_database(Settings(data_dir=new.folder))) as database:
            update_link_graph(database)  # or a server would, in the background
            _tenfold(new, (*_LISTED, "item_bodies"), DAYS)
            with database.write() as db:
                ids = range(1, _POLLED + 1)
                bodies, headers = load_bodies(db, ids), load_headers(db, ids)
                for shift in (repeat * _POLLED for repeat in _REPEATS):
                    index_items(db, [Indexed(h.id + shift, h.title, bodies[h.id].text) for h in headers])
        new.folder.rename(place)
    return Aggregator(place)


def huge(bench: Bench) -> Aggregator:
    place = _place(bench, "huge")
    if not place.exists():
        new = Aggregator(bench.copy_of(large(bench).folder))
        say("  making our store of 1,000,000 items")
        _tenfold(new, _LISTED, 10 * DAYS)
        with closing(sqlite3.connect(new.database)) as connection, connection:
            newest = {"item_id": f"item_id + {_REPEATS[-1] * 10 * _POLLED}"}
            _copy_rows(connection, "item_bodies", 10 * _POLLED, newest)
        new.expect(100 * _POLLED, "SELECT count(*) FROM entries")
        new.folder.rename(place)
    return Aggregator(place)


def readers_large(bench: Bench) -> Reader:
    place = bench.scratch / "reader-large"
    if not place.exists():
        say("  making reader's store of 100,000 items")
        new = Reader(bench.copy_of(bench.polled_reader.folder), bench.scratch)
        with closing(sqlite3.connect(new.database)) as connection, connection:
            connection.execute("ATTACH ? AS search", [f"{new.database}.search"])
            for repeat in _REPEATS:
                times = ("published", "first_updated", "first_updated_epoch", "last_updated", "recent_sort")
                earlier = {name: f"datetime({name}, '-{repeat * DAYS} days')" for name in times}
                _copy_rows(connection, "entries", _POLLED, earlier | {"id": f"id || '/{repeat}'"})
                _copy_rows(connection, "entries_search", _POLLED, {"_id": f"_id || '/{repeat}'"})
            connection.execute("DELETE FROM changes")  # the queue for its index
        new.expect(10 * _POLLED, "SELECT count(*) FROM entries")
        new.folder.rename(place)
    return Reader(place, bench.scratch)


def _tenfold(ours: Aggregator, tables: Iterable[str], days: int) -> None:
    """The rows move back in time and their repeats follow them, so that ids still grow with time."""
    count = ours.number("SELECT count(*) FROM entries")
    with closing(sqlite3.connect(ours.database)) as connection, connection:
        connection.execute("PRAGMA cache_size = -200000")
        for table in tables:
            times = [name for name in _columns(connection, table) if name in _TIMES]
            if times:
                earlier = ", ".join(f"{name} = {name} - {len(_REPEATS) * days * _DAY}" for name in times)
                connection.execute(f"UPDATE {table} SET {earlier}")
            for repeat in _REPEATS:
                ids = {name: f"{name} + {repeat * count}" for name in _IDS}
                later = {name: f"{name} + {repeat * days * _DAY}" for name in times}
                _copy_rows(connection, table, count, ids | later)
        for unread in ("unread_in_feed", "unread_in_folder", "unread_overall"):
            connection.execute(f"UPDATE subscriptions SET {unread} = 10 * {unread}")
        connection.execute("UPDATE counters SET value = 10 * value")
        connection.execute(f"UPDATE feeds SET next_poll_at = next_poll_at + {10_000 * _DAY}")


def _copy_rows(connection: sqlite3.Connection, table: str, count: int, changes: Mapping[str, str]) -> None:
    values = ", ".join(changes.get(name, name) for name in _columns(connection, table))
    connection.execute(f"INSERT INTO {table} SELECT {values} FROM {table} WHERE rowid <= {count}")


def _columns(connection: sqlite3.Connection, table: str) -> list[str]:
    return [name for _, name, *_ in connection.execute(f"PRAGMA table_info({table})")]


def _place(bench: Bench, name: str) -> Path:
    schema = b"".join(path.read_bytes() for path in sorted(MIGRATIONS.glob("versions/*.py")))
    place = bench.scratch / f"ours-{name}-{sha256(schema).hexdigest()[:8]}"
    for outdated in set(bench.scratch.glob(f"ours-{name}-*")) - {place}:
        shutil.rmtree(outdated)
    return place
