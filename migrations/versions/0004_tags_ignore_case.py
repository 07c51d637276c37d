"""Tags that differ only in case become one, under the spelling that the user has used most."""

import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

SPELLINGS = "SELECT user_id, tag FROM entry_tags GROUP BY user_id, tag ORDER BY count(*) DESC, min(entry_id)"
MERGE = (
    "DELETE FROM entry_tags WHERE user_id = :user AND tag = :old"
    " AND entry_id IN (SELECT entry_id FROM entry_tags WHERE user_id = :user AND tag = :new)",
    "UPDATE entry_tags SET tag = :new WHERE user_id = :user AND tag = :old",
)


def upgrade() -> None:
    db = op.get_bind()
    chosen: dict[tuple[int, str], str] = {}
    for user, old in db.execute(sa.text(SPELLINGS)).all():
        new = chosen.setdefault((user, unicodedata.normalize("NFC", old).casefold()), old)
        if new != old:
            for statement in MERGE:
                db.execute(sa.text(statement), {"user": user, "old": old, "new": new})
