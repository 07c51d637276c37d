from sqlalchemy import JSON, Boolean, Column, Index, Integer, Table, Text, false

from aggregator.store.tables.base import Id, Time, id_column, metadata
from aggregator.values.mail import SENDER_SCHEME

SHARED = 0

feeds = Table(
    "feeds",
    metadata,
    id_column(),
    Column("url", Text, nullable=False),
    # What one user's credentials fetch is theirs alone; any other feed is SHARED.
    Column("owner_id", Id, nullable=False, default=SHARED),
    Column("access", JSON(none_as_null=True)),
    Column("recipe", JSON(none_as_null=True)),  # of a page that is read as a feed, which has an owner
    Column("allow_private", Boolean, nullable=False, default=False),
    # Last served from a private address. Only then may its links and images be private too.
    Column("is_private", Boolean, nullable=False, default=False),
    Column("title", Text, nullable=False, default=""),
    Column("site_url", Text, nullable=False, default=""),
    Column("icon_url", Text, nullable=False, default=""),
    # Of the last reply whose items were stored.
    Column("etag", Text, nullable=False, default=""),
    Column("last_modified", Text, nullable=False, default=""),
    Column("body_hash", Text, nullable=False, default=""),
    Column("read_whole_at", Time),  # when it last came with a body
    # Each stayed the same, or was answered with 304, while the feed changed.
    Column("etag_lies", Boolean, nullable=False, server_default=false()),
    Column("last_modified_lies", Boolean, nullable=False, server_default=false()),
    Column("ttl_seconds", Integer, nullable=False, default=0),
    Column("interval_seconds", Integer, nullable=False, default=0),
    Column("retry_at", Time),  # the server asked for no request before this
    Column("next_poll_at", Time, nullable=False, index=True),
    Column("polled_at", Time),
    Column("succeeded_at", Time),
    Column("last_item_at", Time),
    Column("error", Text),
    Column("failures", Integer, nullable=False, default=0),
    Column("retired", Boolean, nullable=False, default=False),
    # An address can be too long for PostgreSQL's unique indexes. `feed_at` keeps each owner to one row.
    Index("ix_feeds_url", "url", info={"postgresql": {"using": "hash"}}),
    sqlite_autoincrement=True,
)

# A newsletter's feed is filled from a mailbox instead.
IS_ON_THE_WEB = ~feeds.c.url.startswith(SENDER_SCHEME)

# Servers that answered 429.
server_holds = Table(
    "server_holds",
    metadata,
    Column("server", Text, primary_key=True),
    Column("asked_at", Time, nullable=False),  # of the last request
    Column("until", Time, nullable=False),  # no request before this
    Column("gap_seconds", Integer, nullable=False),  # between requests after that
    Column("ends_at", Time, nullable=False),
)
