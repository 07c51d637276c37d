"""How far a user has played an entry's recordings."""

from sqlalchemy import Connection, delete, insert, select

from aggregator.store.tables.playback import playback_positions


def load_position(db: Connection, entry_id: int, file: int) -> int:
    return db.scalar(select(playback_positions.c.seconds).filter_by(entry_id=entry_id, file=file)) or 0


def save_position(db: Connection, entry_id: int, file: int, seconds: int) -> None:
    db.execute(delete(playback_positions).filter_by(entry_id=entry_id, file=file))
    if seconds:
        db.execute(insert(playback_positions).values(entry_id=entry_id, file=file, seconds=seconds))
