"""What every command shares: the settings, the database and the acting user, each loaded on demand."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aggregator.clock import utc_now
from aggregator.errors import InputError
from aggregator.lazy import lazy

if TYPE_CHECKING:
    from aggregator.config import load_settings
    from aggregator.settings import Settings
    from aggregator.store.accounts.users import User, ensure_first_user, list_users
    from aggregator.store.engine.database import Database
    from aggregator.store.engine.migrate import open_database
else:  # `--help` and the commands that only read files do without pydantic or SQLAlchemy
    ensure_first_user = lazy("aggregator.store.accounts.users:ensure_first_user")
    list_users = lazy("aggregator.store.accounts.users:list_users")
    load_settings = lazy("aggregator.config:load_settings")
    open_database = lazy("aggregator.store.engine.migrate:open_database")


UserOption = Annotated[
    str | None, typer.Option("--user", metavar="NAME", help="Whom to act as, among several.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


class Invocation:
    def __init__(self, config: Path | None, data_dir: Path | None, user_name: str | None) -> None:
        self._config, self._data_dir, self._user_name = config, data_dir, user_name

    @cached_property
    def settings(self) -> "Settings":
        return load_settings(self._config, self._data_dir, os.environ)

    @cached_property
    def database(self) -> "Database":
        return open_database(self.settings)

    def user(self, name: str | None) -> "User":
        """The user named by `--user`, before or after the command, or else the only one."""
        with self.database.read() as db:
            users = list_users(db)
        if not users:
            with self.database.write() as db:
                users = [ensure_first_user(db, utc_now())]
        name = name or self._user_name
        chosen = [user for user in users if name is None or user.name.casefold() == name.casefold()]
        if len(chosen) != 1:
            fault = f"There is no user called {name}" if name else "There are several users"
            raise InputError(f"{fault}. Pick one with --user: {', '.join(user.name for user in users)}.")
        return chosen[0]

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()


def invocation(context: typer.Context) -> Invocation:
    found: Invocation = context.obj
    return found


def new_app(help: str | None = None) -> typer.Typer:
    """The `app` of a command's module. Give `help` when it has subcommands."""
    return typer.Typer(add_completion=False, help=help, no_args_is_help=help is not None)
