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
from typer.core import TyperGroup

from aggregator import __version__
from aggregator.cli.invocation import Invocation
from aggregator.errors import AggregatorError

# Each is a module in `commands` with a Typer called `app`, imported only when its command is run.
COMMANDS = (
    "serve",
    "feeds",
    "poll",
    "items",
    "stories",
    "users",
    "digest",
    "starred",
    "backup",
    "restore",
    "regroup",
    "corrections",
    "group",
    "evaluate",
    "fit",
    "model",
    "links",
    "lab",
    "worker",
    "copy-to-postgres",
)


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
    # Importing makes many objects and little garbage: collecting it took a fifth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may not have every script
    try:
        app(prog_name="aggregator")
    except AggregatorError as error:
        sys.exit(f"Error: {error}")
