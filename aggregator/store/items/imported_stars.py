"""Items that came from a file of stars or from another reader.

What a user uploads must never reach another user, so the items are kept in feeds of the user's
own that are never polled. Their entries belong to the subscription that they came from; if the user
does not follow that feed, to one that is marked as removed.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from aggregator.store.engine.batches import batches, id_batches
from aggregator.store.feeds.feeds import feed_at, feed_to_join
from aggregator.store.items.entries import deliver, remove_entries
from aggregator.store.items.items import add_items
from aggregator.store.reading.settle import settle
from aggregator.store.reading.stories import ENTRIES, Entry, load_entries
from aggregator.store.tables.entries import entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.imported import imported_entries
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.values.starred import StarredItem, Trace, same_items


def starred_entry_ids(db: Connection, user_id: int) -> Sequence[int]:
    """The last to be starred first."""
    starred = select(entries.c.id).where(entries.c.user_id == user_id, entries.c.starred_at.is_not(None))
    return db.scalars(starred.order_by(entries.c.starred_at.desc(), entries.c.id.desc())).all()


def entry_traces(
    db: Connection, user_id: int, links: set[int], after: int = 0, subscription_id: int | None = None
) -> dict[int, Trace]:
    """Those of the user's entries past `after` that have one of these links."""
    columns = (entries.c.id, items.c.url, items.c.title, items.c.published_at, items.c.arrived_at)
    among = entries.c.subscription_id == subscription_id if subscription_id else entries.c.user_id == user_id
    rows = db.execute(select(*columns).join(items).where(among, entries.c.id > after))
    return {key: trace for key, *fields in rows if (trace := _trace(*fields)).link in links}


def add_imported(
    db: Connection,
    user_id: int,
    new: Sequence[StarredItem],
    now: datetime,
    subscription_id: int | None = None,
    unread: Collection[int] = (),
) -> list[int]:
    """Store items for this user alone, as read but for the places in `unread`.

    Returns their entries' ids, in the order given.
    """
    if not new:
        return []
    by_source = defaultdict(list)
    for place, each in enumerate(new):
        by_source[subscription_id or (each.feed_url, each.feed_title)].append(place)
    item_at: dict[int, int] = {}
    for source, places in by_source.items():
        into = source if isinstance(source, int) else _subscription_for(db, user_id, *source, now)
        # A feed for each source, since grouping tells sources apart by their feeds.
        feed_id = feed_at(db, f"imported:{into}", user_id, now)
        published = add_items(db, feed_id, [new[place].item for place in places], now)
        deliver(db, [(user_id, into)], published, now)
        item_at.update(zip(places, published, strict=True))
    item_ids = [item_at[place] for place in range(len(new))]

    is_read = entries.c.item_id.not_in([item_ids[place] for place in unread])
    marking = update(entries).where(entries.c.item_id >= min(item_ids)).values(imported=True, skipped=is_read)
    entry_of: dict[int, int] = dict(db.execute(marking.returning(entries.c.item_id, entries.c.id)).all())
    settle(db, user_id, entry_of.values())
    waiting = [
        {"entry_id": entry_of[key], "user_id": user_id, "link": Trace.of(item.url, item.title, None).link}
        for key, item in zip(item_ids, (each.item for each in new), strict=True)
    ]
    db.execute(insert(imported_entries), waiting)
    return [entry_of[item_id] for item_id in item_ids]


def drop_second_copies(db: Connection, user_id: int, arrived: Sequence[Entry]) -> list[Entry]:
    """Of one feed's new entries, remove those that were imported before, and return the rest.

    The imported copy is the one kept: it has the star and tags, and often the article's full text.
    """
    traces = {entry.id: _trace_of(entry) for entry in arrived}
    waiting = ENTRIES.join(imported_entries, imported_entries.c.entry_id == entries.c.id).where(
        imported_entries.c.user_id == user_id
    )
    imported = {
        entry.id: entry
        for links in batches({trace.link for trace in traces.values()})
        for entry in map(Entry._make, db.execute(waiting.where(imported_entries.c.link.in_(links))))
    }
    if not imported:
        return list(arrived)
    left = set(db.scalars(select(subscriptions.c.id).filter_by(user_id=user_id, removed=True)))
    pairs: dict[int, int] = {}
    # One article may have come with two feeds, and each feed's poll must find its own copy.
    for among in (left, {arrived[0].subscription_id}):
        candidates = {key: _trace_of(old) for key, old in imported.items() if old.subscription_id in among}
        pairs |= same_items(traces, candidates)
    copies = {
        new.id: old.id
        for new in arrived
        if (old := imported.get(pairs.get(new.id, 0)))
        # What was published after the import cannot have been in the file.
        and (new.published_at <= old.arrived_at or traces[new.id].second is None)
    }
    remove_entries(db, user_id, copies)
    for batch in id_batches(copies.values()):
        db.execute(delete(imported_entries).where(imported_entries.c.entry_id.in_(batch)))
        # The feed may have moved since the export. An unread story is spared, since it is in a count.
        moving = update(entries).where(entries.c.id.in_(batch), ~entries.c.story_unread)
        db.execute(moving.values(subscription_id=arrived[0].subscription_id))
        settle(db, user_id, [entry.story_id for entry in load_entries(db, user_id, batch)])
    return [entry for entry in arrived if entry.id not in copies]


def _trace_of(entry: Entry) -> Trace:
    return _trace(entry.url, entry.title, entry.published_at, entry.arrived_at)


def _trace(url: str, title: str, published_at: datetime, arrived_at: datetime) -> Trace:
    # An item with no date was dated by its arrival.
    return Trace.of(url, title, None if published_at == arrived_at else published_at)


def _subscription_for(db: Connection, user_id: int, url: str, title: str, now: datetime) -> int:
    url = url or f"imported:starred/{title}"
    own = select(subscriptions.c.id).join(feeds).where(subscriptions.c.user_id == user_id)
    found: int | None = db.scalar(
        own.where((feeds.c.url == url) | (feeds.c.site_url == url)).order_by(feeds.c.url != url)
    )
    if found:
        return found
    feed_id = feed_to_join(db, url, user_id, now, allow_private=False)
    new = insert(subscriptions).values(
        user_id=user_id, feed_id=feed_id, title=title, removed=True, created_at=now
    )
    return int(db.execute(new.returning(subscriptions.c.id)).scalar_one())
