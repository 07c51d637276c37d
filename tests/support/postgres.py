"""A throw-away PostgreSQL cluster. It listens only on a socket in its own folder."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from urllib.parse import quote

from aggregator.settings import Settings
from aggregator.store.engine.migrate import open_database

_QUICK = (
    "fsync=off",
    "synchronous_commit=off",
    "full_page_writes=off",
    "shared_buffers=32MB",
    "max_wal_size=64MB",
)
_TEMPLATE = "migrated"


def programs_folder():
    """Debian keeps the server's programs off the PATH."""
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    return max((path.parent for path in Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)


def why_unavailable():
    if not (find_spec("psycopg") and find_spec("procrastinate")):
        return "the postgres extra is not installed"
    return "" if programs_folder() else "PostgreSQL is not installed"


def _memory():
    """Making and dropping a database is hundreds of files."""
    folder = Path("/dev/shm")
    return folder if folder.is_dir() and shutil.disk_usage(folder).free > 2**30 else None


class Cluster:
    def __init__(self, durable=False):
        self._durable = durable
        self._numbers = count(1)
        # PostgreSQL refuses to run as root.
        self._account = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}

    def __enter__(self):
        # Not under pytest's folder, which is closed to other users and too long for a socket's name.
        self.folder = Path(
            tempfile.mkdtemp(prefix="aggregator-pg-", dir=None if self._durable else _memory())
        )
        if self._account:
            shutil.chown(self.folder, **self._account)
        # Sorted as in English, as most servers do and SQLite does not.
        locale = ("--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US")
        initdb = self._run("initdb", "--no-sync", "--auth=trust", "--username=postgres", *locale)
        assert initdb.wait() == 0, self.log()
        self.start()
        self.execute(f"CREATE DATABASE {_TEMPLATE}")
        open_database(Settings(database_url=self.url(_TEMPLATE))).close()
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def start(self):
        import psycopg

        options = ("listen_addresses=", f"unix_socket_directories={self.folder}", "port=5432")
        options += () if self._durable else _QUICK
        self._server = self._run("postgres", *(f"--{option}" for option in options))
        give_up = time.monotonic() + 120
        while True:
            try:
                self.execute("SELECT 1")
                return
            except psycopg.OperationalError:
                assert self._server.poll() is None and time.monotonic() < give_up, self.log()
                time.sleep(0.05)

    def stop(self, how=signal.SIGINT):
        self._server.send_signal(how)
        self._server.wait()

    @property
    def pid(self):
        return self._server.pid

    def log(self):
        return (self.folder / "log").read_text()

    def url(self, name, user="postgres"):
        return f"postgresql://{user}@/{name}?host={quote(str(self.folder))}&port=5432"

    def execute(self, statement, url=None):
        """Returns the rows, read by none of the code under test."""
        import psycopg

        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def database(self, options=f"TEMPLATE {_TEMPLATE}"):
        """Yields the address of a new database, by default with the schema and no rows."""
        name = f"test{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield self.url(name)
        finally:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _run(self, program, *arguments):
        line = [programs_folder() / program, "-D", self.folder / "data", *arguments]
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(line, cwd=self.folder, stdout=log, stderr=log, **self._account)
