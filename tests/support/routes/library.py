"""Search, rules, and managing feeds."""

from aggregator.search.rules import Action, Condition, Field, Rule
from aggregator.store.items.moves import add_move
from aggregator.store.reading.rules import save_rule
from aggregator.store.reading.saved_searches import list_saved_searches, save_search
from tests.support.factory import NOON
from tests.support.walk import Access, Route


def a_rule(world):
    with world.database.write() as db:
        rule = save_rule(db, world.user.id, Rule(Condition(Field.TITLE, world.secret), Action.STAR))
    return {"rule_id": rule.id, "pattern": "anything", "save": "true"}


def a_saved_search(world):
    with world.database.write() as db:
        save_search(db, world.user.id, world.secret)
        return {"search_id": list_saved_searches(db, world.user.id)[0].id}


def a_move(world):
    with world.database.write() as db:
        add_move(db, world.user.id, "miniflux", "https://rss.example.org", world.secret, NOON)
    return {}


def a_rule_for_the_feed(world):
    everything = {"pattern": ".", "is_regex": "true", "subscription": world.subscription_id}
    return everything | {"save": "true", "on_stored": "true"}


def leaving_the_feed(world):
    chosen = {"feed": world.subscription_id, "whole_folder": world.folder_id}
    return chosen | {"action": "unsubscribe", "confirmed": "true"}


ROUTES = [
    Route("GET /search", values=lambda world: {"q": f"{world.secret[:-2]}*"}),
    Route("POST /searches", values=lambda world: {"q": "harbour"}),
    Route("POST /searches/{search_id}/delete", values=a_saved_search),
    Route("GET /rules"),
    Route("GET /rules/new", values=a_rule_for_the_feed),
    Route("POST /rules/new", values=a_rule_for_the_feed),
    Route("GET /rules/{rule_id}", values=a_rule),
    Route("POST /rules/{rule_id}", values=a_rule),
    Route("POST /rules/{rule_id}/delete", values=a_rule),
    Route("GET /feeds"),
    Route("GET /feeds/health"),
    Route("POST /feeds/bulk", values=leaving_the_feed),
    Route("POST /feeds/refresh"),
    Route("POST /folders/{folder_id}/rename", values=lambda world: {"name": "Mine"}),
    Route("GET /feeds/{subscription_id}/edit"),
    Route("POST /feeds/{subscription_id}/edit", values=lambda world: {"title": "Mine"}),
    Route("POST /feeds/{subscription_id}/access", values=lambda world: {"username": "me"}),
    Route("POST /feeds/{subscription_id}/access/clear"),
    Route("POST /feeds/{subscription_id}/address", values=lambda world: {"url": "https://example.org/new"}),
    Route("POST /feeds/{subscription_id}/private", Access.ADMIN, lambda world: {"allow": "true"}),
    Route("POST /feeds/{subscription_id}/refresh"),
    Route("GET /feeds/add"),
    Route("POST /feeds/add"),
    Route("GET /welcome"),
    Route("POST /welcome"),
    Route("GET /feeds/transfer"),
    Route("POST /feeds/import", values=lambda world: {"file": b"https://example.org/feed"}),
    Route("GET /feeds/export"),
    Route("POST /starred/import", values=lambda world: {"file": b'[{"title": "Kept"}]'}),
    Route("GET /starred/export"),
    Route("GET /feeds/move-in", values=a_move),
    Route("POST /feeds/move-in"),
]
