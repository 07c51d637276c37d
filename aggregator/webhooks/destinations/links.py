"""The links that wait to be saved to a read-later service."""

import json
from collections.abc import Iterable
from datetime import datetime

from aggregator.store.engine.database import Connection, Database
from aggregator.store.outputs import destinations, webhooks
from aggregator.store.outputs.new_entries import grouped_up_to
from aggregator.store.outputs.webhooks import Call, Webhook
from aggregator.store.reading.stories import Entry, load_entries, load_stories
from aggregator.values.destinations import Reason
from aggregator.webhooks.calling import earliest_call

_PICKS_AT_ONCE = 200


def queue_picked_links(database: Database, saver: Webhook, now: datetime) -> None:
    """A star saves the report that it is on. A rule saves a story once, by its first report to match."""
    with database.write() as db:
        up_to = grouped_up_to(db, saver.user_id, now)
        picks = destinations.ready_picks(db, saver.id, up_to, _PICKS_AT_ONCE)
        found = {each.id: each for each in load_entries(db, saver.user_id, [pick.entry_id for pick in picks])}
        stories = load_stories(db, saver.user_id, [entry.story_id for entry in found.values()])
        passed = webhooks.announced_story_ids(db, saver.id, (story.id for story in stories))
        passed |= {story.id for story in stories if story.muted}
        wanted = []
        for pick in sorted(picks, key=lambda pick: pick.reason != Reason.STAR):
            entry = found[pick.entry_id]
            by_rule = not entry.hidden and entry.story_id not in passed
            if entry.url and (entry.starred_at if pick.reason == Reason.STAR else by_rule):
                wanted.append(entry)
                passed.add(entry.story_id)
        queue_links(db, saver, wanted, now)
        destinations.drop_picks(db, saver.id, picks)


def queue_links(db: Connection, saver: Webhook, entries: Iterable[Entry], now: datetime) -> None:
    """Less those that were queued before: Readeck would keep both."""
    new = [entry for entry in entries if not destinations.was_sent(db, saver.id, entry.id)]
    bodies = [json.dumps({"type": "link", "entry": e.id, "url": e.url, "title": e.title}) for e in new]
    webhooks.remember_announced(db, saver.id, (entry.id for entry in new))
    webhooks.add_calls(db, saver.id, bodies, earliest_call(saver, now))


def call_for(db: Connection, saver: Webhook, entry_id: int) -> Call | None:
    calls = destinations.waiting_calls(db, saver.id)
    return next((call for call in calls if json.loads(call.body)["entry"] == entry_id), None)


def waiting_titles(db: Connection, destination: Webhook, limit: int) -> list[str]:
    calls = destinations.waiting_calls(db, destination.id, limit)
    return [json.loads(call.body)["title"] or "Untitled" for call in calls]


def discard_links(db: Connection, saver: Webhook) -> None:
    """They can then be saved again."""
    for call in destinations.waiting_calls(db, saver.id):
        destinations.forget_sent(db, saver.id, json.loads(call.body)["entry"])
    webhooks.drop_calls(db, saver.id)
