"""Serving published feeds to whoever has their address."""

from email.utils import format_datetime, parsedate_to_datetime
from typing import Literal

from fastapi import APIRouter, Request, Response

from aggregator.api.dependencies import AppDatabase, SiteUrl
from aggregator.api.story_feeds.contents import current_contents
from aggregator.api.story_feeds.formats import Publication
from aggregator.clock import utc_now
from aggregator.store.outputs.output_feeds import OutputFeed

router = APIRouter()


@router.api_route("/out/{token}.{form}", methods=["GET", "HEAD"])
def serve(
    request: Request, database: AppDatabase, site_url: SiteUrl, token: str, form: Literal["atom", "json"]
) -> Response:
    feed, posts = current_contents(database, token, utc_now())
    headers = {
        "etag": f'W/"{feed.version}"',
        "last-modified": format_datetime(feed.changed_at, usegmt=True),
        "x-robots-tag": "noindex",
    }
    if _is_unchanged(request, feed):
        return Response(status_code=304, headers=headers)
    publication = Publication(feed, posts, site_url, request.app.state.signer)
    if form == "atom":
        return Response(publication.atom(), headers=headers, media_type="application/atom+xml; charset=utf-8")
    return Response(publication.json_feed(), headers=headers, media_type="application/feed+json")


def _is_unchanged(request: Request, feed: OutputFeed) -> bool:
    if tags := request.headers.get("if-none-match"):
        return tags == "*" or f'"{feed.version}"' in tags
    try:
        return parsedate_to_datetime(request.headers.get("if-modified-since", "")) >= feed.changed_at
    except (ValueError, TypeError, OverflowError):
        return False
