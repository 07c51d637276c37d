"""The Google Reader API, at the addresses of both Miniflux and FreshRSS."""

from fastapi import APIRouter

from aggregator.api.greader import items, login, marks, subscriptions

BASES = ("", "/api/greader.php")

router = APIRouter(include_in_schema=False)
for base in BASES:
    for module in (login, items, marks, subscriptions):
        router.include_router(module.router, prefix=base)
