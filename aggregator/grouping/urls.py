"""One address for the many URLs of an article."""

import re
from base64 import urlsafe_b64decode
from urllib.parse import SplitResult, parse_qsl, quote, unquote_to_bytes, urlencode, urlsplit

from aggregator.grouping.documents import Document
from aggregator.values.tracking import IGNORED_IN_COMPARING

_MAX_WRAPPERS = 5
# With these values, any parameter says how the reader came or which rendering they get.
_TRACKING_VALUE = re.compile(r"(?:rss|atom)(?:[_.-].*|feed|\d)?|feed|amp")
_NAMES_A_PAGE = frozenset({"q", "s", "query", "search", "tag", "title", "page", "name", "id", "p", "topic"})
_VARIANT_HOST = re.compile(r"(?<![^.])(?:www\d?|m|mobile|amp)\.(?=[^.]+\.[^.])")
_VARIANT_PATH = re.compile(
    r";jsessionid=.*|^/amp(?=/.)|/amp/?$|\.amp(?=\.html?$|$)|/(?:index|default)\.(?:s?html?|php|aspx?)$", re.I
)
_HOME_PATH = re.compile(r"(?:/(?:home|[a-z]{2}(?:[-_][a-z]{2})?))?", re.I)
_SECTION_PATH = re.compile(r"(?:/(?:[^\W\d_]+(?:-[^\W\d_]+)?)(?:\.\w+)?){1,2}")

_REDIRECT_PATH = re.compile(
    r"/(?:url|l|out|outgoing|away|go|link|click|apiclick|redir|redirect)(?:\.\w+)?/?$"
)
_REDIRECT_HOST = re.compile(r"(?:out|l|lm|go|click|redirect|link)\.|.*\.safelinks\.")
_REDIRECT_PARAMETERS = frozenset({"url", "u", "q", "z", "to", "target", "dest", "destination", "link"})
_EMBEDDED = re.compile(r"https?://(?:web\.archive\.org/web/\w+/|href\.li/\?)(https?://.+)")
_AMP_CACHE = re.compile(
    r"https?://(?:[\w-]+\.cdn\.ampproject\.org/[cv]|(?:www\.)?google\.[a-z.]+/amp)/(s/)?(.+)"
)
_GOOGLE_NEWS = re.compile(r"https?://news\.google\.com/.*articles/([\w-]+)", re.ASCII)
_REDDIT_POST = re.compile(r"(?:(?:\w+\.)?reddit\.com(?:/r/\w+)?/comments|redd\.it)/(\w+)")
_VIDEO = re.compile(
    r"(?:youtu\.be/|youtube\.com/(?:shorts/|embed/|live/|watch\?(?:.*&)?v=))([\w-]{11})(?![\w-])"
)
_ARTICLE_LINE = re.compile(r"Article URL:\s*(https?://\S+)")


def canonical_url(url: str) -> str:
    """A key of the form "host/path?query" that variants of one URL share. Empty unless it is a web URL."""
    parts = _split(unwrap(url))
    if parts is None:
        return ""
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(":80").removesuffix(":443").rstrip(".")
    path = _VARIANT_PATH.sub("", re.sub("//+", "/", parts.path)).rstrip("/")
    address = _VARIANT_HOST.sub("", host) + quote(
        unquote_to_bytes(path.encode(errors="replace")), safe="/@:,;=+~!()"
    )
    if parts.query and (kept := sorted(filter(_selects_content, _parameters(parts)))):
        address += "?" + urlencode(kept, quote_via=quote, errors="replace")
    if parts.fragment.startswith(("!", "/")):  # a route within a one-page site
        address += "#" + parts.fragment
    if post := _REDDIT_POST.match(address):
        return f"reddit.com/comments/{post[1]}"
    if video := _VIDEO.match(address):
        return f"youtube.com/watch?v={video[1]}"
    return address


def unwrap(url: str) -> str:
    """The URL behind redirect wrappers, archives and AMP caches, as far as it can be read with no request."""
    url = url.strip()
    for _ in range(_MAX_WRAPPERS):
        if not (inner := _wrapped(url)):
            break
        url = inner
    return url


def article_url(document: Document) -> str:
    """The article that an item is about: for a Hacker News or Reddit post, the one that was submitted."""
    if "news.ycombinator.com/item" in document.url and (line := _ARTICLE_LINE.match(document.text)):
        return unwrap(line[1])
    if "reddit.com/" in document.url and document.links:
        submitted = [link.url for link in document.links[0] if link.anchor == "[link]"]
        if submitted:
            return unwrap(submitted[-1])
    return unwrap(document.url)


def site_part(address: str) -> str:
    """What comes before a canonical address's path: the host and any port."""
    return address.partition("/")[0].partition("?")[0].partition("#")[0]


def on_one_site(first: str, second: str) -> bool:
    """Whether two canonical addresses are on one host, or one on a subdomain of the other's."""
    shorter, longer = sorted((site_part(first), site_part(second)), key=len)
    return bool(shorter) and f".{longer}".endswith(f".{shorter}")


def is_home_page(address: str) -> bool:
    return bool(address and _HOME_PATH.fullmatch(address.removeprefix(site_part(address))))


def may_be_section(address: str) -> bool:
    """Whether a canonical address looks like a page whose content changes, such as /news/weather."""
    return bool(_SECTION_PATH.fullmatch(address.removeprefix(site_part(address))))


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return parts if parts.scheme in ("http", "https") and parts.netloc else None


def _parameters(parts: SplitResult) -> list[tuple[str, str]]:
    # Latin-1 keeps bytes of any encoding distinct.
    return parse_qsl(parts.query.replace("&amp;", "&"), keep_blank_values=True, encoding="latin-1")


def _selects_content(parameter: tuple[str, str]) -> bool:
    name, value = parameter[0].lower(), parameter[1].lower()
    return name in _NAMES_A_PAGE or not (
        IGNORED_IN_COMPARING.fullmatch(name) or _TRACKING_VALUE.fullmatch(value)
    )


def _wrapped(url: str) -> str:
    if embedded := _EMBEDDED.match(url):
        return embedded[1]
    if cached := _AMP_CACHE.match(url):
        return ("https://" if cached[1] else "http://") + cached[2]
    if token := _GOOGLE_NEWS.match(url):
        return _google_news_target(token[1])
    parts = _split(url) if "=http" in url else None
    if parts and (_REDIRECT_PATH.search(parts.path) or _REDIRECT_HOST.match(parts.netloc)):
        for name, value in parse_qsl(parts.query):
            if name.lower() in _REDIRECT_PARAMETERS and _split(value):
                return value
    return ""


def _google_news_target(token: str) -> str:
    """Older Google News links hold the article's URL in base64; newer ones are opaque."""
    try:
        target = re.search(rb"https?://[!-~]+", urlsafe_b64decode(token + "=="))
    except ValueError:
        return ""
    return target[0].decode() if target else ""
