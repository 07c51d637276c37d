"""The JSON API. Nothing in it may be removed or change its meaning; it may only grow."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.openapi.utils import get_openapi

from aggregator.api.credentials import AppUser
from aggregator.api.dependencies import SiteUrl
from aggregator.api.v1 import feeds, items, stories, topics
from aggregator.api.v1.shapes import Error

BASE = "/api/v1"
_DESCRIPTION = (
    "One user's feeds, items, stories and topics. Send an app password as a bearer token. "
    "Fields and operations may be added; none will be removed or change its meaning."
)


async def _only_known_parameters(request: Request, _signed_in: AppUser) -> None:
    """A filter that was ignored would give a wrong list today, and change its meaning once it is added."""
    known = {parameter.alias for parameter in request.scope["route"].dependant.query_params}
    for name in request.query_params:
        if name not in known:
            raise HTTPException(422, f"{name[:100]}: There is no such parameter.")
        if len(request.query_params.getlist(name)) > 1:
            raise HTTPException(422, f"{name}: Give it once.")


_operations = APIRouter(
    dependencies=[Depends(_only_known_parameters)],
    responses={"4XX": {"model": Error, "description": "The request was refused."}},
    generate_unique_id_function=lambda route: route.name,
)
for _module in (feeds, topics, stories, items):
    _operations.include_router(_module.router)

router = APIRouter(prefix=BASE)
router.include_router(_operations)


@router.get("/openapi.json")
def openapi(site_url: SiteUrl) -> dict[str, Any]:
    return openapi_document() | {"servers": [{"url": site_url + BASE}]}


@cache
def openapi_document() -> dict[str, Any]:
    document = get_openapi(
        title="Aggregator API", version="1", description=_DESCRIPTION, routes=_operations.routes
    )
    document["components"]["securitySchemes"] = {"appPassword": {"type": "http", "scheme": "bearer"}}
    return document | {"security": [{"appPassword": []}]}
