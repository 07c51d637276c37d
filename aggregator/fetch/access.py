"""A feed's credentials, headers and proxy: which are valid, and where they may be sent."""

import re
from base64 import b64encode
from urllib.request import getproxies, proxy_bypass

import httpx

from aggregator.errors import InputError
from aggregator.fetch.addresses import is_loopback
from aggregator.fetch.messages import Access

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_FRAMING_HEADERS = {"accept-encoding", "connection", "content-length", "host", "transfer-encoding", "upgrade"}


def check_access(access: Access) -> None:
    """Refuse what could not be sent. The messages quote no value, since any may be a secret."""
    for name, value in access.headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise InputError("A header's name may hold only letters, digits and hyphens.")
        if name.lower() in _FRAMING_HEADERS:
            raise InputError(f"The {name} header cannot be changed.")
        if _CONTROL_CHARACTER.search(value):
            raise InputError(f"The value of the {name} header must be one line of text.")
    if access.proxy:
        parse_proxy(access.proxy)


def parse_proxy(address: str) -> httpx.Proxy:
    try:
        proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
        if proxy.url.host and (proxy.url.port or 0) < 2**16:
            return proxy
    except (httpx.InvalidURL, ValueError):
        pass
    raise InputError("A proxy's address must look like http://host:port or socks5://host:port.")


def default_proxy(url: httpx.URL, configured: str) -> str:
    """The configured proxy, or else the environment's. NO_PROXY exempts a host from both."""
    if is_loopback(url.host):
        return ""
    proxies = getproxies()
    chosen = configured or proxies.get(url.scheme) or proxies.get("all", "")
    return "" if chosen and proxy_bypass(url.netloc.decode()) else chosen


def secret_headers(url: httpx.URL, access: Access) -> dict[str, str]:
    """The headers that only the first server may see. `url` may hold a user name and password."""
    source = access if access.username or access.password else url
    headers = {}
    if source.username or source.password:
        token = b64encode(f"{source.username}:{source.password}".encode()).decode()
        headers["authorization"] = f"Basic {token}"
    return headers | {name.lower(): value.strip() for name, value in access.headers.items()}
