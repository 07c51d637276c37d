"""The image proxy, and feeds' icons."""

from dataclasses import replace
from typing import TYPE_CHECKING

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar
from fastapi import APIRouter, HTTPException, Response

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.crawling.pictures import publisher_request
from aggregator.fetch.images import Image, image_in
from aggregator.lazy import lazy
from aggregator.store.feeds.pictures import get_publisher, load_icon
from aggregator.web.access.signatures import AppSigner
from aggregator.web.access.visitor import Reader
from aggregator.web.reading.pictures import SIGNATURE_PURPOSE, signed_text

if TYPE_CHECKING:
    from aggregator.fetch.client import fetcher_for
else:  # the server at rest does without httpx
    fetcher_for = lazy("aggregator.fetch.client:fetcher_for")

router = APIRouter()

MAX_IMAGE_BYTES = 12_000_000
_TIMEOUT_SECONDS = 15
_DOWNLOADS_AT_ONCE = 8
_HEADERS = {
    # An SVG opened in a tab of its own would otherwise run its scripts as this site.
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
    "Cache-Control": "private, max-age=604800",
}
_download_threads = RunVar[CapacityLimiter]("image downloads")


@router.get("/feeds/{subscription_id:int}/image")
async def proxied_image(
    subscription_id: int,
    url: str,
    signature: str,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    signer: AppSigner,
) -> Response:
    if not signer.verify(SIGNATURE_PURPOSE, signed_text(subscription_id, url), signature):
        raise HTTPException(403, "This address was not made by this site.")

    def download() -> Image:
        with database.read() as db:
            publisher = get_publisher(db, user.id, subscription_id)
        request = publisher_request(publisher, url, MAX_IMAGE_BYTES, _TIMEOUT_SECONDS)
        return image_in(fetcher_for(settings).fetch(replace(request, interactive=True)))

    image = await to_thread.run_sync(download, limiter=_own_threads())
    return Response(image.body, media_type=image.media_type, headers=_HEADERS)


@router.get("/feeds/{subscription_id:int}/icon")
def feed_icon(subscription_id: int, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        media_type, image = load_icon(db, get_publisher(db, user.id, subscription_id).feed_id)
    return Response(image, media_type=media_type, headers=_HEADERS)


def _own_threads() -> CapacityLimiter:
    """Slow image servers must not use up the threads that draw pages."""
    limiter = _download_threads.get(None) or CapacityLimiter(_DOWNLOADS_AT_ONCE)
    _download_threads.set(limiter)
    return limiter
