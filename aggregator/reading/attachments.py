"""What kind of file an item's enclosure is, and what to call it."""

from mimetypes import guess_type
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from aggregator.values import Enclosure


class Attachment(NamedTuple):
    url: str
    kind: str  # "audio", "video", "image" or another top-level media type
    name: str
    size: int


def attachment(enclosure: Enclosure) -> Attachment:
    name = unquote(urlsplit(enclosure.url).path.rpartition("/")[2])
    if enclosure.url.startswith("magnet:"):
        named = dict(parse_qsl(urlsplit(enclosure.url).query)).get("dn", "Download")
        return Attachment(enclosure.url, "application", f"{named} (magnet link)", enclosure.length)
    declared = "" if enclosure.type == "application/octet-stream" else enclosure.type
    media_type = declared or guess_type(name)[0] or ""
    return Attachment(enclosure.url, media_type.partition("/")[0], name or "Attachment", enclosure.length)
