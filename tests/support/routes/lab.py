"""The lab, discovery and the plots of sources."""

from aggregator.store.discovery.interests import set_weights
from aggregator.store.discovery.site_visits import allow_visits, save_visit
from aggregator.values.interests import PreviewItem, Visit, Weights
from tests.support.factory import NOON
from tests.support.walk import Route

SITE = "cited.example.org"
APML = b'<APML><Profile><ExplicitData><Concept key="tide" value="1"/></ExplicitData></Profile></APML>'


def a_profile_and_a_visit(world):
    item = PreviewItem(world.secret, "", world.secret, NOON)
    with world.database.write() as db:
        set_weights(db, world.user.id, Weights({world.secret: 1}, {SITE: 1}))
        allow_visits(db, world.user.id, True, NOON)
        save_visit(db, world.user.id, SITE, Visit(f"https://{SITE}/feed", world.secret, (item,)), NOON)
    return {"site": SITE, "key": SITE, "weight": "0.5"}


ROUTES = [
    Route("GET /lab"),
    Route("GET /lab/enclosure"),
    Route("GET /lab/texts"),
    Route("GET /lab/links"),
    Route("GET /lab/items", values=lambda world: {"first": world.entry_id, "second": world.other_entry_id}),
    Route("GET /lab/pages"),
    Route("GET /lab/typed"),
    Route("POST /lab/typed"),
    Route("GET /sources"),
    Route("GET /discover", values=a_profile_and_a_visit),
    Route("POST /discover/visits", values=a_profile_and_a_visit),
    Route("POST /discover/sites/{site}/subscribe", values=a_profile_and_a_visit),
    Route("POST /discover/sites/{site}/dismiss", values=a_profile_and_a_visit),
    Route("GET /discover/profile", values=a_profile_and_a_visit),
    Route(
        "POST /discover/profile/{kind}/set",
        values=lambda world: a_profile_and_a_visit(world) | {"kind": "sources"},
    ),
    Route(
        "POST /discover/profile/{kind}/remove",
        values=lambda world: a_profile_and_a_visit(world) | {"kind": "sources"},
    ),
    Route("POST /discover/profile/clear", values=a_profile_and_a_visit),
    Route("POST /discover/profile/import", values=lambda world: {"file": APML}),
    Route("GET /discover/profile/export", values=a_profile_and_a_visit),
]
