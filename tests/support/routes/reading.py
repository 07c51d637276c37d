"""Lists, stories, marks, corrections, pictures and preferences."""

from aggregator.clock import utc_now
from aggregator.store.feeds.pictures import postpone_icon, save_icon
from aggregator.store.reading.markings import undoable
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.reading.tags import add_tag
from aggregator.stories.corrections import merge
from aggregator.web.reading.pictures import SIGNATURE_PURPOSE, signed_text
from tests.support.walk import Access, Route


def a_tag(world):
    with world.database.write() as db:
        add_tag(db, world.user.id, [world.entry_id], "kept")
    return {"tag": "kept"}


def a_correction(world):
    with world.database.write() as db:
        return {"correction_id": merge(db, world.user.id, world.story_id, world.other_story_id, utc_now())}


def a_marking(world):
    now = utc_now()
    with world.database.write() as db, undoable(db, world.user.id, [world.story_id], now):
        mark_stories_read(db, world.user.id, [world.story_id], now)
    return {"marked": now.isoformat()}


def an_icon(world):
    with world.database.write() as db:
        postpone_icon(db, world.feed_id, utc_now())
        save_icon(db, world.feed_id, "image/svg+xml", f"<svg>{world.secret}</svg>".encode(), utc_now())
    return {}


def a_picture(world):
    url = "https://pictures.invalid/harbour.png"
    signature = world.site.app.state.signer.sign(SIGNATURE_PURPOSE, signed_text(world.subscription_id, url))
    return {"url": url, "signature": signature}


def preferences(world):
    return {
        "strictness": "strict",
        "time_zone": "UTC",
        "layout": "cards",
        "theme": "dark",
        "grouping": "true",
    }


ROUTES = [
    Route("GET /static/{name}", Access.PUBLIC, lambda world: {"name": "site.css"}),
    Route("GET /favicon.ico", Access.PUBLIC),
    Route("GET /manifest.webmanifest", Access.PUBLIC),
    Route("GET /"),
    Route("GET /all"),
    Route("GET /starred"),
    Route("GET /history"),
    Route("GET /tags/{tag}", values=a_tag),
    Route("GET /folders/{folder_id}"),
    Route("GET /feeds/{subscription_id}"),
    Route("GET /feeds/{subscription_id}/icon", values=an_icon),
    Route("GET /feeds/{subscription_id}/image", values=a_picture),
    Route("GET /stories/{story_id}"),
    Route("GET /stories/{entry_id}/article"),
    Route("POST /stories/{entry_id}/full-text"),
    Route("GET /stories/states", values=lambda world: {"story": world.story_id}),
    Route("POST /stories/{entry_id}/mark/{mark}", values=lambda world: {"mark": "read"}),
    Route("POST /stories/read", values=lambda world: {"story": world.story_id}),
    Route("POST /stories/read-all", values=lambda world: {"shown": world.other_story_id}),
    Route(
        "POST /stories/{entry_id}/read-above",
        values=lambda world: {"shown": world.other_story_id, "since": 0},
    ),
    Route("POST /search/read-all", values=lambda world: {"shown": world.other_story_id, "q": "is:unread"}),
    Route("GET /topics/{topic_id}/unread", values=lambda world: {"topic_id": world.story_id}),
    Route("GET /counts", values=lambda world: {"folded": world.story_id}),
    Route("GET /feeds/busy"),
    Route("POST /feeds/{subscription_id}/showing/{showing}", values=lambda world: {"showing": "never"}),
    Route("POST /folders/{folder_id}/showing/{showing}", values=lambda world: {"showing": "shared"}),
    Route("POST /settings/expiry/undo/{marked}", values=a_marking),
    Route("POST /stories/undo/{marked}", values=a_marking),
    Route("POST /stories/{story_id}/tags", values=lambda world: {"tags": "kept"}),
    Route("POST /stories/{other_entry_id}/separate"),
    Route("GET /stories/{story_id}/merge"),
    Route("POST /stories/{story_id}/merge/{other_story_id}"),
    Route("POST /corrections/{correction_id}/undo", values=a_correction),
    Route("GET /settings/corrections", values=a_correction),
    Route("GET /settings/corrections/export", values=a_correction),
    Route("GET /settings"),
    Route("POST /settings", values=preferences),
    Route("POST /settings/first-zone", values=lambda world: {"time_zone": "Europe/Paris"}),
    Route("POST /settings/lists"),
]
