"""Announcing new stories to webhooks, each once, and trying again when a call fails."""

import time
from contextlib import AbstractContextManager, suppress
from datetime import datetime, timedelta
from threading import Event

from aggregator.errors import InputError, NotFoundError
from aggregator.processes.leases import leased
from aggregator.reading.rule_engine import matching
from aggregator.reading.scopes import among, in_topics, seen_from
from aggregator.settings import Settings
from aggregator.store.accounts.users import User, get_user
from aggregator.store.engine.database import Connection, Database
from aggregator.store.outputs import webhooks
from aggregator.store.outputs.new_entries import entry_ids_after, grouped_up_to
from aggregator.store.outputs.webhooks import Call, Webhook, get_webhook, update_webhook
from aggregator.store.reading.stories import Entry, Story, load_entries, load_stories
from aggregator.values.destinations import Kind
from aggregator.webhooks.calling import earliest_call, make_call
from aggregator.webhooks.destinations.links import queue_picked_links
from aggregator.webhooks.destinations.notices import queue_notices
from aggregator.webhooks.messages import story_body, topic_body

RETRY_DELAYS = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360, 720, 1440))
MAX_WAITING = 1000  # calls; later entries are looked at when there is room again
_ENTRIES_AT_ONCE = 500
_CALLS_AT_ONCE = 50
_SECONDS_A_TURN = 10


def call_webhooks(database: Database, settings: Settings, now: datetime, stop: Event | None = None) -> None:
    stop, started = stop or Event(), time.monotonic()
    with database.read() as db:
        busy = webhooks.webhooks_with_work(db, now)
    for user_id, webhook_id in busy:
        if stop.is_set():
            return
        # The webhook may have been deleted since.
        with suppress(NotFoundError), turn_of(database, settings, webhook_id) as granted:
            if not granted:
                continue
            _queue(database, settings, user_id, webhook_id, now)
            with database.read() as db:
                webhook, owner = get_webhook(db, user_id, webhook_id), get_user(db, user_id)
                calls = webhooks.due_calls(db, webhook_id, now, _CALLS_AT_ONCE)
            turn_ends = time.monotonic() + _SECONDS_A_TURN
            for call in calls:
                # Receivers refuse a stale timestamp, and earlier calls may have been slow.
                moment = now + timedelta(seconds=time.monotonic() - started)
                problem = attempt(database, settings, owner, webhook, call, moment)
                if problem or stop.is_set() or time.monotonic() > turn_ends:
                    break


def turn_of(database: Database, settings: Settings, webhook_id: int) -> AbstractContextManager[bool]:
    """Only its holder may make this webhook's calls."""
    return leased(database, settings, f"webhook {webhook_id}")


def _queue(database: Database, settings: Settings, user_id: int, webhook_id: int, now: datetime) -> None:
    with database.read() as db:
        webhook = get_webhook(db, user_id, webhook_id)
    if webhook.kind == Kind.WEBHOOK:
        _queue_new_stories(database, user_id, webhook_id, now)
    elif webhook.kind == Kind.APPRISE:
        queue_notices(database, settings, webhook, now)
    elif webhook.waiting < MAX_WAITING:
        queue_picked_links(database, webhook, now)


def _queue_new_stories(database: Database, user_id: int, webhook_id: int, now: datetime) -> None:
    with database.read() as db:
        webhook, up_to = get_webhook(db, user_id, webhook_id), grouped_up_to(db, user_id, now)
        later = entry_ids_after(db, user_id, webhook.seen_up_to, _ENTRIES_AT_ONCE)
        arrived = load_entries(db, user_id, [entry_id for entry_id in later if entry_id <= up_to])
        if not arrived or webhook.waiting >= MAX_WAITING:
            return
        announced = webhooks.announced_story_ids(db, webhook_id, (entry.story_id for entry in arrived))
        try:
            stories, problem = _matching_stories(db, webhook, arrived, announced), webhook.problem
        except InputError as error:
            stories, problem = [], str(error)
        bodies = _bodies(db, webhook, stories, now)
    members = [entry.id for story in stories for entry in (*story.entries, *story.hidden)]
    late = [entry.id for entry in arrived if entry.story_id in announced]
    with database.write() as db:
        due_at = earliest_call(get_webhook(db, user_id, webhook_id), now)
        webhooks.remember_announced(db, webhook_id, members + late)
        webhooks.add_calls(db, webhook_id, bodies, due_at)
        update_webhook(db, webhook_id, seen_up_to=arrived[-1].id, problem=problem)


def _bodies(db: Connection, webhook: Webhook, stories: list[Story], now: datetime) -> list[str]:
    if not webhook.by_topic:
        return [story_body(story, now) for story in stories]
    known = webhooks.announced_topic_ids(db, webhook.id, (story.topic_id for story in stories))
    return [topic_body(each, each[0].topic_id not in known, now) for each in in_topics(stories)]


def _matching_stories(
    db: Connection, webhook: Webhook, arrived: list[Entry], announced: set[int]
) -> list[Story]:
    news = [entry for entry in arrived if not entry.hidden and not entry.imported]
    found = [entry for entry in news if entry.story_id not in announced]
    if condition := webhook.condition:
        found = matching(db, condition, found)
    stories = load_stories(db, webhook.user_id, [entry.story_id for entry in found])
    stories = [story for story in stories if not story.muted and not story.late]
    if not condition:
        return stories
    reports = matching(db, condition, [entry for story in stories for entry in story.entries])
    return seen_from(among({entry.id for entry in reports}), stories)


def attempt(
    database: Database, settings: Settings, owner: User, webhook: Webhook, call: Call, now: datetime
) -> str:
    """Returns why it failed. A link is never given up: it is worth as much next week."""
    problem = make_call(database, settings, owner, webhook, call.message_id, call.body, now)
    with database.write() as db:
        if problem and (call.attempts < len(RETRY_DELAYS) or Kind(webhook.kind).saves):
            earliest = earliest_call(get_webhook(db, owner.id, webhook.id), now)
            delay = RETRY_DELAYS[min(call.attempts, len(RETRY_DELAYS) - 1)]
            webhooks.retry_call(db, call, max(earliest, now + delay))
        else:
            webhooks.drop_call(db, call)
    return problem
