"""The three readers, each with its data in a folder, driven as their users would."""

import compileall
import json
import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from aggregator.feeds.opml import ListedFeed, write_opml
from aggregator.resources import MIGRATIONS

FOLDERS = 10
_READER = ("reader[cli]==3.26", "sgmllib3k")
_THREADS = 8

ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith("AGGREGATOR_") and not name.lower().endswith("_proxy")
} | {"AGGREGATOR_CONFIG": os.devnull, "AGGREGATOR_PAGES__FETCH": "never", "AGGREGATOR_RETENTION__DAYS": "0"}


def reader_python(scratch: Path) -> Path:
    return scratch / "reader-venv" / "bin" / "python"


def install_reader(scratch: Path) -> None:
    python = reader_python(scratch)
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    run([python, "-m", "pip", "install", "--quiet", *_READER], os.environ)


def compile_aggregator() -> None:
    """pip does this for an installed package, but not for a checkout."""
    for folder in (Path(sys.modules["aggregator"].__path__[0]), MIGRATIONS):
        compileall.compile_dir(folder, quiet=1)


def run(line: Sequence[object], environment: Any = ENVIRONMENT) -> str:
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, env=environment)
    if done.returncode:
        sys.exit(f"{' '.join(done.args)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def timed(*lines: Sequence[object]) -> float:
    start = time.perf_counter()
    for line in lines:
        run(line)
    return time.perf_counter() - start


class Program:
    database_name: str

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = folder / self.database_name

    def number(self, query: str) -> int:
        with closing(sqlite3.connect(self.database, timeout=60)) as connection:
            return connection.execute(query).fetchone()[0]

    def expect(self, count: int, query: str) -> None:
        """A time means nothing unless the work was done."""
        if (found := self.number(query)) != count:
            sys.exit(f"{type(self).__name__}: {query} gave {found}, not {count}")

    def megabytes(self) -> float:
        return sum(path.stat().st_size for path in self.folder.glob(f"{self.database_name}*")) / 1e6


class Aggregator(Program):
    database_name = "aggregator.db"

    def line(self, *arguments: object) -> list[str]:
        command = Path(sys.executable).with_name("aggregator")
        return list(map(str, (command, "--data-dir", self.folder, *arguments)))

    def subscribe(self, urls: Sequence[str]) -> Self:
        listed = (ListedFeed(url, folder=f"Folder {at % FOLDERS}") for at, url in enumerate(urls))
        (self.folder / "feeds.opml").write_text(write_opml(listed))
        run(self.line("feeds", "import", self.folder / "feeds.opml"))
        return self

    def poll(self, items: int, *, group: bool = True) -> float:
        seconds = timed(self.line("poll", "--all", *([] if group else ["--no-group"])))
        self.expect(items, "SELECT count(*) FROM entries")
        self.expect(0, "SELECT count(error) FROM feeds")
        if group:
            self.expect_grouped(items)
        return seconds

    def expect_grouped(self, items: int) -> None:
        self.expect(items, "SELECT count(*) FROM items WHERE scored")
        self.expect(0, "SELECT count(*) FROM entries WHERE NOT (linked AND topic_judged)")


class Reader(Program):
    database_name = "reader.db"

    def __init__(self, folder: Path, scratch: Path) -> None:
        super().__init__(folder)
        self._python = reader_python(scratch)
        self._command = [self._python, "-m", "reader", "--db", self.database]

    def call(self, function: str, *arguments: object) -> Any:
        """Run a function of reader_calls.py in reader's own environment."""
        script = Path(__file__).with_name("reader_calls.py")
        return json.loads(run([self._python, "-I", script, self.database, function, json.dumps(arguments)]))

    def subscribe(self, urls: Sequence[str]) -> Self:
        self.call("subscribe", urls, FOLDERS)
        return self

    def poll(self, items: int, *, index: bool = True) -> float:
        update = [*self._command, "update", "--no-scheduled", "--workers", _THREADS]
        seconds = timed(update, *([[*self._command, "search", "update"]] if index else []))
        self.expect(items, "SELECT count(*) FROM entries")
        return seconds


class Newsboat(Program):
    database_name = "cache.db"

    def subscribe(self, urls: Sequence[str]) -> Self:
        (self.folder / "urls").write_text("".join(f"{url}\n" for url in urls))
        (self.folder / "config").write_text(f"reload-threads {_THREADS}\n")
        return self

    def poll(self, items: int) -> float:
        files = ("-u", self.folder / "urls", "-C", self.folder / "config", "-c", self.database)
        seconds = timed(["env", f"HOME={self.folder}", "newsboat", *files, "-x", "reload"])
        self.expect(items, "SELECT count(*) FROM rss_item")
        return seconds
