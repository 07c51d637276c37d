"""What a webhook is sent, signed as the Standard Webhooks specification says."""

import hmac
import json
from base64 import b64decode, b64encode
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
    data = {"id": story.id, "title": lead.title, "url": lead.url, "summary": lead.summary, "items": items}
    return json.dumps({"type": "story.new", "timestamp": iso_time(now), "data": data})


def ping_body(now: datetime) -> str:
    return json.dumps({"type": "ping", "timestamp": iso_time(now), "data": {}})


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
