"""The chapters of an episode that a reader has opened."""

from contextlib import suppress
from dataclasses import replace

from aggregator.crawling.pictures import publisher_request
from aggregator.errors import FetchError, InputError
from aggregator.feeds.chapters import chapters_in_file, chapters_in_notes
from aggregator.fetch.client import fetcher_for
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.feeds.pictures import get_publisher
from aggregator.store.items.chapters import load_chapters
from aggregator.store.items.items import load_bodies
from aggregator.store.reading.stories import Entry
from aggregator.values import Chapter

_MAX_BYTES, _TIMEOUT_SECONDS = 1_000_000, 10


def chapters_of(database: Database, settings: Settings, entry: Entry) -> tuple[Chapter, ...]:
    """Those that its feed lists, else those in the file that it names, else those in its notes."""
    with database.read() as db:
        listed, url = load_chapters(db, entry.item_id)
        publisher = get_publisher(db, entry.user_id, entry.subscription_id)
        notes = load_bodies(db, [entry.item_id])[entry.item_id].text
    if url and not listed:
        request = publisher_request(publisher, url, _MAX_BYTES, _TIMEOUT_SECONDS)
        with suppress(FetchError, InputError):
            reply = fetcher_for(settings).fetch(replace(request, accept="*/*", interactive=True))
            listed = chapters_in_file(reply.require_success().body)
    return listed or chapters_in_notes(notes)
