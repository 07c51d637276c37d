"""Lists, stories, marks, corrections and preferences."""

from aggregator.jobs.corrections import separate
from aggregator.store.marks import mark_stories_read
from aggregator.store.pictures import postpone_icon, save_icon
from aggregator.store.tags import add_tag
from aggregator.web.pictures import SIGNATURE_PURPOSE, signed_text
from tests.support.factory import NOON
from tests.support.walk import Access, Route

PREFERENCES = {"strictness": "strict", "time_zone": "Europe/Paris", "layout": "cards", "theme": "dark"}


def a_tag(world):
    with world.database.write() as db:
        add_tag(db, world.user.id, [world.entry_id], "kept")
    return {"tag": "kept"}


def an_icon(world):
    with world.database.write() as db:
        postpone_icon(db, world.feed_id, NOON)
        save_icon(db, world.feed_id, "image/png", world.secret.encode(), NOON)
    return {}


def a_picture(world):
    url = "https://pictures.example.org/a.png"
    text = signed_text(world.subscription_id, url)
    return {"url": url, "signature": world.site.app.state.signer.sign(SIGNATURE_PURPOSE, text)}


def a_correction(world):
    with world.database.write() as db:
        return {"correction_id": separate(db, world.user.id, world.other_entry_id, NOON)}


def a_marking(world):
    with world.database.write() as db:
        mark_stories_read(db, world.user.id, [world.story_id], NOON)
    return {"marked": NOON.isoformat()}


ROUTES = [
    Route("GET /static/{name}", Access.PUBLIC, lambda world: {"name": "site.css"}),
    Route("GET /favicon.ico", Access.PUBLIC),
    Route("GET /manifest.webmanifest", Access.PUBLIC),
    Route("GET /"),
    Route("GET /all"),
    Route("GET /front"),
    Route("GET /starred"),
    Route("GET /history"),
    Route("GET /folders/{folder_id}"),
    Route("GET /tags/{tag}", values=a_tag),
    Route("GET /feeds/{subscription_id}"),
    Route("GET /feeds/{subscription_id}/icon", values=an_icon),
    Route("GET /feeds/{subscription_id}/image", values=a_picture),
    Route("GET /stories/states", values=lambda world: {"story": world.story_id}),
    Route("GET /stories/{story_id}"),
    Route("GET /stories/{entry_id}/article"),
    Route("POST /stories/{entry_id}/full-text"),
    *(
        Route("POST /stories/{other_entry_id}/mark/{mark}", values=lambda world, mark=mark: {"mark": mark})
        for mark in ("read", "unstar", "mute")
    ),
    Route("POST /stories/{story_id}/tags", values=lambda world: {"tags": "mine"}),
    Route("POST /stories/read", values=lambda world: {"story": world.story_id}),
    Route("POST /stories/read-all", values=lambda world: {"shown": 10**9, "feed": world.subscription_id}),
    Route("POST /stories/undo", values=a_marking),
    Route("GET /stories/{story_id}/merge"),
    Route("POST /stories/{story_id}/merge/{other_story_id}"),
    Route("POST /stories/{other_entry_id}/separate"),
    Route("POST /corrections/{correction_id}/undo", values=a_correction),
    Route("GET /settings/corrections", values=a_correction),
    Route("GET /settings/corrections/export", values=a_correction),
    Route("GET /settings"),
    Route("POST /settings", values=lambda world: PREFERENCES),
    Route("POST /settings/lists", values=lambda world: {"layout": "cards"}),
]
