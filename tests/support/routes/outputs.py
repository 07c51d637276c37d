"""The digest, published feeds, webhooks and the JSON API."""

from aggregator.clock import utc_now
from aggregator.search.rules import Condition, Field
from aggregator.store.outputs.output_feeds import Kind, create_output_feed
from aggregator.store.outputs.webhooks import create_webhook
from tests.support.walk import Access, Route


def a_plan(world):
    return {
        "address": f"{world.secret}@example.org",
        "at": "07:00",
        "time_zone": "UTC",
        "days": 0,
        "length": 30,
    }


def an_output(world):
    with world.database.write() as db:
        return {
            "output_id": create_output_feed(db, world.user.id, Kind.TAG, utc_now(), words=world.secret).id
        }


def a_webhook(world):
    with world.database.write() as db:
        url = f"https://{world.secret}.example.org/hook"
        return {"webhook_id": create_webhook(db, world.user.id, url, Condition(Field.TITLE, "")).id}


def forged_link(world):
    return {"purpose": "unsubscribe", "token": f"{world.user.id}-{'0' * 32}-{'0' * 32}"}


def forged_feed(world):
    return {"token": "0" * 32, "form": "atom"}


def api(line, **fixed):
    def values(world):
        ids = {"feed_id": world.subscription_id, "item_id": world.entry_id, "topic_id": world.story_id}
        return {name: key for name, key in ids.items() if name in line} | fixed

    return Route(line.replace(" ", " /api/v1"), Access.TOKEN, values, as_json=True)


ROUTES = [
    Route("GET /settings/digest"),
    Route("POST /settings/digest", values=a_plan),
    Route("POST /settings/digest/test"),
    Route("GET /settings/digest/preview"),
    Route("GET /digest/{purpose}/{token}", Access.TOKEN, forged_link),
    Route("POST /digest/{purpose}/{token}", Access.TOKEN, forged_link),
    Route("GET /settings/outputs"),
    Route("POST /settings/outputs/feeds", values=lambda world: {"view": f"folder:{world.folder_id}"}),
    Route("POST /settings/outputs/feeds/{output_id}/revoke", values=an_output),
    Route("POST /settings/outputs/webhooks", values=lambda world: {"url": "https://example.org/hook"}),
    Route("POST /settings/outputs/webhooks/{webhook_id}/test", values=a_webhook),
    Route("POST /settings/outputs/webhooks/{webhook_id}/delete", values=a_webhook),
    Route("GET /out/{token}.{form}", Access.TOKEN, forged_feed),
    Route("HEAD /out/{token}.{form}", Access.TOKEN, forged_feed),
    Route("GET /api/v1/docs", Access.PUBLIC),
    Route("GET /api/v1/openapi.json", Access.PUBLIC),
    api("GET /feeds"),
    api("POST /feeds", url="https://example.org/feed"),
    api("GET /feeds/{feed_id}"),
    api("PATCH /feeds/{feed_id}", title="Mine"),
    api("DELETE /feeds/{feed_id}"),
    api("GET /stories", state="all"),
    api("GET /search", q="harbour"),
    api("GET /stories/{story_id}"),
    api("PATCH /stories/{story_id}", read=True, muted=True),
    api("GET /stories/{story_id}/reasons"),
    api("GET /topics"),
    api("GET /topics/{topic_id}"),
    api("PATCH /topics/{topic_id}", read=True, stance="followed"),
    api("GET /items"),
    api("GET /items/{item_id}"),
    api("PATCH /items/{item_id}", starred=True, tags=["mine"]),
]
