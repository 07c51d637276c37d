"""Choose an item's article among the texts that it carries, and make it safe HTML."""

import re
from base64 import b64decode
from html import escape, unescape

from aggregator.feeds.characters import mend_text
from aggregator.feeds.content import has_picture, plain_text
from aggregator.feeds.document import RawItem, RawText
from aggregator.feeds.sanitising import sanitise
from aggregator.feeds.urls import join
from aggregator.textfiles import decode_text

_MARKUP = re.compile(r"</\w|<(?:br|hr|p|li|b|i|div|script|style)\s*/?>|<\w[\w:-]*[\s/][^<>]*=|<!--", re.I)
_ESCAPED_MARKUP = re.compile(r"&lt;(?:p|div|a|img|figure|table|ul|h\d|span|strong|b|em)(?:&gt;|\s)", re.I)
_ADDRESS = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,;:!?')\]])""")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*")
_LINE_END = re.compile("\n")
# In HTML a line may have been wrapped to fit its file: then it is long, and stops in mid-sentence.
_UNWRAPPED_LINE_END = re.compile(r"\n(?:(?<![^\n]{60}\n)|(?<=[.!?:。]\n)|(?=[ \t]*+(?:[-*•–]|\d+[.:)])))")
_IMAGE = re.compile(r"<img [^<>]*>")
_PLAYER = re.compile(r'<video|<audio| data-embed="')
_MEDIA = re.compile(r"<img [^<>]*>|<video.*?</video>|<audio.*?</audio>|<a [^<>]*data-embed.*?</a>", re.S)
_SOURCE = re.compile(r' (?:src|href(?=[^<>]* data-embed))="([^"]*)"')
# A summary that spells out addresses is a little longer than the same article in HTML.
_CLEARLY_FULLER = 1.25


def article(item: RawItem, base_url: str) -> tuple[str, str]:
    """The sanitised HTML and its plain text."""
    content = text = ""
    for body in dict.fromkeys(item.bodies):
        if len(body.value) <= _CLEARLY_FULLER * len(text):
            continue
        other = sanitise(as_html(body), join(base_url, body.base))
        other_text = plain_text(other)
        if not text or len(other_text) > _CLEARLY_FULLER * len(text):
            content = _with_media_of(content, text, other, other_text)
            text = other_text if content == other else plain_text(content)
    if not content and item.caption:
        content = sanitise(as_html(RawText(item.caption, is_html="</" in item.caption)), base_url)
        text = plain_text(content)
    return content, text


def with_pictures(content: str, pictures: dict[str, str]) -> str:
    """Adds those that it lacks, given as descriptions by address."""
    added: dict[str, str] = {}
    for url, description in pictures.items():
        if escape(place := url.partition("?")[0]) not in content:  # sizes differ in the query
            added.setdefault(place, f'<p><img src="{escape(url)}" alt="{escape(description)}"></p>')
    return content + sanitise("".join(added.values()), "")


def _with_media_of(brief: str, brief_text: str, fuller: str, fuller_text: str) -> str:
    """A comic or a film is the article, though its summary has more words."""
    if not (has_picture(brief) or _PLAYER.search(brief)):
        return fuller or brief
    if set(_SOURCE.findall(brief)) <= set(_SOURCE.findall(fuller)):
        return fuller
    if brief_text and brief_text.rstrip(".… ") in fuller_text:  # its words would be there twice
        brief = "".join(f"<p>{each}</p>" for each in _MEDIA.findall(brief))
    summary = _IMAGE.sub("", fuller) if has_picture(brief) else fuller  # a smaller copy
    return brief + (summary if not summary or summary.startswith("<") else f"<p>{summary}</p>")


def _decoded(body: RawText) -> str:
    if not (body.is_html or body.base64_type.startswith("text")):
        return ""  # a file, for which the summary stands
    try:
        return decode_text(b64decode(body.value))
    except ValueError:
        return body.value


def as_html(body: RawText) -> str:
    value = mend_text(_decoded(body) if body.base64_type else body.value).strip()
    if not body.is_html:
        return _paragraphs(_linked(value), _LINE_END)
    if value.startswith("<![CDATA[") and value.endswith("]]>"):
        value = value[9:-3]
    if _MARKUP.search(value):
        return value
    if _ESCAPED_MARKUP.match(value) and ("&lt;/" in value or "src=" in value):
        return unescape(value)  # escaped once too often
    value = value.replace("<", "&lt;")  # "Vec<String>" is no tag
    return _paragraphs(value, _UNWRAPPED_LINE_END) if "\n" in value else value


def _linked(text: str) -> str:
    parts = [escape(part) for part in _ADDRESS.split(text)]
    parts[1::2] = [f'<a href="{address}">{address}</a>' for address in parts[1::2]]
    return "".join(parts)


def _paragraphs(html: str, line_end: re.Pattern[str]) -> str:
    paragraphs = (line_end.sub("<br>", paragraph) for paragraph in _BLANK_LINE.split(html))
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph.strip())
