"""What is left unloaded, which keeps commands quick to start and the server small."""

import re
import subprocess
import sys

import httpx
import pytest

from aggregator.cli.main import COMMANDS
from aggregator.clock import utc_now
from tests.support.grouped_reports import COMET, FERRY, ReadingRoom
from tests.support.http import Server
from tests.support.workers import eventually

HEAVY = {"numpy", "scipy", "nltk", "trafilatura", "feedparser"}
WATCH = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
MAIN = "from aggregator.cli.main import main; main()"


def after(program, *arguments):
    """What the program prints, and the modules that it loads."""
    command = [sys.executable, "-c", WATCH + program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, set(done.stderr.split())


def aggregator(*arguments):
    return after(MAIN, *arguments)


def test_help_lists_every_command_and_imports_none():
    printed, loaded = aggregator("--help")
    assert set(COMMANDS) <= set(printed.split())
    assert not loaded & {"aggregator.cli.commands", "sqlalchemy", "pydantic"}


def test_a_poll_with_nothing_to_do_loads_nothing_heavy(tmp_path):
    _, loaded = aggregator("--data-dir", tmp_path, "poll")
    assert "aggregator.polling.poll" in loaded
    assert not loaded & {*HEAVY, "aggregator.stories.forming", "aggregator.store.reading.stories"}


def test_the_server_loads_nothing_heavy(tmp_path):
    program = """
import aggregator.cli.commands.serve
from aggregator.settings import Settings
from aggregator.store.engine.migrate import open_database
from aggregator.web.app import create_app
settings = Settings(data_dir=sys.argv[1])
create_app(settings, open_database(settings))
"""
    _, loaded = after(program, tmp_path)
    assert "aggregator.web.routes.lab" in loaded
    assert not loaded & HEAVY


@pytest.fixture
def publisher(monkeypatch):
    monkeypatch.setenv("AGGREGATOR_PAGES__FETCH", "never")
    with Server() as server:
        yield server


@pytest.mark.sqlite_only
def test_reading_and_polling_leave_the_large_libraries_out_of_the_server(database, settings, make, publisher):
    room, feeds = ReadingRoom(database, settings, make), [publisher.url(f"/{each}") for each in range(5)]
    ids = [
        room.publish(report, make.feed(room.user, url, allow_private=True), published=utc_now())
        for report, url in zip(FERRY + COMET, feeds, strict=True)
    ]
    room.group()
    expected = {
        f"/topics/{make.topic(room.user, ids[0], ids[3])}": "These stories resemble",
        f"/stories/{ids[0]}": "Both mention",
        "/briefing": "Mount Verrin",
    }
    line = [sys.executable, "-c", WATCH + MAIN, "--data-dir", settings.data_dir, "serve", "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"(http://\S+)/", server.stderr.readline())[1]
            for path, words in expected.items():
                assert words in httpx.get(url + path, timeout=60).text
            eventually(lambda: publisher.requests)
        finally:
            server.terminate()
        loaded = set(server.stderr.read().split())
    assert "aggregator.briefing.taste" in loaded
    assert not loaded & {*HEAVY, "lxml", "regex", "httpx", "aggregator.comsemrel"}
