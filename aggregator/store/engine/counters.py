"""Ids for items and entries, which grow with arrival and are never reused."""

from sqlalchemy import Connection, Table, insert, update

from aggregator.store.tables.items import counters


def take_ids(db: Connection, table: Table, count: int) -> range:
    """Writers take turns, so ids also become visible in order, which a sequence would not promise."""
    advance = update(counters).where(counters.c.name == table.name).values(value=counters.c.value + count)
    last = db.scalar(advance.returning(counters.c.value))
    if last is None:
        last = count
        db.execute(insert(counters).values(name=table.name, value=last))
    return range(last - count + 1, last + 1)
