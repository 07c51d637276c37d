from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from typing import Annotated

import typer

from aggregator.cli.invocation import UserOption, invocation, new_app
from aggregator.cli.output import progress, say
from aggregator.clock import utc_now
from aggregator.cores import usable_cores
from aggregator.store.accounts.users import save_preferences
from aggregator.store.grouping.scoring import queue_all_for_scoring
from aggregator.stories.analysis import Analyst
from aggregator.stories.group import group_items
from aggregator.values import Strictness

app = new_app()


@app.command()
def regroup(
    context: typer.Context,
    days: Annotated[int | None, typer.Option(min=0, max=36500, help="Score only items this recent.")] = None,
    strictness: Annotated[Strictness | None, typer.Option(help="Change the user's strictness first.")] = None,
    user: UserOption = None,
) -> None:
    """Score and group stored items again. Read state, stars and corrections stay."""
    call = invocation(context)
    reader = call.user(user) if strictness or user else None
    with call.database.write() as db:
        if reader and strictness:
            save_preferences(db, reader.id, replace(reader.preferences, strictness=strictness))
        queue_all_for_scoring(db, None if days is None else utc_now() - timedelta(days=days))
    analyst = Analyst(call.settings.grouping.method, usable_cores())
    with closing(analyst), progress("Grouping") as report:
        scored = group_items(call.database, call.settings, progress=report, analyst=analyst)
    say(f"Grouped {scored} {'item' if scored == 1 else 'items'} again.")
