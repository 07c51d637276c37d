"""Reading new mail from an IMAP folder, in a process that has a `ConnectionGuard`.

The folder is opened with EXAMINE and read with BODY.PEEK, so nothing in it changes. The server's own
words could quote the password, so none are passed on.
"""

import socket
import ssl
from datetime import UTC, date, datetime
from typing import NamedTuple

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientAbortError, IMAPClientError, LoginError

from aggregator.errors import FetchError
from aggregator.fetch.addresses import is_public
from aggregator.fetch.connection_guard import ConnectionGuard
from aggregator.fetch.failures import why_not_connected
from aggregator.values.mail import MailAccount, Position, Security

MAX_LETTER_BYTES = 25_000_000
_BATCH_LETTERS = 100
_BATCH_BYTES = 10_000_000
_FOLDERS_NAMED = 20


class Mail(NamedTuple):
    source: bytes
    received: datetime | None
    is_whole: bool  # otherwise only its headers


class Batch(NamedTuple):
    mail: list[Mail]
    position: Position
    has_more: bool


def read_folder(
    account: MailAccount, position: Position, since: date, timeout: float, guard: ConnectionGuard
) -> Batch:
    """What follows `position` or, where that does not hold, the first mail received `since`."""
    host = account.host
    try:
        with _connect(account, timeout, guard) as client:
            _secure(client, account)
            _sign_in(client, account)
            return _next_batch(client, _examine(client, account.folder), position, since)
    except TimeoutError:
        raise FetchError(
            f"{host} did not answer within {timeout:g} seconds. Check the port and the encryption."
        ) from None
    except ssl.SSLError as error:
        raise FetchError(why_not_connected(host, error)) from None
    except (OSError, IMAPClientAbortError):
        raise FetchError(f"The connection to {host} broke off, or its answer is not IMAP.") from None
    except (IMAPClientError, LookupError, ValueError, TypeError):
        raise FetchError(f"{host} refused a request, or its answer is not valid IMAP.") from None


def _connect(account: MailAccount, timeout: float, guard: ConnectionGuard) -> IMAPClient:
    host = account.host
    try:
        return IMAPClient(host, account.port, ssl=account.security == Security.TLS, timeout=timeout)
    except (socket.gaierror, UnicodeError):
        raise FetchError(f"No server named {host} could be found.") from None
    except TimeoutError:
        raise
    except OSError as error:
        if guard.has_refused and not guard.has_allowed:
            raise FetchError(
                f"{host} is on a private network, which only an administrator's mailbox may be."
            ) from None
        raise FetchError(why_not_connected(host, error)) from None


def _secure(client: IMAPClient, account: MailAccount) -> None:
    if account.security == Security.STARTTLS:
        try:
            client.starttls()
        except CapabilityError:
            raise FetchError(f"{account.host} does not offer STARTTLS on this port.") from None
    elif account.security == Security.NONE and is_public(client.socket().getpeername()[0]):
        raise FetchError("A password is not sent over the internet unencrypted. Choose TLS or STARTTLS.")


def _sign_in(client: IMAPClient, account: MailAccount) -> None:
    fits_login = (account.username + account.password).isascii()
    try:
        (client.login if fits_login else client.plain_login)(account.username, account.password)
    except LoginError:
        raise FetchError(
            f"{account.host} refused the user name or password. Many providers want an app password."
        ) from None


def _examine(client: IMAPClient, folder: str) -> int:
    try:
        return int(client.select_folder(folder, readonly=True)[b"UIDVALIDITY"])
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        names = sorted(str(name)[:100] for _, _, name in client.list_folders())
        raise FetchError(
            f"There is no folder “{folder}” that can be read. There are: {', '.join(names[:_FOLDERS_NAMED])}."
        ) from None


def _next_batch(client: IMAPClient, validity: int, position: Position, since: date) -> Batch:
    last = position.last_uid
    if validity != position.uid_validity:
        recent = client.search(["SINCE", since])
        last = min(recent) - 1 if recent else max(client.search("ALL"), default=0)
    # A range that starts past the end still matches the last mail.
    waiting = sorted(uid for uid in client.search(["UID", f"{last + 1}:*"]) if uid > last)
    taken, mail, size = waiting[:_BATCH_LETTERS], [], 0
    client.normalise_times = False
    facts = client.fetch(taken, ["RFC822.SIZE", "INTERNALDATE"])
    for uid in taken:
        if size >= _BATCH_BYTES:
            break
        last = uid
        if uid not in facts:  # deleted meanwhile
            continue
        is_whole = facts[uid][b"RFC822.SIZE"] <= MAX_LETTER_BYTES
        part = "" if is_whole else "HEADER"
        fetched = client.fetch([uid], [f"BODY.PEEK[{part}]"]).get(uid, {})
        if source := fetched.get(f"BODY[{part}]".encode()):
            received = facts[uid][b"INTERNALDATE"]
            mail.append(Mail(source, received and received.astimezone(UTC), is_whole))
            size += len(source)
    return Batch(mail, Position(validity, last), has_more=bool(waiting) and last < waiting[-1])
