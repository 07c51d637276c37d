"""Following a feed whose address is known."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from aggregator.library.access import set_access, set_recipe
from aggregator.polling.arrivals import hand_out
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.feeds import feed_at, feed_to_join
from aggregator.store.feeds.folders import folder_named
from aggregator.store.feeds.polling import change_feed
from aggregator.store.feeds.subscribing import (
    add_subscription,
    settle_subscription,
    subscription_at,
    update_subscription,
)
from aggregator.store.items.arrivals import missed_items
from aggregator.values.recipes import Recipe

# How many of a stored feed's items a new subscriber starts with.
BACKLOG = 100


class Subscribed(NamedTuple):
    id: int
    feed_id: int
    is_new: bool


def subscribe(
    db: Connection,
    user_id: int,
    url: str,
    now: datetime,
    *,
    title: str = "",
    folder: str = "",
    allow_private: bool = False,
    access: Mapping[str, object] | None = None,
    recipe: Recipe | None = None,
    is_own: bool = False,
    paused: bool = False,
) -> Subscribed:
    """Follow a feed. Following it again keeps its title and folder, and does not pause it.

    A feed with `access` (credentials, headers, a proxy) or a `recipe` is this user's alone, as if `is_own`.
    """
    known = subscription_at(db, user_id, url)
    if known:
        feed_id = known.feed_id
    elif access or recipe or is_own:
        feed_id = feed_at(db, url, user_id, now)
    else:
        feed_id = feed_to_join(db, url, user_id, now, allow_private=allow_private)
    if allow_private and not recipe:
        change_feed(db, feed_id, {"allow_private": True})
    if known and not known.removed:
        subscription_id = known.id
    else:
        chosen = {"title": title, "folder_id": folder_named(db, user_id, folder), "removed": False}
        if known:
            subscription_id = known.id
            update_subscription(db, known.id, paused=paused, **chosen)
            settle_subscription(db, user_id, known.id)
        else:
            subscription_id = add_subscription(
                db, user_id=user_id, feed_id=feed_id, created_at=now, paused=paused, **chosen
            )
        if not paused:
            hand_out_backlog(db, user_id, subscription_id, feed_id, now)
    if access:
        feed_id = set_access(db, user_id, subscription_id, access, now)
    if recipe:
        feed_id = set_recipe(db, user_id, subscription_id, recipe, now)
        if allow_private:  # only now, when no other user follows the feed
            change_feed(db, feed_id, {"allow_private": True})
    return Subscribed(subscription_id, feed_id, is_new=not known or known.removed)


def hand_out_backlog(db: Connection, user_id: int, subscription_id: int, feed_id: int, now: datetime) -> None:
    """Hand over recent items that were stored for other users."""
    if missed := missed_items(db, user_id, feed_id, BACKLOG):
        hand_out(db, feed_id, missed, [(user_id, subscription_id)], now)
