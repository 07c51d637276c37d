"""Attention profiles as APML 0.6."""

import re
from datetime import datetime

from lxml import etree

from aggregator import __version__
from aggregator.clock import iso_time
from aggregator.errors import InputError
from aggregator.feeds.characters import with_xml_references, without_controls
from aggregator.textfiles import decode_text
from aggregator.values.interests import Weights, concept_key, read_weight, site_of

MAX_MEGABYTES = 1

_NAMESPACE = "http://www.apml.org/apml-0.6"
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<((?:\w{1,20}:)?APML)[\s/>]", re.I | re.S)
_PROFILE = "reading"


def read_apml(data: bytes) -> Weights:
    """The default profile, or else the first. What a person set outweighs what a program inferred."""
    root = _parse(data)
    wanted = next((_attributes(body).get("defaultprofile") for body in _named(root, "body")), None)
    profiles = _named(root, "profile")
    if not profiles:
        raise InputError("The file has no Profile element.")
    profile = next((each for each in profiles if _attributes(each).get("name") == wanted), profiles[0])
    weights = Weights()
    for part in (*_named(profile, "implicitdata"), *_named(profile, "explicitdata")):
        for element in _named(part, "concept"):
            weights.concepts.update([_entry(element, is_source=False)])
        for element in _named(part, "source"):
            weights.sources.update([_entry(element, is_source=True)])
    weights.sources.pop("", None)  # APML also lets a source be a mailbox or a person
    if not weights.concepts and not weights.sources:
        raise InputError("The file's profile holds no concept and no site.")
    return weights


def write_apml(learned: Weights, own: Weights, now: datetime) -> bytes:
    root = etree.Element(f"{{{_NAMESPACE}}}APML", nsmap={None: _NAMESPACE}, version="0.6")
    head = _add(root, "Head")
    _add(head, "Title").text = "Reading profile"
    _add(head, "Generator").text = f"Aggregator {__version__}"
    _add(head, "DateCreated").text = iso_time(now)
    profile = _add(_add(root, "Body", defaultprofile=_PROFILE), "Profile", name=_PROFILE)
    inferred = {"from": "Aggregator", "updated": iso_time(now)}
    for name, weights, origin in (("ImplicitData", learned, inferred), ("ExplicitData", own, {})):
        part = _add(profile, name)
        concepts, sources = _add(part, "Concepts"), _add(part, "Sources")
        for word, weight in weights.concepts.items():
            _add(concepts, "Concept", key=word, value=f"{weight:.2f}", **origin)
        for site, weight in weights.sources.items():
            named = {"name": site, "type": "text/html"}
            _add(sources, "Source", key=f"https://{site}/", value=f"{weight:.2f}", **named, **origin)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _parse(data: bytes) -> etree._Element:
    if len(data) > MAX_MEGABYTES * 2**20:
        raise InputError(f"The file is larger than {MAX_MEGABYTES} MB.")
    text = without_controls(decode_text(data))
    start = next((found.start() for found in _ROOT.finditer(text) if found[1]), None)
    if start is None:
        raise InputError("The file is not APML: it has no APML element.")
    # The prolog goes, and any entities that it declares with it; its lines stay, for the messages.
    markup = "\n" * text.count("\n", 0, start) + with_xml_references(text[start:])
    try:
        return etree.fromstring(markup)
    except etree.XMLSyntaxError as error:
        raise InputError(f"The file is not well-formed XML: {error.msg[:200]}.") from None


def _entry(element: etree._Element, *, is_source: bool) -> tuple[str, float]:
    given = _attributes(element)
    key = given.get("key", "")
    try:
        return site_of(key) if is_source else concept_key(key), read_weight(given.get("value", ""))
    except InputError as error:
        raise InputError(f"Line {element.sourceline}: {error}") from None


def _named(parent: etree._Element, name: str) -> list[etree._Element]:
    return [each for each in parent.iter(etree.Element) if etree.QName(each).localname.lower() == name]


def _attributes(element: etree._Element) -> dict[str, str]:
    return {name.lower(): value for name, value in element.items()}


def _add(parent: etree._Element, tag: str, /, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}", attributes)
