"""Email addresses, checked so that none can add a header or a second recipient."""

import re
import unicodedata
from contextlib import suppress
from email.utils import parseaddr
from typing import NamedTuple

import idna

from aggregator.errors import InputError
from aggregator.settings import SmtpSettings

# Without % and !, by which old servers relay. RFC 6531 adds all that is not ASCII.
_ATOM = r"([A-Za-z0-9#$&'*+/=?^_`{|}~-]|[^\x00-\x7f])+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[a-z0-9-]+(\.[a-z0-9-]+)*")
_MAX_LENGTH = 254


class Sender(NamedTuple):
    name: str
    address: str

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


def clean_address(text: str) -> str:
    mailbox, _, domain = unicodedata.normalize("NFC", text.strip()).rpartition("@")
    if len(text) <= _MAX_LENGTH:
        with suppress(UnicodeError):
            address = f"{mailbox}@{ascii_domain(domain)}"
            if _ADDRESS.fullmatch(address) and address.isprintable() and "=?" not in address:
                return address
    raise InputError(f"“{text[:80]}” is not one email address, such as reader@example.org.")


def ascii_domain(name: str) -> str:
    """Raises UnicodeError. Python's own codec is of 2003, and makes another domain of "straße"."""
    return name.lower() if name.isascii() else idna.encode(name, uts46=True).decode()


def can_send(smtp: SmtpSettings) -> bool:
    with suppress(InputError):
        return bool(sender_of(smtp))
    return False


def sender_of(smtp: SmtpSettings) -> Sender:
    """Raises InputError unless mail is set up."""
    if not smtp.host or not smtp.sender:
        raise InputError("No mail server is set up. Give host and sender under [smtp] in the settings file.")
    name, address = parseaddr(smtp.sender)
    try:
        return Sender(name or "Aggregator", clean_address(address or smtp.sender))
    except InputError as error:
        raise InputError(f"The setting smtp.sender cannot be used: {error}") from error
