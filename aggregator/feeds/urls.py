"""Addresses found in feeds: made absolute, and rid of what only tracks the reader."""

import re
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

from aggregator.feeds.characters import without_controls
from aggregator.feeds.limits import MAX_URL_LENGTH
from aggregator.values.tracking import REMOVED_FROM_LINKS

_PLAIN = re.compile(r"https?://[A-Za-z0-9.-]+(?::\d+)?(?:[/?#][!#-;=?-~]*)?")
_SESSION = re.compile(r"[?&;](?:phpsessid|jsessionid|sessionid|sid(?==[0-9a-f]{32}))=[\w.-]*", re.I)


def join(base: str, address: str) -> str:
    try:
        return urljoin(base, address.strip()) if base else address.strip()
    except ValueError:
        return ""


def absolute_url(address: str, base: str = "") -> str:
    """An http(s) address, or "" if this is not one."""
    if len(address) > MAX_URL_LENGTH:
        return ""
    if _PLAIN.fullmatch(address):
        return address
    address = re.sub(r"\s*[\t\r\n]\s*", "", without_controls(address).strip())
    if not address:
        return ""
    url = join(base, f"https://{address}" if address.startswith("www.") else address)
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in parts.netloc:
        return ""
    return re.sub(r'[ "<>]', lambda found: f"%{ord(found[0]):02X}", parts.scheme + url[len(parts.scheme) :])


def clean_url(address: str, base: str = "") -> str:
    """An http(s) address with no tracking parameters, or ""."""
    url = absolute_url(address, base)
    if "?" not in url and "#" not in url:
        return url
    url, _, fragment = url.replace("&amp;", "&").replace("&#038;", "&").partition("#")
    url, _, query = url.partition("?")
    query = "&".join(pair for pair in query.split("&") if pair and not REMOVED_FROM_LINKS.fullmatch(pair))
    keep_fragment = fragment and not REMOVED_FROM_LINKS.fullmatch(fragment)
    return url + (f"?{query}" if query else "") + (f"#{fragment}" if keep_fragment else "")


def comparable_url(url: str) -> str:
    """What stays the same when a site moves to https, drops `www.`, hands out session ids or respells it."""
    if "=" in url:
        url = _SESSION.sub("", url)
    place, _, query = url.partition("://")[2].partition("?")
    host, _, path = place.partition("/")
    query = "&".join(sorted(query.split("&")))
    spelt = f"{host.lower().removeprefix('www.')}/{path.rstrip('/')}?{query}"
    return unquote_to_bytes(spelt).decode("latin-1") if "%" in spelt or not spelt.isascii() else spelt


def without_credentials(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)
