"""An article in its page's own markup.

trafilatura tells which words are the article, but writes them out without their code, players and captions.
"""

import re
from copy import deepcopy

from lxml.html import HtmlElement

from aggregator.pages.blocks import HEADINGS, read_blocks
from aggregator.pages.prose import article_prose, element_holding, letters_of
from aggregator.pages.regions import is_appeal, is_furniture, is_margin, is_related_box

_TEXTS = HEADINGS | {"p", "ul", "ol", "dl", "blockquote", "details", "hr"}
_EXHIBITS = {
    *("audio", "embed", "figure", "iframe", "img", "math", "object", "picture", "pre", "table", "video"),
    "svg",
    *("amp-img", "amp-vimeo", "amp-youtube", "lite-vimeo", "lite-youtube"),
}
_CONTROLS = (
    ".//*[self::button or self::label or self::dialog or self::input][not(.//img or ancestor::li)]"
    " | .//svg[not(.//text)][count(.//*) < 3 or ancestor::a or ancestor::figcaption]"
    " | .//svg[contains(@class, 'icon')]"
)
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)\b", re.I)
_AWAITS_SCRIPT = ".//figure[not(.//img)]//*[self::div or self::span][@data-src][not(* or normalize-space())]"
_WORDED_LINK = ".//a[normalize-space()][not(ancestor::figcaption)]"
_NOTES = re.compile(r"foot-?note|end-?note", re.I)
_VIDEO_SITE = re.compile(r"youtube|vimeo|/videos/embed/")
_LEAST_UNLINKED = 0.4  # of a text's characters, or it is a list of other articles
_LEAST_KEPT = 0.8  # of the main text, or it came from somewhere other than the page's paragraphs
_DEEPEST = 100


def original_markup(page: HtmlElement, main_text: str) -> HtmlElement | None:
    """None if the main text cannot be traced to the page's elements."""
    page = deepcopy(page)
    for waiting in page.xpath(_AWAITS_SCRIPT):
        if _PICTURE_FILE.search(waiting.get("data-src")):
            waiting.tag = "img"
    prose = article_prose(read_blocks(page), main_text)
    if not prose:
        return None
    holder = element_holding(prose, page)
    picker = _Picker({block.element for block in prose}, letters_of(main_text), holder)
    article = page.find("body")
    if article is None or not picker.trim(article, is_inside=holder is page):
        return None
    article.tag, article.tail = "div", None
    for control in article.xpath(_CONTROLS):
        control.drop_tree()
    kept = len(letters_of(" ".join(block.text for block in read_blocks(article))))
    return article if kept >= _LEAST_KEPT * len(letters_of(main_text)) else None


