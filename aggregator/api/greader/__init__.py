"""The Google Reader API, at the addresses of both Miniflux and FreshRSS."""

from fastapi import APIRouter

from aggregator.api.greader import items, labels, login, read_state, subscriptions

_FRESHRSS_BASE = "/api/greader.php"
BASES = ("", _FRESHRSS_BASE, items.NEWSFLASH_BASE)

router = APIRouter(include_in_schema=False)
for base in BASES:
    for module in (login, items, labels, read_state, subscriptions):
        router.include_router(module.router, prefix=base)
# People open the address in a browser to see whether they have it right.
router.add_api_route(_FRESHRSS_BASE, login.ok)
