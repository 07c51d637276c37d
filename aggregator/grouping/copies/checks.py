"""Whether two items that share a fingerprint really are one article."""

import struct
from datetime import timedelta
from functools import cached_property

from aggregator.grouping.copies.shingles import ALIKE, RELATED, plain_words, shingles, title_overlap
from aggregator.grouping.copies.url_rules import RulesByHost, rewrite
from aggregator.grouping.documents import Document
from aggregator.grouping.guards import copy_veto, edition_veto
from aggregator.grouping.urls import article_url, canonical_url, is_home_page, may_be_section, on_one_site
from aggregator.values import Pair, PairKind

MIN_WORDS = 14
MIN_RESEMBLANCE = 0.6
MIN_CONTAINMENT = 0.8
_ARTICLE_WORDS = 80  # a text this long is more than a standing blurb
_AT_ONCE = timedelta(minutes=20)
_SPECIFIC_TITLE = 5  # content words; a series' standing title seldom has as many
_STEM_BYTES = 6
_OVERLAP = struct.Struct("<ee")


class Candidate:
    """A document, with what the checks need of it worked out at most once."""

    def __init__(self, document: Document, rules: RulesByHost) -> None:
        self.document = document
        self.url = article_url(document)
        self.address = canonical_url(self.url)
        known = {self.address}
        known.update(
            canonical_url(url) for url in (document.url, document.canonical_url) if url and url != self.url
        )
        known |= {rewrite(address, rules) for address in known}
        self.addresses = {address for address in known if address and not is_home_page(address)}

    @cached_property
    def words(self) -> list[bytes]:
        return plain_words(self.document.text)

    @cached_property
    def shingles(self) -> frozenset[int]:
        return frozenset(shingles(self.words).tolist())

    @cached_property
    def text_stems(self) -> set[bytes]:
        return _stems(self.words)

    @cached_property
    def title_stems(self) -> set[bytes]:
        return _stems(plain_words(self.document.title))


def same_address(a: Candidate, b: Candidate, address: str, *, reused: bool) -> Pair | None:
    """The pair for two items at one address. `reused`: some feed gives that address to unrelated items."""
    first, second = a.document, b.document
    one_source = first.source == second.source
    fragments = {candidate.url.partition("#")[2] for candidate in (a, b)} - {""}
    inferred = not a.address == b.address == address
    if reused or one_source or inferred or len(fragments) > 1 or may_be_section(address):
        needed = (
            ALIKE if reused or (one_source and (len(fragments) > 1 or may_be_section(address))) else RELATED
        )
        if title_overlap(first.title, second.title) < needed or copy_veto(first, second):
            return None
    elif edition_veto(first, second):
        return None
    return Pair(first.id, second.id, PairKind.SAME_ADDRESS, 1.0)


def same_text(a: Candidate, b: Candidate) -> Pair | None:
    """The pair for two items whose main text is the same, or one an excerpt of the other."""
    if min(len(a.words), len(b.words)) < MIN_WORDS:
        return None
    shared = len(a.shingles & b.shingles)
    resemblance = shared / (len(a.shingles) + len(b.shingles) - shared)
    containment = shared / min(len(a.shingles), len(b.shingles))
    if resemblance < MIN_RESEMBLANCE and containment < MIN_CONTAINMENT:
        return None
    if not _shared_text_is_the_article(a, b) or copy_veto(a.document, b.document):
        return None
    return Pair(
        a.document.id, b.document.id, PairKind.SAME_TEXT, 1.0, _OVERLAP.pack(resemblance, containment)
    )


def text_overlap(pair: Pair) -> tuple[float, float]:
    """The resemblance and containment that were measured for a SAME_TEXT pair."""
    resemblance, containment = _OVERLAP.unpack(pair.evidence)
    return resemblance, containment


def _shared_text_is_the_article(a: Candidate, b: Candidate) -> bool:
    """A frame or a standing blurb is shared too, but it is not what the titles speak of."""
    first, second = a.document, b.document
    only_a, only_b = a.title_stems - b.title_stems, b.title_stems - a.title_stems
    if only_a & (a.text_stems - b.text_stems) and only_b & (b.text_stems - a.text_stems):
        return False  # each has a core of its own
    shared = a.text_stems & b.text_stems
    on_topic = all(len(each.title_stems & shared) >= max(2, len(each.title_stems) / 4) for each in (a, b))
    one_title = not (only_a and only_b) and title_overlap(first.title, second.title) >= ALIKE
    long = min(len(a.words), len(b.words)) >= _ARTICLE_WORDS
    if first.source == second.source:
        return one_title and (len(a.title_stems) >= _SPECIFIC_TITLE or (on_topic and long))
    if on_one_site(a.address, b.address):
        return one_title and (abs(first.published - second.published) <= _AT_ONCE or (on_topic and long))
    return one_title or (on_topic and bool((only_a | only_b) & shared))


def _stems(words: list[bytes]) -> set[bytes]:
    """The beginnings of the longer words: in any language, a rough stand-in for its content words."""
    return {word[:_STEM_BYTES] for word in words if len(word) > 3 or not word.isalpha()}
