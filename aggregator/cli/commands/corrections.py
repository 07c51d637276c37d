import sys
from typing import Annotated

import typer

from aggregator.cli.invocation import JsonOption, UserOption, invocation, new_app
from aggregator.cli.output import print_json, print_table, say
from aggregator.clock import iso_time, utc_now
from aggregator.stories import corrections

app = new_app("Correct stories, undo corrections, and export them as labels.")


@app.command()
def separate(
    context: typer.Context,
    item: Annotated[int, typer.Argument(help="An id from `items`.")],
    user: UserOption = None,
) -> None:
    """Take an item out of its story."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.write() as db:
        correction = corrections.separate(db, user_id, item, utc_now())
    say(f"Separated. To take it back: aggregator corrections undo {correction}")


@app.command()
def merge(context: typer.Context, story: int, other_story: int, user: UserOption = None) -> None:
    """Make two stories one. Their ids are those of `stories`."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.write() as db:
        correction = corrections.merge(db, user_id, story, other_story, utc_now())
    say(f"Merged. To take it back: aggregator corrections undo {correction}")


@app.command()
def undo(context: typer.Context, correction: int, user: UserOption = None) -> None:
    """Take a correction back."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.write() as db:
        corrections.undo(db, user_id, correction)
    say("Undone.")


@app.command("list")
def list_(context: typer.Context, as_json: JsonOption = False, user: UserOption = None) -> None:
    """List corrections, newest first."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.read() as db:
        found = corrections.describe_corrections(db, user_id, limit=None)
    columns = ("id", "made", "action", "first", "second")
    rows = [
        (c.id, iso_time(c.made_at), "merge" if c.merged else "separate", c.first.title, c.second.title)
        for c in found
    ]
    if not as_json:
        print_table([column.title() for column in columns], rows)
        return
    for row in rows:
        print_json(dict(zip(columns, row, strict=True)))


@app.command()
def export(context: typer.Context, user: UserOption = None) -> None:
    """Print the corrected stories as a labelled file, for `fit` and `evaluate`."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.read() as db:
        labelled = corrections.export_corrections(db, user_id)
    sys.stdout.write(labelled)
    if not labelled:
        say("There are no corrections to export.")
