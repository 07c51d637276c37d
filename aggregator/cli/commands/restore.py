from pathlib import Path

import typer

from aggregator.cli.commands.backup import database_file
from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.output import say
from aggregator.clock import utc_now
from aggregator.store.engine import backup
from aggregator.store.engine.migrate import known_revisions, open_database

app = new_app()


@app.command()
def restore(context: typer.Context, file: Path) -> None:
    """Check a backup and put it in the database's place, keeping what it replaces."""
    settings = invocation(context).settings
    kept = backup.restore(file, database_file(settings), known_revisions(), utc_now())
    open_database(settings).close()  # upgrades a backup from an older version
    say(f"Restored {file}" + (f". What it replaced is kept in {kept}" if kept else ""))
