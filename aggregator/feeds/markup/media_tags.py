"""What an image, player or frame really points at."""

import re
from html import escape

from aggregator.feeds.urls import absolute_url, clean_url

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
_PLACEHOLDER = re.compile(r"^data:|^$|placeholder|/(?:blank|spacer|transparent|pixel|1x1|lazy|loading)\.\w+$")
_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp|avif);base64,")
_SMALLEST_INLINE_PICTURE = 200
_CANDIDATE = re.compile(r"[\s,]*([^\s,]\S*?)(?:,+(?:\s|$)|\s+([^,]*)(?:,|$)|$)")
_TRACKER = re.compile(
    r"//(?:feeds\d?\.feedburner\.com/~|feedproxy\.google\.com/~|(?:pixel|stats)\.(?:wp|wordpress)\.com/"
    r"|medium\.com/_/stat|www\.google-analytics\.com/|[\w.]+\.doubleclick\.net/|www\.facebook\.com/tr\b"
    r"|pixel\.quantserve\.com/|\w+\.scorecardresearch\.com/|[\w.]+\.met\.vgwort\.de/|\w+\.feedsportal\.com/"
    r"|counter\.theconversation\.com/|feeds\.feedblitz\.com/~/i/)|/~r/[^?]{1,200}/~4/"
)
_HIDDEN = re.compile(r"display:\s*none|(?<![\w-])(?:width|height):\s*[01](?:px)?\s*(?:;|$)")
_WATCH_PAGES = (
    (
        r"youtube(?:-nocookie)?\.com/embed/videoseries\?list=([\w-]+)",
        "https://www.youtube.com/playlist?list=",
    ),
    (r"youtube(?:-nocookie)?\.com/(?:embed|v)/([\w-]+)", "https://www.youtube.com/watch?v="),
    (r"player\.vimeo\.com/video/(\d+)(?!.*\bh=)", "https://vimeo.com/"),
    (r"dailymotion\.com/embed/video/(\w+)", "https://www.dailymotion.com/video/"),
)


def with_real_sources(attributes: dict[str, str], base_url: str) -> dict[str, str]:
    """`src` and `srcset` as a lazy-loading script would leave them, and absolute."""
    names = ("data-srcset", "data-lazy-srcset", "srcset")
    srcset = next((attributes[name] for name in names if attributes.get(name)), "")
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
        attributes = attributes | {"width": "", "height": "", "style": ""}
    return attributes | {
        "src": real or (src if is_inline_image(src) else absolute_url(src, base_url)),
        "srcset": ", ".join(f"{url} {size}".strip() for url, size in candidates),
    }


def is_inline_image(src: str) -> bool:
    return len(src) > _SMALLEST_INLINE_PICTURE and bool(_INLINE_IMAGE.match(src))


def is_picture(attributes: dict[str, str]) -> bool:
    """False for an image that is there only to count readers."""
    return (
        bool(attributes["src"]) and not _is_tiny(attributes) and not _TRACKER.search(attributes["src"][:500])
    )


def embed_as_link(attributes: dict[str, str], base_url: str) -> str:
    """A frame would let another site run scripts in the page and watch the reader; a link does not."""
    url = clean_url(with_real_sources(attributes, base_url)["src"])
    if not url or _is_tiny(attributes) or _TRACKER.search(url) or "googletagmanager.com" in url:
        return ""
    label = "Open embedded content"
    for pattern, page in _WATCH_PAGES:
        if found := re.search(pattern, url):
            url, label = page + found[1], "Watch the video"
            break
    host = url.split("/")[2].removeprefix("www.")
    return f'<p><a href="{escape(url)}">{escape(attributes.get("title") or label)} ({escape(host)})</a></p>'


def _is_tiny(attributes: dict[str, str]) -> bool:
    sizes = [attributes[name].removesuffix("px") for name in ("width", "height") if attributes.get(name)]
    if sizes and all(size in ("0", "1") for size in sizes):
        return True
    return bool(_HIDDEN.search(attributes.get("style", "")))
