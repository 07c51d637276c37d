"""A star that the reader gives, on a page or in an app. One from a rule or an import sends nothing on."""

from collections.abc import Iterable
from datetime import datetime

from aggregator.store.engine.database import Connection
from aggregator.store.outputs.destinations import add_picks, list_savers
from aggregator.store.reading.read_state import star_entries
from aggregator.values.destinations import Reason


def star_by_hand(db: Connection, user_id: int, entry_ids: Iterable[int], now: datetime) -> None:
    starred = star_entries(db, user_id, entry_ids, now)
    for saver in list_savers(db, user_id):
        if saver.choices.on_star:
            add_picks(db, user_id, saver.id, starred, Reason.STAR)
