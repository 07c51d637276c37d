"""Stored items as grouping sees them."""

from collections.abc import Iterable, Iterator

from aggregator.grouping.documents import Document
from aggregator.store.engine.batches import id_batches
from aggregator.store.engine.database import Connection
from aggregator.store.grouping.scoring import load_headers
from aggregator.store.items.items import load_bodies
from aggregator.store.links.item_pages import page_evidence


def load_documents(db: Connection, item_ids: Iterable[int]) -> Iterator[Document]:
    """With what a fetched page adds. They are loaded a few at a time, since whole articles are large."""
    for batch in id_batches(item_ids):
        bodies, pages = load_bodies(db, batch), page_evidence(db, batch)
        for item_id, feed_id, published, title, url in load_headers(db, batch):
            body, page = bodies[item_id], pages.get(item_id)
            if page is None:
                yield Document(item_id, str(feed_id), published, title, body.text, url, (body.links,))
            else:
                text = max(body.text, page.text, key=len)
                links = page.links or (body.links,)
                yield Document(item_id, str(feed_id), published, title, text, url, links, page.canonical_url)
