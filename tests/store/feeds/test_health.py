from datetime import timedelta

from aggregator.library.editing import change_subscription
from aggregator.store.feeds.health import feed_health
from aggregator.store.feeds.polling import change_feed
from tests.support.factory import NOON

LATER = NOON + timedelta(days=90)


def test_feeds_that_need_attention_come_first(database, make):
    user = make.user()
    names = ["retired", "failing", "quiet", "new", "paused", "healthy"]
    made = {name: make.feed(user, title=name) for name in sorted(names)}
    make.feed(make.user(), title="another user's")
    make.item(made["quiet"], published=NOON)
    make.item(made["healthy"], published=LATER - timedelta(days=30))
    with database.write() as db:
        for name in ("quiet", "healthy"):
            change_feed(db, made[name].feed_id, {"polled_at": LATER, "succeeded_at": LATER})
        change_feed(db, made["failing"].feed_id, {"polled_at": LATER, "error": "No answer."})
        change_feed(db, made["retired"].feed_id, {"polled_at": LATER, "error": "Gone.", "retired": True})
        change_subscription(db, user.id, made["paused"].id, NOON, paused=True)

        listed = feed_health(db, user.id, LATER)

    assert [each.title for each in listed] == [each.condition for each in listed] == names
    assert [each.title for each in listed if each.next_poll_at is None] == ["retired", "paused"]
