from typing import Annotated

import typer

from aggregator.cli.invocation import UserOption, invocation, new_app
from aggregator.cli.output import say
from aggregator.clock import utc_now
from aggregator.digest.sending import send_digest_now
from aggregator.errors import InputError
from aggregator.store.outputs.digests import get_digest
from aggregator.stories.group import group_items

app = new_app("Send the digest by email.")


@app.callback()
def digest() -> None:
    """Without a callback, Typer would make a lone subcommand the command itself."""


@app.command()
def send(
    context: typer.Context,
    to: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Default: the saved address.")] = None,
    user: UserOption = None,
) -> None:
    """Send the unsent stories now, whatever the schedule."""
    call = invocation(context)
    reader = call.user(user)
    if to is None:
        with call.database.read() as db:
            saved = get_digest(db, reader)
        if not saved.is_confirmed:
            raise InputError("No address is saved and confirmed. Give one with --to.")
        to = saved.plan.address
    group_items(call.database, call.settings)
    sent = send_digest_now(call.database, call.settings, reader, to, utc_now())
    say(f"Sent the digest to {to}." if sent else "Nothing new, so nothing was sent.")
