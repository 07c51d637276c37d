import sqlite3

import pytest

from aggregator.errors import StorageError
from aggregator.settings import Settings
from aggregator.store.engine.database import Database


def test_a_sqlite_that_is_too_old_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")

    with pytest.raises(StorageError, match=r"needs SQLite 3\.35 or later.* has 3\.34\.1.*PostgreSQL"):
        Database(Settings(data_dir=tmp_path / "data"))
    assert not (tmp_path / "data").exists()
