"""What is left unloaded, which keeps commands quick to start and the server small."""

import subprocess
import sys

from aggregator.cli.main import COMMANDS

HEAVY = {"numpy", "scipy", "nltk", "trafilatura", "feedparser"}


def after(program, *arguments):
    """What the program prints, and the modules that it loads."""
    watch = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    command = [sys.executable, "-c", watch + program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, set(done.stderr.split())


def aggregator(*arguments):
    return after("from aggregator.cli.main import main; main()", *arguments)


def test_help_lists_every_command_and_imports_none():
    printed, loaded = aggregator("--help")
    assert set(COMMANDS) <= set(printed.split())
    assert not loaded & {"aggregator.cli.commands", "sqlalchemy", "pydantic"}


def test_a_poll_with_nothing_to_do_loads_nothing_heavy(tmp_path):
    _, loaded = aggregator("--data-dir", tmp_path, "poll")
    assert "aggregator.polling.poll" in loaded
    assert not loaded & HEAVY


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
