"""The index that finds copies, and the URL rules learned from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, bindparam, delete, insert, select

from aggregator.store.engine.batches import batches, id_batches, insert_plain
from aggregator.store.tables.items import items
from aggregator.store.tables.pairs import fingerprints, url_rules

_MAX_RULE_BYTES = 2000  # so that it fits an index in PostgreSQL
_SAMPLE_SIZE = 300
_HOLDERS = select(fingerprints).where(fingerprints.c.key.in_(bindparam("keys", expanding=True)))

StoredRule = tuple[str, str, str]  # host, part, name


def holders_of(db: Connection, keys: Iterable[int]) -> dict[int, list[int]]:
    """The items under each of the fingerprints that has any, in order. Sorted keys are read fastest."""
    holders = defaultdict(list)
    for batch in batches(keys):
        for key, item_id in db.execute(_HOLDERS, {"keys": batch}):
            holders[key].append(item_id)
    return {key: sorted(ids) for key, ids in holders.items()}


def replace_fingerprints(db: Connection, keys: Mapping[int, Iterable[int]]) -> None:
    """`keys` are by item."""
    for batch in id_batches(keys):
        db.execute(delete(fingerprints).where(fingerprints.c.item_id.in_(batch)))
    insert_plain(db, fingerprints, sorted((key, item_id) for item_id, own in keys.items() for key in own))


def list_url_rules(db: Connection) -> set[StoredRule]:
    return {(host, part, name) for host, part, name in db.execute(select(url_rules))}


def add_url_rules(db: Connection, rules: set[StoredRule]) -> None:
    for host, part, name in rules - list_url_rules(db):
        if len(f"{host}{name}".encode()) <= _MAX_RULE_BYTES:
            db.execute(insert(url_rules).values(host=host, part=part, name=name))


def recent_urls(db: Connection, feed_ids: Iterable[int]) -> list[tuple[str, str]]:
    """The URL and title of each feed's latest items."""
    latest = select(items.c.url, items.c.title).order_by(items.c.published_at.desc()).limit(_SAMPLE_SIZE)
    return [(url, title) for key in feed_ids for url, title in db.execute(latest.filter_by(feed_id=key))]
