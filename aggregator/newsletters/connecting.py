"""Connecting a mailbox, and changing how it is reached."""

import re
from dataclasses import asdict, replace
from datetime import datetime
from threading import Event

from aggregator.errors import InputError
from aggregator.newsletters.collecting import FIRST_LOOK_BACK, read_letters, store_letters
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Database
from aggregator.store.feeds.mailboxes import add_mailbox, change_mailbox, get_mailbox, list_mailboxes
from aggregator.values.mail import MailAccount, Position, Security

MAX_MAILBOXES = 10
_MAX_LENGTH = 500
_HOST = re.compile(r"[\w.-]{1,253}|[\da-f]*:[\da-f]*:[\da-f:.]*")


def connect_mailbox(
    database: Database,
    settings: Settings,
    user: User,
    typed: MailAccount,
    file_under: str,
    now: datetime,
    *,
    editing: int | None = None,
) -> int:
    """Nothing is saved unless the folder can be read. Returns how many letters came."""
    account = _checked(typed)
    with database.read() as db:
        old = get_mailbox(db, user.id, editing) if editing is not None else None
        if old is None and len(list_mailboxes(db, user.id)) >= MAX_MAILBOXES:
            raise InputError(f"You can connect up to {MAX_MAILBOXES} mailboxes.")
    if not account.password:
        # A stored password goes only to where it has gone before, and as safely.
        if not old or replace(old.account, password="", folder=account.folder) != account:
            raise InputError("Give the password.")
        account = replace(account, password=old.account.password)
    position = old.position if old and _place(old.account) == _place(account) else Position()
    found = read_letters(settings, user, account, position, now - FIRST_LOOK_BACK, Event())
    values = asdict(account) | position._asdict() | {"file_under": file_under, "next_check_at": now}
    with database.write() as db:
        same = [each for each in list_mailboxes(db, user.id) if _place(each.account) == _place(account)]
        if kept := old or next(iter(same), None):
            change_mailbox(db, kept.id, **values)
        mailbox = get_mailbox(db, user.id, kept.id if kept else add_mailbox(db, user.id, **values))
    return store_letters(database, settings, mailbox, found, now)


def _place(account: MailAccount) -> tuple[str, str, str]:
    return account.host, account.username, account.folder


def _checked(typed: MailAccount) -> MailAccount:
    """A port of 0 is the usual one."""
    account = replace(
        typed,
        host=typed.host.strip().lower(),
        port=typed.port or (993 if typed.security == Security.TLS else 143),
        username=typed.username.strip(),
        folder=typed.folder.strip(),
    )
    if not _HOST.fullmatch(account.host):
        raise InputError("Give the server’s name alone, such as imap.example.org.")
    if not 0 < account.port < 2**16:
        raise InputError("The port must be a number from 1 to 65535.")
    if not (account.username and account.folder):
        raise InputError("Give the user name and the mail folder.")
    for text in (account.username, account.password, account.folder):
        if len(text) > _MAX_LENGTH or re.search(r"[\x00-\x1f\x7f]", text):
            raise InputError(f"Each field takes one line of up to {_MAX_LENGTH} characters.")
    return account
