"""Requests for what a feed shows: its pictures, its icon and the home page that names the icon."""

from aggregator.fetch.images import IMAGE_TYPES
from aggregator.fetch.messages import Access, Request
from aggregator.store.feeds.pictures import Publisher


def publisher_request(publisher: Publisher, url: str, max_bytes: int, timeout: float) -> Request:
    """Through the feed's proxy and without its secrets. Only a private feed may name a private address."""
    access = Access(proxy=(publisher.access or {}).get("proxy", ""))
    return Request(
        url, publisher.is_private, IMAGE_TYPES, access=access, max_bytes=max_bytes, timeout=timeout
    )
