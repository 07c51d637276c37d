import typer

from aggregator.cli.invocation import JsonOption, UserOption, invocation, new_app
from aggregator.cli.output import print_json, print_table
from aggregator.clock import iso_time
from aggregator.store.items.items import load_bodies
from aggregator.store.reading.stories import Entry, every_entry

app = new_app()


@app.command()
def items(context: typer.Context, as_json: JsonOption = False, user: UserOption = None) -> None:
    """List every stored item."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.read() as db:
        if not as_json:
            rows = (
                (entry.id, entry.story_id, iso_time(entry.published_at), entry.source, entry.title)
                for batch in every_entry(db, user_id)
                for entry in batch
            )
            print_table(("Id", "Story", "Published", "Source", "Title"), rows)
            return
        for batch in every_entry(db, user_id):
            bodies = load_bodies(db, (entry.item_id for entry in batch))
            for entry in batch:
                print_json(_as_json(entry, bodies[entry.item_id].content))


def _as_json(entry: Entry, content: str) -> dict[str, object]:
    return {
        "id": entry.id,
        "feed_url": entry.feed_url,
        "title": entry.title,
        "url": entry.url,
        "author": entry.author,
        "published": iso_time(entry.published_at),
        "content": content,
        "enclosures": [{"url": each.url, "type": each.type} for each in entry.enclosures],
        "story": entry.story_id,
        "topic": entry.topic_id,
        "read": entry.is_read,
        "starred": entry.starred_at is not None,
    }
