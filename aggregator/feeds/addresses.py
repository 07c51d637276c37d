"""What people paste, to the addresses worth asking for a feed."""

import re
from urllib.parse import parse_qs, urlsplit

from aggregator.errors import InputError
from aggregator.feeds.urls import absolute_url

_FEED_SCHEME = re.compile(r"^(?:feed|rss|itpc|pcast|podcast):(?://)?", re.I)
_HOST_FIRST = re.compile(
    r"(?:[^/\s@]+@)?(?:[\w-]+(?:\.[\w-]+)+|localhost|\[[\da-f:]+\]|[\w-]+(?=:\d))(?::\d+)?(?:[/?#]|$)"
)
_YOUTUBE = "https://www.youtube.com/feeds/videos.xml"
# Sites whose pages name no feed, or refuse programs: host and path, and where the feed is.
_KNOWN_SITES = (
    (r"youtube\.com/channel/([\w-]+)(?:/.*)?", _YOUTUBE + r"?channel_id=\1"),
    (r"youtube\.com/user/([\w-]+)(?:/.*)?", _YOUTUBE + r"?user=\1"),
    (r"reddit\.com/((?:r|u|user)/[\w+-]+(?:/(?:new|top|hot|rising))?)", r"https://www.reddit.com/\1/.rss"),
    (r"github\.com/([\w.-]+/[\w.-]+)/(releases|tags|commits)", r"https://github.com/\1/\2.atom"),
    (r"medium\.com/(@[\w.-]+)", r"https://medium.com/feed/\1"),
    (r"news\.ycombinator\.com", "https://news.ycombinator.com/rss"),
)


def feed_address(text: str) -> str:
    """One http(s) address for what was typed or listed, or "" if it is none. No scheme means https."""
    text = _FEED_SCHEME.sub("", _unwrapped(text))
    if not _has_scheme(text):
        text = text.removeprefix("//")
        if not _HOST_FIRST.match(text) or re.fullmatch(r"[^/]*@[^/:]*", text):
            return ""
        text = f"https://{text}"
    url = absolute_url(text.partition("#")[0])
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        return ""
    credentials, at, host = parts.netloc.rpartition("@")
    return url.replace(parts.netloc, credentials + at + host.lower(), 1)


def candidate_urls(text: str) -> list[str]:
    """The addresses to try in turn. Raises InputError."""
    text = _unwrapped(text)
    if found := re.fullmatch(r"/?(r/\w+)/?", text):
        text = f"https://www.reddit.com/{found[1]}"
    elif found := re.fullmatch(r"@(\w+)@([\w.-]+\.\w+)", text):
        text = f"https://{found[2]}/@{found[1]}.rss"
    url = feed_address(text)
    if not url:
        raise InputError("That is not a web address. Give one like https://example.org/feed.")
    if known := _known_feed(url):
        return [known]
    if _has_scheme(_FEED_SCHEME.sub("", text)):
        return [url]
    # A password is never sent in clear unless the address asks for that.
    return [url] if "@" in urlsplit(url).netloc else [url, "http" + url.removeprefix("https")]


def _unwrapped(text: str) -> str:
    return text.strip().strip("<>\"'“”\u200b\ufeff").strip()


def _has_scheme(text: str) -> bool:
    return "://" in text[:12]


def _known_feed(url: str) -> str:
    parts = urlsplit(url)
    place = re.sub(r"^(?:www|m|old|new)\.", "", parts.netloc) + parts.path.rstrip("/")
    if place == "youtube.com/playlist" and (playlist := parse_qs(parts.query).get("list")):
        return f"{_YOUTUBE}?playlist_id={playlist[0]}"
    for pattern, feed in _KNOWN_SITES:
        if found := re.fullmatch(pattern, place):
            return found.expand(feed) + (f"?{parts.query}" if parts.query and "reddit" in pattern else "")
    return ""
