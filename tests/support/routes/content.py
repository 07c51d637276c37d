"""Selectors for full text, and playing recordings."""

from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.values import Enclosure
from tests.support.walk import Route


def an_episode(world):
    with world.database.read() as db:
        feed = get_subscription(db, world.user.id, world.subscription_id)
    files = (Enclosure("https://example.org/1.mp3", "audio/mpeg"),)
    entry_id = world.make.item(feed, world.secret, enclosures=files)
    return {"entry_id": entry_id, "file": 0, "progress": "started", "seconds": 9}


ROUTES = [
    Route("GET /stories/{entry_id}/chapters"),
    Route("GET /stories/{entry_id}/playback/{file}", values=an_episode),
    Route("POST /stories/{entry_id}/playback/{file}", values=an_episode),
    Route("GET /feeds/{subscription_id}/full-text"),
    Route("POST /feeds/{subscription_id}/full-text", values=lambda world: {"keep": "article"}),
]
