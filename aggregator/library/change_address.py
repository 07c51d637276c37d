"""Pointing a subscription at another address, for a feed that moved and left no redirect."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from aggregator.errors import FeedError, FetchError, InputError
from aggregator.feeds.addresses import feed_address
from aggregator.feeds.urls import without_credentials
from aggregator.fetch.messages import Access, is_same_server
from aggregator.lazy import lazy
from aggregator.library.access import feed_of, may_fetch_private
from aggregator.library.following import hand_out_backlog
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection, Database
from aggregator.store.feeds.feeds import feed_at, feed_to_join, has_other_followers, is_shared_and_working
from aggregator.store.feeds.merge import fold_double_subscriptions
from aggregator.store.feeds.polling import FeedChanges, change_feed, poll_state_at
from aggregator.store.feeds.subscribing import subscription_at, update_subscription
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.values.mail import SENDER_SCHEME

if TYPE_CHECKING:
    from aggregator.fetch.client import fetcher_for
    from aggregator.library.find_feeds import find_feed
else:  # the server at rest does without httpx and lxml
    fetcher_for = lazy("aggregator.fetch.client:fetcher_for")
    find_feed = lazy("aggregator.library.find_feeds:find_feed")


def mend_address(
    database: Database, settings: Settings, user: User, subscription_id: int, address: str, now: datetime
) -> str:
    """Move to the feed at the address, or behind it. Returns why it could not be checked, if so."""
    url, problem, private = _checked(address), "", may_fetch_private(user)
    with database.read() as db:
        old = feed_of(db, user.id, subscription_id)
    access = Access(**old.access or {}) if is_same_server(old.url, url) else Access()
    try:
        found = find_feed(fetcher_for(settings), [url], access, private, None)
    except FeedError as error:
        raise InputError(str(error)) from error
    except FetchError as error:  # it may be down just now, or need credentials that are yet to be given
        problem = str(error)
    else:
        if isinstance(found, list):
            raise InputError(
                f"That site has several feeds. Give one: {' '.join(each.url for each in found[:3])}"
            )
        url, private = without_credentials(found.request.url), found.request.allow_private
        problem = found.reply.problem
    with database.write() as db:
        # An administrator's trust was given for the address typed, not for where its page leads.
        change_address(db, replace(user, is_admin=private), subscription_id, url, now)
        if old.recipe and not problem:  # the site has a feed now
            change_feed(db, feed_of(db, user.id, subscription_id).id, {"recipe": None})
    return problem


def change_address(db: Connection, user: User, subscription_id: int, address: str, now: datetime) -> None:
    """The subscription keeps its entries, settings and rules. Other users are not moved."""
    url = _checked(address)
    old = feed_of(db, user.id, subscription_id)
    if url == old.url:
        return
    if old.url.startswith(SENDER_SCHEME):
        raise InputError("A newsletter has no address to change.")
    if known := subscription_at(db, user.id, url):
        if not known.removed:
            raise InputError("You already have a feed at that address.")
        # It was left, and kept only for its starred or tagged items, which this one now takes over.
        fold_double_subscriptions(db, known.feed_id, old.id, only_for=user.id)
    access, private = old.access if is_same_server(old.url, url) else None, may_fetch_private(user)
    changes: FeedChanges = {"access": access, "next_poll_at": now, "retired": False}
    is_stored = known or poll_state_at(db, url, user.id) or (not access and is_shared_and_working(db, url))
    if is_stored or has_other_followers(db, old.id, user.id):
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
        changes |= {"etag_lies": False, "last_modified_lies": False}
        changes |= {"url": url, "owner_id": user.id, "allow_private": private, "is_private": False}
        changes |= {"etag": "", "last_modified": "", "retry_at": None, "error": None, "failures": 0}
    change_feed(db, feed_id, changes)
    if not get_subscription(db, user.id, subscription_id).paused:
        hand_out_backlog(db, user.id, subscription_id, feed_id, now)


def _checked(address: str) -> str:
    url = feed_address(address)
    if not url or url != without_credentials(url):
        raise InputError("Give an address like https://example.org/feed, with no password in it.")
    return url
