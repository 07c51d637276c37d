from aggregator.store.reading.tags import add_tag
from tests.support.walk import Route


def a_secret_tag(world):
    with world.database.write() as db:
        add_tag(db, world.user.id, [world.entry_id], world.secret)
    return {"tag": world.secret}


ROUTES = [
    Route("GET /settings/tags", values=lambda world: a_secret_tag(world) | {"tag": ""}),
    Route("POST /settings/tags/rename", values=lambda world: a_secret_tag(world) | {"name": "Mine"}),
    Route("POST /settings/tags/delete", values=a_secret_tag),
]
