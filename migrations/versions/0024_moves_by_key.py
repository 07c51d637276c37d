"""Whether a move signed in with an API key."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.add_column("moves", sa.Column("by_key", sa.Boolean(), nullable=False, server_default=sa.false()))
