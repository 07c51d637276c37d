"""The briefing that a user is reading. `folder_id` is None for the one of all feeds."""

from sqlalchemy import Connection, delete, insert, select

from aggregator.store.engine.batches import possible_id
from aggregator.store.tables.briefings import briefings
from aggregator.values.briefing import Edition, Pick


def load_edition(db: Connection, user_id: int, folder_id: int | None) -> Edition | None:
    row = db.execute(select(briefings).filter_by(user_id=user_id, folder_id=_key(folder_id))).first()
    if not row:
        return None
    picks = list(map(Pick._make, row.picks))
    return Edition(picks, row.up_to, row.basis, row.made_at, row.since, row.is_provisional)


def save_edition(db: Connection, user_id: int, folder_id: int | None, edition: Edition) -> None:
    drop_edition(db, user_id, folder_id)
    db.execute(insert(briefings).values(user_id=user_id, folder_id=_key(folder_id), **edition._asdict()))


def drop_edition(db: Connection, user_id: int, folder_id: int | None) -> None:
    db.execute(delete(briefings).filter_by(user_id=user_id, folder_id=_key(folder_id)))


def drop_editions(db: Connection, user_id: int) -> None:
    db.execute(delete(briefings).filter_by(user_id=user_id))


def _key(folder_id: int | None) -> int:
    return possible_id(folder_id) if folder_id else 0
