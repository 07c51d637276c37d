"""The icons of a user's feeds, by subscription, for sync apps."""

from sqlalchemy import Connection, select

from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.icons import feed_icons
from aggregator.store.tables.subscriptions import subscriptions


def icon_urls(db: Connection, user_id: int) -> dict[int, str]:
    statement = select(subscriptions.c.id, feeds.c.icon_url).join_from(subscriptions, feeds)
    return dict(db.execute(statement.where(subscriptions.c.user_id == user_id)).all())


def icon_images(db: Connection, user_id: int) -> dict[int, tuple[str, bytes]]:
    """Each stored icon's media type and bytes."""
    statement = (
        select(subscriptions.c.id, feed_icons.c.media_type, feed_icons.c.image)
        .join_from(subscriptions, feed_icons, subscriptions.c.feed_id == feed_icons.c.feed_id)
        .where(subscriptions.c.user_id == user_id, ~subscriptions.c.removed, feed_icons.c.image.is_not(None))
    )
    return {key: (media_type, image) for key, media_type, image in db.execute(statement)}
