"""Choose an item's article among the texts that it carries, and make it safe HTML."""

import re
from html import escape, unescape

from aggregator.feeds.characters import mend_text
from aggregator.feeds.content import plain_text
from aggregator.feeds.document import RawItem, RawText
from aggregator.feeds.sanitising import sanitise
from aggregator.feeds.urls import join

_MARKUP = re.compile(r"</\w|<(?:br|hr|p|li|b|i|div|script|style)\s*/?>|<\w[\w:-]*[\s/][^<>]*=|<!--", re.I)
_ESCAPED_MARKUP = re.compile(r"&lt;(?:p|div|a|img|figure|table|ul|h\d|span|strong|b|em)(?:&gt;|\s)", re.I)
_ADDRESS = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,;:!?')\]])""")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*")
# A summary that spells out addresses is a little longer than the same article in HTML.
_CLEARLY_FULLER = 1.25


def article(item: RawItem, base_url: str) -> tuple[str, str]:
    """The sanitised HTML and its plain text."""
    content = text = ""
    for body in dict.fromkeys(item.bodies):
        if len(body.value) <= _CLEARLY_FULLER * len(text):
            continue
        other = sanitise(_as_html(body), join(base_url, body.base))
        other_text = plain_text(other)
        if not text:  # what came before was at most a picture
            has_picture = "<img" in content and "<img" not in other
            content, text = content + other if has_picture else other or content, other_text
        elif len(other_text) > _CLEARLY_FULLER * len(text):
            content, text = other, other_text
    if not content and item.caption:
        content = sanitise(_as_html(RawText(item.caption, is_html="</" in item.caption)), base_url)
        text = plain_text(content)
    return content, text


def _as_html(body: RawText) -> str:
    value = mend_text(body.value)
    if not body.is_html:
        return _paragraphs(_linked(value), line_break="<br>")
    if value.startswith("<![CDATA[") and value.endswith("]]>"):
        value = value[9:-3]
    if _MARKUP.search(value):
        return value
    if _ESCAPED_MARKUP.match(value) and ("&lt;/" in value or "src=" in value):
        return unescape(value)  # escaped once too often
    value = value.replace("<", "&lt;")  # "Vec<String>" is no tag
    return _paragraphs(value, line_break="\n") if _BLANK_LINE.search(value) else value


def _linked(text: str) -> str:
    parts = [escape(part) for part in _ADDRESS.split(text)]
    parts[1::2] = [f'<a href="{address}">{address}</a>' for address in parts[1::2]]
    return "".join(parts)


def _paragraphs(html: str, line_break: str) -> str:
    paragraphs = (paragraph.replace("\n", line_break) for paragraph in _BLANK_LINE.split(html))
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph.strip())
