"""The path of one request through its redirects, and what it may still do at each hop."""

import httpx

from aggregator import __version__
from aggregator.errors import LastingFetchError
from aggregator.fetch.access import secret_headers
from aggregator.fetch.messages import Request, is_same_server

USER_AGENT = f"Aggregator/{__version__} (self-hosted feed reader)"
MAX_REDIRECTS = 10
_PERMANENT = {301, 308}
_TEMPORARY = {302, 303, 307}


def parse_url(address: str, base: httpx.URL | None = None) -> httpx.URL:
    subject = "The address" if base is None else "The address that the server redirects to"
    try:
        url = httpx.URL(address.strip()) if base is None else base.join(address.strip())
        if url.scheme not in ("http", "https"):
            raise LastingFetchError(f"{subject} does not begin with http:// or https://.")
        if url.host and 0 <= (url.port or 0) < 2**16:
            return url.copy_with(fragment=None) if "#" in str(url) else url  # a copy is parsed anew
    except (httpx.InvalidURL, ValueError):
        pass
    raise LastingFetchError(f"{subject} is not valid.")


class Trail:
    def __init__(self, request: Request) -> None:
        given = parse_url(request.url)
        self.url = given.copy_with(userinfo=b"") if "@" in request.url else given
        self.moved_to = ""
        self.private = request.allow_private  # lost at the first public hop, and never regained
        self._request = request
        self._given = given
        self._secrets = secret_headers(given, request.access)
        self._may_move = True
        self._cookies = httpx.Cookies()  # some sites set one and redirect until it comes back
        self._visited: list[tuple[httpx.URL, str | None]] = []

    def next_request(self) -> httpx.Request:
        request = self._request
        headers = {
            "user-agent": USER_AGENT,
            "accept": request.accept,
            "accept-encoding": "gzip, deflate",
            "connection": "close",
            "if-none-match": request.etag,
            "if-modified-since": request.last_modified,
            **{name.lower(): value for name, value in request.headers.items()},
            **self._secrets,
        }
        hop = httpx.Request(
            "GET" if request.body is None else "POST",
            self.url,
            headers=httpx.Headers({name: value for name, value in headers.items() if value}, "utf-8"),
            content=request.body,
            cookies=self._cookies,
        )
        visit = (self.url, hop.headers.get("cookie"))
        if visit in self._visited:
            raise LastingFetchError("The server redirects in a loop.")
        if len(self._visited) > MAX_REDIRECTS:
            raise LastingFetchError(f"The server redirects more than {MAX_REDIRECTS} times.")
        self._visited.append(visit)
        return hop

    def follow(self, response: httpx.Response) -> bool:
        """Move on if `response` is a redirect to follow, and say whether it was."""
        location = response.headers.get("location")
        if not (self._request.body is None and location and response.status_code in _PERMANENT | _TEMPORARY):
            return False
        target = parse_url(location, self.url).copy_with(userinfo=b"")
        if self._secrets and not is_same_server(str(self.url), str(target)):
            self._secrets = {}
            self._may_move = False  # or the next poll would hand the secrets to the new host
        is_downgrade = (self.url.scheme, target.scheme) == ("https", "http")
        self._may_move &= response.status_code in _PERMANENT and not is_downgrade
        if self._may_move:
            moved = target.copy_with(userinfo=self._given.userinfo)
            self.moved_to = "" if moved == self._given else str(moved)
        if response.headers.get("set-cookie", "").isascii():  # httpx cannot send any other back
            self._cookies.extract_cookies(response)
        self.url = target
        return True
