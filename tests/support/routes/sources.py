"""Sources with no feed."""

from dataclasses import asdict

from aggregator.library.access import set_recipe
from aggregator.store.feeds.mailboxes import add_mailbox
from aggregator.store.feeds.senders import find_sender, save_sender
from aggregator.values.mail import MailAccount, Position
from aggregator.values.recipes import Recipe
from tests.support.dovecot import closed_port
from tests.support.factory import NOON
from tests.support.walk import Route


def _page_feed(world):
    with world.database.write() as db:
        set_recipe(db, world.user.id, world.subscription_id, Recipe(f"li.{world.secret}"), NOON)
    return {}


def _mailbox(world):
    account = MailAccount("127.0.0.1", closed_port(), "tls", world.secret, "password", world.secret)
    with world.database.write() as db:
        values = asdict(account) | Position()._asdict()
        mailbox_id = add_mailbox(db, world.user.id, file_under="", next_check_at=NOON, **values)
        url = f"mailto:{world.secret}@example.org"
        save_sender(db, world.user.id, url, mailbox_id=mailbox_id, name=world.secret, unsubscribe_url="")
        return mailbox_id, find_sender(db, world.user.id, url).id


def _with_mailbox(world):
    _mailbox(world)
    return {}


def _mailbox_id(world):
    return {"mailbox_id": _mailbox(world)[0]}


ROUTES = [
    Route("GET /feeds/newsletters", values=_with_mailbox),
    Route("POST /feeds/newsletters", values=lambda world: {"host": "no server"}),
    Route("POST /feeds/newsletters/{mailbox_id}/check", values=_mailbox_id),
    Route("POST /feeds/newsletters/{mailbox_id}/delete", values=_mailbox_id),
    Route(
        "POST /feeds/newsletters/senders/{sender_id}/follow",
        values=lambda world: {"sender_id": _mailbox(world)[1]},
    ),
    Route("GET /feeds/from-page"),
    Route("POST /feeds/from-page", values=lambda world: {"url": "no address"}),
    Route("GET /feeds/{subscription_id}/selectors", values=_page_feed),
]
