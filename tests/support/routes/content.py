"""Selectors for full text."""

from tests.support.walk import Route

ROUTES = [
    Route("GET /feeds/{subscription_id}/full-text"),
    Route("POST /feeds/{subscription_id}/full-text", values=lambda world: {"keep": "article"}),
]
