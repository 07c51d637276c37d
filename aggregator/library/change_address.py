"""Pointing a subscription at another address, for a feed that moved and left no redirect."""

from datetime import datetime

from aggregator.errors import InputError
from aggregator.feeds.addresses import feed_address
from aggregator.feeds.urls import without_credentials
from aggregator.fetch.messages import is_same_server
from aggregator.library.access import feed_of, may_fetch_private
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.feeds import feed_at, feed_to_join, has_other_followers
from aggregator.store.feeds.polling import FeedChanges, change_feed, poll_state_at
from aggregator.store.feeds.subscribing import subscription_at, update_subscription


def change_address(db: Connection, user: User, subscription_id: int, address: str, now: datetime) -> None:
    """The subscription keeps its entries, settings and rules. Other users are not moved."""
    url = feed_address(address)
    if not url or url != without_credentials(url):
        raise InputError("Give an address like https://example.org/feed, with no password in it.")
    old = feed_of(db, user.id, subscription_id)
    if url == old.url:
        return
    if subscription_at(db, user.id, url):
        raise InputError("You already have a feed at that address.")
    access, private = old.access if is_same_server(old.url, url) else None, may_fetch_private(user)
    changes: FeedChanges = {"access": access, "next_poll_at": now, "retired": False}
    if has_other_followers(db, old.id, user.id) or poll_state_at(db, url, user.id):
        if access:
            feed_id = feed_at(db, url, user.id, now)
        else:
            feed_id = feed_to_join(db, url, user.id, now, allow_private=private)
        update_subscription(db, subscription_id, feed_id=feed_id)
        if private:
            changes["allow_private"] = True
    else:
        # In place, so that known items do not come again. The feed becomes this user's own,
        # since whoever follows the new address later must not be given the old one's items.
        feed_id = old.id
        changes |= {"url": url, "owner_id": user.id, "allow_private": private, "is_private": False}
        changes |= {"etag": "", "last_modified": "", "retry_at": None, "error": None, "failures": 0}
    change_feed(db, feed_id, changes)
