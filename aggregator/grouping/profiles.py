"""A document reduced to what scoring needs, without reference to any other document."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np

from aggregator.grouping.documents import Document
from aggregator.grouping.genres import genre_of
from aggregator.grouping.languages import detect, key_of
from aggregator.grouping.terms import BREAKS, Term, term_of, tokens, url_parts

# Raise this with any change to what a profile holds or how it is computed.
VERSION = 1

# Where and how a term was seen.
IN_TITLE, IN_TEXT, IN_URL, CAPITALISED, LOWER_CASE, NUMBER = (1 << bit for bit in range(6))
WORD = np.dtype([("key", "<u4"), ("seen", "u1"), ("frequency", "u1"), ("position", "u1")])
CONCEPT = np.dtype([("key", "<u4"), ("word", "u1"), ("among", "u1")])
KEY = np.dtype("<u4")

_TITLE_LENGTH = 300
_LEAD_LENGTH = 500
_EMBEDDED_LENGTH = 300
_MOST_TOKENS = 80  # of each field, which keeps positions within a byte
_MOST_LINKS = 30  # at each level
_WORD = struct.Struct("<IBBB")
_CONCEPT = struct.Struct("<IBB")
_HEADER = struct.Struct("<HBBI9I")


@dataclass(frozen=True, slots=True)
class Profile:
    id: int
    source: str
    published: datetime
    language: int
    genre: int
    site: int
    title: str
    url: str
    text: str  # the lead
    spelling: bytes  # the terms' letters, for character n-grams
    words: bytes  # WORD records
    concepts: bytes  # CONCEPT records
    phrases: bytes  # KEYs of neighbouring terms
    addresses: bytes  # KEYs of the item's own address, then of its related links
    link_words: bytes  # KEYs of the terms in those links' anchors and URLs


def lead(document: Document) -> str:
    """The text that stands for the document in a sentence model."""
    return f"{document.title[:_TITLE_LENGTH]}. {document.text[:_EMBEDDED_LENGTH]}".strip()


def fields(document: Document) -> tuple[list[str], list[str], list[str]]:
    """The tokens of the title, of the start of the text, and of the URL."""
    title = tokens(document.title[:_TITLE_LENGTH])[:_MOST_TOKENS]
    text = tokens(document.text[:_LEAD_LENGTH])
    if len(document.text) > _LEAD_LENGTH:
        text = text[:-1]  # cut short
    if not title:  # a microblog post: its opening does a title's work
        title = text[:14]
    return title, text[:_MOST_TOKENS], url_parts(document.url)[1][:_MOST_TOKENS]


def language_of(title: list[str], text: list[str]) -> int:
    return detect([token.lower() for token in (*title, *text[:20])])


def address_key(url: str) -> int:
    bare = url.partition("#")[0].partition("://")[2].removeprefix("www.")
    path, _, query = bare.partition("?")
    # A path with a slug names the page; anything after it tracks the visitor.
    return key_of(path.rstrip("/") if path.count("-") >= 3 or not query else bare)


def analyse(document: Document) -> Profile:
    title, text, url = fields(document)
    language = language_of(title, text)
    seen: dict[int, int] = {}
    first: dict[int, tuple[Term, int]] = {}
    phrases: set[int] = set()
    for field, words in ((IN_TITLE, title), (IN_TEXT, text), (IN_URL, url)):
        # Capitals say nothing at the start of a sentence, in a URL, or In A Title Like This.
        cased = field == IN_TEXT or (field == IN_TITLE and any(w.islower() and len(w) > 4 for w in words))
        keys: list[int] = []
        previous = "."
        for word in words:
            lower = word.lower()
            if term := term_of(lower, language):
                marks = field | (NUMBER if term.is_number else 0)
                if cased and previous not in BREAKS:
                    marks |= LOWER_CASE if word == lower else CAPITALISED
                if term.key in seen:
                    seen[term.key] |= marks
                else:
                    seen[term.key], first[term.key] = marks, (term, len(keys))
                keys.append(term.key)
            previous = word
        if field != IN_URL:
            phrases.update((a * 31 + b) & 0xFFFFFFFF for a, b in pairwise(keys))
    links = [link for level in document.links for link in level[:_MOST_LINKS]]
    link_terms = (
        term_of(word.lower(), language)
        for link in links
        for word in (*tokens(link.anchor[:_TITLE_LENGTH]), *url_parts(link.url)[1])
    )
    own = address_key(document.canonical_url or document.url)
    return Profile(
        document.id,
        document.source,
        document.published,
        language,
        genre_of(document.title[:_TITLE_LENGTH], document.url[:1000]),
        key_of(url_parts(document.url)[0] or document.source),
        document.title[:_TITLE_LENGTH],
        document.url,
        document.text[:_LEAD_LENGTH],
        spelling=" ".join(t.spelling for t, _ in first.values() if seen[t.key] != IN_URL).encode(),
        words=b"".join(_WORD.pack(t.key, seen[t.key], t.frequency, at) for t, at in first.values()),
        concepts=b"".join(
            _CONCEPT.pack(concept, index, len(term.concepts))
            for index, (term, _) in enumerate(first.values())
            if seen[term.key] & IN_TITLE or index < 25
            for concept in term.concepts[:255]
        ),
        phrases=_pack_keys(sorted(phrases)),
        addresses=_pack_keys([own, *sorted({address_key(link.url) for link in links} - {own})]),
        link_words=_pack_keys(sorted({term.key for term in link_terms if term})),
    )


def _pack_keys(keys: Iterable[int]) -> bytes:
    return np.array(keys, KEY).tobytes()


def pack(profile: Profile) -> bytes:
    texts = (text.encode(errors="replace") for text in (profile.title, profile.url, profile.text))
    parts = (*texts, profile.spelling, profile.words, profile.concepts, profile.phrases)
    parts += (profile.addresses, profile.link_words)
    header = _HEADER.pack(VERSION, profile.language, profile.genre, profile.site, *map(len, parts))
    return b"".join((header, *parts))


def unpack(data: bytes, id: int, source: str, published: datetime) -> Profile | None:
    """The packed profile, or None if another version packed it."""
    if len(data) < _HEADER.size or int.from_bytes(data[:2], "little") != VERSION:
        return None
    _, language, genre, site, *lengths = _HEADER.unpack_from(data)
    parts, at = [], _HEADER.size
    for length in lengths:
        parts.append(data[at : at + length])
        at += length
    title, url, text = (part.decode() for part in parts[:3])
    return Profile(id, source, published, language, genre, site, title, url, text, *parts[3:])
