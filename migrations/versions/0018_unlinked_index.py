"""Finding the entries that await grouping no longer reads all of a user's entries."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.drop_index("ix_entries_unlinked", "entries")
    op.create_index(
        "ix_entries_unlinked",
        "entries",
        ["user_id", "linked", "id"],
        sqlite_where=sa.text("linked = 0"),
        postgresql_where=sa.text("NOT linked"),
    )
