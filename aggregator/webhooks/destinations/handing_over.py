"""Giving one queued call, or a test, to its service."""

import json
from typing import TYPE_CHECKING

from aggregator.lazy import lazy
from aggregator.library.access import may_fetch_private
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Database
from aggregator.store.outputs.webhooks import Webhook
from aggregator.values.destinations import Kind, Link
from aggregator.webhooks.destinations.apprise_calls import notify
from aggregator.webhooks.destinations.read_later import ACCOUNTS

if TYPE_CHECKING:
    from aggregator.fetch.client import fetcher_for
else:  # the server at rest does without httpx
    fetcher_for = lazy("aggregator.fetch.client:fetcher_for")

_TEST_NOTICE = {"title": "A test from Aggregator", "text": "Notices of stories will arrive here."}


def hand_over(database: Database, settings: Settings, owner: User, destination: Webhook, body: str) -> None:
    """Raises FetchError if the service did not take it."""
    message, credentials = json.loads(body), json.loads(destination.secret)
    is_test, allow_private = message["type"] == "ping", may_fetch_private(owner)
    if destination.kind == Kind.APPRISE:
        notice = _TEST_NOTICE if is_test else message
        url = credentials["apprise_url"]
        notify(settings, url, notice["title"], notice["text"], allow_private=allow_private)
        return
    tags = [tag for tag in map(str.strip, destination.choices.tags.split(",")) if tag]
    fetch = fetcher_for(settings, database.locks).fetch
    account = ACCOUNTS[destination.kind](destination.url, credentials, tags, fetch, allow_private)
    if is_test:
        account.check()
    else:
        account.save(Link(message["url"], message["title"]))
