"""JSON Lines files of news items, with or without story labels."""

import html
import json
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from aggregator.errors import InputError
from aggregator.feeds.content import content_links, plain_text
from aggregator.feeds.sanitising import sanitise
from aggregator.grouping.documents import Document
from aggregator.textfiles import decode_text, read_file

_MAX_MEGABYTES = 200
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s+[\w-]+=[^<>]*)?\s*/?>|<[a-z]+\s+[\w-]+=[^<>]*$")


@dataclass(frozen=True, slots=True)
class NewsFile:
    """A document's id is its position in these lists, which are in the file's order."""

    name: str
    ids: list[str | int]
    documents: list[Document]
    stories: list[str]  # empty unless labels were asked for
    subjects: list[str]  # empty too unless every item has one
    contents: list[str] = field(default_factory=list)  # sanitised HTML


def read_news_file(path: Path, *, labelled: bool = False) -> NewsFile:
    news = NewsFile(path.stem, [], [], [], [])
    lines: dict[str | int, int] = {}
    # Not splitlines(): a JSON string may hold U+2028 and its like as they are.
    for number, line in enumerate(decode_text(read_file(path, _MAX_MEGABYTES)).split("\n"), 1):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        try:
            row = _row(line)
            own_id = _label(row, "id")
            if lines.setdefault(own_id, number) != number:
                raise ValueError(f"the id {own_id!r} is on line {lines[own_id]} too")
            content = sanitise(raw, _text(row, "url")) if (raw := _text(row, "content")) else ""
            news.documents.append(_document(len(news.ids), row, content))
            news.contents.append(content)
            news.ids.append(own_id)
            if labelled:
                news.stories.append(str(_label(row, "story")))
                if row.get("subject") not in (None, ""):
                    news.subjects.append(str(_label(row, "subject")))
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}.") from None
    if len(news.subjects) < len(news.ids):
        news.subjects.clear()
    if labelled and not news.ids:
        raise InputError(f"{path} holds no items.")
    return news


def _row(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"expected one JSON object a line ({error.msg}, column {error.colno})") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(row, dict):
        raise ValueError("expected one JSON object a line")
    return row


def _label(row: dict[str, Any], key: str) -> str | int:
    value = row.get(key)
    if value in (None, ""):
        raise ValueError(f'"{key}" is missing')
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError(f'"{key}" must be text or a whole number')
    return value


def _text(row: dict[str, Any], key: str) -> str:
    value = row.get(key)
    if isinstance(value, dict | list):
        raise ValueError(f'"{key}" must be text')
    return "" if value is None else str(value).encode(errors="replace").decode().strip()


def _document(position: int, row: dict[str, Any], content: str) -> Document:
    if row.keys().isdisjoint(("title", "summary", "content")):
        raise ValueError('"title" is missing')
    # Summaries copied from feeds often keep markup that polling would have removed.
    summary = html.unescape(_TAG.sub(" ", _text(row, "summary"))).strip()
    title, url = html.unescape(_text(row, "title")), _text(row, "url")
    document = Document(position, _text(row, "source"), _time(_text(row, "published")), title, summary, url)
    if not content:
        return document
    return replace(document, text=summary or plain_text(content), links=(content_links(content),))


def _time(text: str) -> datetime:
    if not text:
        raise ValueError('"published" is missing')
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            time = parse(text.upper())
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            continue
    raise ValueError(f'"published" must be a time like 2026-03-01T12:00:00Z, not {text[:40]!r}')
