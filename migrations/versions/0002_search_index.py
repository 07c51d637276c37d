"""The full-text index, the one table that differs between the two databases."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        # The first column's words need no column number, which makes the index nearly a third smaller.
        op.execute(
            "CREATE VIRTUAL TABLE item_search USING fts5("
            "text, title, content='', columnsize=0, tokenize='ascii')"
        )
    else:
        op.execute("CREATE TABLE item_search (item_id BIGINT PRIMARY KEY, words TSVECTOR NOT NULL)")
        op.execute("CREATE INDEX ix_item_search_words ON item_search USING gin (words)")
