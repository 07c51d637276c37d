"""What a webhook is sent, signed as the Standard Webhooks specification says."""

import hmac
import json
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from aggregator.clock import iso_time
from aggregator.fetch.messages import Reply, Request
from aggregator.lazy import lazy
from aggregator.library.access import may_fetch_private
from aggregator.reading.source_names import public_name
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Database
from aggregator.store.outputs.webhooks import Webhook
from aggregator.store.reading.stories import Story

if TYPE_CHECKING:
    from aggregator.fetch.client import fetcher_for
else:  # the server at rest does without httpx
    fetcher_for = lazy("aggregator.fetch.client:fetcher_for")

TIMEOUT_SECONDS = 30  # the specification advises 15 to 30


def story_body(story: Story, now: datetime) -> str:
    return _body("story.new", _story(story), now)


def topic_body(stories: Sequence[Story], is_new: bool, now: datetime) -> str:
    """Of a topic's new stories, the first of which gives the title."""
    lead = stories[0].lead
    data = {"id": lead.topic_id, "title": lead.title, "url": lead.url, "summary": lead.summary}
    return _body(
        "topic.new" if is_new else "topic.updated", data | {"stories": list(map(_story, stories))}, now
    )


def ping_body(now: datetime) -> str:
    return _body("ping", {}, now)


def _body(kind: str, data: Mapping[str, object], now: datetime) -> str:
    return json.dumps({"type": kind, "timestamp": iso_time(now), "data": data})


def _story(story: Story) -> dict[str, object]:
    items = [
        {
            "id": entry.id,
            "source": public_name(entry.source),
            "title": entry.title,
            "url": entry.url,
            "published": iso_time(entry.published_at),
        }
        for entry in story.entries
    ]
    lead = story.lead
    ids = {"id": story.id, "topic_id": story.topic_id}
    return ids | {"title": lead.title, "url": lead.url, "summary": lead.summary, "items": items}


def post(
    database: Database,
    settings: Settings,
    owner: User,
    webhook: Webhook,
    message_id: str,
    body: str,
    now: datetime,
) -> Reply:
    timestamp = str(int(now.timestamp()))
    key = b64decode(webhook.secret.removeprefix("whsec_"))
    signature = b64encode(hmac.digest(key, f"{message_id}.{timestamp}.{body}".encode(), "sha256")).decode()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{signature}",
    }
    request = Request(
        webhook.url,
        allow_private=may_fetch_private(owner),
        headers=headers,
        body=body.encode(),
        timeout=TIMEOUT_SECONDS,
    )
    return fetcher_for(settings, database.locks).fetch(request)
