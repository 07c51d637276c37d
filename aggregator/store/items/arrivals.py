"""What happens to items as they reach a user, in the transaction that delivers them."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, exists, select

from aggregator.store.engine.batches import id_batches
from aggregator.store.items.imported import drop_second_copies
from aggregator.store.reading.rule_actions import apply_rules
from aggregator.store.reading.stories import ENTRIES, Entry
from aggregator.store.tables.entries import entries, owned_by
from aggregator.store.tables.imported import imported_entries
from aggregator.store.tables.rules import rules
from aggregator.store.tables.subscriptions import subscriptions

_USERS_CONCERNED = select(subscriptions.c.user_id).where(
    subscriptions.c.feed_id == bindparam("feed"),
    exists().where(rules.c.user_id == subscriptions.c.user_id)
    | exists().where(imported_entries.c.user_id == subscriptions.c.user_id),
)


def screen_arrivals(db: Connection, feed_id: int, item_ids: Sequence[int], now: datetime) -> None:
    """Run rules on the entries delivered at `now`, and drop those that an import had already brought."""
    if not item_ids:
        return
    for user_id in db.scalars(_USERS_CONCERNED, {"feed": feed_id}).all():
        delivered = ENTRIES.where(owned_by(user_id), entries.c.arrived_at == now)
        arrived = [
            Entry._make(row)
            for batch in id_batches(item_ids)
            for row in db.execute(delivered.where(entries.c.item_id.in_(batch)))
        ]
        apply_rules(db, user_id, drop_second_copies(db, user_id, arrived), now)
