from aggregator.api.greader import BASES
from tests.support.walk import Access, Route

BOTH = "GET POST"


def feed(world):
    return f"feed/{world.subscription_id}"


def label(world):
    return f"user/-/label/{world.secret}"


GOOGLE_READER = [
    (BOTH, "/accounts/ClientLogin", lambda world: {"Email": world.user.name, "Passwd": "guess"}),
    (BOTH, "/reader/api/0/token", None),
    ("GET", "/reader/api/0/user-info", None),
    ("GET", "/reader/api/0/tag/list", None),
    ("GET", "/reader/api/0/unread-count", None),
    ("GET", "/reader/api/0/subscription/list", None),
    ("GET", "/reader/api/0/subscription/export", None),
    ("POST", "/reader/api/0/subscription/import", None),
    ("POST", "/reader/api/0/subscription/quickadd", None),
    ("POST", "/reader/api/0/subscription/edit", lambda world: {"ac": "unsubscribe", "s": feed(world)}),
    ("POST", "/reader/api/0/rename-tag", lambda world: {"s": label(world), "dest": "user/-/label/Mine"}),
    ("POST", "/reader/api/0/disable-tag", lambda world: {"s": label(world)}),
    ("POST", "/reader/api/0/mark-all-as-read", lambda world: {"s": feed(world)}),
    (
        "POST",
        "/reader/api/0/edit-tag",
        lambda world: {
            "i": world.entry_id,
            "a": [f"user/-/state/com.google/{s}" for s in ("read", "starred")],
        },
    ),
    (BOTH, "/reader/api/0/stream/items/ids", lambda world: {"s": feed(world)}),
    (BOTH, "/reader/api/0/stream/items/contents", lambda world: {"i": world.entry_id}),
    (BOTH, "/reader/api/0/stream/contents", None),
    (BOTH, "/reader/api/0/stream/contents/{stream}", lambda world: {"stream": feed(world)}),
    ("GET", "/reader/atom/{stream}", lambda world: {"stream": feed(world)}),
]


def everything_in_fever(world):
    selectors = dict.fromkeys(("api", "feeds", "groups", "favicons", "items"), "")
    return selectors | {"with_ids": world.entry_id, "mark": "item", "as": "read", "id": world.entry_id}


ROUTES = [
    Route(f"{method} {base}{path}", Access.TOKEN, values or (lambda world: {}))
    for base in BASES
    for methods, path, values in GOOGLE_READER
    for method in methods.split()
] + [
    Route(f"{method} {path}", Access.TOKEN, everything_in_fever)
    for path in ("/fever", "/fever/", "/api/fever.php")
    for method in BOTH.split()
]
ROUTES.append(Route("GET /api/greader.php", Access.PUBLIC))
