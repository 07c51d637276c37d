"""A document reduced to what scoring needs, without reference to any other document."""

import struct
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
_HEADER = struct.Struct("<H?BBIQQ10I")


@dataclass(frozen=True, slots=True)
class Profile:
    id: int
    source: str
    published: datetime
    language: int
    genre: int
    site: int
    steps_reported: int  # by the title
    steps_known: int
    title: str
    url: str
    text: str | None  # kept only for the published method, which reads it for itself
    words: bytes  # each term's RECORD
    seen: bytes  # for each term, where and how it was seen
    positions: bytes  # for each term, its first position in a field
    stems: bytes  # for each term, its stem and a space
    concepts: bytes  # KEYs of the first terms' neighbourhoods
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
    return Profile(
        document.id,
        document.source,
        document.published,
        language,
        genre_of(document.title[:_TITLE_LENGTH], document.text, document.url[:_URL_LENGTH]),
        key_of(site_name(document.url) or document.source),
        *steps_of(title, text, language),
        document.title[:_TITLE_LENGTH],
        document.url[:_URL_LENGTH],
        document.text[:_PUBLISHED_LENGTH] if method is Method.PUBLISHED else None,
        words=b"".join([term.record for term in terms]),
        seen=seen,
        positions=positions,
        stems=" ".join([term.stem for term in terms] + [""]).encode(),
        concepts=b"".join([term.packed_concepts for term in terms[:WORDS_WITH_CONCEPTS]]),
        addresses=_pack_keys(
            [own_address, *sorted({address_key(link.url) for link in links} - {own_address})]
        ),
        link_words=_pack_keys(_link_terms(links, language)),
    )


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


def pack(profile: Profile) -> bytes:
    texts = (text.encode(errors="replace") for text in (profile.title, profile.url, profile.text or ""))
    parts = (*texts, profile.words, profile.seen, profile.positions, profile.stems, profile.concepts)
    parts += (profile.addresses, profile.link_words)
    facts = (profile.text is not None, profile.language, profile.genre, profile.site)
    steps = (profile.steps_reported, profile.steps_known)
    return b"".join((_HEADER.pack(VERSION, *facts, *steps, *map(len, parts)), *parts))


def unpack(
    data: bytes, id: int, source: str, published: datetime, method: Method = Method.TUNED
) -> Profile | None:
    """The packed profile, or None if it must be made again: for this version, or for this method."""
    if len(data) < _HEADER.size or int.from_bytes(data[:2], "little") != VERSION:
        return None
    _, has_text, language, genre, site, reported, known, *lengths = _HEADER.unpack_from(data)
    if method is Method.PUBLISHED and not has_text:
        return None
    parts, at = [], _HEADER.size
    for length in lengths:
        parts.append(data[at : at + length])
        at += length
    title, url, text = (part.decode() for part in parts[:3])
    facts = (language, genre, site, reported, known)
    return Profile(id, source, published, *facts, title, url, text if has_text else None, *parts[3:])
