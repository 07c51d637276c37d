"""Values of source discovery, shared by the profile's file format, the store and the jobs."""

from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlsplit

from aggregator.errors import InputError

MAX_WEIGHTS = 2000  # that one user sets
MAX_KEY_LENGTH = 100
MOST_VISITS = 5  # to a site that keeps failing


@dataclass(frozen=True, slots=True)
class Weights:
    """From -1, unwanted, to 1."""

    concepts: dict[str, float] = field(default_factory=dict)  # by word or phrase
    sources: dict[str, float] = field(default_factory=dict)  # by site


@dataclass(frozen=True, slots=True)
class PreviewItem:
    title: str
    url: str
    summary: str
    published: datetime | None


@dataclass(frozen=True, slots=True)
class Visit:
    """What a site gave: a feed, a problem, or addresses that are still to be tried."""

    feed_url: str = ""
    title: str = ""
    items: tuple[PreviewItem, ...] = ()  # newest first
    compared: int = 0  # of the items, those from days for which the user has stories
    repeats: int = 0  # of those, how many would join one
    private: bool = False  # served from a private address
    problem: str = ""
    to_try: tuple[str, ...] = ()
    faults: int = 0  # visits in a row that ended in a passing fault

    @property
    def will_be_repeated(self) -> bool:
        return 0 < self.faults < MOST_VISITS and not self.to_try


def site_of(address: str) -> str:
    """The host, and any port, of an address or a bare name, without `www.`. Empty if it has none."""
    address = address.strip()
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return ""
    is_name = "." in host and host.replace(".", "").replace("-", "").replace("_", "").isalnum()
    if not (is_name or host == "localhost") or len(host) > MAX_KEY_LENGTH:
        return ""
    return host.strip(".").removeprefix("www.") + (f":{port}" if port not in (None, 80, 443) else "")


def concept_key(text: str) -> str:
    key = " ".join("".join(each if each.isprintable() else " " for each in text).lower().split())
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise InputError(f"A concept must have from 1 to {MAX_KEY_LENGTH} characters.")
    return key


def read_weight(text: str) -> float:
    try:
        if -1 <= (weight := float(text.replace(",", ".").replace("−", "-"))) <= 1:
            return weight
    except ValueError:
        pass
    raise InputError(f"A weight must be a number from -1 to 1, not “{text[:20]}”.")
