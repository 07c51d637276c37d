"""Email addresses, checked so that none can add a header or a second recipient."""

import re
from contextlib import suppress
from email.utils import parseaddr
from typing import NamedTuple

from aggregator.errors import InputError
from aggregator.settings import SmtpSettings

_ATOM = r"[A-Za-z0-9#$&'*+/=?^_`{|}~-]+"  # without % and !, by which old servers relay
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[a-z0-9-]+(\.[a-z0-9-]+)*")
_MAX_LENGTH = 254


class Sender(NamedTuple):
    name: str
    address: str

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


def clean_address(text: str) -> str:
    mailbox, _, domain = text.strip().rpartition("@")
    if len(text) <= _MAX_LENGTH:
        with suppress(UnicodeError):
            address = f"{mailbox}@{domain.encode('idna').decode().lower()}"
            if _ADDRESS.fullmatch(address) and "=?" not in address:
                return address
    raise InputError(f"“{text[:80]}” is not one email address, such as reader@example.org.")


def sender_of(smtp: SmtpSettings) -> Sender:
    """Raises InputError unless mail is set up."""
    if not smtp.host or not smtp.sender:
        raise InputError("No mail server is set up. Give host and sender under [smtp] in the settings file.")
    name, address = parseaddr(smtp.sender)
    try:
        return Sender(name or "Aggregator", clean_address(address or smtp.sender))
    except InputError as error:
        raise InputError(f"The setting smtp.sender cannot be used: {error}") from error
