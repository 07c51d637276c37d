"""Spot the HTML on which a parser's time and output grow with the square of its length."""

import re
from collections import defaultdict

from aggregator.feeds.limits import MAX_HTML_ATTRIBUTES, MAX_HTML_DELIMITERS, MAX_OPEN_HTML_TAGS

# Left open, these are copied into every paragraph that follows.
_STYLING = ("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
_COPIED = {"a", *_STYLING}
_MOST_COPIED_PER_CHARACTER = 20
_NEVER_NESTED = {"br", "hr", "img", "wbr", "col", "source", "track", "input", "meta", "link"}
_NEVER_NESTED |= {"p", "li", "tr", "td", "th", "option"}  # except inside a tag that is counted

_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?"""
TAG = re.compile(
    r"<!--.*?(?:-->|\Z)"
    rf"|<(?P<end>/?)(?P<name>[A-Za-z][^\s/>]*+)(?:{_ATTRIBUTE}){{0,{MAX_HTML_ATTRIBUTES}}}+(?P<more>{_ATTRIBUTE})?",
    re.S | re.A,
)
_STYLING_TAG = re.compile(rf"</?(?:{'|'.join(_STYLING)})(?:[\s/][^<>]*)?>", re.I)


def affordable(html: str) -> str | None:
    """The HTML, without its bold and italics if that is what it takes. None if that is not enough."""
    if len(html) > MAX_HTML_DELIMITERS and sum(map(html.count, "&>=\xa0")) > MAX_HTML_DELIMITERS:
        return None
    if (len(html) < 20_000 and html.count("<") < 200) or _is_cheap(html):
        return html
    plainer = _STYLING_TAG.sub("", html)
    return plainer if _is_cheap(plainer) else None


def _is_cheap(html: str) -> bool:
    nested: list[str] = []
    open_sizes: defaultdict[str, list[int]] = defaultdict(list)
    to_copy, allowance = 0, _MOST_COPIED_PER_CHARACTER * len(html)
    for tag in TAG.finditer(html):
        name = (tag["name"] or "").lower()
        allowance -= to_copy
        if tag["more"] or allowance < 0 or len(nested) > MAX_OPEN_HTML_TAGS:
            return False
        if name in _COPIED:
            if open_sizes[name] and (tag["end"] or name == "a"):  # one link ends the last
                to_copy -= open_sizes[name].pop()
            if not tag["end"]:
                open_sizes[name].append(len(tag[0]))
                to_copy += len(tag[0])
        if not name or name in _NEVER_NESTED:
            continue
        if not tag["end"]:
            nested.append(name)
        elif nested[-1:] == [name]:  # a parser may ignore an end tag that is out of turn
            nested.pop()
    return True
