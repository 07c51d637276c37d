"""The selectors by which a page is read as a feed."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("feeds", sa.Column("recipe", sa.JSON(none_as_null=True)))
