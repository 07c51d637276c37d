"""Mailboxes, and the senders of their newsletters."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import FetchError, InputError
from aggregator.lazy import lazy
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.feeds.mailboxes import delete_mailbox, get_mailbox, list_mailboxes
from aggregator.store.feeds.senders import list_senders
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.values.mail import MailAccount, Security
from aggregator.web.access.visitor import Reader
from aggregator.web.feed_forms import Name
from aggregator.web.paths import Back
from aggregator.web.rendering import redirect, refuse, render
from aggregator.web.wording import plural

if TYPE_CHECKING:
    from aggregator.newsletters import collecting, connecting, senders
else:  # the server at rest does without lxml
    collecting = lazy("aggregator.newsletters.collecting")
    connecting = lazy("aggregator.newsletters.connecting")
    senders = lazy("aggregator.newsletters.senders")

PATH = "/feeds/newsletters"
router = APIRouter(prefix=PATH)


class MailboxForm(BaseModel):
    editing: int | None = None
    host: str = ""
    port: str = ""
    security: Security = Security.TLS
    username: str = ""
    password: str = ""
    folder: str = ""
    file_under: Name = ""

    def account(self) -> MailAccount:
        port = self.port.strip() or "0"
        number = int(port) if port.isdecimal() and len(port) < 10 else -1
        return MailAccount(self.host, number, self.security.value, self.username, self.password, self.folder)


@router.get("")
def newsletters_page(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        followed = {each.url: each for each in list_subscriptions(db, user.id)}
        listed = [(each, followed.get(each.url)) for each in list_senders(db, user.id)]
        mailboxes = list_mailboxes(db, user.id)
    return render(request, "feeds/newsletters.html", mailboxes=mailboxes, senders=listed)


@router.post("")
def connect(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    form: Annotated[MailboxForm, Form()],
) -> Response:
    try:
        added = connecting.connect_mailbox(
            database, settings, user, form.account(), form.file_under, utc_now(), editing=form.editing
        )
    except (InputError, FetchError) as error:
        return refuse(request, PATH, f"Not saved. {error}")
    return redirect(request, PATH, f"Connected. {_news(added)}")


@router.post("/{mailbox_id:int}/check")
def check(
    request: Request, user: Reader, database: AppDatabase, settings: AppSettings, mailbox_id: int, back: Back
) -> Response:
    with database.read() as db:
        mailbox = get_mailbox(db, user.id, mailbox_id)
    return check_mailbox(request, database, settings, mailbox.id, back)


def check_mailbox(
    request: Request, database: Database, settings: Settings, mailbox_id: int | None, back: str
) -> Response:
    if mailbox_id is None:
        return redirect(request, back, "This newsletter’s mailbox is not connected.", failed=True)
    found = collecting.collect_letters(database, settings, utc_now(), mailbox_ids=[mailbox_id])
    return redirect(request, back, found.problem or _news(found.added), failed=bool(found.problem))


@router.post("/{mailbox_id:int}/delete")
def disconnect(request: Request, user: Reader, database: AppDatabase, mailbox_id: int) -> Response:
    with database.write() as db:
        delete_mailbox(db, user.id, mailbox_id)
    return redirect(request, PATH, "Disconnected, and the password is gone. The letters that came stay.")


@router.post("/senders/{sender_id:int}/follow")
def follow(request: Request, user: Reader, database: AppDatabase, sender_id: int) -> Response:
    with database.write() as db:
        senders.follow_again(db, user.id, sender_id, utc_now())
    return redirect(request, PATH, "Its letters will come again from now on.")


def _news(added: int) -> str:
    return f"{plural(added, 'new letter')}." if added else "No new letters."
