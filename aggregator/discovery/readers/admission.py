"""Which feeds may be suggested to others. A feed is kept out unless it is plainly a public one."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from aggregator.fetch.addresses import is_local_name
from aggregator.store.discovery.contributors import Follow
from aggregator.values.interests import site_of

_HOST = re.compile(r"(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+(?::\d+)?")
_PATH = re.compile(r"(?:/@|[\w/.~+ -])*")  # an @ begins a public handle, and elsewhere is an email address
# A word, or several run together with capitals, and at most a year or a version: OldNewThing, rss2.
_PIECE = re.compile(r"(?:[a-z]{1,24}|[A-Z]{1,5})?(?:[A-Z][a-z]{2,15})*\d{0,4}")
# Letters drawn at random soon give one of these, and words seldom do.
_UNSPEAKABLE = re.compile(
    r"[^aeiouy]{5}|q[^u]|[jv][^aeiouysr]|[^aeiouynr][xz]|[xz][^aeiouyctp]|[bcfghkmpvw]{3}|[jqxz].*[jqxz]"
)
_LONGEST_ABBREVIATION = 7
_MOST_DIGITS = 6
_PERSONAL = re.compile(
    r"auth|hidden|inbox|key|me|members?|my|password|personal|premium|private|secrets?|subscribers?|tokens?"
)
_FORMAT_PARAMETERS = {"alt", "atom", "feed", "fl", "format", "hl", "lang", "post_type", "rss", "type"}
_YOUTUBE_CHANNEL = re.compile(r"https://www\.youtube\.com/feeds/videos\.xml\?channel_id=UC[\w-]{22}")


def is_ordinary(follow: Follow) -> bool:
    return follow.is_public and is_plain_address(follow.url)


def is_plain_address(url: str) -> bool:
    """A web address made of words, in which a secret has no room."""
    if _YOUTUBE_CHANNEL.fullmatch(url):
        return True
    if not site_of(url):
        return False
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or parts.fragment or not _HOST.fullmatch(parts.netloc):
        return False
    host, query = parts.netloc.partition(":")[0], parse_qsl(parts.query, keep_blank_values=True)
    # Anyone can look up a registered name, but what stands before it may be made for one reader.
    texts = [".".join(host.split(".")[:-2]), unquote(parts.path), *(value for _, value in query)]
    return (
        not is_local_name(host)
        and all(name in _FORMAT_PARAMETERS for name, _ in query)
        and _is_words("/".join(texts))
    )


def _is_words(text: str) -> bool:
    return (
        bool(_PATH.fullmatch(text))
        and sum(map(str.isdigit, text)) <= _MOST_DIGITS
        and all(map(_is_word, re.findall(r"[^\W_]+", text)))
    )


def _is_word(piece: str) -> bool:
    if not _PIECE.fullmatch(piece) or _PERSONAL.fullmatch(piece.lower()):
        return False
    return len(piece) <= _LONGEST_ABBREVIATION or not any(
        _UNSPEAKABLE.search(word.lower()) for word in re.findall("[A-Z]?[a-z]+", piece)
    )
