"""The grouping worker. Its queues are in the database: unscored items, unplaced entries, unjudged stories."""

from collections.abc import Callable
from threading import Event
from typing import TYPE_CHECKING

from aggregator.lazy import lazy
from aggregator.processes.leases import leased
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.grouping.members import users_with_unlinked
from aggregator.store.grouping.scoring import count_waiting
from aggregator.store.topics.queue import count_items_awaiting_topics, users_awaiting_topics
from aggregator.stories.analysis import Analyst

if TYPE_CHECKING:
    from aggregator.stories.documents import load_documents
    from aggregator.stories.forming import form_waiting
    from aggregator.stories.score_items import score_next_batch
    from aggregator.topics.forming import form_topics
else:  # most polls leave nothing to group
    load_documents = lazy("aggregator.stories.documents:load_documents")
    form_waiting = lazy("aggregator.stories.forming:form_waiting")
    score_next_batch = lazy("aggregator.stories.score_items:score_next_batch")
    form_topics = lazy("aggregator.topics.forming:form_topics")

_SECONDS_BETWEEN_TRIES = 0.5


def group_items(
    database: Database,
    settings: Settings,
    stop: Event | None = None,
    progress: Callable[[int, int], None] | None = None,
    analyst: Analyst | None = None,
) -> int:
    """Work, or wait for another worker, until all is grouped. Returns how many items were scored here."""
    stop = stop or Event()
    done = most_left = 0
    while not stop.is_set():
        with database.read() as db:
            waiting, unplaced = count_waiting(db), users_with_unlinked(db)
        if unplaced:
            form_waiting(database, stop)
        if progress:
            with database.read() as db:
                unjudged = count_items_awaiting_topics(db)
            most_left = max(most_left, waiting + unjudged)
            progress(most_left - waiting - unjudged // 2, most_left)  # an item with no topic yet is half done
        if not waiting:
            with database.read() as db:
                users = users_awaiting_topics(db)
            if not users:
                break
            form_topics(database, users, load_documents, stop)
            continue
        # The lease only saves work: two workers that score at once still cannot split a story.
        with leased(database, settings, "scoring") as granted:
            if granted:
                done += score_next_batch(database, settings, stop, analyst)
        if not granted:
            stop.wait(_SECONDS_BETWEEN_TRIES)
    return done
