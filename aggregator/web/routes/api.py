"""The JSON API with its reference page, and the published feeds."""

from fastapi import APIRouter, Request, Response

from aggregator.api import v1
from aggregator.api.dependencies import SiteUrl
from aggregator.api.story_feeds import routes as story_feeds
from aggregator.web.rendering import render

router = APIRouter()
router.include_router(v1.router)
router.include_router(story_feeds.router)


@router.get(f"{v1.BASE}/docs")
def reference(request: Request, site_url: SiteUrl) -> Response:
    return render(request, "api_reference.html", api=v1.openapi_document(), base=site_url + v1.BASE)
