"""Files of starred items: ours, and those of other readers, whose APIs write items the same way."""

import io
import json
import re
import zipfile
import zlib
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from aggregator.errors import FeedError, InputError
from aggregator.feeds.dates import DateReader
from aggregator.feeds.document import RawItem, RawMedia, RawText
from aggregator.feeds.items import clean_item
from aggregator.feeds.titles import plain_title
from aggregator.feeds.ttrss_exports import articles_in_xml, in_common_form
from aggregator.feeds.urls import absolute_url, without_credentials
from aggregator.textfiles import decode_text
from aggregator.values.starred import MAX_FILE_MEGABYTES, StarredItem

MAX_ITEMS = 100_000

# Where each reader keeps a field, as paths into an item. The first that has a value counts.
_TITLE = "title story_title"
_LINK = "url story_permalink alternate.0.href canonical.0.href canonicalUrl"
_CONTENT = "content.content summary.content content story_content summary"
_AUTHOR = "author story_authors"
_PUBLISHED = "published published_at story_timestamp story_date updated timestampUsec crawled"
_STARRED_AT = "starredAt starred_timestamp actionTimestamp"
_FEED_URL = "origin.feedUrl feed.feed_url feed.feed_address origin.streamId origin.htmlUrl"
_FEED_TITLE = "origin.title feed.title feed.feed_title"

_LABEL = re.compile(r"user/[^/]+/label/(.+)")
_STAR = "/state/com.google/starred"
_NOT_AN_EXPORT = "This is not a file of starred items from a reader that Aggregator knows."


class StarredFile(NamedTuple):
    items: list[StarredItem]
    unstarred: int  # listed in the file, but without a star
    unreadable: int


def read_starred(data: bytes) -> StarredFile:
    documents = [_parse(each) for each in (_unzipped(data) if data.startswith(b"PK\x03\x04") else [data])]
    document, listed = documents[0], [item for each in documents for item in _listed(each)]
    if len(listed) > MAX_ITEMS:
        raise InputError(f"The file has more than {MAX_ITEMS:,} items. Split it into several.")
    starred = [each for each in listed if _at(each, "starred") is not False]
    if not _text(document, "id").endswith(_STAR):  # perhaps a whole feed, with a few stars in it
        starred = [each for each in starred if _has_star(each)] or starred
    dates = DateReader()
    items = [item for each in starred if (item := exported_item(each, dates, document))]
    if starred and not items:
        raise InputError(_NOT_AN_EXPORT)
    return StarredFile(items, len(listed) - len(starred), len(starred) - len(items))


def _listed(document: object) -> list[object]:
    if isinstance(articles := _at(document, "articles"), list):
        return list(map(in_common_form, articles))
    for found in (document, *(_at(document, key) for key in ("items", "entries", "stories"))):
        if isinstance(found, list):
            return found
    raise InputError(_NOT_AN_EXPORT)


def _parse(data: bytes) -> object:
    text = decode_text(data)
    if start := re.match(r"\s*(?:<\?xml[^>]*>\s*)?(?=<articles[\s>])", text):
        return {"articles": articles_in_xml(text[start.end() :])}
    if not text.lstrip().startswith(("{", "[")):
        raise InputError("Starred items come in a JSON file or in Tiny Tiny RSS's XML, and this is neither.")
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(_NOT_AN_EXPORT) from error


def _unzipped(data: bytes) -> list[bytes]:
    """FreshRSS and Inoreader pack the stars with the subscriptions; Tiny Tiny RSS packs numbered parts."""
    room, unpacked = MAX_FILE_MEGABYTES * 2**20, []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = [
                name for name in archive.namelist() if re.search(r"(^|/)starred[^/]*\.json$", name, re.I)
            ]
            parts = [name for name in archive.namelist() if re.search(r"(^|/)[0-9]{8}\.json$", name)]
            if len(names) != 1 and not parts:
                raise InputError("The archive should hold one starred.json. Unpack it and choose a file.")
            for name in parts or names:
                if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError("The archive is packed in an unusual way. Unpack it and choose a file.")
                with archive.open(name) as member:
                    unpacked.append(member.read(room + 1))
                if (room := room - len(unpacked[-1])) < 0:
                    break
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError("The archive is damaged, or locked with a password.") from error
    if room < 0:
        raise InputError(f"The starred items in the archive are past the limit of {MAX_FILE_MEGABYTES} MB.")
    return unpacked


