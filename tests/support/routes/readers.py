"""Suggestions from other readers."""

from tests.support.walk import Route

ROUTES = [
    Route("GET /discover/readers"),
    Route("GET /discover/readers/feeds"),
    Route("POST /discover/readers/feeds", values=lambda world: {"feed": world.subscription_id}),
    Route("POST /discover/readers/consent", values=lambda world: {"give": "true"}),
    Route("POST /discover/readers/subscribe", values=lambda world: {"url": "https://sky.example/feed"}),
]
