"""Other people's HTML, made safe to show and complete without its site's scripts and styles.

nh3 runs twice. The first pass gives regular markup, in which tags can be found and rewritten
with a pattern; the second has the last word on what is safe.
"""

import re
from html import escape, unescape

import nh3

from aggregator.feeds.characters import without_controls
from aggregator.feeds.markup import (
    anchors,
    drawings,
    embeds,
    formulas,
    listings,
    media_tags,
    styles,
    tree,
    widgets,
)
from aggregator.feeds.markup.allowed import ATTRIBUTES, DROPPED_WHOLE, OTHER_SCHEMES, TAGS, names
from aggregator.feeds.markup.html_cost import affordable
from aggregator.feeds.urls import clean_url

# Tags that are not kept, and the nearest that is.
_STAND_INS = dict.fromkeys(names("address center fieldset form hgroup legend main nav search"), "div")
_STAND_INS |= dict.fromkeys(names("big font label mjx-assistive-mml mjx-container"), "span")
_STAND_INS |= {"dir": "ul", "menu": "ul", "listing": "pre", "tt": "code", "acronym": "abbr"}
_REPLACED = (
    names("amp-img button embed iframe input mfenced object param span") | embeds.CUSTOM_PLAYERS.keys()
)
_SCHEMES = {"http", "https", "data", *OTHER_SCHEMES}
_MOST_GROWTH = 8  # escaping makes one character six; more than that is misnested tags, copied

_NOSCRIPT = re.compile(r"</?noscript\b[^<>]*>", re.I)
_EMPTY_FRAME = re.compile(r"(<iframe\b[^<>]*)/>", re.I)
_REWRITTEN = re.compile(r'<(a|img|source|video|audio|track|embed|iframe|input)((?: [^\s=]+="[^"]*")*)>')
_WITH_STAND_IN = re.compile(rf"<(/?)({'|'.join(_STAND_INS)})(?=[ >])")
_ATTRIBUTE = re.compile(r' ([^\s=]+)="([^"]*)"')
# Most articles need no tree, and are quicker without. Each sign is how a tag goes on after its "<".
_SIGNS = "|".join(each.SIGNS for each in (embeds, formulas, listings, styles, widgets))
_NEEDS_TREE = re.compile(f"<(?:{_SIGNS})")
# Many have only bare paragraphs and links, which need no first pass either.
_IRREGULAR = re.compile(
    r'<(?!/?(?:p|a|b|i|em|strong|[uo]l|li|h[1-6]|blockquote|br ?/?)>|a href="(?>(?:[^"<>&]++|&amp;)*)">)'
)
_HAS_TARGET = re.compile(' (?:id|name)="')


