"""Close what a publisher left open, before it swallows the items after it."""

import re

_SECTION = re.compile(
    r"<([\w:.-]{1,40})(?: [^<>]*)?>\s*<!\[CDATA\[((?:[^<\]]++|<(?!!\[CDATA\[)|\](?!\]>))*+)(\]\]>)?"
)
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_ITEM_TAG = r"/?(?:item|entry)[\s>]"
_COMMENT = re.compile(
    rf"{_CDATA}|<!--(?P<text>(?:[^<-]++|<(?!!--|{_ITEM_TAG})|-(?!->))*+)(?P<open></)?", re.S
)
_FIELDS = "title|link(?=>)|guid|pubDate|description|content:encoded|summary|content"
_FIELD = re.compile(
    rf"{_CDATA}|<(?P<name>{_FIELDS})(?: [^<>]*)?(?<!/)>"
    rf"(?P<text>(?:[^<]++|{_CDATA}|<(?!/(?P=name)\s*>|{_ITEM_TAG}))*+)(?P<closed></(?P=name)\s*>)?",
    re.S | re.I,
)
_NEXT_FIELD = re.compile(rf"{_CDATA}|(<(?:{_FIELDS}|link|id|updated|published|enclosure)[\s>])", re.S | re.I)


def close_sections(markup: str) -> str:
    """End a CDATA section that has no end of its own where its element does."""

    def close(section: re.Match[str]) -> str:
        end = section[2].find(f"</{section[1]}>")
        if section[3] or end < 0:
            return section[0]
        opening = section[0].removesuffix(section[2])
        return (
            f"{opening}{section[2][:end].rstrip().removesuffix(']>').removesuffix(']]')}]]>{section[2][end:]}"
        )

    return _SECTION.sub(close, markup) if markup.count("<![CDATA[") > markup.count("]]>") else markup


def without_open_comments(markup: str) -> str:
    """Drop a `<!--` that is still open at the end of its item."""
    return _COMMENT.sub(lambda found: found[0][4:] if found["open"] else found[0], markup)


def close_fields(markup: str) -> str:
    """End a field that is still open at the end of its item where the next field starts."""

    def close(field: re.Match[str]) -> str:
        if field["closed"] or not field["name"]:
            return field[0]
        text = field["text"]
        end = next((found.start() for found in _NEXT_FIELD.finditer(text) if found[1]), len(text))
        return f"{field[0].removesuffix(text)}{text[:end]}</{field['name']}>{text[end:]}"

    return _FIELD.sub(close, markup)
