"""Publishing one of a user's lists as a feed."""

from datetime import datetime

from aggregator.errors import InputError
from aggregator.search.query import parse_query, tidy_query
from aggregator.store.engine.database import Connection
from aggregator.store.outputs.output_feeds import Kind, create_output_feed, list_output_feeds
from aggregator.store.reading.tags import tag_name

MAX_OUTPUT_FEEDS = 100


def publish_view(db: Connection, user_id: int, view: str, query: str, now: datetime) -> None:
    """`view` is a Kind, followed for a folder by `:ID` and for a tag by `:NAME`."""
    if len(list_output_feeds(db, user_id)) >= MAX_OUTPUT_FEEDS:
        raise InputError(f"You can publish up to {MAX_OUTPUT_FEEDS} feeds. Revoke one first.")
    match view.split(":", 1):
        case [Kind.ALL | Kind.STARRED]:
            create_output_feed(db, user_id, Kind(view), now)
        case [Kind.FOLDER, key] if key.isdecimal():
            create_output_feed(db, user_id, Kind.FOLDER, now, folder_id=int(key))
        case [Kind.TAG, name]:
            create_output_feed(db, user_id, Kind.TAG, now, words=tag_name(name))
        case [Kind.SEARCH] if parse_query(query):
            create_output_feed(db, user_id, Kind.SEARCH, now, words=tidy_query(query))
        case _:
            raise InputError("Choose which stories to publish. A search needs words to look for.")
