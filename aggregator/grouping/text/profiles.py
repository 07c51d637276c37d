"""A document reduced to what scoring needs, without reference to any other document."""

import struct
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from aggregator.grouping.documents import Document
from aggregator.grouping.text.genres import genre_of
from aggregator.grouping.text.languages import detect, key_of
from aggregator.grouping.text.steps import steps_of
from aggregator.grouping.text.terms import BREAKS, Term, path_words, site_name, terms_of, tokens
from aggregator.values import Link, Method

# Raise this with any change to what a profile holds or how it is computed.
VERSION = 6

# Where and how a term was seen.
IN_TITLE, IN_TEXT, IN_URL, CAPITALISED, LOWER_CASE, NUMBER = (1 << bit for bit in range(6))
WORDS_WITH_CONCEPTS = 24  # from the title on
KEY = np.dtype("<u4")

_TITLE_LENGTH = 300
_URL_LENGTH = 1000
_LEAD_LENGTH = 400
_EMBEDDED_LENGTH = 300
_PUBLISHED_LENGTH = 2000
_MOST_TOKENS = 80  # of each field, which keeps positions within a byte
_MOST_LINKS = 30  # at each level
_FACTS = struct.Struct("<H?BBIQQ")
_LENGTHS = struct.Struct("<10I")  # of the parts, which follow
_HEADER_SIZE = _FACTS.size + _LENGTHS.size


@dataclass(frozen=True, slots=True)
class _Fact:
    number: int

    def __get__(self, profile: "Profile", owner: type) -> int:
        fact: int = _FACTS.unpack_from(profile.packed)[self.number]
        return fact


@dataclass(frozen=True, slots=True)
class _Part:
    number: int

    def __get__(self, profile: "Profile", owner: type) -> bytes:
        lengths = _LENGTHS.unpack_from(profile.packed, _FACTS.size)
        start = _HEADER_SIZE + sum(lengths[: self.number])
        return profile.packed[start : start + lengths[self.number]]


@dataclass(frozen=True, slots=True)
class Profile:
    """Held as it is stored, since an object for each field would take half as much memory again."""

    id: int
    source: str
    published: datetime
    packed: bytes

    _version, _has_text = _Fact(0), _Fact(1)
    language = _Fact(2)
    genre = _Fact(3)
    site = _Fact(4)
    steps_reported = _Fact(5)  # by the title
    steps_known = _Fact(6)

    _title, _url, _text = _Part(0), _Part(1), _Part(2)
    words = _Part(3)  # each term's RECORD
    seen = _Part(4)  # for each term, where and how it was seen
    positions = _Part(5)  # for each term, its first position in a field
    stems = _Part(6)  # for each term, its stem and a space
    concepts = _Part(7)  # KEYs of the first terms' neighbourhoods
    addresses = _Part(8)  # KEYs of the item's own address, then of its related links
    link_words = _Part(9)  # KEYs of the terms in those links' anchors and URLs

    @property
    def title(self) -> str:
        return self._title.decode()

    @property
    def url(self) -> str:
        return self._url.decode()

    @property
    def text(self) -> str | None:
        """Kept only for the published method, which reads it for itself."""
        return self._text.decode() if self._has_text else None

    def serves(self, method: Method) -> bool:
        """False if it must be made again: for this version, or for this method."""
        is_current = len(self.packed) >= _HEADER_SIZE and self._version == VERSION
        return is_current and (method is not Method.PUBLISHED or bool(self._has_text))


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
    return title, text[:_MOST_TOKENS], path_words(document.url)[:_MOST_TOKENS]


def language_of(title: list[str], text: list[str]) -> int:
    return detect(" ".join(title + text[:20]).lower().split())


def title_stems(profile: Profile) -> list[str]:
    """In the title's order, without its numbers."""
    stems = zip(profile.stems.decode().split(), profile.seen, strict=False)
    return [stem for stem, marks in stems if marks & (IN_TITLE | NUMBER) == IN_TITLE]


def address_key(url: str) -> int:
    bare = url.partition("#")[0].partition("://")[2].removeprefix("www.")
    path, _, query = bare.partition("?")
    # A path with a slug names the page; anything after it tracks the visitor.
    return key_of(path.rstrip("/") if path.count("-") >= 3 or not query else bare)


def analyse(document: Document, method: Method = Method.TUNED) -> Profile:
    title, text, url = fields(document)
    language = language_of(title, text)
    terms, seen, positions = _find_terms(language, {IN_TITLE: title, IN_TEXT: text, IN_URL: url})
    links = [link for level in document.links for link in level[:_MOST_LINKS]]
    own_address = address_key(document.canonical_url or document.url)
    has_text = method is Method.PUBLISHED
    texts = document.title[:_TITLE_LENGTH], document.url[:_URL_LENGTH]
    facts = _FACTS.pack(
        VERSION,
        has_text,
        language,
        genre_of(texts[0], document.text, texts[1]),
        key_of(site_name(document.url) or document.source),
        *steps_of(title, text, language),
    )
    parts = (
        *(each.encode(errors="replace") for each in texts),
        document.text[:_PUBLISHED_LENGTH].encode(errors="replace") if has_text else b"",
        b"".join([term.record for term in terms]),
        seen,
        positions,
        " ".join([term.stem for term in terms] + [""]).encode(),
        b"".join([term.packed_concepts for term in terms[:WORDS_WITH_CONCEPTS]]),
        _pack_keys([own_address, *sorted({address_key(link.url) for link in links} - {own_address})]),
        _pack_keys(_link_terms(links, language)),
    )
    packed = b"".join((facts, _LENGTHS.pack(*map(len, parts)), *parts))
    return Profile(document.id, document.source, document.published, packed)


def _find_terms(language: int, by_field: dict[int, list[str]]) -> tuple[list[Term], bytes, bytes]:
    """Each term once, where and how it was seen, and its first position in a field."""
    terms: list[Term] = []
    seen: dict[int, int] = {}
    positions = bytearray()
    for field, words in by_field.items():
        # Capitals say nothing at the start of a sentence, in a URL, or In A Title Like This.
        cased = field == IN_TEXT or (field == IN_TITLE and any(w.islower() and len(w) > 4 for w in words))
        position = 0
        for term, word, previous in zip(terms_of(words, language), words, [".", *words], strict=False):
            if term is None:
                continue
            marks = field
            if cased and previous not in BREAKS:
                marks |= LOWER_CASE if word.islower() else CAPITALISED
            if term.key in seen:
                seen[term.key] |= marks
            else:
                seen[term.key] = marks | NUMBER if term.is_number else marks
                terms.append(term)
                positions.append(position)
            position += 1
    return terms, bytes(seen.values()), bytes(positions)


def _link_terms(links: Sequence[Link], language: int) -> list[int]:
    words = set(tokens(" ".join([link.anchor[:_TITLE_LENGTH] for link in links])))
    words.update(*(path_words(link.url) for link in links))
    return sorted({term.key for term in terms_of(words, language) if term})


def _pack_keys(keys: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(keys)}I", *keys)


def unpack(
    data: bytes, id: int, source: str, published: datetime, method: Method = Method.TUNED
) -> Profile | None:
    """The packed profile, or None if it must be made again."""
    profile = Profile(id, sys.intern(source), published, data)
    return profile if profile.serves(method) else None
