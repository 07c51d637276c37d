"""What the forms about feeds send."""

from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, BaseModel

from aggregator.errors import InputError
from aggregator.fetch.messages import Access
from aggregator.lazy import lazy
from aggregator.values import FeedGrouping

if TYPE_CHECKING:
    from aggregator.fetch.access import check_access
else:  # the server at rest does without httpx
    check_access = lazy("aggregator.fetch.access:check_access")

MAX_NAME_LENGTH = 200
MAX_ACCESS_LENGTH = 16_000


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())[:MAX_NAME_LENGTH]


Name = Annotated[str, AfterValidator(_one_line)]


class FeedForm(BaseModel):
    title: Name = ""
    folder: Name = ""
    grouping: FeedGrouping = FeedGrouping.FULL
    paused: bool = False
    preferred: bool = False
    full_text: bool = False


class AccessForm(BaseModel):
    """Stored secrets are never sent to the browser, so a blank field keeps what is stored."""

    username: str = ""
    password: str = ""
    headers: str = ""  # "Name: value" lines
    proxy: str = ""

    def access(self, stored: Access, is_admin: bool) -> Access:
        if self.proxy.strip() and not is_admin:
            raise InputError("Only an administrator can set a proxy.")
        typed = self.username + self.password + self.headers + self.proxy
        if len(typed) > MAX_ACCESS_LENGTH or "\0" in typed:
            raise InputError(
                f"Credentials and headers must be text of up to {MAX_ACCESS_LENGTH:,} characters."
            )
        username = self.username.strip()
        access = Access(
            username=username,
            password=self.password or (stored.password if username == stored.username else ""),
            headers=self._headers() or stored.headers,
            proxy=self.proxy.strip() or stored.proxy,
        )
        check_access(access)
        return access

    def _headers(self) -> dict[str, str]:
        lines = [line.partition(":") for line in self.headers.splitlines() if line.strip()]
        if not all(colon for _, colon, _ in lines):
            raise InputError("Write each header on a line of its own, as Name: value.")
        return {name.strip(): value.strip() for name, _, value in lines}


class NewFeedForm(AccessForm):
    url: str = ""
    folder: Name = ""
    pick: int | None = None  # among the feeds that the address offers
