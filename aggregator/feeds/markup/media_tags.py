"""What an image, player or frame really points at."""

import re
from html import escape

from aggregator.feeds.urls import absolute_url

_LAZY_SOURCES = (
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-original-src",
    "data-lazy",
    "data-lazyload",
    "data-actualsrc",
    "data-echo",
    "data-hi-res-src",
)
# These also hold other things, so they count only where `src` is no picture.
_LAST_RESORTS = ("data-url", "data-image", "data-img", "data-orig", "data-orig-file", "data-large-file")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
ATTRIBUTES = {"src", "sizes", "alt", "width", "height", *_LAZY_SOURCES, *_LAST_RESORTS, *_SOURCE_SETS}
_PLACEHOLDER = re.compile(r"^data:|^$|placeholder|/(?:blank|spacer|transparent|pixel|1x1|lazy|loading)\.\w+$")
_BACKGROUND = re.compile(r"""url\(["']?([^"'()]+)""")
_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp|avif|svg\+xml);base64,")
_SMALLEST_INLINE_PICTURE = 200
_CANDIDATE = re.compile(r"[\s,]*([^\s,]\S*?)(?:,+(?:\s|$)|\s+([^,]*)(?:,|$)|$)")
_TRACKER = re.compile(
    r"//(?:feeds\d?\.feedburner\.com/~|feedproxy\.google\.com/~|(?:pixel|stats)\.(?:wp|wordpress)\.com/"
    r"|medium\.com/_/stat|www\.google-analytics\.com/|[\w.]+\.doubleclick\.net/|www\.facebook\.com/tr\b"
    r"|pixel\.quantserve\.com/|\w+\.scorecardresearch\.com/|[\w.]+\.met\.vgwort\.de/|\w+\.feedsportal\.com/"
    r"|counter\.theconversation\.com/|feeds\.feedblitz\.com/~/i/)|/~r/[^?]{1,200}/~4/"
)
_HIDDEN = re.compile(r"display:\s*none|(?<![\w-])(?:width|height):\s*[01](?:px)?\s*(?:;|$)")
_DARK_TWIN = ("#gh-dark-mode-only", "#only-dark")
_SIZING = ("width", "height", "style", "hidden")
_EMOJI_HINT = re.compile(r"emoji|smiley|smilies|emoticon|emote\b", re.I)
_EMOJI = re.compile(
    r"(?:[#*\d](?=[\ufe0f\u20e3])|[©®\u200d-\u2bff\u3030-\u3299\ufe0f\U0001f000-\U000e007f]){1,16}"
)
_ICON_CLASS = re.compile(r"(?:-|fav)icon(?: |$)")
_TEXT_HEIGHT = re.compile(r"(?<![\w-])(?:max-)?height:\s*(?:[01]?\.\d+r?em|1r?em|(?:1\d|2[0-4])px)")
_EMOJI_SIZE = "20"
_LARGEST_EMOJI = 160


def with_real_sources(attributes: dict[str, str], base_url: str) -> dict[str, str]:
    """`src` and `srcset` as a lazy-loading script would leave them, and absolute."""
    srcset = next((attributes[name] for name in _SOURCE_SETS if attributes.get(name)), "")
    candidates = [
        (url, size.strip())
        for address, size in _CANDIDATE.findall(srcset.strip(" \n\t,")[:20_000])
        if (url := absolute_url(address, base_url)) and re.fullmatch(r"(?:[\d.]+[wx])?", size.strip())
    ]
    src = attributes.get("src", "").strip()
    sources = [attributes.get(name, "") for name in _LAZY_SOURCES]
    if _PLACEHOLDER.search(src):
        sources += [attributes.get(name, "") for name in _LAST_RESORTS] + [url for url, _ in candidates[-1:]]
    real = next(filter(None, (absolute_url(each, base_url) for each in sources if each)), "")
    if real and _is_tiny(attributes):  # the size was the placeholder's
        attributes = {key: value for key, value in attributes.items() if key not in _SIZING}
    return attributes | {
        "src": real or (src if is_inline_image(src) else absolute_url(src, base_url)),
        "srcset": ", ".join(f"{url} {size}".strip() for url, size in candidates),
    }


def real_poster(attributes: dict[str, str], base_url: str) -> str:
    poster = attributes.get("poster", "")
    if _PLACEHOLDER.search(poster):
        poster = found[1] if (found := _BACKGROUND.search(attributes.get("style", ""))) else ""
    return absolute_url(poster, base_url)


def is_inline_image(src: str) -> bool:
    return bool(_INLINE_IMAGE.match(src)) and (len(src) > _SMALLEST_INLINE_PICTURE or "svg+" in src)


def is_picture(attributes: dict[str, str]) -> bool:
    """False for an image that only counts readers, or is another one again in darker colours."""
    src = attributes["src"]
    return bool(src) and not (_is_tiny(attributes) or _TRACKER.search(src[:500]) or src.endswith(_DARK_TWIN))


def at_text_size(attributes: dict[str, str]) -> dict[str, str] | str:
    """An emoji as its character; or else it, or an icon, at the size that its site's styles gave it."""
    alt, width = attributes.get("alt", "").strip(), attributes.get("width", "")
    is_low = "style" in attributes and _TEXT_HEIGHT.search(attributes["style"])
    # A post about emoji has the word in its pictures' names too.
    folders = attributes["src"][:200].rpartition("/")[0] if len(alt) < 40 else ""
    is_large = width.isdecimal() and int(width[:5]) > _LARGEST_EMOJI
    is_emoji = not is_large and (
        _EMOJI_HINT.search(attributes.get("class", ""))
        or any(
            _EMOJI_HINT.fullmatch(each.removesuffix("s")) or each == "smilies" for each in folders.split("/")
        )
    )
    if _EMOJI.fullmatch(alt) and (is_emoji or is_low or (width and not is_large) or "emoji" in folders):
        return escape(alt)
    if is_emoji or is_low or (not width and _ICON_CLASS.search(attributes.get("class", ""))):
        return attributes | {"width": "", "height": _EMOJI_SIZE}
    return attributes


def _is_tiny(attributes: dict[str, str]) -> bool:
    sizes = [attributes[name].removesuffix("px") for name in ("width", "height") if attributes.get(name)]
    if sizes and all(size in ("0", "1") for size in sizes):
        return True
    return "hidden" in attributes or bool(_HIDDEN.search(attributes.get("style", "")))
