"""Other people's HTML, made safe to show and complete without its site's scripts.

nh3 runs twice. The first pass gives regular markup, in which tags can be found and rewritten
with a pattern; the second has the last word on what is safe.
"""

import re
from html import escape, unescape

import nh3

from aggregator.feeds.characters import without_controls
from aggregator.feeds.markup import media_tags
from aggregator.feeds.markup.html_cost import affordable
from aggregator.feeds.urls import absolute_url, clean_url

_TAGS = set(
    re.findall(
        r"\w+",
        """a abbr article aside audio b bdi bdo blockquote br caption cite code col colgroup dd del details
        dfn div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li mark ol p
        picture pre q rp rt ruby s samp section small source strike strong sub summary sup table tbody td
        tfoot th thead time tr track u ul var video wbr""",
    )
)
_DROPPED_WHOLE = {
    "script",
    "style",
    "title",
    "template",
    "svg",
    "select",
    "textarea",
    "annotation",
    "noembed",
}
_ATTRIBUTES = {
    "*": {"dir", "lang", "title"},
    "a": {"href"},
    "audio": {"src", "controls", "preload"},
    "img": {"src", "srcset", "sizes", "alt", "width", "height"},
    "ol": {"start", "reversed"},
    "source": {"src", "srcset", "sizes", "type", "media"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "time": {"datetime"},
    "track": {"src", "kind", "srclang", "label"},
    "video": {"src", "poster", "width", "height", "controls", "preload"},
}
_OTHER_SCHEMES = ("mailto:", "tel:", "magnet:")
_SCHEMES = {"http", "https", "data", *(scheme[:-1] for scheme in _OTHER_SCHEMES)}
_MOST_GROWTH = 8  # escaping makes one character six; more than that is misnested tags, copied

_NOSCRIPT = re.compile(r"</?noscript\b[^<>]*>", re.I)
_EMPTY_FRAME = re.compile(r"(<iframe\b[^<>]*)/>", re.I)
_WITH_ADDRESS = re.compile(r'<(a|img|source|video|audio|track|embed|iframe)((?: [^\s=]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r' ([^\s=]+)="([^"]*)"')


def _only_images_inline(tag: str, attribute: str, value: str) -> str | None:
    if attribute in ("href", "src", "poster") and not value.startswith(
        ("http://", "https://", *_OTHER_SCHEMES)
    ):
        return value if tag == "img" and media_tags.is_inline_image(value) else None
    return value


_regularise = nh3.Cleaner(
    tags=_TAGS | {"iframe", "embed"},
    clean_content_tags=_DROPPED_WHOLE,
    attributes=_ATTRIBUTES
    | {"iframe": {"src", "width", "height"}, "embed": {"src"}, "img": _ATTRIBUTES["img"] | {"style"}},
    generic_attribute_prefixes={"data-"},
    url_schemes=_SCHEMES,
    link_rel=None,
).clean
_make_safe = nh3.Cleaner(
    tags=_TAGS,
    clean_content_tags=_DROPPED_WHOLE | {"iframe"},
    attributes=_ATTRIBUTES,
    attribute_filter=_only_images_inline,
    set_tag_attribute_values={"img": {"loading": "lazy"}},
    url_schemes=_SCHEMES,
    url_relative="deny",
).clean


def sanitise(html: str, base_url: str) -> str:
    if html.isprintable() and not ("<" in html or ">" in html or "&" in html):
        return html.strip()  # most summaries are plain words
    # What a page shows without scripts is what a reader needs, often the only real image.
    html, has_noscript = _NOSCRIPT.subn("", without_controls(html))
    cheap = affordable(_EMPTY_FRAME.sub(r"\1></iframe>", html))
    regular = _regularise(cheap or "")
    if cheap is None or len(regular) > _MOST_GROWTH * len(html) + 1000:
        return _words(html)
    last_image = ""

    def rewrite(found: re.Match[str]) -> str:
        nonlocal last_image
        name, attributes = found[1], {key: unescape(value) for key, value in _ATTRIBUTE.findall(found[2])}
        if name == "a":
            return _link(attributes, base_url)
        if name in ("iframe", "embed"):
            return media_tags.embed_as_link(attributes, base_url) + ("<iframe>" if name == "iframe" else "")
        attributes = media_tags.with_real_sources(attributes, base_url)
        if name == "img":
            is_twin = has_noscript and attributes["src"] == last_image  # a lazy image, then its fallback
            if is_twin or not media_tags.is_picture(attributes):
                return ""
            last_image = attributes["src"]
        elif name in ("audio", "video"):
            poster = absolute_url(attributes.get("poster", ""), base_url)
            attributes |= {"poster": poster, "controls": "controls", "preload": "none"}
        return _tag(name, attributes)

    safe = _make_safe(_WITH_ADDRESS.sub(rewrite, regular))
    return without_controls(safe).strip()


def _link(attributes: dict[str, str], base_url: str) -> str:
    href = attributes.get("href", "")
    href = href if href.startswith(_OTHER_SCHEMES) else clean_url(href, base_url)
    return _tag("a", {"href": href, "title": attributes.get("title", "")})


def _tag(name: str, attributes: dict[str, str]) -> str:
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{written}>"


def _words(html: str) -> str:
    return escape(without_controls(unescape(re.sub(r"<[^<>]*>", " ", html))), quote=False).strip()
