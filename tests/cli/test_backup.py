import sqlite3
import threading
from contextlib import closing

import pytest

from aggregator.store.engine.backup import back_up
from aggregator.store.engine.database import sqlite_path
from aggregator.store.reading.stories import every_story


@pytest.fixture
def feed(make):
    return make.feed(make.user())


def test_a_backup_taken_during_writes_is_consistent(settings, make, feed, tmp_path):
    done = threading.Event()

    def keep_writing():
        while not done.is_set():
            make.item(feed)

    make.item(feed)
    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        for number in range(5):
            back_up(sqlite_path(settings), tmp_path / f"{number}.db")
    finally:
        done.set()
        writer.join()

    counts = "(SELECT count(*) FROM items), (SELECT count(*) FROM entries), unread_overall"
    for number in range(5):
        with closing(sqlite3.connect(tmp_path / f"{number}.db")) as copy:
            items, entries, unread = copy.execute(f"SELECT {counts} FROM subscriptions").fetchone()
        assert items == entries == unread > 0


def test_restoring_under_a_running_process_keeps_what_it_replaces(database, settings, make, cli, tmp_path):
    alice = make.user()
    feed = make.feed(alice)
    make.item(feed, "Before")
    cli("backup", tmp_path / "copy.db")
    lost = make.item(feed, "After")

    cli("restore", tmp_path / "copy.db")

    with database.read() as db:
        assert [story.lead.title for story in every_story(db, alice.id)] == ["Before"]
    assert make.item(feed) > lost
    (kept,) = (settings.data_dir / "backups").iterdir()
    cli("restore", kept)
    assert [item["title"] for item in cli.rows("items")] == ["Before", "After"]


def test_a_damaged_database_can_be_restored_over(database, settings, make, feed, cli, tmp_path):
    make.item(feed, "Saved")
    cli("backup", tmp_path / "copy.db")
    database.close()
    sqlite_path(settings).write_bytes(b"rubble" * 1000)

    cli("restore", tmp_path / "copy.db")

    assert [item["title"] for item in cli.rows("items")] == ["Saved"]
    assert [path.read_bytes() for path in (settings.data_dir / "backups").iterdir()] == [b"rubble" * 1000]


def from_the_future(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "not a usable backup"),
        (lambda path: path.write_bytes(b""), "not an Aggregator backup"),
        (lambda path: path.unlink(), "no such file"),
        (from_the_future, "newer Aggregator"),
    ],
)
def test_a_bad_backup_is_refused_and_nothing_changes(settings, make, feed, cli, tmp_path, spoil, cause):
    back_up(sqlite_path(settings), tmp_path / "copy.db")
    spoil(tmp_path / "copy.db")
    make.item(feed, "Still here")

    assert cause in cli("restore", tmp_path / "copy.db", status=1).stderr
    with closing(sqlite3.connect(sqlite_path(settings))) as live:
        assert live.execute("SELECT title FROM items").fetchall() == [("Still here",)]


def test_a_backup_cannot_overwrite_the_database(settings, feed, cli):
    assert "database itself" in cli("backup", sqlite_path(settings), status=1).stderr


def test_a_backup_replaces_an_earlier_one_but_no_other_file(settings, feed, cli, tmp_path):
    back_up(sqlite_path(settings), tmp_path / "copy.db")
    back_up(sqlite_path(settings), tmp_path / "copy.db")
    (tmp_path / "feeds.opml").write_text("<opml/>")

    assert "not an earlier backup" in cli("backup", tmp_path / "feeds.opml", status=1).stderr
    assert (tmp_path / "feeds.opml").read_text() == "<opml/>"
