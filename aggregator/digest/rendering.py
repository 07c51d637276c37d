"""Editions and confirmations as whole messages."""

from dataclasses import dataclass
from datetime import datetime
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, formataddr, make_msgid
from functools import cache
from zoneinfo import ZoneInfo

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from aggregator.digest import wording
from aggregator.digest.addresses import Sender
from aggregator.digest.selection import Edition
from aggregator.digest.signed_urls import Links
from aggregator.resources import TEMPLATES
from aggregator.store.outputs.digests import Digest

MAX_BYTES = 98_000  # Gmail clips at about 100 KB, and servers add headers
# Left to fold headers itself, `email` would break a long unsubscribe link into encoded words.
# Only an address can be left in UTF-8, having no other form.
_POLICY = SMTP.clone(refold_source="none", max_line_length=76, utf8=True)


@dataclass(frozen=True, slots=True)
class Letter:
    """Everything about a mail but its stories."""

    digest: Digest
    recipient: str
    links: Links
    now: datetime
    is_test: bool = False

    @property
    def local_time(self) -> datetime:
        return self.now.astimezone(ZoneInfo(self.digest.plan.time_zone))

    @property
    def unsubscribe_url(self) -> str:
        return self.links.url("unsubscribe", self.digest.user_id, self.recipient)


def digest_html(letter: Letter, edition: Edition, most_sources: int = wording.MAX_SOURCES) -> str:
    html = _render("digest.html", letter=letter, edition=edition, most_sources=most_sources)
    return "\n".join(filter(None, map(str.strip, html.splitlines())))


def digest_message(sender: Sender, letter: Letter, edition: Edition) -> tuple[bytes, Edition]:
    """The message, and the part of the edition that fitted in it. Sources give way before stories."""
    most_sources = wording.MAX_SOURCES
    while True:
        message = _message(sender, letter, _subject(letter, edition))
        message.set_raw("List-Unsubscribe", f"<{letter.unsubscribe_url}>")
        message.set_raw("List-Unsubscribe-Post", "List-Unsubscribe=One-Click")
        text = _render("digest.txt", letter=letter, edition=edition, most_sources=most_sources)
        message.set_content(text, cte="quoted-printable")
        message.add_alternative(
            digest_html(letter, edition, most_sources), subtype="html", cte="quoted-printable"
        )
        data, length = message.as_bytes(), len(edition.stories)
        if len(data) <= MAX_BYTES or length <= 1:
            return data, edition
        if most_sources == wording.FEW_SOURCES:
            edition = edition.cut_to(max(length * 9 // 10, 1))
        most_sources = wording.FEW_SOURCES


def confirmation_message(sender: Sender, letter: Letter) -> bytes:
    """It holds nothing that the user wrote, since it may be going to a stranger."""
    message = _message(sender, letter, "Confirm your address for a news digest")
    url = letter.links.url("confirm", letter.digest.user_id, letter.recipient)
    message.set_content(_render("confirmation.txt", url=url, site=letter.links.site), cte="quoted-printable")
    return message.as_bytes()


def _subject(letter: Letter, edition: Edition) -> str:
    topics = edition.topics
    headline = wording.clip(topics[0].row.lead.title, 90) if topics else "Nothing new"
    more = f" (and {len(topics) - 1} more)" if len(topics) > 1 else ""
    # A mail program would decode "=?…?=", and with it any line break inside.
    return f"{'Test digest' if letter.is_test else 'Digest'}: {headline}{more}".replace("=?", "= ?")


def _message(sender: Sender, letter: Letter, subject: str) -> EmailMessage:
    message = EmailMessage(_POLICY)
    message.set_raw("From", _from_header(sender))
    message.set_raw("To", letter.recipient)
    message.set_raw("Subject", Header(subject, header_name="Subject").encode())
    message.set_raw("Date", format_datetime(letter.local_time))
    message.set_raw("Message-ID", make_msgid(domain=sender.domain))
    message.set_raw("Auto-Submitted", "auto-generated")
    return message


def _from_header(sender: Sender) -> str:
    if sender.address.isascii():
        return formataddr(sender)
    return str(Address(sender.name, sender.address.rpartition("@")[0], sender.domain))


def _render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES / "mail"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["FEW_SOURCES"] = wording.FEW_SOURCES
    for helper in (wording.clip, wording.feed_name, wording.link_of, wording.sources):
        templates.filters[helper.__name__] = helper
    return templates
