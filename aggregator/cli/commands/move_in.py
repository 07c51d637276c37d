import sys
from dataclasses import replace
from typing import Annotated

import typer

from aggregator.cli.invocation import UserOption, invocation, new_app
from aggregator.cli.output import progress, say
from aggregator.errors import FetchError
from aggregator.library.moving.run import begin_move
from aggregator.store.items.moves import count_moved, get_move
from aggregator.values.moving import Login, ReaderKind

app = new_app()


@app.command()
def move_in(
    context: typer.Context,
    reader: Annotated[ReaderKind, typer.Argument(help="greader is any other with the Google Reader API.")],
    address: Annotated[str, typer.Argument(help="Where you open that reader.")],
    username: Annotated[
        str, typer.Option(metavar="NAME", help="Your name there. Leave it out to give a Miniflux API key.")
    ] = "",
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Also bring back what you removed here after an earlier run.")
    ] = False,
    user: UserOption = None,
) -> None:
    """Bring feeds, read state, stars and labels from a running reader.

    The password is asked for, or read from standard input. Run it again to go on after a break.
    """
    call = invocation(context)
    owner = replace(call.user(user), is_admin=True)
    if sys.stdin.isatty():
        password = typer.prompt("Password or API key", hide_input=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    login = Login(reader, address, username, password)
    run = begin_move(call.database, call.settings, owner, login, afresh=afresh)
    with progress("Feeds") as report:
        run.finish(report)
    with call.database.read() as db:
        move, counts = get_move(db, run.move.id), count_moved(db, run.move.id)
    for note in move.notes:
        say(note)
    print(f"Feeds: {move.feeds_done:,} of {move.feeds_listed:,}.")
    print(f"Items: {counts.items:,}, with {counts.unread:,} unread and {counts.starred:,} starred.")
    print(f"Added by this run: {move.added:,}.")
    if move.problem:
        raise FetchError(f"{move.problem} Run the command again to go on from here.")
