"""A mail's MIME parts as one piece of HTML."""

import re
from base64 import b64encode
from email.message import MIMEPart
from html import escape
from urllib.parse import unquote

from aggregator.feeds.bodies import as_html
from aggregator.feeds.document import RawText
from aggregator.feeds.letters.layout import parse_body, tidied
from aggregator.textfiles import decode_text

MAX_PICTURE_BYTES = 5_000_000  # of all those in one letter
_PICTURE_TYPES = {f"image/{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp", "avif")}
_PICTURE_TYPES["image/jpg"] = "image/jpeg"
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pgp|pkcs7)-signature")


class Body:
    """Pictures that came with the mail are put into the HTML itself, so that sync apps show them too."""

    def __init__(self, mail: MIMEPart) -> None:
        self._by_id = {
            str(part["content-id"]).strip("<> "): part for part in mail.walk() if part["content-id"]
        }
        self._shown: set[int] = set()
        self._bytes_left = MAX_PICTURE_BYTES
        self.html = self._html_of(mail)

    def _html_of(self, part: MIMEPart) -> str:
        kind = part.get_content_type()
        if part.is_multipart() and not (kind == "message/rfc822" and part.is_attachment()):
            inner = [each for each in part.get_payload() if isinstance(each, MIMEPart)]
            if kind == "multipart/alternative":
                return next(filter(None, map(self._html_of, _best_first(inner))), "")
            return "".join(map(self._html_of, inner))
        if kind in ("text/html", "text/plain") and not part.is_attachment():
            text = decode_text(_payload(part), f"{kind}; charset={part.get_content_charset('')}")
            return self._with_pictures(text) if kind == "text/html" else as_html(RawText(text, is_html=False))
        if id(part) in self._shown or _SIGNATURE.fullmatch(kind):
            return ""
        if not part.is_attachment() and (address := self._as_address(part)):
            return f'<p><img src="{address}"></p>'
        return f"<p><em>Attached, and left in your mailbox: {escape(part.get_filename() or kind)}</em></p>"

    def _with_pictures(self, markup: str) -> str:
        page = parse_body(markup)
        for image in page.iter("img"):
            scheme, _, name = image.get("src", "").strip().partition(":")
            if scheme.lower() == "cid" and (part := self._by_id.get(unquote(name))) is not None:
                image.set("src", self._as_address(part))
        return tidied(page)

    def _as_address(self, part: MIMEPart) -> str:
        kind, data = _PICTURE_TYPES.get(part.get_content_type()), _payload(part)
        if not kind or len(data) > self._bytes_left:
            return ""
        self._bytes_left -= len(data)
        self._shown.add(id(part))
        return f"data:{kind};base64,{b64encode(data).decode()}"


def _best_first(alternatives: list[MIMEPart]) -> list[MIMEPart]:
    """They come plainest first. Others, such as AMP, need scripts."""
    return [
        each
        for each in reversed(alternatives)
        if each.is_multipart() or each.get_content_type() in ("text/html", "text/plain")
    ]


def _payload(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
