"""Read-later services and notifications."""

import json

from aggregator.store.outputs.destinations import create_destination
from aggregator.values.destinations import Choices, Kind
from tests.support.walk import Route


def a_form(world):
    return {"address": world.site.url, "token": world.secret}


def a_saver(world):
    with world.database.write() as db:
        secret, choices = json.dumps({"token": world.secret}), Choices(world.secret)
        key = create_destination(db, world.user.id, Kind.READECK, world.site.url, secret, choices)
    return {"destination_id": key}


ROUTES = [
    Route("GET /settings/sending"),
    Route("GET /settings/sending/new/{kind}", values=lambda world: {"kind": "wallabag"}),
    Route("POST /settings/sending/new/{kind}", values=lambda world: {"kind": "readeck", **a_form(world)}),
    Route("GET /settings/sending/{destination_id}", values=a_saver),
    Route("POST /settings/sending/{destination_id}", values=lambda world: a_saver(world) | a_form(world)),
    Route("POST /settings/sending/{destination_id}/test", values=a_saver),
    Route("POST /settings/sending/{destination_id}/discard", values=a_saver),
    Route("POST /settings/sending/{destination_id}/delete", values=a_saver),
    Route("POST /stories/{entry_id}/save", values=lambda world: {"to": a_saver(world)["destination_id"]}),
]
