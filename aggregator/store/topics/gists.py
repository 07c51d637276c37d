"""What topics keep of recent items."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Connection, delete

from aggregator.store.engine.batches import id_batches, insert_plain
from aggregator.store.grouping.scoring import revisions
from aggregator.store.tables.base import to_microseconds
from aggregator.store.tables.topics import item_gists

Gists = Mapping[int, tuple[datetime, bytes]]  # by item id, with the item's time


def replace_gists(db: Connection, gists: Gists) -> None:
    """Items that have gone are passed over."""
    for batch in id_batches(revisions(db, gists)):
        db.execute(delete(item_gists).where(item_gists.c.item_id.in_(batch)))
        insert_plain(db, item_gists, [(key, to_microseconds(gists[key][0]), gists[key][1]) for key in batch])


def drop_gists(db: Connection, before: datetime) -> None:
    db.execute(delete(item_gists).where(item_gists.c.published_at < before))
