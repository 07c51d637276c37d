"""Find the XML in a reply, or say what came instead."""

import re

from aggregator.errors import FeedError
from aggregator.feeds.characters import resolve_references

_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<((?:\w{1,20}:)?(?:rss|feed|rdf)|channel)(?=[\s>/])", re.I | re.S)
# The prefix of the format's own elements, whatever namespace it stands for.
_PREFIXED = re.compile(r"(?:\A<(?=\w+:(?:rss|feed)[\s>])|<(?=\w+:channel[\s>]))(\w{1,20}):")
_PAGE = re.compile(r"<(?:!doctype\s+html|html|head|body|h1|p|div|script)[\s>]", re.I)
_ENTITY = re.compile(r"""<!ENTITY\s+[\w.-]+\s+(?:"[^"]*"|'[^']*')\s*>""")


def feed_markup(text: str) -> tuple[str, str]:
    """The root element, and a doctype of the entities whose text is in the document, if it has any."""
    root = next((found for found in _ROOT.finditer(text) if found[1]), None)
    if root is None:
        raise _not_a_feed(text)
    prolog, markup = text[: root.start()], text[root.start() :]
    end = _last_end_tag(markup, root[1])
    if end < 0 and root[1].lower() == "rss":
        end = _last_end_tag(markup, "channel")  # every item has arrived
    if end < 0 or markup.rfind("<![CDATA[", 0, end) > markup.rfind("]]>", 0, end):
        if "<html" in prolog.lower():
            raise _not_a_feed(text)
        raise FeedError("The feed is cut off before its end.")
    markup = f"{markup[:end]}</{root[1]}>"
    if prefixed := _PREFIXED.search(markup, 0, 4096):
        markup = re.sub(rf"<(/?){prefixed[1]}:", r"<\1", markup)
    entities = "".join(_ENTITY.findall(prolog))
    return markup, entities and f"<!DOCTYPE feed [{entities}]>"


def _last_end_tag(markup: str, name: str) -> int:
    if (last := markup.rfind(f"</{name}>")) >= 0:
        return last
    ends = re.finditer(rf"</(?i:{name})\s*(?:>|\Z)", markup)
    return max((found.start() for found in ends), default=-1)


def _not_a_feed(text: str) -> FeedError:
    if not text.strip():
        return FeedError("The reply was empty.")
    if re.search(r"<opml[\s>]", text[:4096], re.I):
        return FeedError("This is a list of subscriptions (OPML), not a feed. Import it instead.")
    if not _PAGE.search(text):
        return FeedError("The reply is not an RSS, Atom or JSON feed.")
    title = re.search(r"<title>\s*([^<]{1,100})</title>", text, re.I)
    named = f" (“{' '.join(resolve_references(title[1]).split())}”)" if title else ""
    return FeedError(f"The reply is a web page{named}, not a feed.")