def exported_item(listed: object, dates: DateReader, document: object = None) -> StarredItem | None:
    """None if it is no item, or an empty one."""
    if not isinstance(listed, dict):
        return None
    if "story_feed_id" in listed:  # NewsBlur lists its feeds apart
        listed = listed | {"feed": _at(_at(document, "feeds"), _text(listed, "story_feed_id"))}
    plain_titles = "published_at" in listed or _text(document, "generator") == "Aggregator"
    feed_url = _feed_url(listed)
    raw = RawItem(
        title=RawText(_text(listed, _TITLE), is_html=not plain_titles),
        link=_text(listed, _LINK),
        authors=[_text(listed, _AUTHOR)],
        published=str(_moment(_text(listed, _PUBLISHED), dates) or ""),
        comments=_text(listed, "comments_url replies.0.href"),
        bodies=[RawText(_text(listed, _CONTENT))],
        enclosures=[
            RawMedia(_text(each, "href url"), _text(each, "type mime_type"), _text(each, "length size"))
            for each in _list(listed, "enclosure") + _list(listed, "enclosures")
        ],
        thumbnail=_text(listed, "visual.url"),
    )
    try:
        item = clean_item(raw, feed_url, dates)
    except FeedError:  # its text is past a limit, but the link is still worth keeping
        raw.bodies = []
        item = clean_item(raw, feed_url, dates)
    if item is None:
        return None
    source = plain_title(RawText(_text(listed, _FEED_TITLE), is_html=not plain_titles))
    if not (feed_url or source):  # Feedbin names no feed, so the article's site stands for it
        link = urlsplit(without_credentials(item.url))
        feed_url = f"{link.scheme}://{link.netloc}/" if item.url else ""
        source = link.netloc.removeprefix("www.") or "Imported"
    return StarredItem(item, feed_url, source, _moment(_text(listed, _STARRED_AT), dates), _tags(listed))


def _feed_url(listed: object) -> str:
    urls = (absolute_url(_text(listed, path).removeprefix("feed/")) for path in _FEED_URL.split())
    return without_credentials(next(filter(None, urls), ""))


def _has_star(listed: object) -> bool:
    return any(str(category).endswith(_STAR) for category in _list(listed, "categories"))


def _tags(listed: object) -> tuple[str, ...]:
    """The reader's own labels, and not the publisher's categories."""
    labels = [found[1] for each in _list(listed, "categories") if (found := _LABEL.fullmatch(str(each)))]
    labels += [each for each in _list(listed, "user_tags") if isinstance(each, str)]
    labels += [_text(tag, "label") for tag in _list(listed, "tags") if "/global." not in _text(tag, "id")]
    return tuple(filter(None, (plain_title(RawText(label, is_html=False)) for label in labels)))


def _moment(text: str, dates: DateReader) -> datetime | None:
    """A written date, or seconds, milliseconds or microseconds since 1970."""
    if not re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?", text):
        return dates.read(text)
    seconds = float(text)
    while seconds > 1e11:
        seconds /= 1000
    return datetime.fromtimestamp(int(seconds), UTC) if seconds else None


def _text(value: object, paths: str) -> str:
    for path in paths.split():
        found = _at(value, path)
        if isinstance(found, str | int | float) and not isinstance(found, bool) and found:
            return str(found)
    return ""


def _list(value: object, path: str) -> list[object]:
    found = _at(value, path)
    return found if isinstance(found, list) else []


def _at(value: object, path: str) -> object:
    for step in path.split("."):
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and step == "0" and value:
            value = value[0]
        else:
            return None
    return value
