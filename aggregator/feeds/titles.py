"""Titles and names as one line of plain text."""

import re

from aggregator.feeds.characters import mend_text, resolve_references
from aggregator.feeds.document import RawText
from aggregator.feeds.limits import MAX_CATEGORIES, MAX_CATEGORY_LENGTH, MAX_TITLE_LENGTH

_TAG = re.compile(r"<(/?)([A-Za-z][\w:]*)((?:\s[^<>]*)?/?)>")
_STILL_ESCAPED = re.compile(r"&(?:#\d+|#[xX][\da-fA-F]+|amp|quot);")
_NUMERIC_REFERENCES = re.compile(r"(?:&#\d+;|&#[xX][\da-fA-F]+;)+")
_EXCERPT_LENGTH = 90


def plain_title(title: RawText) -> str:
    text = " ".join(mend_text(title.value[: 10 * MAX_TITLE_LENGTH]).split())
    if not title.is_html:
        # Plain text may speak of "&amp;", but "&#8217;" is always a publisher's slip.
        text = _NUMERIC_REFERENCES.sub(lambda found: resolve_references(found[0]), text)
    elif "<" in text or "&" in text:
        if text.startswith("<![CDATA[") and text.endswith("]]>"):
            text = text[9:-3]
        text = resolve_references(_without_markup(text))
        text = _STILL_ESCAPED.sub(lambda found: resolve_references(found[0]), text)
    return " ".join(text.split())[:MAX_TITLE_LENGTH]


def excerpt_title(text: str) -> str:
    """A title for a post that has none: its opening words."""
    line = text.partition("\n")[0]
    if len(line) <= _EXCERPT_LENGTH:
        return line
    return line[:_EXCERPT_LENGTH].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def byline(authors: list[str]) -> str:
    """The names given; mail addresses only if there is nothing else."""
    names = list(dict.fromkeys(filter(None, map(_author_name, authors[:20]))))
    return ", ".join([name for name in names if "@" not in name[1:]] or names)[:MAX_TITLE_LENGTH]


def category_names(written: list[str]) -> tuple[str, ...]:
    """Each once. An address is a code for programs, as Blogger gives every post."""
    names: dict[str, str] = {}
    for each in written[:MAX_CATEGORIES]:
        name = plain_title(RawText(each))[:MAX_CATEGORY_LENGTH]
        if name and not name.startswith(("http://", "https://")):
            names.setdefault(name.casefold(), name)
    return tuple(names.values())


def _author_name(text: str) -> str:
    """RSS asks for "address (Name)"; the name is what a reader wants."""
    name = plain_title(RawText(text)).removeprefix("mailto:") if text else ""
    found = re.fullmatch(r"[^\s@]+@\S+ \((.+)\)|(.+) <[^\s@]+@\S+>", name)
    return found[1] or found[2] if found else name


def _without_markup(text: str) -> str:
    """Drop tags used as markup, and keep those spoken of ("Why a <div> is not a button")."""
    tags = list(_TAG.finditer(text))
    paired = {tag[2].lower() for tag in tags if tag[1]} & {tag[2].lower() for tag in tags if not tag[1]}

    def replace(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        stands_as_word = text[tag.start() - 1 : tag.start()] in ("", " ") and not tag[3]
        if (name == "br" and not stands_as_word) or (name == "img" and "src=" in tag[3]):
            return " "
        if name not in paired:
            return tag[0]
        return " " if name in ("p", "div") else ""

    return _TAG.sub(replace, text)
