"""The background jobs, how often each looks for work, and how to tell how much there is.

A job is imported when it runs, so that the server holds only what its own threads use.
"""

from collections.abc import Callable
from datetime import timedelta

from aggregator.background.turns import USUAL_DEADLINE, Load, Task
from aggregator.clock import utc_now
from aggregator.crawling.page_choice import worth_visiting
from aggregator.discovery.visit_limits import visits_possible
from aggregator.polling.holds import feeds_let_through
from aggregator.processes.jobs import NamedJob
from aggregator.settings import Settings
from aggregator.store.discovery import site_visits
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.mailboxes import mailboxes_due
from aggregator.store.feeds.pictures import icons_due
from aggregator.store.feeds.polling import feeds_to_poll
from aggregator.store.grouping.members import users_with_unlinked
from aggregator.store.grouping.scoring import waiting_since
from aggregator.store.links.citations import items_to_graph
from aggregator.store.links.page_queue import items_awaiting_full_text
from aggregator.store.outputs import digests
from aggregator.store.outputs.webhooks import webhooks_with_work
from aggregator.store.topics.queue import users_awaiting_topics

_FEW_FEEDS = 8
_FEW_ITEMS = 200  # up to this, graphing them costs less than starting a process
# Grouping waits for a large poll, and the link graph for grouping, but no longer than this.
# That keeps memory down and batches large.
_PATIENCE = timedelta(minutes=1)
# These can have much honest work: a first import, a year's retention, a mail server's long waits.
_LONG_DEADLINES = dict.fromkeys(("poll", "mail", "group", "digest", "prune"), timedelta(hours=1))


def _poll_load(db: Connection, _settings: Settings) -> Load:
    return Load.HEAVY if _feeds_due(db) else Load.NONE


def _feeds_due(db: Connection) -> int:
    now = utc_now()
    return len(feeds_let_through(db, feeds_to_poll(db, now), now))


def _mail_load(db: Connection, _settings: Settings) -> Load:
    return Load.HEAVY if mailboxes_due(db, utc_now()) else Load.NONE


def _group_load(db: Connection, _settings: Settings) -> Load:
    if _has_fresh_items_to_score(db):
        return Load.NONE if _feeds_due(db) > _FEW_FEEDS else Load.HEAVY
    has_work = waiting_since(db) or users_with_unlinked(db) or users_awaiting_topics(db)
    return Load.HEAVY if has_work else Load.NONE


def _has_fresh_items_to_score(db: Connection) -> bool:
    since = waiting_since(db)
    return since is not None and timedelta(0) <= utc_now() - since < _PATIENCE


def _links_load(db: Connection, _settings: Settings) -> Load:
    waiting = 0 if _has_fresh_items_to_score(db) else len(items_to_graph(db))
    return Load.HEAVY if waiting > _FEW_ITEMS else Load.LIGHT if waiting else Load.NONE


def _pages_load(db: Connection, settings: Settings) -> Load:
    now = utc_now()
    wanted = items_awaiting_full_text(db, now) or worth_visiting(db, settings.pages, now)
    return Load.HEAVY if wanted else Load.NONE


def _icons_load(db: Connection, _settings: Settings) -> Load:
    return Load.HEAVY if icons_due(db, utc_now(), 1) else Load.NONE


def _digests_load(db: Connection, _settings: Settings) -> Load:
    return Load.LIGHT if digests.users_due(db, utc_now()) else Load.NONE


def _webhooks_load(db: Connection, _settings: Settings) -> Load:
    return Load.LIGHT if webhooks_with_work(db, utc_now()) else Load.NONE


def _visits_load(db: Connection, settings: Settings) -> Load:
    return Load.HEAVY if visits_possible(settings) and site_visits.users_due(db, utc_now()) else Load.NONE


def _task(name: str, every: timedelta, function: str, load: Callable[[Connection, Settings], Load]) -> Task:
    deadline = _LONG_DEADLINES.get(name, USUAL_DEADLINE)
    return Task(name, every, NamedJob(f"aggregator.{function}"), load, deadline)


# The names are stored with queued jobs, so they never change.
TASKS = (
    _task("poll", timedelta(seconds=3), "polling.poll:poll_feeds", _poll_load),
    _task("mail", timedelta(seconds=20), "newsletters.collecting:collect_letters", _mail_load),
    _task("group", timedelta(seconds=2), "stories.group:group_items", _group_load),
    _task("links", timedelta(seconds=25), "crawling.link_graph:update_link_graph", _links_load),
    _task("pages", timedelta(minutes=1), "crawling.pages:fetch_pages", _pages_load),
    _task("icons", timedelta(seconds=30), "crawling.icons:fetch_icons", _icons_load),
    _task("digest", timedelta(seconds=30), "digest.sending:send_due_digests", _digests_load),
    _task("webhooks", timedelta(seconds=5), "webhooks.delivery:call_webhooks", _webhooks_load),
    _task("discover", timedelta(minutes=1), "discovery.visits:visit_suggested_sites", _visits_load),
    _task("expire", timedelta(minutes=15), "reading.expiry:expire_unread", lambda db, settings: Load.LIGHT),
    _task("prune", timedelta(hours=6), "library.prune:prune", lambda db, settings: Load.HEAVY),
    _task(
        "clock",
        timedelta(minutes=1),
        "background.wrong_times:correct_stored_times",
        lambda db, settings: Load.LIGHT,
    ),
)
