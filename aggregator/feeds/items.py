"""An item as a format's reader found it, to one that can be stored and shown."""

import mimetypes
import re

from aggregator.feeds.bodies import article, with_pictures
from aggregator.feeds.chapters import clean_chapters
from aggregator.feeds.characters import mend_text, without_controls
from aggregator.feeds.content import content_links, is_icon_address, lead_image
from aggregator.feeds.dates import DateReader
from aggregator.feeds.document import RawItem, RawMedia, RawText
from aggregator.feeds.limits import MAX_ENCLOSURES, MAX_URL_LENGTH
from aggregator.feeds.titles import byline, category_names, excerpt_title, plain_title
from aggregator.feeds.urls import absolute_url, clean_url
from aggregator.values import Enclosure, FeedItem, Written

_MEDIA_TYPE = re.compile(r"[\w.+-]{1,40}/[\w.+-]{1,80}", re.A)
_PLAYABLE = ("audio/", "video/")


def clean_item(raw: RawItem, base_url: str, dates: DateReader) -> FeedItem | None:
    """None for an item with nothing in it."""
    guid = mend_text(raw.guid).strip()[:MAX_URL_LENGTH]
    url = clean_url(mend_text(raw.link), base_url) or (clean_url(guid) if raw.guid_is_link else "")
    content, text = article(raw, url or base_url)
    title, source = plain_title(raw.title), plain_title(RawText(raw.source)) if raw.source else ""
    if source:
        title = title.removesuffix(f" - {source}")  # as Google News adds it
    attached = _enclosures(raw.enclosures, base_url)
    media = _enclosures(sorted(raw.media, key=lambda each: -_number(each.width)), base_url)
    pictures = [each for each in media + attached if each.type.startswith("image/")]
    # An article's media are sizes of one picture; those of an untitled post are its attachments.
    attached += [each for each in media if each.type.startswith(_PLAYABLE) or not title]
    attached.sort(key=lambda each: not each.type.startswith(_PLAYABLE))
    enclosures: dict[str, Enclosure] = {}
    for each in attached:
        enclosures.setdefault(each.url, each)
    if len(pictures) > 1:
        content = with_pictures(content, _gallery(raw, base_url, is_post=not title))
    # With words of its own, a post's media titles are its pictures' file names.
    if raw.media_title and not title and not (text and pictures):
        title = plain_title(RawText(raw.media_title))
    if not (title or url or content or enclosures):
        return None
    return FeedItem(
        title=title
        or excerpt_title(text)
        or excerpt_title(plain_title(RawText(raw.caption)))
        or url
        or "Untitled",
        url=url,
        guid=guid,
        author=byline(raw.authors) or source or byline(raw.feed_authors),
        content=content,
        text=text,
        published=dates.read(raw.published) or dates.read(raw.updated),
        enclosures=tuple(enclosures.values()),
        image_url=pictures[0].url
        if pictures
        else absolute_url(raw.thumbnail, base_url) or lead_image(content),
        comments_url=clean_url(raw.comments, base_url) if "/" in raw.comments else "",
        links=content_links(content),
        categories=category_names(raw.categories),
        chapters=clean_chapters(raw.chapters) if raw.chapters else (),
        chapters_url=absolute_url(raw.chapters_url, base_url),
        written=_as_written(raw),
    )


def _gallery(raw: RawItem, base_url: str, is_post: bool) -> dict[str, str]:
    """Descriptions by address. An article's pictures are different ones only if described differently."""
    found = {
        url: plain_title(RawText(each.description))
        for each in (raw.media or raw.enclosures)[:MAX_ENCLOSURES]
        if (url := absolute_url(each.url, base_url)) and _media_type(each, url).startswith("image/")
        if not is_icon_address(url)
    }
    widths = {each.width for each in raw.media}
    are_sizes = len(widths) == len(raw.media) > 1
    are_described = len(set(found.values()) - {""}) == len(found)
    return found if len(found) > 1 and (are_described or (is_post and not are_sizes)) else {}


def _as_written(raw: RawItem) -> Written:
    files = [each.url for each in raw.enclosures + raw.media]
    details = (raw.guid, raw.link, raw.published or raw.updated, raw.comments, raw.thumbnail, raw.source)
    bodies = [body.value for body in raw.bodies]
    return Written(raw.title.value, (*bodies, raw.caption), "\n".join((*details, *raw.authors, *files)))


def _enclosures(found: list[RawMedia], base_url: str) -> list[Enclosure]:
    return [
        Enclosure(url, _media_type(each, url), _number(each.length))
        for each in found[:MAX_ENCLOSURES]
        if (url := absolute_url(each.url, base_url) or _magnet(each.url))
    ]


def _magnet(address: str) -> str:
    link = without_controls(address).strip().replace(" ", "%20")
    return link if link.startswith("magnet:?") and len(link) <= MAX_URL_LENGTH else ""


def _media_type(media: RawMedia, url: str) -> str:
    if url.startswith("magnet:"):
        return "application/x-bittorrent"  # whatever it leads to, no player can open it
    stated = _MEDIA_TYPE.match(media.type.strip().lower())
    if stated and stated[0] != "application/octet-stream":
        return stated[0]
    extension = url.partition("?")[0].rpartition(".")[2].lower()
    guessed = "audio/mp4" if extension == "m4a" else mimetypes.types_map.get(f".{extension}")
    return guessed or ("image/*" if media.medium == "image" else "")


def _number(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 16 else 0
