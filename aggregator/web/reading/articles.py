"""One report of a story, made ready to read."""

import re
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from aggregator.reading.attachments import Attachment, attachment
from aggregator.reading.videos import video_at
from aggregator.search.query import category_query
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.items.categories import load_categories
from aggregator.store.items.items import load_bodies
from aggregator.store.links.item_pages import entry_full_texts
from aggregator.store.reading.stories import Entry
from aggregator.web.reading.pictures import PictureProxy
from aggregator.web.reading.players import player_for, with_players

_PLACE = re.compile(' (?:id="|href="#)place-')
_TAG_WITH_PLACE = re.compile(rf"<[^<>]*{_PLACE.pattern}[^<>]*>")
_PICTURE = re.compile(r'<img (?![^<>]*height="20")')  # the sanitiser's size for an emoji

# With neither, the subscription decides.
Text = Literal["feed", "full"] | None


@dataclass(frozen=True, slots=True)
class Article:
    entry: Entry
    html: Markup
    is_full_text: bool
    picture: str  # for the top, when the text has none of its own
    attachments: dict[int, Attachment]  # by their place among the enclosures
    categories: dict[str, str]  # the search for each, by name


def load_article(db: Connection, entry: Entry, text: Text, proxy: PictureProxy) -> Article:
    full = entry_full_texts(db, [entry]).get(entry.id) if text != "feed" else None
    if full and text is None and not _always_full(db, entry):
        full = None
    content = full or load_bodies(db, [entry.item_id])[entry.item_id].content
    attachments = [attachment(each) for each in entry.enclosures]
    categories = load_categories(db, [entry.item_id]).get(entry.item_id, [])
    wants_picture = entry.image_url and not _PICTURE.search(content)
    picture = proxy.address(entry.subscription_id, entry.image_url) if wants_picture else ""
    html = with_players(proxy.article(entry.subscription_id, _with_own_ids(content, entry)))
    has_player = " data-player=" in html or any(each.kind == "video" for each in attachments)
    if not has_player and (video := video_at(entry.url)):  # a channel's feed only links to it
        html, picture = player_for(video, entry.title, picture) + html, ""
    return Article(
        entry,
        html,
        bool(full),
        picture,
        # A feed's pictures are commonly listed as enclosures too, once for each size.
        {at: each for at, each in enumerate(attachments) if each.kind != "image" or not entry.image_url},
        {name: category_query(name) for name in categories},
    )


def _with_own_ids(content: str, entry: Entry) -> str:
    """Two feeds may carry one article, and a list may have both open."""
    return _TAG_WITH_PLACE.sub(lambda tag: _PLACE.sub(rf"\g<0>{entry.id}-", tag[0]), content)


def _always_full(db: Connection, entry: Entry) -> bool:
    return any(
        each.full_text for each in list_subscriptions(db, entry.user_id) if each.id == entry.subscription_id
    )
