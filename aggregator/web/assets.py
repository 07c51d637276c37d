"""Stylesheets, scripts, fonts and icons, kept in memory and named by their content."""

import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aggregator.errors import NotFoundError

_FOLDER = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
# Written apart, by subject, and served as one file.
_BUNDLES = {
    "site.css": (
        "theme.css",
        "components.css",
        "layout.css",
        "stories.css",
        "lists.css",
        "article.css",
        "players.css",
        "topics.css",
        "touch.css",
    ),
    "site.js": (
        "actions.js",
        "place.js",
        "arrivals.js",
        "reading.js",
        "folds.js",
        "players.js",
        "keys.js",
        "briefing.js",
        "sending.js",
        "frame.js",
    ),
}


class Asset(NamedTuple):
    body: bytes
    media_type: str
    version: str


@cache
def load_asset(name: str) -> Asset:
    media_type = _MEDIA_TYPES.get(Path(name).suffix)
    if not media_type or (name not in _BUNDLES and name not in {file.name for file in _FOLDER.iterdir()}):
        raise NotFoundError("There is no such file.")
    body = b"\n".join((_FOLDER / part).read_bytes() for part in _BUNDLES.get(name, (name,)))
    return Asset(body, media_type, f"{zlib.crc32(body):08x}")


def asset_path(name: str) -> str:
    """It changes with the file, so a browser may keep what it gets for ever."""
    return f"/static/{name}?v={load_asset(name).version}"
