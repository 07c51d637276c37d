"""Regular markup as a tree, for repairs that depend on what is inside or beside an element."""

import re

from lxml import etree
from lxml.etree import _Element as Element

from aggregator.feeds.characters import fit_for_xml

_VOID = re.compile(r'(<(?:br|hr|img|wbr|col|source|track|embed|input|param)(?: [^\s=]+="[^"]*")*)>')
_MANY_ELEMENTS, _DEEP = 300, 60
# As XML, since nh3 has settled the nesting and lxml's HTML parser would settle it otherwise.
_PARSER = etree.XMLParser(huge_tree=True, recover=True, resolve_entities=False)


def parse(regular: str) -> Element:
    closed = _VOID.sub(r"\1/>", fit_for_xml(regular)).replace("&nbsp;", "\xa0")
    return etree.fromstring(f"<body>{closed}</body>", _PARSER)


def is_too_tangled(body: Element) -> bool:
    """Repairs look through an element's descendants, so they cost its size times its depth."""
    return bool(body.xpath(f"count(.//*) > {_MANY_ELEMENTS} and {'/'.join('*' * _DEEP)}"))


def serialise(body: Element) -> str:
    """Canonical XML has HTML's end tags and quotes; only `</br>` would be misread."""
    written = etree.tostring(body, method="c14n").decode()
    return written.removeprefix("<body>").removesuffix("</body>").replace("</br>", "")


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def classes_of(element: Element) -> set[str]:
    return set(element.get("class", "").lower().split())


def style_of(written: str) -> dict[str, str]:
    declarations = (each.partition(":") for each in written.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in declarations}


def empty(element: Element) -> None:
    """Leaves only the text that follows it: nh3 drops a tag that it does not know."""
    element.clear(keep_tail=True)
    element.tag = "gone"


def wrap_contents(element: Element, tag: str) -> None:
    wrapper = etree.Element(tag)
    wrapper.text, element.text = element.text, None
    wrapper.extend(list(element))
    element.append(wrapper)
