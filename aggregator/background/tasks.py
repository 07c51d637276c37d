"""The background jobs, how often each looks for work, and how to tell how much there is.

A job is imported when it runs, so that the server holds only what its own threads use.
"""

from datetime import timedelta
from threading import Event

from aggregator.background.scheduler import Load, Task
from aggregator.clock import utc_now
from aggregator.crawling.page_choice import worth_visiting
from aggregator.discovery.visits import visit_suggested_sites, visits_possible
from aggregator.settings import Settings
from aggregator.store.discovery import site_visits
from aggregator.store.engine.database import Connection, Database
from aggregator.store.feeds.polling import feeds_to_poll
from aggregator.store.grouping.members import users_with_unlinked
from aggregator.store.grouping.scoring import waiting_since
from aggregator.store.links.citations import items_to_graph
from aggregator.store.links.page_queue import items_awaiting_full_text
from aggregator.store.outputs import digests
from aggregator.store.outputs.webhooks import webhooks_with_work

# Up to these, the work costs less than starting a process for it.
_FEW_FEEDS = 8
_FEW_ITEMS = 200
# Grouping waits for a large poll, and the link graph for grouping, but no longer than this.
# That keeps memory down and batches large.
_PATIENCE = timedelta(minutes=1)


def _poll(database: Database, settings: Settings, stop: Event) -> None:
    from aggregator.polling.poll import poll_feeds

    poll_feeds(database, settings, stop=stop)


def _poll_load(db: Connection, _settings: Settings) -> Load:
    now = utc_now()
    due = sum(feed.retry_at is None or feed.retry_at <= now for feed in feeds_to_poll(db, now))
    return Load.HEAVY if due > _FEW_FEEDS else Load.LIGHT if due else Load.NONE


def _group(database: Database, settings: Settings, stop: Event) -> None:
    from aggregator.stories.group import group_items

    group_items(database, settings, stop)


def _group_load(db: Connection, settings: Settings) -> Load:
    if _has_fresh_items_to_score(db):
        return Load.NONE if _poll_load(db, settings) is Load.HEAVY else Load.HEAVY
    return Load.HEAVY if waiting_since(db) or users_with_unlinked(db) else Load.NONE


def _has_fresh_items_to_score(db: Connection) -> bool:
    since = waiting_since(db)
    return since is not None and timedelta(0) <= utc_now() - since < _PATIENCE


def _graph_links(database: Database, _settings: Settings, stop: Event) -> None:
    from aggregator.crawling.link_graph import update_link_graph

    update_link_graph(database, stop)


def _links_load(db: Connection, _settings: Settings) -> Load:
    waiting = 0 if _has_fresh_items_to_score(db) else len(items_to_graph(db))
    return Load.HEAVY if waiting > _FEW_ITEMS else Load.LIGHT if waiting else Load.NONE


def _fetch_pages(database: Database, settings: Settings, stop: Event) -> None:
    from aggregator.crawling.pages import fetch_pages

    fetch_pages(database, settings, utc_now(), stop=stop)


def _pages_load(db: Connection, settings: Settings) -> Load:
    now = utc_now()
    wanted = items_awaiting_full_text(db, now) or worth_visiting(db, settings.pages, now)
    return Load.HEAVY if wanted else Load.NONE


def _fetch_icons(database: Database, settings: Settings, stop: Event) -> None:
    from aggregator.crawling.icons import fetch_icons

    fetch_icons(database, settings, utc_now(), stop)


def _send_digests(database: Database, settings: Settings, stop: Event) -> None:
    from aggregator.digest.sending import send_due_digests

    send_due_digests(database, settings, utc_now(), stop)


def _digests_load(db: Connection, _settings: Settings) -> Load:
    return Load.LIGHT if digests.users_due(db, utc_now()) else Load.NONE


def _call_webhooks(database: Database, settings: Settings, stop: Event) -> None:
    from aggregator.webhooks.delivery import call_webhooks

    call_webhooks(database, settings, utc_now(), stop)


def _webhooks_load(db: Connection, _settings: Settings) -> Load:
    return Load.LIGHT if webhooks_with_work(db, utc_now()) else Load.NONE


def _visit_sites(database: Database, settings: Settings, stop: Event) -> None:
    visit_suggested_sites(database, settings, utc_now(), stop)


def _visits_load(db: Connection, settings: Settings) -> Load:
    return Load.HEAVY if visits_possible(settings) and site_visits.users_due(db, utc_now()) else Load.NONE


def _prune(database: Database, settings: Settings, stop: Event) -> None:
    from aggregator.library.prune import prune

    prune(database, settings, utc_now(), stop)


TASKS = (
    Task("poll", timedelta(seconds=3), _poll, _poll_load),
    Task("group", timedelta(seconds=2), _group, _group_load),
    Task("links", timedelta(seconds=25), _graph_links, _links_load),
    Task("pages", timedelta(minutes=1), _fetch_pages, _pages_load),
    Task("icons", timedelta(seconds=30), _fetch_icons),
    Task("digest", timedelta(seconds=30), _send_digests, _digests_load),
    Task("webhooks", timedelta(seconds=5), _call_webhooks, _webhooks_load),
    Task("discover", timedelta(minutes=1), _visit_sites, _visits_load),
    Task("prune", timedelta(hours=6), _prune, lambda db, settings: Load.HEAVY),
)