def _only_harmless(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "id":
        return value if anchors.OWN_ID.fullmatch(value) else None
    if attribute not in ("href", "src", "poster") or value.startswith(("http://", "https://")):
        return value
    if tag == "a":
        return value if _is_link_off_the_web(value) else None
    return value if tag == "img" and media_tags.is_inline_image(value) else None


_regularise = nh3.Cleaner(
    tags=TAGS | _REPLACED | _STAND_INS.keys(),
    clean_content_tags=DROPPED_WHOLE,
    attributes=ATTRIBUTES
    | dict.fromkeys(embeds.CUSTOM_PLAYERS, embeds.CUSTOM_ATTRIBUTES)
    | dict.fromkeys(("img", "amp-img", "iframe", "embed"), media_tags.ATTRIBUTES)
    | {tag: ATTRIBUTES[tag] | media_tags.ATTRIBUTES for tag in ("audio", "video", "track", "source")}
    | {
        "*": ATTRIBUTES["*"] | names("aria-hidden class hidden id style"),
        "a": names("href name data-embed"),
        "input": names("type checked"),
        "mfenced": names("open close separators"),
        "object": names("data type width height"),
        "param": names("name value"),
    },
    url_schemes=_SCHEMES,
    link_rel=None,
).clean
_make_safe = nh3.Cleaner(
    tags=TAGS,
    clean_content_tags=DROPPED_WHOLE | {"iframe"},
    attributes=ATTRIBUTES | {"*": ATTRIBUTES["*"] | {"id"}},
    attribute_filter=_only_harmless,
    tag_attribute_values={"a": {"data-embed": embeds.SERVICES}},
    set_tag_attribute_values={"img": {"loading": "lazy"}},
    url_schemes=_SCHEMES,
).clean


def sanitise(html: str, base_url: str) -> str:
    if html.isprintable() and not ("<" in html or ">" in html or "&" in html):
        return html.strip()  # most summaries are plain words
    html, has_noscript = without_controls(html), 0
    if _IRREGULAR.search(html):
        # What a page shows without scripts is what a reader needs, often the only real image.
        html, has_noscript = _NOSCRIPT.subn("", html)
        regular = _regular(html, base_url)
    else:
        regular = affordable(html)
    if regular is None:
        return _words(html)
    last_image = ""

    def rewrite(found: re.Match[str]) -> str:
        nonlocal last_image
        name, attributes = found[1], {key: unescape(value) for key, value in _ATTRIBUTE.findall(found[2])}
        if name == "a":
            return _link(attributes, base_url)
        if name == "input":
            return _tick(attributes)
        if name in ("iframe", "embed"):
            return embeds.embed_as_link(attributes, base_url) + ("<iframe>" if name == "iframe" else "")
        attributes = media_tags.with_real_sources(attributes, base_url)
        if name == "img":
            is_twin = has_noscript and attributes["src"] == last_image  # a lazy image, then its fallback
            if is_twin or not media_tags.is_picture(attributes):
                return ""
            last_image = attributes["src"]
            is_drawing = last_image.startswith(drawings.PREFIX)
            image = drawings.as_picture(attributes) if is_drawing else media_tags.at_text_size(attributes)
            return image if isinstance(image, str) else _tag(name, image)
        if name in ("audio", "video"):
            poster = media_tags.real_poster(attributes, base_url)
            attributes |= {"poster": poster, "controls": "controls", "preload": "none"}
        return _tag(name, attributes)

    rewritten = _REWRITTEN.sub(rewrite, regular)
    safe = _make_safe(rewritten)
    return _words(html) if _has_swollen(rewritten, safe) else without_controls(safe).strip()


def _regular(html: str, base_url: str) -> str | None:
    """None if it costs too much."""
    prepared = drawings.with_drawings_as_images(formulas.with_readable_formulas(html))
    cheap = affordable(_EMPTY_FRAME.sub(r"\1></iframe>", prepared))
    if cheap is None or _has_swollen(html, regular := _regularise(cheap)):
        return None
    regular = _WITH_STAND_IN.sub(_stand_in, regular.replace("</button>", "</button> "))
    needs_tree = _NEEDS_TREE.search(regular) or ("#" in regular and _HAS_TARGET.search(regular))
    return _repaired(regular, base_url) if needs_tree else regular


def _has_swollen(before: str, after: str) -> bool:
    return len(after) > _MOST_GROWTH * len(before) + 1000


def _stand_in(tag: re.Match[str]) -> str:
    return f"<{tag[1]}{_STAND_INS[tag[2]]}"


def _repaired(regular: str, base_url: str) -> str:
    body = tree.parse(regular)
    if tree.is_too_tangled(body):
        return regular
    anchors.link_within(body, base_url)
    formulas.tidy_formulas(body)
    listings.drop_line_numbers(body)
    styles.drop_hidden(body)
    widgets.drop_controls(body)
    widgets.set_apart(body)
    embeds.as_common_embeds(body)
    styles.apply_styles(body)
    return tree.serialise(body)


def _is_link_off_the_web(href: str) -> bool:
    if href.startswith("#"):
        return bool(anchors.OWN_ID.fullmatch(href[1:]))
    scheme, colon, _ = href.partition(":")
    return bool(colon) and scheme.lower() in OTHER_SCHEMES


def _link(attributes: dict[str, str], base_url: str) -> str:
    href = attributes.get("href", "").strip()
    return _tag("a", attributes | {"href": href if _is_link_off_the_web(href) else clean_url(href, base_url)})


def _tick(attributes: dict[str, str]) -> str:
    if attributes.get("type", "").lower() not in ("checkbox", "radio") or "toggle" in attributes.get(
        "class", ""
    ):
        return ""  # a toggle is how a page opens its side notes
    return "☑ " if "checked" in attributes else "☐ "


def _tag(name: str, attributes: dict[str, str]) -> str:
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{written}>"


def _words(html: str) -> str:
    return escape(without_controls(unescape(re.sub(r"<[^<>]*>", " ", html))), quote=False).strip()
