"""Sources with no feed."""

from aggregator.library.access import set_recipe
from aggregator.values.recipes import Recipe
from tests.support.factory import NOON
from tests.support.walk import Route


def _page_feed(world):
    with world.database.write() as db:
        set_recipe(db, world.user.id, world.subscription_id, Recipe(f"li.{world.secret}"), NOON)
    return {}


ROUTES = [
    Route("GET /feeds/from-page"),
    Route("POST /feeds/from-page", values=lambda world: {"url": "no address"}),
    Route("GET /feeds/{subscription_id}/selectors", values=_page_feed),
]
