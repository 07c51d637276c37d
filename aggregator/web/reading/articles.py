"""One report of a story, made ready to read."""

from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from aggregator.reading.attachments import Attachment, attachment
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.items.items import load_bodies
from aggregator.store.links.item_pages import full_texts
from aggregator.store.reading.stories import Entry
from aggregator.web.reading.pictures import PictureProxy

# With neither, the subscription decides.
Text = Literal["feed", "full"] | None


@dataclass(frozen=True, slots=True)
class Article:
    entry: Entry
    html: Markup
    is_full_text: bool
    picture: str  # for the top, when the text has none of its own
    attachments: list[Attachment]


def load_article(db: Connection, entry: Entry, text: Text, proxy: PictureProxy) -> Article:
    full = full_texts(db, [entry.item_id]).get(entry.item_id) if text != "feed" else None
    if full and text is None and not _always_full(db, entry):
        full = None
    content = full or load_bodies(db, [entry.item_id])[entry.item_id].content
    attachments = [attachment(each) for each in entry.enclosures]
    wants_picture = entry.image_url and "<img" not in content
    return Article(
        entry,
        proxy.article(entry.subscription_id, content),
        bool(full),
        proxy.address(entry.subscription_id, entry.image_url) if wants_picture else "",
        # A feed's pictures are commonly listed as enclosures too, once for each size.
        [each for each in attachments if each.kind != "image" or not entry.image_url],
    )


def _always_full(db: Connection, entry: Entry) -> bool:
    return any(
        each.full_text for each in list_subscriptions(db, entry.user_id) if each.id == entry.subscription_id
    )
