from pathlib import Path

import typer

from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.output import say
from aggregator.errors import InputError
from aggregator.settings import Settings
from aggregator.store.engine.backup import back_up
from aggregator.store.engine.database import sqlite_path

app = new_app()


@app.command()
def backup(context: typer.Context, file: Path) -> None:
    """Write a consistent copy of the database, even while the server runs."""
    database = database_file(invocation(context).settings)
    if not database.exists():
        raise InputError(f"There is no database at {database} to back up.")
    back_up(database, file)
    say(f"Backed up to {file}")


def database_file(settings: Settings) -> Path:
    if settings.database_url.get_secret_value():
        raise InputError("This installation runs on PostgreSQL: use pg_dump and pg_restore.")
    return sqlite_path(settings)
