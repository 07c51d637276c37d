"""Read JSON Feed 1.0 and 1.1, whatever types the publisher put in its fields."""

import json
from typing import Any

from aggregator.errors import FeedError
from aggregator.feeds.document import RawFeed, RawItem, RawMedia, RawText
from aggregator.feeds.limits import check_item_count

_Object = dict[str, Any]


def read_json_feed(text: str) -> RawFeed:
    try:
        feed, _ = json.JSONDecoder(strict=False).raw_decode(text)
    except RecursionError:
        raise FeedError("The feed's JSON nests too deep.") from None
    except ValueError as error:
        raise FeedError(f"The feed's JSON is broken or cut off: {error}.") from None
    if not isinstance(feed, dict) or not (
        "jsonfeed" in _text(feed, "version") or ("title" in feed and isinstance(feed.get("items"), list))
    ):
        raise FeedError("The reply is JSON, but not a JSON Feed.")
    items = _objects(feed, "items")
    check_item_count(len(items))
    return RawFeed(
        title=RawText(_text(feed, "title"), is_html=False),
        link=_text(feed, "home_page_url"),
        icon=_text(feed, "favicon", "icon"),
        items=[_item(item, _authors(feed)) for item in items],
    )


def _item(item: _Object, feed_authors: list[str]) -> RawItem:
    body = RawText(_text(item, "content_html"))
    return RawItem(
        title=RawText(_text(item, "title"), is_html=False),
        link=_text(item, "url", "external_url"),
        guid=_text(item, "id"),
        guid_is_link=True,
        authors=_authors(item) or feed_authors,
        categories=[each for each in _listed(item, "tags") if isinstance(each, str)],
        published=_text(item, "date_published"),
        updated=_text(item, "date_modified"),
        bodies=[body if body.value else RawText(_text(item, "content_text", "summary"), is_html=False)],
        enclosures=[
            RawMedia(_text(each, "url"), _text(each, "mime_type"), _text(each, "size_in_bytes"))
            for each in _objects(item, "attachments")
        ],
        thumbnail=_text(item, "image", "banner_image"),
    )


def _text(fields: _Object, *names: str) -> str:
    values = (fields.get(name) for name in names)
    return next(
        (str(value).strip() for value in values if type(value) in (str, int, float) and value != ""), ""
    )


def _objects(fields: _Object, name: str) -> list[_Object]:
    return [each for each in _listed(fields, name) if isinstance(each, dict)]


def _listed(fields: _Object, name: str) -> list[Any]:
    value = fields.get(name)
    return value if isinstance(value, list) else [value]


def _authors(fields: _Object) -> list[str]:
    people = _objects(fields, "authors") or _objects(fields, "author")
    return [_text(person, "name") for person in people[:20]]
