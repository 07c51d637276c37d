"""Embedded players, as links. A frame would let another site run scripts and watch the reader."""

import mimetypes
import re
from html import escape

from lxml.etree import _Element as Element

from aggregator.feeds.clock_times import start_in
from aggregator.feeds.markup import media_tags
from aggregator.feeds.urls import clean_url

SERVICES = {"youtube", "vimeo", "peertube"}
# Elements that a site's script would turn into a player.
CUSTOM_PLAYERS = {
    "lite-youtube": "https://www.youtube.com/embed/",
    "amp-youtube": "https://www.youtube.com/embed/",
    "lite-vimeo": "https://player.vimeo.com/video/",
    "amp-vimeo": "https://player.vimeo.com/video/",
}
CUSTOM_ATTRIBUTES = {"videoid", "data-videoid", "params", "videostartat", "start", "videotitle"}
SIGNS = "object|lite-|amp-"

_YOUTUBE = r"(?:[\w-]+\.)?youtube(?:-nocookie)?\.com"
_PLAYLIST = re.compile(rf"{_YOUTUBE}/embed(?:/videoseries)?/?\?(?:.*&)?list=([\w-]+)")
# The service, its player's address, the page for watching, and how that page takes a start.
_PLAYERS = (
    ("youtube", rf"{_YOUTUBE}/(?:embed|v)/([\w-]+)", r"www.youtube.com/watch?v=\1", "&t={}s"),
    ("vimeo", r"player\.vimeo\.com/video/(\d+)\?(?:.*&)?h=(\w+)", r"vimeo.com/\1/\2", "#t={}s"),
    ("vimeo", r"player\.vimeo\.com/video/(\d+)", r"vimeo.com/\1", "#t={}s"),
    ("peertube", r"([^/]+)/videos/embed/([\da-f-]{36}|\w{22})\b", r"\1/videos/watch/\2", "?start={}s"),
    ("", r"(?:www\.)?dailymotion\.com/embed/video/(\w+)", r"www.dailymotion.com/video/\1", "?start={}"),
)


def embed_as_link(attributes: dict[str, str], base_url: str) -> str:
    url = clean_url(media_tags.with_real_sources(attributes, base_url)["src"])
    if not media_tags.is_picture(attributes | {"src": url}) or "googletagmanager.com" in url:
        return ""
    page, service = _watch_page(url)
    label = attributes.get("title") or ("Watch the video" if page else "Open embedded content")
    host = (page or url).split("/")[2].removeprefix("www.")
    link = f'<a href="{escape(page or url)}" data-embed="{service}">{escape(label)} ({escape(host)})</a>'
    return f"<p>{link}</p>"


def as_common_embeds(body: Element) -> None:
    """Other ways of embedding, as the `embed`, `img`, `audio` or `video` that they amount to."""
    for player in list(body.iter(*CUSTOM_PLAYERS)):
        if video := player.get("videoid") or player.get("data-videoid"):
            start = player.get("videostartat") or player.get("start", "")
            address = f"{CUSTOM_PLAYERS[str(player.tag)]}{video}?start={start}&{player.get('params', '')}"
            _become(player, "embed", src=address, title=player.get("videotitle") or player.get("title", ""))
    for holder in list(body.iter("object")):
        named = holder.xpath("param[@name='movie' or @name='src' or @name='url']/@value | .//embed/@src")
        if address := holder.get("data") or next(iter(named), ""):
            extension = address.partition("?")[0].rpartition(".")[2].lower()
            kind = (holder.get("type") or mimetypes.types_map.get(f".{extension}", "")).partition("/")[0]
            tag = {"image": "img", "audio": "audio", "video": "video"}.get(kind, "embed")
            sizes = {side: holder.get(side, "") for side in ("width", "height")}
            _become(holder, tag, src=address, **sizes)
    for picture in body.iter("amp-img"):
        if picture.find(".//img") is None:
            picture.tag = "img"


def _become(element: Element, tag: str, **attributes: str) -> None:
    element.clear(keep_tail=True)
    element.tag = tag
    element.attrib.update(attributes)


def _watch_page(url: str) -> tuple[str, str]:
    place = url.partition("://")[2]
    if playlist := _PLAYLIST.match(place):
        return f"https://www.youtube.com/playlist?list={playlist[1]}", ""
    for service, player, page, from_start in _PLAYERS:
        if found := re.match(player, place):
            seconds = start_in(url)
            return f"https://{found.expand(page)}{from_start.format(seconds) if seconds else ''}", service
    return "", ""
