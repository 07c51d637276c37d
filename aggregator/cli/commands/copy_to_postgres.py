from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import SecretStr

from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.output import progress, say
from aggregator.errors import InputError
from aggregator.lazy import lazy
from aggregator.store.engine.database import sqlite_path
from aggregator.store.engine.migrate import open_database

if TYPE_CHECKING:
    from aggregator.store.engine.transfer import copy_installation
else:  # it needs the extra, which opening the target asks for
    copy_installation = lazy("aggregator.store.engine.transfer:copy_installation")

app = new_app()


@app.command()
def copy_to_postgres(
    context: typer.Context,
    url: Annotated[
        str | None, typer.Argument(help="An empty PostgreSQL database. By default, the database_url setting.")
    ] = None,
) -> None:
    """Copy the data folder's SQLite database to PostgreSQL, and verify the copy."""
    settings = invocation(context).settings
    address = url or settings.database_url.get_secret_value()
    if not address.startswith(("postgresql://", "postgres://")):
        raise InputError("Give the new database's postgresql:// address, or set database_url to it.")
    if not sqlite_path(settings).exists():
        raise InputError(f"There is no database at {sqlite_path(settings)} to copy.")
    with (
        closing(open_database(settings.model_copy(update={"database_url": SecretStr("")}))) as source,
        closing(open_database(settings.model_copy(update={"database_url": SecretStr(address)}))) as target,
        progress("Copying and verifying") as report,
    ):
        counts = copy_installation(source, target, report)
    say(f"Copied and verified {sum(counts.values()):,} rows in {len(counts)} tables to {target.where}.")
    if address != settings.database_url.get_secret_value():
        say("Set database_url to use the copy. The SQLite database is still there.")
