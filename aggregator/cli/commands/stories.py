import typer

from aggregator.cli.invocation import JsonOption, UserOption, invocation, new_app
from aggregator.cli.output import print_json, print_table
from aggregator.clock import iso_time
from aggregator.store.reading.stories import every_story

app = new_app()


@app.command()
def stories(context: typer.Context, as_json: JsonOption = False, user: UserOption = None) -> None:
    """List every story with its items."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.read() as db:
        found = every_story(db, user_id)
        if not as_json:
            rows = ((story.id, iso_time(story.at), len(story.entries), story.lead.title) for story in found)
            print_table(("Id", "Latest", "Items", "Title"), rows)
            return
        for story in found:
            items = sorted(entry.id for entry in (*story.entries, *story.hidden))
            print_json({"id": story.id, "title": story.lead.title, "items": items, "read": not story.unread})
