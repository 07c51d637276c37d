"""Telling an image from anything else by its first bytes, since servers mislabel both."""

import re
from typing import NamedTuple

from aggregator.errors import FetchError
from aggregator.fetch.messages import Reply

IMAGE_TYPES = "image/webp, image/png, image/jpeg, image/*;q=0.8"

_BEGINNINGS = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/x-icon": rb"\x00\x00\x01\x00",
    "image/bmp": rb"BM....\x00\x00\x00\x00",
    # After any declaration, comments and document type.
    "image/svg+xml": rb"(?:\xef\xbb\xbf)?(?:\s|<[?!][^>]*>|\]>)*<svg[\s>]",
}


class Image(NamedTuple):
    media_type: str
    body: bytes


def image_in(reply: Reply) -> Image:
    start = reply.require_success().body[:2048]
    for media_type, beginning in _BEGINNINGS.items():
        if re.match(beginning, start, re.DOTALL):
            return Image(media_type, reply.body)
    raise FetchError("What is at this address is not an image.")
