"""What a part of a page is for, as its tags, roles, class names and headings tell."""

import re

from lxml.html import HtmlElement

_FURNITURE_TAGS = frozenset({"nav", "form", "menu", "dialog"})
_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "dialog", "menu"})
_FURNITURE_RELS = frozenset({"sponsored", "tag", "author", "prev", "next", "license", "ugc"})
_FURNITURE_NAME = re.compile(
    r"\b(nav|navbar|navigation|menu|breadcrumbs?|pagination|pager|masthead|toolbar"
    r"|ads?|advert\w*|sponsor\w*|affiliate|commercial|disclaimer|disclosure"
    r"|share\w*|sharing|social|follow|comments?|commentlist|respond|replies"
    r"|newsletter|subscri\w+|signup|sign up|login|donat\w+|cookies?|consent|cta"
    r"|modal|popup|popover|tooltip|rollover|hover ?card"
    r"|tags|tag ?list|keywords|categories|byline|authors?|bio|credits?|copyright"
    r"|popular|trending|most ?(read|viewed|shared)"
    r"|comentarios?|commentaires?|commenti|kommentare|publicidade?|publicite|werbung|anzeige"
    r"|compartir|partage|teilen)\b"
)
# Classes that describe an element ("box--author", "has-comments", "category-ads") do not say what it is.
_VARIANT = re.compile(r"--\S+|(?<!\S)(has|is|no|with|category)-\S+")
# These frame a page, but may also hold an article's own box of related stories.
_MARGIN_NAME = re.compile(r"\b(footer|header|sidebar|rail)\b")
_RELATED_NAME = re.compile(
    r"relat(ed|cion)|relacionad|correlat|\b(see|read) ?(also|more)\b|\bfurther\b|\bsimilar\b"
)
_RELATED_LABEL = re.compile(
    r"\W*(related|see also|read (also|more|next)|also read|further reading|explore further"
    r"|more (on|about|information|coverage)|previous(ly| coverage)|background|references?|sources?\b"
    r"|mehr zu|lesen sie|auch interessant|siehe auch|zum thema|weitere (artikel|informationen)"
    r"|[àa] lire|lire aussi|voir aussi|sur le m[êe]me"
    r"|m[áa]s informaci[óo]n|(noticias )?relacionad|lee tambi[ée]n"
    r"|leggi anche|leia (tamb[ée]m|mais)|lees (ook|meer)|читайте также|по теме|関連|相关|相關|관련)",
    re.IGNORECASE,
)
_POPULAR_LABEL = re.compile(
    r"\W*(most (read|popular|viewed|shared)|popular|trending|top stories|latest|sponsored|advertisement"
    r"|meistgelesen|anzeige|les plus lus|lo m[áa]s (le[íi]do|visto))",
    re.IGNORECASE,
)
_APPEAL = re.compile(
    r"\b(follow|like|find) (us|me|him|her|them) (on|at)\b|(^|[.!?]\s)\W*follow [^.]{1,60} on\b"
    r"|\b(sign up|subscribe)( now| here| today)? (for|to) (our|the|my)\b"
    r"|\b(get|download) (our|the) [\w ]{0,20}app\b",
    re.IGNORECASE,
)
_MAX_LABEL_LENGTH = 60
_MAX_APPEAL_LENGTH = 300


def is_furniture(element: HtmlElement) -> bool:
    """Navigation, adverts, sharing, comments and their like."""
    if element.tag == "a" and not _FURNITURE_RELS.isdisjoint(element.get("rel", "").lower().split()):
        return True
    names = _names(element)
    if _FURNITURE_NAME.search(names) or _POPULAR_LABEL.match(_label(element)):
        return True
    framing = element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES
    return framing and not is_related_box(element)


def is_margin(element: HtmlElement) -> bool:
    return element.tag in ("header", "footer") or bool(_MARGIN_NAME.search(_names(element)))


def is_related_box(element: HtmlElement) -> bool:
    return bool(_RELATED_NAME.search(_names(element))) or introduces_related(_label(element))


def introduces_related(text: str) -> bool:
    return bool(_RELATED_LABEL.match(text[:_MAX_LABEL_LENGTH]))


def is_appeal(text: str) -> bool:
    """A line that asks the reader to follow, subscribe or install."""
    return len(text) <= _MAX_APPEAL_LENGTH and bool(_APPEAL.search(text))


def _names(element: HtmlElement) -> str:
    """The words of the class, id and label, however they were joined."""
    # A link's own label is the headline that it leads to.
    attributes = ("class", "id") if element.tag == "a" else ("class", "id", "aria-label")
    names = _VARIANT.sub("", " ".join(element.get(name, "") for name in attributes))
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+", " ", names).lower()


def _label(element: HtmlElement) -> str:
    """A box's heading: its first text or the line above a list, if that is short and not a link."""
    if element.tag in ("ul", "ol"):
        return _as_label(element.getprevious())
    if element.tag in ("a", "p") or len(element) < 2:
        return ""
    for child in element:
        if child.tag not in ("script", "style") and any(text.strip() for text in child.itertext()):
            return _as_label(child)
    return ""


def _as_label(element: HtmlElement | None) -> str:
    if element is None or next(element.iter("a"), None) is not None:
        return ""
    text = str(element.text_content()).strip()
    return text if len(text) <= _MAX_LABEL_LENGTH else ""
