"""Adding a webhook."""

from aggregator.errors import InputError
from aggregator.feeds.urls import absolute_url
from aggregator.search.rules import Condition, finder
from aggregator.store.engine.database import Connection
from aggregator.store.outputs.webhooks import create_webhook, list_webhooks

MAX_WEBHOOKS = 10


def add_webhook(db: Connection, user_id: int, url: str, condition: Condition, by_topic: bool) -> None:
    if not (address := absolute_url(url)):
        raise InputError("Give the webhook an address such as https://example.org/hook.")
    if condition.pattern:
        finder(condition.pattern, condition.is_regex)
    if len(list_webhooks(db, user_id)) >= MAX_WEBHOOKS:
        raise InputError(f"You can have up to {MAX_WEBHOOKS} webhooks. Delete one first.")
    create_webhook(db, user_id, address, condition, by_topic)
