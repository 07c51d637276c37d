from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Table, Text, false

from aggregator.store.tables.base import Id, Time, belongs_to, id_column, metadata

output_feeds = Table(
    "output_feeds",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    Column("token", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("folder_id", Id, ForeignKey("folders.id", ondelete="CASCADE")),
    Column("words", Text, nullable=False),  # a tag or a query
    Column("version", Text, nullable=False),  # a hash of what was last served
    Column("changed_at", Time, nullable=False),
    Column("by_topic", Boolean, nullable=False, server_default=false()),
    sqlite_autoincrement=True,
)

# The key under which a feed has published each entry's story.
output_entries = Table(
    "output_entries",
    metadata,
    belongs_to("output_id", "output_feeds", primary_key=True),
    belongs_to("entry_id", "entries", primary_key=True, index=True),
    Column("story_key", Id, nullable=False),
    Column("post_key", Id),  # in a feed by topic, that of the story under which it went out
)

webhooks = Table(
    "webhooks",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    Column("kind", Text, nullable=False, server_default="webhook"),
    Column("options", JSON),  # the other kinds' `Choices`
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),  # for the other kinds, credentials as JSON
    Column("field", Text, nullable=False),
    Column("pattern", Text, nullable=False),  # empty: every story
    Column("is_regex", Boolean, nullable=False),
    Column("by_topic", Boolean, nullable=False, server_default=false()),
    Column("seen_up_to", Id, nullable=False),  # entries up to this one have been checked
    Column("delivered_at", Time),
    Column("problem", Text, nullable=False),
    Column("failed_at", Time),  # null unless the last call failed
    Column("held_until", Time),  # after a failure, no call is made before this
    Column("gone", Boolean, nullable=False, default=False),  # the receiver answered 410
    sqlite_autoincrement=True,
)

# Entries of stories that a webhook has announced.
webhook_entries = Table(
    "webhook_entries",
    metadata,
    belongs_to("webhook_id", "webhooks", primary_key=True),
    belongs_to("entry_id", "entries", primary_key=True, index=True),
)

# Entries that are to be sent on, once they are grouped and the hour allows.
webhook_picks = Table(
    "webhook_picks",
    metadata,
    belongs_to("webhook_id", "webhooks", primary_key=True),
    belongs_to("entry_id", "entries", primary_key=True, index=True),
    Column("reason", Text, primary_key=True),
)

webhook_calls = Table(
    "webhook_calls",
    metadata,
    id_column(),
    belongs_to("webhook_id", "webhooks", index=True),
    Column("message_id", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Time, nullable=False, index=True),
    sqlite_autoincrement=True,
)
