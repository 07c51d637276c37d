"""Each sender's letters go to a feed that only the mailbox's owner has."""

from datetime import datetime

from aggregator.errors import NotFoundError
from aggregator.feeds.identity import fingerprint_of, identify
from aggregator.library.following import subscribe
from aggregator.polling.ingest import add_new
from aggregator.polling.recognising import sighting_of
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.mailboxes import Mailbox, find_mailbox, get_mailbox
from aggregator.store.feeds.polling import change_feed
from aggregator.store.feeds.senders import find_sender, list_senders, save_sender
from aggregator.store.feeds.subscribing import subscription_at
from aggregator.store.items.sightings import has_sighted
from aggregator.values.mail import SENDER_SCHEME, Letter


def deliver(db: Connection, mailbox: Mailbox, letter: Letter, now: datetime) -> bool:
    """Returns whether it was new. A sender whose feed the user has left stays left."""
    if find_mailbox(db, mailbox.id) is None:
        return False  # disconnected meanwhile
    url = SENDER_SCHEME + letter.sender
    known = find_sender(db, mailbox.user_id, url)
    name = known.name if known else letter.sender_name or letter.sender
    leaving = letter.unsubscribe_url or (known.unsubscribe_url if known else "")
    save_sender(db, mailbox.user_id, url, mailbox_id=mailbox.id, name=name, unsubscribe_url=leaving)
    followed = subscription_at(db, mailbox.user_id, url)
    if followed and not followed.removed:
        feed_id = followed.feed_id
    elif known:
        return False
    else:
        feed_id = _follow(db, mailbox, url, name, now)
    # Letters are never edited, and two with the same words are still two.
    fingerprint = fingerprint_of(letter.item)
    if has_sighted(db, feed_id, fingerprint.guid):
        return False
    add_new(db, feed_id, [(letter.item, sighting_of(identify(letter.item, fingerprint)))], now)
    return True


def follow_again(db: Connection, user_id: int, sender_id: int, now: datetime) -> None:
    for sender in list_senders(db, user_id):
        if sender.id == sender_id and sender.mailbox_id:
            _follow(db, get_mailbox(db, user_id, sender.mailbox_id), sender.url, sender.name, now)
            return
    raise NotFoundError("You have no such newsletter.")


def _follow(db: Connection, mailbox: Mailbox, url: str, name: str, now: datetime) -> int:
    feed_id = subscribe(db, mailbox.user_id, url, now, folder=mailbox.file_under, is_own=True).feed_id
    change_feed(db, feed_id, {"title": name})
    return feed_id
