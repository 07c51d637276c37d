"""Who may have a private address fetched, and a feed's own credentials, headers and proxy."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import datetime
from urllib.parse import unquote, urlsplit

from aggregator.fetch.messages import Access
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.feeds import feed_at, has_other_followers
from aggregator.store.feeds.polling import PollState, change_feed, poll_states
from aggregator.store.feeds.subscribing import update_subscription
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.items.sightings import inherit_sightings
from aggregator.values.recipes import Recipe


def may_fetch_private(user: User) -> bool:
    """Whether an address that this user gives, for a feed, a proxy or a webhook, may be a private one."""
    return user.is_admin


def allow_private(db: Connection, user: User, subscription_id: int, allow: bool, now: datetime) -> None:
    feed_id = get_subscription(db, user.id, subscription_id).feed_id
    change_feed(db, feed_id, {"allow_private": allow and may_fetch_private(user), "next_poll_at": now})


def feed_of(db: Connection, user_id: int, subscription_id: int) -> PollState:
    feed_id = get_subscription(db, user_id, subscription_id).feed_id
    return poll_states(db, [feed_id])[feed_id]


def with_credentials_of(url: str, access: Access) -> Access:
    """`user:password@` is kept apart from the address, which is shown and exported."""
    parts = urlsplit(url)
    if access.username or not (parts.username or parts.password):
        return access
    return replace(access, username=unquote(parts.username or ""), password=unquote(parts.password or ""))


def stored_access(access: Access) -> dict[str, object] | None:
    return asdict(access) if access != Access() else None


def set_access(
    db: Connection, user_id: int, subscription_id: int, access: Mapping[str, object] | None, now: datetime
) -> int:
    """Set or clear them. A feed that has had any is the user's own. Returns its id."""
    feed = feed_of(db, user_id, subscription_id)
    if feed.owner_id != user_id and not access:
        return feed.id
    feed_id = _made_own(db, user_id, subscription_id, feed, now)
    change_feed(db, feed_id, {"access": dict(access) if access else None})
    return feed_id


def set_recipe(db: Connection, user_id: int, subscription_id: int, recipe: Recipe, now: datetime) -> int:
    """Read its address as a page from now on, for this user alone. Returns the feed's id."""
    feed_id = _made_own(db, user_id, subscription_id, feed_of(db, user_id, subscription_id), now)
    change_feed(db, feed_id, {"recipe": recipe._asdict(), "etag": "", "last_modified": "", "body_hash": ""})
    return feed_id


def _made_own(db: Connection, user_id: int, subscription_id: int, feed: PollState, now: datetime) -> int:
    feed_id = feed.id
    if feed.owner_id != user_id and has_other_followers(db, feed_id, user_id):
        feed_id = feed_at(db, feed.url, user_id, now)
        inherit_sightings(db, feed.id, feed_id)
        update_subscription(db, subscription_id, feed_id=feed_id)
    change_feed(db, feed_id, {"owner_id": user_id, "allow_private": feed.allow_private, "next_poll_at": now})
    return feed_id
