"""What a notice says."""

import json
import re
from textwrap import shorten
from typing import NamedTuple

from aggregator.reading.source_names import short_source
from aggregator.store.reading.stories import Entry
from aggregator.values.destinations import Reason

_MOST_APART = 3  # more than this at once go as one notice
_MOST_LISTED = 6  # Pushover takes 1,024 characters
# A headline must not be able to call up everyone in a chat room.
_MENTION = re.compile(r"@(?=(?:all|channel|everyone|here|room)\b)|<(?=[@!#])", re.IGNORECASE)


class News(NamedTuple):
    entry: Entry
    reason: Reason
    sources: int


def notice_bodies(news: list[News], public_url: str) -> list[str]:
    if len(news) <= _MOST_APART and sum(each.reason is Reason.TOPIC for each in news) <= 1:
        return [_single(each, public_url) for each in news]
    listed = sorted(news, key=lambda each: (each.reason is not Reason.RULE, -each.sources))[:_MOST_LISTED]
    lines = [f"• {_title(each, 100)} ({short_source(each.entry)})" for each in listed]
    rest = len(news) - len(listed)
    return [_body(f"{len(news)} new stories", [*lines, f"And {rest} more." if rest else "", public_url])]


def _single(news: News, public_url: str) -> str:
    entry = news.entry
    why = {
        Reason.RULE: "matches your rule",
        Reason.TOPIC: "in a topic that you follow",
        Reason.SOURCES: f"{news.sources} independent sources",
    }[news.reason]
    link = f"{public_url}/stories/{entry.story_id}?entry={entry.id}" if public_url else entry.url
    return _body(_title(news, 200), [f"{short_source(entry)} · {why}", link])


def _title(news: News, width: int) -> str:
    title = news.entry.title or "Untitled"
    return shorten(title, width, placeholder="…").removeprefix("…") or title[:width]


def _body(title: str, lines: list[str]) -> str:
    title, text = (_MENTION.sub("\\g<0>\u2060", each) for each in (title, "\n".join(filter(None, lines))))
    return json.dumps({"type": "notice", "title": title, "text": text})
