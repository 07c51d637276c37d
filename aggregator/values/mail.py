"""A folder of mail, and what is read from it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from aggregator.values import FeedItem

SENDER_SCHEME = "mailto:"  # a sender's feed has this, and the sender, for its address


class Security(StrEnum):
    TLS = "tls"
    STARTTLS = "starttls"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class MailAccount:
    host: str
    port: int
    security: str  # a Security
    username: str
    password: str = field(repr=False)
    folder: str


class Position(NamedTuple):
    """How far a folder has been read. Its UIDs mean nothing once its validity changes."""

    uid_validity: int = 0
    last_uid: int = 0


class Letter(NamedTuple):
    sender: str  # the address, in lower case
    sender_name: str
    unsubscribe_url: str
    item: FeedItem


class Letters(NamedTuple):
    letters: list[Letter]
    position: Position  # after them
    has_more: bool
