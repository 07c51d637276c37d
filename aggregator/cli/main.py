"""The `aggregator` command."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from aggregator import __version__
from aggregator.cli.invocation import Invocation
from aggregator.errors import AggregatorError
from aggregator.processes.memory import share_one_heap
from aggregator.processes.starting import collect_garbage_rarely

# Each is a module in `commands` with a Typer called `app`, imported only when its command is run.
COMMANDS = {
    "serve": "Run the site, and poll and group in the background.",
    "feeds": "Subscribe to feeds, list them, and move them in and out.",
    "poll": "Fetch the feeds that are due, and group their new items into stories.",
    "items": "List every stored item.",
    "stories": "List every story with its items.",
    "topics": "List the topics that have unread stories, in the briefing's order.",
    "users": "Manage users, their passwords and their app passwords.",
    "digest": "Send the digest by email.",
    "starred": "Export and import starred items.",
    "move-in": "Bring feeds, read state, stars and labels from a running reader.",
    "backup": "Write a consistent copy of the database, even while the server runs.",
    "restore": "Check a backup and put it in the database's place, keeping what it replaces.",
    "regroup": "Score and group stored items again. Read state, stars and corrections stay.",
    "corrections": "Correct stories, undo corrections, and export them as labels.",
    "group": "Group a file of items into stories and topics, as polling would. Needs no database.",
    "evaluate": "Score a labelled file's grouping at each strictness, and plot precision against recall.",
    "fit": "Fit the grouping's weights to labelled files.",
    "model": "The sentence model of the embeddings method.",
    "links": "Print a saved page's related links, one JSON object a line.",
    "lab": "Try ComSemRel on words, texts, hyperlinks and items.",
    "worker": "Run the background jobs, sharing them with other workers. Needs PostgreSQL.",
    "copy-to-postgres": "Copy the data folder's SQLite database to PostgreSQL, and verify the copy.",
}


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        commands = import_module(f"aggregator.cli.commands.{cmd_name.replace('-', '_')}").app
        command = typer.main.get_command(commands)
        command.name = cmd_name
        return command

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """Lists the commands from the table, and so imports none."""
        listed = [TyperCommand(name, help=summary) for name, summary in COMMANDS.items()]
        TyperGroup(commands=listed, params=self.params, help=self.help).format_help(ctx, formatter)


app = typer.Typer(
    cls=LazyCommands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"aggregator {__version__}")
        raise typer.Exit


@app.callback()
def aggregator(
    context: typer.Context,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Settings, in TOML.")] = None,
    data_dir: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the database is kept.")] = None,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Whom to act as, among several.")] = None,
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A feed reader that shows each story once."""
    context.obj = Invocation(config, data_dir, user)
    context.call_on_close(context.obj.close)


def main() -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("aggregator").setLevel(logging.INFO)
    # Our matrices are small: a pool of threads for each would only cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for pydantic's plugins would read every installed package's metadata.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    collect_garbage_rarely()
    share_one_heap()
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may not have every script
    try:
        app(prog_name="aggregator")
    except AggregatorError as error:
        sys.exit(f"Error: {error}")
