"""Text from feeds, made short and safe enough for a mail."""

import re
from typing import NamedTuple

from aggregator.briefing.rows import Thread
from aggregator.reading.source_names import public_name, short_source
from aggregator.store.reading.stories import Entry, Story

MAX_SOURCES = 25
FEW_SOURCES = 4  # for a story that is listed under another, or when the mail is too long
_MAX_URL_LENGTH = 1000
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Source(NamedTuple):
    name: str
    url: str  # may be empty


def clip(text: str, length: int) -> str:
    """One line of at most `length` characters, cut between words if there are any."""
    line = " ".join(_CONTROL.sub(" ", text).split())
    if len(line) <= length:
        return line
    words = line[:length].rpartition(" ")[0]
    return (words if len(words) > length // 2 else line[: length - 1]).rstrip(" ,;:.-–—|") + "…"


def link_of(target: Entry | Thread) -> str:
    url = _CONTROL.sub("", target.url).replace(" ", "%20")
    return (
        url
        if url.lower().startswith(("http://", "https://")) and len(url.encode()) <= _MAX_URL_LENGTH
        else ""
    )


def sources(story: Story, lead: Entry) -> list[Source]:
    """One for each feed, the lead's first."""
    first: dict[int, Entry] = {}
    for entry in (lead, *story.entries):
        first.setdefault(entry.subscription_id, entry)
    return [Source(clip(short_source(entry), 40), link_of(entry)) for entry in first.values()]


def feed_name(title: str) -> str:
    return clip(public_name(title), 40)
