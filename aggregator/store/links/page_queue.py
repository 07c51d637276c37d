"""Which items' pages are worth a request, and how each may be reached."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, exists, func, or_, select

from aggregator.clock import CLOCK_SLACK
from aggregator.store.items.summaries import LACKS_SUMMARY
from aggregator.store.links.citations import LATEST_IN_GRAPH
from aggregator.store.tables.entries import entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.pages import item_full_texts, item_pages
from aggregator.store.tables.pairs import pairs
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.values import PairKind

RECENT = timedelta(days=3)
RETRY_AFTER = timedelta(hours=6)
_QUEUE_LENGTH = 200


class PageTask(NamedTuple):
    item_id: int
    url: str
    title: str
    published_at: datetime
    feed_id: int
    feed_url: str
    feed_is_private: bool
    feed_access: Mapping[str, Any] | None


def page_task(db: Connection, item_id: int) -> PageTask | None:
    item = (items.c.id, items.c.url, items.c.title, items.c.published_at)
    feed = (feeds.c.id, feeds.c.url, feeds.c.is_private, feeds.c.access)
    row = db.execute(select(*item, *feed).join_from(items, feeds).where(items.c.id == item_id)).first()
    return PageTask._make(row) if row else None


def items_awaiting_full_text(db: Connection, now: datetime) -> list[int]:
    wanting = select(subscriptions.c.feed_id).where(
        subscriptions.c.full_text, ~subscriptions.c.paused, ~subscriptions.c.removed
    )
    return _newest(db, _is_waiting(item_full_texts, now), items.c.feed_id.in_(wanting))


def items_without_page(db: Connection, now: datetime, *, only_without_summary: bool) -> list[int]:
    conditions = [LACKS_SUMMARY] if only_without_summary else []
    return _newest(db, _is_waiting(item_pages, now), *conditions)


def items_in_doubt(
    db: Connection, borderline: tuple[float, float], threshold: float, now: datetime
) -> list[int]:
    """Items without a page in borderline pairs that one user has both of, the closest calls first."""
    first, second = entries.alias(), entries.alias()
    has_reader = exists().where(
        first.c.item_id == pairs.c.first,
        second.c.item_id == pairs.c.second,
        first.c.user_id == second.c.user_id,
    )
    doubtful = select(items.c.id, func.abs(pairs.c.score - threshold).label("margin"), pairs.c.second).where(
        pairs.c.kind == PairKind.REPORT,
        pairs.c.score.between(*borderline),
        _is_waiting(item_pages, now),
        has_reader,
    )
    ends = (doubtful.where(items.c.id == end) for end in (pairs.c.first, pairs.c.second))
    rows = [row for end in ends for row in db.execute(end.order_by("margin").limit(_QUEUE_LENGTH))]
    return list(dict.fromkeys(row.id for row in sorted(rows, key=lambda row: (row.margin, row.second))))


def _is_waiting(table: Table, now: datetime) -> ColumnElement[bool]:
    settled = or_(table.c.body.is_not(None), table.c.tried_at.between(now - RETRY_AFTER, now + CLOCK_SLACK))
    is_due = LATEST_IN_GRAPH & (items.c.arrived_at > now - RECENT) & (items.c.url != "")
    return is_due & ~exists().where(table.c.item_id == items.c.id, settled)


def _newest(db: Connection, *conditions: ColumnElement[bool]) -> list[int]:
    newest = select(items.c.id).where(*conditions).order_by(items.c.published_at.desc(), items.c.id.desc())
    return list(db.scalars(newest.limit(_QUEUE_LENGTH)))
