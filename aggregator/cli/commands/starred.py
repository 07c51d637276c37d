import sys
from pathlib import Path
from typing import Annotated

import typer

from aggregator.cli.invocation import UserOption, invocation, new_app
from aggregator.clock import utc_now
from aggregator.library.starred import export_starred, import_starred
from aggregator.textfiles import read_file
from aggregator.values.starred import MAX_FILE_MEGABYTES

app = new_app("Export and import starred items.")


@app.command("export")
def export_items(context: typer.Context, user: UserOption = None) -> None:
    """Print the starred items as JSON."""
    call = invocation(context)
    sys.stdout.writelines(export_starred(call.database, call.user(user).id))


@app.command("import")
def import_items(
    context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE")], user: UserOption = None
) -> None:
    """Add starred items that Aggregator or another reader exported."""
    call = invocation(context)
    data = read_file(file, MAX_FILE_MEGABYTES)
    print(import_starred(call.database, call.user(user).id, data, utc_now()))
