import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from aggregator.errors import StorageError
from aggregator.store.engine import migrate
from aggregator.store.engine.database import sqlite_path
from aggregator.store.tables import whole_schema

NEXT_REVISION = """
import sqlalchemy as sa
from alembic import op

revision = "9000"
down_revision = "{head}"

def upgrade():
    with op.batch_alter_table("users", recreate="always") as users:
        users.add_column(sa.Column("motto", sa.Text))
    {last_step}
"""


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def release(tmp_path, monkeypatch, make):
    """Stores a story, then makes a later version's migration known."""

    def release(last_step="pass"):
        make.item(make.feed(make.user()))
        folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        source = NEXT_REVISION.format(head=migrate.known_revisions()[-1], last_step=last_step)
        (folder / "versions" / "9000_next.py").write_text(source)
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)

    return release


def test_the_migrations_build_the_schema_that_the_code_uses(database):
    def is_declared(name, kind, _parents):
        return kind != "table" or not name.startswith(("item_search", "procrastinate"))

    with database.read() as db:
        context = MigrationContext.configure(db, opts={"include_name": is_declared})
        assert compare_metadata(context, whole_schema()) == []


@pytest.mark.sqlite_only
def test_an_upgrade_is_backed_up_first_and_rebuilding_a_table_loses_no_rows(settings, release):
    release()

    migrate.open_database(settings).close()

    (backup,) = (settings.data_dir / "backups").iterdir()
    assert query(backup, "SELECT * FROM alembic_version") == [(migrate.known_revisions()[-2],)]
    assert query(sqlite_path(settings), "SELECT motto FROM users") == [(None,)]
    assert query(sqlite_path(settings), "SELECT count(*) FROM entries") == [(1,)]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("last_step", ["op.execute('SELECT nothing')", "op.execute('DELETE FROM users')"])
def test_a_failed_upgrade_changes_nothing(settings, release, last_step):
    release(last_step)
    before = query(sqlite_path(settings), "SELECT * FROM users, alembic_version")

    with pytest.raises(StorageError):
        migrate.open_database(settings)

    assert query(sqlite_path(settings), "SELECT * FROM users, alembic_version") == before


def test_a_database_from_a_newer_version_is_refused_untouched(settings, database, cli):
    database.close()
    query(sqlite_path(settings), "UPDATE alembic_version SET version_num = '9999'")
    before = sqlite_path(settings).read_bytes()

    assert "newer Aggregator" in cli("items", status=1).stderr
    assert sqlite_path(settings).read_bytes() == before


def test_a_file_that_is_no_database_is_named(settings, cli):
    settings.data_dir.mkdir()
    sqlite_path(settings).write_text("Shopping list\n" * 100)

    assert str(sqlite_path(settings)) in cli("items", status=1).stderr


def test_processes_that_start_together_share_one_new_database(cli):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(cli.rows, ["items"] * 3)) == [[], [], []]
