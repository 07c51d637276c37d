"""Find the XML in a reply, and mend the faults that leave its meaning clear."""

import re
from html import escape, unescape
from html.entities import html5

from aggregator.errors import FeedError
from aggregator.feeds.limits import MAX_ENTITY_CHARACTERS, MAX_ENTITY_DEPTH
from aggregator.feeds.unclosed import close_fields, close_sections, without_open_comments

_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<((?:\w{1,20}:)?(?:rss|feed|rdf)|channel)(?=[\s>/])", re.I | re.S)
_PAGE = re.compile(r"<(?:!doctype\s+html|html|head|body|h1|p|div|script)[\s>]", re.I)
_ENTITY_DECLARATION = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')""")
_NAMED_REFERENCE = re.compile(r"&([\w.-]{1,64});")
_VERBATIM = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z))", re.S)
_REFERENCE = re.compile(r"(?:&#(?:\d{1,8}|[xX][\da-fA-F]{1,6});)+|&\w{1,32};")
_FAULT = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)|<(?![A-Za-z_/?!])|\]\]>")
_VOID_TAG = re.compile(r"<((?:br|hr|img)(?:\s[^<>]*)?)(?<!/)>(?!</(?:br|hr|img))", re.I)
_TEXT_ELEMENT = re.compile(
    r"""(<(title|description|content:encoded|(?:content|summary)(?= type=["']html))(?: [^<>]*)?(?<!/)>)"""
    r"((?:[^<]++|<(?!/?\2[ >]))*+)(?=</\2>)"
)
_PREFIX = re.compile(r"(?:<|\s(?=[\w:-]{1,80}=))([A-Za-z][\w-]{0,30}):[A-Za-z]")


def feed_markup(text: str) -> str:
    """The root element alone, with the document's own entities expanded."""
    root = next((found for found in _ROOT.finditer(text) if found[1]), None)
    if root is None:
        raise _not_a_feed(text)
    prolog, markup = text[: root.start()], close_sections(text[root.start() :])
    end = _last_end_tag(markup, root[1])
    if end < 0 and root[1].lower() == "rss":
        end = _last_end_tag(markup, "channel")  # every item has arrived
    if end < 0 or markup.rfind("<![CDATA[", 0, end) > markup.rfind("]]>", 0, end):
        if "<html" in prolog.lower():
            raise _not_a_feed(text)
        raise FeedError("The feed is cut off before its end.")
    return _expand_entities(f"{markup[:end]}</{root[1]}>", prolog)


def mend_markup(markup: str) -> str:
    """Escape stray `&`, `<` and raw HTML, spell out HTML's entities, and declare missing prefixes."""
    markup = _TEXT_ELEMENT.sub(_with_one_cdata_section, markup)
    parts = _VERBATIM.split(close_fields(without_open_comments(markup)))
    parts[::2] = [_mend_part(part) for part in parts[::2]]
    root_end = re.search(r"[\s>/]", parts[0])
    assert root_end is not None
    declared = set(re.findall(r"xmlns:([\w-]+)", parts[0].partition(">")[0])) | {"xml", "xmlns"}
    missing = sorted({prefix for part in parts[::2] for prefix in _PREFIX.findall(part)} - declared)
    declarations = "".join(f' xmlns:{prefix}="urn:undeclared:{prefix}"' for prefix in missing[:100])
    parts[0] = parts[0][: root_end.start()] + declarations + parts[0][root_end.start() :]
    return "".join(parts)


def resolve_references(text: str) -> str:
    """Like `html.unescape`, but `&copy=1` and `&section` stay as they are."""
    return _REFERENCE.sub(lambda found: _characters(found[0]), text) if "&" in text else text


def _last_end_tag(markup: str, name: str) -> int:
    ends = re.finditer(rf"</(?i:{name})\s*(?:>|\Z)", markup)
    return max((found.start() for found in ends), default=-1)


def _characters(reference: str) -> str:
    if reference[1] != "#":
        return html5.get(reference[1:], reference)
    codes = [int(n[1:], 16) if n[0] in "xX" else int(n) for n in reference[2:-1].split(";&#")]
    characters = "".join(
        chr(code) if 0xD800 <= code <= 0xDFFF else unescape(f"&#{code or 1};") for code in codes
    )
    # An emoji is often written as two references, one for each half of its UTF-16 pair.
    return characters.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").replace("\f", " ")


def _mend_part(part: str) -> str:
    part = _REFERENCE.sub(lambda found: escape(_characters(found[0])).replace("&#x27;", "&apos;"), part)
    part = _TEXT_ELEMENT.sub(_with_escaped_text, _FAULT.sub(lambda found: escape(found[0]), part))
    return _VOID_TAG.sub(r"<\1/>", part)


def _with_one_cdata_section(element: re.Match[str]) -> str:
    """A section inside another, as pasted scripts have, ends the outer one too soon."""
    text = element[3].strip()
    if not text.startswith("<![CDATA[") or "]]>" not in _VERBATIM.sub("", text):
        return element[0]
    return f"{element[1]}<![CDATA[{text.replace('<![CDATA[', '').replace(']]>', '')}]]>"


def _with_escaped_text(element: re.Match[str]) -> str:
    return element[0] if "xhtml" in element[1] else element[1] + element[3].replace("<", "&lt;")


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


def _expand_entities(markup: str, prolog: str) -> str:
    """Only entities whose text is in the document: no file or address is ever opened."""
    entities = {name: double or single for name, double, single in _ENTITY_DECLARATION.findall(prolog)}
    for builtin in ("amp", "lt", "gt", "quot", "apos"):
        entities.pop(builtin, None)
    if not entities:
        return markup
    spent = 0

    def expand(text: str, depth: int) -> str:
        def replace(found: re.Match[str]) -> str:
            nonlocal spent
            if found[1] not in entities:
                return found[0]
            spent += len(entities[found[1]]) + 1
            if spent > MAX_ENTITY_CHARACTERS or depth >= MAX_ENTITY_DEPTH:
                raise FeedError(
                    f"The feed's entities expand to more than {MAX_ENTITY_CHARACTERS:,} characters "
                    f"or {MAX_ENTITY_DEPTH} levels."
                )
            return expand(entities[found[1]], depth + 1)

        return _NAMED_REFERENCE.sub(replace, text)

    parts = _VERBATIM.split(markup)
    parts[::2] = [expand(part, 0) for part in parts[::2]]
    return "".join(parts)
