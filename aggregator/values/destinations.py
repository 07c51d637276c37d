"""The services that stories are sent on to, and what a user chooses for each."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    WEBHOOK = "webhook"
    WALLABAG = "wallabag"
    READECK = "readeck"
    LINKDING = "linkding"
    INSTAPAPER = "instapaper"
    APPRISE = "apprise"

    @property
    def saves(self) -> bool:
        return self not in (Kind.WEBHOOK, Kind.APPRISE)


class Reason(StrEnum):
    """Why an entry is to be sent."""

    STAR = "star"
    RULE = "rule"
    TOPIC = "topic"
    SOURCES = "sources"


@dataclass(frozen=True, slots=True)
class Choices:
    name: str = ""
    # For a service that saves.
    tags: str = ""  # with commas between them
    on_star: bool = False
    # For notifications.
    followed_topics: bool = False
    sources: int = 0  # 0: however many there are
    quiet_from: str = ""  # HH:MM in the user's time zone
    quiet_until: str = ""


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    title: str
