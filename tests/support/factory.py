"""Builds users, feeds and items through the real store."""

from datetime import UTC, datetime
from itertools import count

from sqlalchemy import select

from aggregator.library.following import subscribe
from aggregator.store.accounts.users import create_user
from aggregator.store.items.arrivals import followers
from aggregator.store.items.entries import Placement, assign_stories, deliver
from aggregator.store.items.items import add_items
from aggregator.store.tables.entries import entries
from aggregator.store.topics.membership import current_topic_id
from aggregator.topics.membership import change_topics, follow_stories
from aggregator.values import FeedItem

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


def store_and_deliver(db, feed_id, items, now):
    """With no rules run. Returns the items' ids."""
    dates = add_items(db, feed_id, items, now)
    deliver(db, followers(db, feed_id), dates, now)
    return list(dates)


class Factory:
    """Each call is a transaction of its own."""

    def __init__(self, database):
        self.database = database
        self.numbers = count(1)

    def user(self, name=None, is_admin=False):
        with self.database.write() as db:
            return create_user(db, name or f"reader{next(self.numbers)}", NOON, is_admin=is_admin)

    def feed(self, user, url=None, **options):
        """Returns the subscription's `id` and its `feed_id`."""
        url = url or f"https://paper{next(self.numbers)}.example.org/feed"
        with self.database.write() as db:
            return subscribe(db, user.id, url, NOON, **options)

    def item(self, feed, title=None, text="", published=NOON, arrived=None, **fields):
        """Stores an item for all who follow the feed. Returns the id of this subscription's entry."""
        number = next(self.numbers)
        fields.setdefault("url", f"https://paper{feed.feed_id}.example.org/articles/{number}")
        fields.setdefault("content", f"<p>{text}</p>" if text else "")
        item = FeedItem(title or f"Article {number}", text=text, published=published, **fields)
        with self.database.write() as db:
            (item_id,) = store_and_deliver(db, feed.feed_id, [item], arrived or published)
            return db.scalar(select(entries.c.id).filter_by(item_id=item_id, subscription_id=feed.id))

    def story(self, user, *entry_ids):
        """Puts entries in one story, without scoring them. Returns its id."""
        with self.database.write() as db:
            follow_stories(db, user.id, assign_stories(db, user.id, [dict.fromkeys(entry_ids, Placement())]))
        return min(entry_ids)

    def topic(self, user, *story_ids):
        """Puts stories in the topic of the first, without judging them. Returns its id."""
        with self.database.write() as db:
            topic_id = current_topic_id(db, user.id, story_ids[0])
            change_topics(db, user.id, dict.fromkeys(story_ids, topic_id))
        return topic_id
