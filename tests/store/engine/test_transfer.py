from contextlib import closing
from datetime import date

import pytest
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Date,
    Float,
    Integer,
    LargeBinary,
    Text,
    delete,
    insert,
    select,
)

from aggregator.errors import InputError, StorageError
from aggregator.search.query import parse_query
from aggregator.settings import Settings
from aggregator.store.accounts.users import list_users
from aggregator.store.engine.migrate import open_database
from aggregator.store.reading.search import search
from aggregator.store.tables import whole_schema
from aggregator.store.tables.base import Time
from aggregator.store.tables.users import users
from tests.support.factory import NOON, Factory

transfer = pytest.importorskip("aggregator.store.engine.transfer", exc_type=ImportError)
pytestmark = pytest.mark.sqlite_only  # the source

AWKWARD = {
    Time: NOON,
    Boolean: True,
    Date: date(2026, 3, 2),
    Float: 0.1 + 0.2,
    JSON: {"z": ["\t\\N", None, "\0"], "a": 1e-7},
    LargeBinary: bytes(range(256)),
    Text: "\\N\ttab\r\nline \\. 港 🎉 'quoted'",
    BigInteger: 2**62,
    Integer: 7,
}


@pytest.fixture
def target(postgresql_url):
    with closing(open_database(Settings(database_url=postgresql_url))) as target:
        yield target


def copy(source, target, progress=lambda done, total: None):
    return transfer.copy_installation(source, target, progress)


def rows(database):
    with database.read() as db:
        return {
            table.name: db.execute(select(table).order_by(*table.primary_key)).all()
            for table in whole_schema().sorted_tables
        }


def is_empty(database):
    return not any(rows(database).values())


def test_every_table_and_kind_of_value_arrives_unchanged(database, make, target):
    make.item(make.feed(make.user(), folder="Town"))
    with database.write() as db:
        for table in whole_schema().sorted_tables:
            if not db.execute(select(table)).first():
                db.execute(insert(table).values({column: _awkward(db, column) for column in table.c}))

    counts = copy(database, target)

    assert rows(target) == rows(database)
    assert counts.keys() == whole_schema().tables.keys() and all(counts.values())


def _awkward(db, column):
    for key in column.foreign_keys:
        return db.scalar(select(key.column))
    return next(value for kind, value in AWKWARD.items() if isinstance(column.type, kind))


def test_the_copy_can_be_searched_and_gives_out_no_id_again(database, make, target):
    alice, gone = make.user(), make.user()
    feed = make.feed(alice)
    entry = make.item(feed, "Fer\0ry strike", "Crews in Zürich return")
    with database.write() as db:
        db.execute(delete(users).filter_by(id=gone.id))

    copy(database, target)

    with target.read() as db:
        assert [hit.entry.id for hit in search(db, alice.id, parse_query("zurich strike")).hits] == [entry]
    later = Factory(target)
    assert later.user("bob").id == gone.id + 1
    assert later.item(later.feed(alice, "https://new.example.org/")) == entry + 1


def test_a_target_with_rows_is_refused_untouched(database, make, target):
    make.user("alice")
    Factory(target).user("bob")

    with pytest.raises(InputError, match="not empty"):
        copy(database, target)

    with target.read() as db:
        assert [user.name for user in list_users(db)] == ["bob"]


@pytest.mark.parametrize("damage", ["UPDATE entries SET read_at = 1", "DELETE FROM item_search"])
def test_a_copy_that_differs_is_undone(database, make, target, monkeypatch, damage):
    make.item(make.feed(make.user()))
    index = transfer._index_items
    monkeypatch.setattr(
        transfer, "_index_items", lambda old, new: (index(old, new), new.exec_driver_sql(damage))
    )

    with pytest.raises(StorageError, match="undone"):
        copy(database, target)

    assert is_empty(target)


def test_a_source_that_is_still_in_use_is_noticed(database, make, target):
    make.user()

    with pytest.raises(InputError, match="Stop the server"):
        copy(database, target, progress=lambda done, total: done == total and make.user())

    assert is_empty(target)
