"""One mail to a letter.

Its item has no link. Those in a letter are personal, and fetching one could count as a click, or
even end the subscription.
"""

import re
from dataclasses import replace
from datetime import datetime
from email import policy
from email.message import Message
from email.parser import BytesHeaderParser, BytesParser
from email.utils import parseaddr
from hashlib import sha256
from html import escape

from aggregator.feeds.dates import DateReader
from aggregator.feeds.document import RawItem, RawText
from aggregator.feeds.items import clean_item
from aggregator.feeds.letters.parts import Body
from aggregator.feeds.letters.small_print import LEAVING, without_small_print
from aggregator.feeds.limits import MAX_URL_LENGTH
from aggregator.feeds.titles import plain_title
from aggregator.feeds.urls import absolute_url
from aggregator.values import FeedItem
from aggregator.values.mail import Letter

_UNKNOWN_SENDER = "unknown@sender.invalid"
_ADDRESS = re.compile(r"[^\s<>@\"(),;:]{1,64}@[\w.-]{1,255}")
_MAX_HEADER_LENGTH = 8000


def read_letter(source: bytes, received: datetime | None, instead: str = "") -> Letter:
    """With `instead`, only the headers are read, and those words are its text."""
    headers = BytesHeaderParser(policy=policy.default).parsebytes(source)
    sender, name = _sender(_written(headers, "from"))
    html = (
        f"<p>{escape(instead)}</p>"
        if instead
        else Body(BytesParser(policy=policy.default).parsebytes(source)).html
    )
    subject, date = _decoded(_written(headers, "subject")), _written(headers, "date")
    message_id = _written(headers, "message-id")
    # Some senders reuse a Message-ID, and some give none.
    guid = sha256(f"{message_id}\n{date}\n{subject}".encode() if message_id else source).hexdigest()
    raw = RawItem(RawText(subject, is_html=False), guid=guid, published=date, bodies=[RawText(html)])
    item = clean_item(raw, "", DateReader()) or FeedItem("Untitled", guid=guid)
    item = replace(item, author=name, published=item.published or received, written=None)
    return Letter(
        sender, name, _unsubscribe_url(_written(headers, "list-unsubscribe"), item), without_small_print(item)
    )


def _written(headers: Message, name: str) -> str:
    """Unparsed, since the parsers of addresses and ids raise all kinds of errors on faulty ones."""
    value = next((value for key, value in headers.raw_items() if key.lower() == name), "")
    return " ".join(
        value[:_MAX_HEADER_LENGTH].encode(errors="surrogateescape").decode(errors="replace").split()
    )


def _decoded(header: str) -> str:
    return str(policy.default.header_factory("subject", header))


def _sender(header: str) -> tuple[str, str]:
    """The last address counts: a name may hold a comma or another address, without the quotes it needs."""
    found = _ADDRESS.findall(header)
    name = header.rpartition("<")[0].strip().strip('"').replace('\\"', '"') or parseaddr(header)[0]
    address = plain_title(RawText(found[-1].lower(), is_html=False)) if found else _UNKNOWN_SENDER
    return address, plain_title(RawText(_decoded(name), is_html=False))


def _unsubscribe_url(header: str, item: FeedItem) -> str:
    listed = re.findall(r"<([^<>]+)>", _decoded(header).replace(" ", ""))
    in_text = [link.url for link in reversed(item.links) if LEAVING.search(link.anchor)]
    by_mail = [each for each in listed if each.startswith("mailto:") and len(each) <= MAX_URL_LENGTH]
    usable = [*map(absolute_url, listed), *in_text, *filter(str.isprintable, by_mail)]
    return next(filter(None, usable), "")
