"""An account with another reader."""

from dataclasses import dataclass
from enum import StrEnum


class ReaderKind(StrEnum):
    MINIFLUX = "miniflux"
    FRESHRSS = "freshrss"
    GREADER = "greader"


@dataclass(frozen=True, slots=True, repr=False)
class Login:
    """It is held in memory for one run, and has no repr, so that no log can show it."""

    kind: ReaderKind
    address: str
    username: str
    password: str  # with no user name, Miniflux's API key
