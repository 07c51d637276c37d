import typer

from aggregator.briefing.composing import rank_unread
from aggregator.briefing.ranking import select
from aggregator.briefing.rows import load_rows
from aggregator.cli.invocation import JsonOption, UserOption, invocation, new_app
from aggregator.cli.output import print_json, print_table
from aggregator.store.topics.membership import stories_of_topics

app = new_app()

_AT_ONCE = 500


@app.command()
def topics(context: typer.Context, as_json: JsonOption = False, user: UserOption = None) -> None:
    """List the topics that have unread stories, in the briefing's order."""
    call = invocation(context)
    reader = call.user(user)
    with call.database.read() as db:
        picks = select(rank_unread(db, reader.id, most=None), reader.preferences.briefing_length).in_order
        rows = (
            (row.pick, row.lead.title)
            for start in range(0, len(picks), _AT_ONCE)
            for row in load_rows(db, reader.id, picks[start : start + _AT_ONCE], lambda _: True)
        )
        if not as_json:
            cells = ((pick.topic_id, pick.outlets, len(pick.story_ids), title) for pick, title in rows)
            print_table(("Id", "Outlets", "Unread", "Title"), cells)
            return
        stories = stories_of_topics(db, reader.id, (pick.topic_id for pick in picks))
        for pick, title in rows:
            print_json(
                {
                    "id": pick.topic_id,
                    "title": title,
                    "stories": sorted(stories[pick.topic_id]),
                    "unread": sorted(pick.story_ids),
                    "outlets": pick.outlets,
                    "reasons": pick.reasons,
                }
            )