class _Picker:
    def __init__(self, paragraphs: set[HtmlElement], letters: str, holder: HtmlElement) -> None:
        self._paragraphs, self._letters, self._holder = paragraphs, letters, holder
        self._lead = _lead_exhibit(holder)
        wanted = (*paragraphs, *self._lead)
        self._around = {outer for each in wanted for outer in (each, *each.iterancestors())}

    def trim(self, element: HtmlElement, is_inside: bool, depth: int = 0) -> bool:
        """Drops what is not the article from `element`, and tells whether anything is left."""
        is_inside |= element is self._holder
        is_prose = element in self._paragraphs
        is_whole = element in self._around and element.tag in _TEXTS | {"figure", "pre"}
        if is_whole or element in self._lead or depth > _DEEPEST:
            return True
        if element not in self._around and (verdict := self._verdict(element, is_inside)) is not None:
            return verdict
        if not is_prose:
            element.text = None
        for child in list(element):
            if not is_prose:
                child.tail = None
            is_running_text = is_prose and child.tag not in ("div", "aside", "nav", "form", "section")
            if not (is_running_text or self.trim(child, is_inside, depth + 1)):
                child.drop_tree()
        return is_prose or len(element) > 0

    def _verdict(self, element: HtmlElement, is_inside: bool) -> bool | None:
        """On something beside the prose. None if it depends on its parts."""
        if element.tag in ("script", "style", "template"):
            return element.get("type", "").startswith("math/tex") and is_inside
        if _NOTES.search(f"{element.get('class', '')} {element.get('role', '')}"):
            return is_inside or bool(element.xpath("ancestor::article or ancestor::main"))
        blocks = read_blocks(element)
        words = " ".join(block.text for block in blocks)
        is_taken = bool(letters := letters_of(words)) and letters in self._letters
        if element.tag in _TEXTS and is_taken:
            return is_inside or element.tag in HEADINGS or element.getparent() in self._around
        if not is_inside or _is_beside_the_point(element):
            return False
        if element.tag in _EXHIBITS:
            return _shows_something(element)
        is_in_line = element.getparent() in self._around
        if element.tag == "a":  # a picture that leads to a larger one, and not a teaser
            return None if not letters and (is_in_line or self._leads_to_its_picture(element)) else False
        if element.tag in _TEXTS and (letters or element.tag == "hr"):
            if element.xpath(".//a and not(.//a[not(starts-with(@href, '#'))])"):
                return True  # a table of contents
            is_own = sum(each.unlinked_length for each in blocks) >= _LEAST_UNLINKED * len(letters)
            return (is_in_line or element.tag in HEADINGS) and is_own and not is_appeal(words)
        return True if _is_caption(element) or (is_taken and len(blocks) == 1) else None

    def _leads_to_its_picture(self, link: HtmlElement) -> bool:
        """A teaser has a headline nearby, and an advert leads to another site than its picture's."""
        address = link.get("href", "")
        if _PICTURE_FILE.search(address):
            return True
        block = next((each for each in link.iterancestors() if each.getparent() in self._around), link)
        sites = {_site_of(each) for each in link.xpath(".//img/@src")}
        return _site_of(address) in sites and not block.xpath(_WORDED_LINK)


def _site_of(address: str) -> str:
    return address.partition("//")[2].partition("/")[0]


def _is_caption(element: HtmlElement) -> bool:
    is_named_so = "caption" in element.get("class", "").lower()
    return is_named_so and bool(element.xpath("..//img")) and not _holds_exhibit(element)


def _holds_exhibit(element: HtmlElement) -> bool:
    return next(element.iterdescendants(*_EXHIBITS, "blockquote"), None) is not None


def _shows_something(exhibit: HtmlElement) -> bool:
    if exhibit.tag == "figure":  # it may be a box of links, or have lost its picture to a script
        return _holds_exhibit(exhibit)
    return exhibit.tag != "iframe" or _is_player(exhibit)


def _is_beside_the_point(element: HtmlElement) -> bool:
    if element.tag == "aside" and not is_related_box(element):  # some sites float their pictures in one
        return not element.xpath(f"count(*) = 1 and figure[figcaption]//img and not({_WORDED_LINK})")
    return is_furniture(element) or is_related_box(element) or is_margin(element)


def _is_player(frame: HtmlElement) -> bool:
    """Adverts and counters come in frames too, but never offer the full screen or name themselves."""
    address = frame.get("src", "") + frame.get("data-src", "")
    return bool(_VIDEO_SITE.search(address) or frame.get("title") or "allowfullscreen" in frame.attrib)


def _lead_exhibit(holder: HtmlElement) -> list[HtmlElement]:
    """The picture or film between an article's headline and its text."""
    for article in list(holder.iterancestors("article", "main"))[:1]:
        for element in article.iter():
            if element is holder:
                break
            if element.tag in ("figure", "iframe", "lite-youtube", "video") and _shows_something(element):
                around = (element, *element.xpath("ancestor::*[position() <= 3][not(.//h1)]"))
                if not any(each.tag == "a" or is_furniture(each) for each in around):
                    return [element]
    return []
