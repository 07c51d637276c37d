"""The lab's tools, as the web view and the command line share them, and the limits on their input."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from aggregator import comsemrel
from aggregator.comsemrel import Concept, Hyperlink, Item, ItemComparison, TextComparison
from aggregator.crawling.link_graph import address_key
from aggregator.errors import InputError
from aggregator.lab.pages import GraphComparison, compare_in_graph
from aggregator.lab.taxonomy import WORD_MEASURES, WordMeasure, kinship, text_score
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import Entry
from aggregator.stories.documents import load_documents

MAX_EPSILON = 8
MAX_DEPTH = 3
MAX_WORD = 100
MAX_TEXT = 2000
MAX_LINK_PART = 300  # characters of an address, or of an anchor
MAX_LINKS = 20  # at each level

WordScore = tuple[WordMeasure, float | None]


@dataclass(frozen=True, slots=True)
class Enclosures:
    """Names of concepts, nearest first."""

    first: str
    second: str
    shared: list[str]
    only_first: list[str]
    only_second: list[str]
    forward: float  # ES(first, second)
    backward: float


@dataclass(frozen=True, slots=True)
class HyperlinkComparison:
    urls: TextComparison
    anchors: TextComparison
    score: float


class AtDepth(NamedTuple):
    depth: int
    links: tuple[int, int]  # how many each item has at this level
    scores: ItemComparison | None  # None if no level so far has links of both items


def word_concept(word: str) -> Concept:
    if not _within(word, MAX_WORD, "A word").strip():
        raise InputError("Give a word.")
    return comsemrel.concept_of(word.replace("_", " "))


def word_neighbourhood(word: str, epsilon: int) -> comsemrel.Neighbourhood:
    return comsemrel.neighbourhood(word_concept(word), checked_epsilon(epsilon))


def compare_words(first: str, second: str, epsilon: int) -> Enclosures:
    a, b = (word_neighbourhood(word, epsilon).distances for word in (first, second))
    centre_a, centre_b = word_concept(first), word_concept(second)
    name = comsemrel.concept_name
    return Enclosures(
        name(centre_a),
        name(centre_b),
        shared=[name(concept) for concept in a if concept in b],
        only_first=[name(concept) for concept in a if concept not in b],
        only_second=[name(concept) for concept in b if concept not in a],
        forward=comsemrel.enclosure(centre_a, centre_b, epsilon),
        backward=comsemrel.enclosure(centre_b, centre_a, epsilon),
    )


def compare_in_hierarchy(first: str, second: str) -> tuple[list[WordScore], comsemrel.Neighbourhood | None]:
    """With the concepts that gave the scores, if the words have an ancestor in common."""
    related = kinship(word_concept(first), word_concept(second))
    scores = [(measure, measure.score(related) if related else None) for measure in WORD_MEASURES]
    return scores, related.drawn() if related else None


def compare_titles_in_hierarchy(first: Item, second: Item) -> list[WordScore]:
    return [(measure, text_score(measure, first.title, second.title)) for measure in WORD_MEASURES]


def compare_texts(first: str, second: str, epsilon: int) -> TextComparison:
    first, second = (_within(text, MAX_TEXT, "A text") for text in (first, second))
    return comsemrel.compare_texts(first, second, checked_epsilon(epsilon))


def compare_hyperlinks(
    first: Hyperlink, second: Hyperlink, epsilon: int, alpha: float
) -> HyperlinkComparison:
    _check_links([first, second])
    return HyperlinkComparison(
        comsemrel.compare_urls(first.url, second.url, checked_epsilon(epsilon)),
        comsemrel.compare_texts(first.anchor, second.anchor, epsilon),
        comsemrel.hyperlink_similarity(first, second, epsilon, _checked_alpha(alpha)),
    )


def typed_item(title: str, description: str, url: str, links: Iterable[str]) -> Item:
    """Each of `links` is an address and its anchor text, after one `>` for each level beyond the first."""
    levels: list[list[Hyperlink]] = [[] for _ in range(MAX_DEPTH)]
    for line in links:
        bare = line.strip().lstrip("> ")
        below = line.strip().removesuffix(bare).count(">")
        if below >= MAX_DEPTH:
            raise InputError(f"Links go {MAX_DEPTH} levels deep at most.")
        if bare:
            levels[below].append(Hyperlink(*bare.split(maxsplit=1)))
    for level in levels:
        _check_links(level)
    return Item(
        _within(title, MAX_TEXT, "A title"),
        _within(description, MAX_TEXT, "A description"),
        _within(url.strip(), MAX_LINK_PART, "An address"),
        tuple(map(tuple, levels)),
    )


def stored_item(db: Connection, entry: Entry) -> Item:
    """With whatever its page added, cut to the lab's limits."""
    (document,) = load_documents(db, [entry.item_id])
    levels = tuple(
        tuple(Hyperlink(link.url[:MAX_LINK_PART], link.anchor[:MAX_LINK_PART]) for link in level[:MAX_LINKS])
        for level in document.links
    )
    return Item(entry.title[:MAX_TEXT], document.text[:MAX_TEXT], entry.url[:MAX_TEXT], levels)


def compare_at_each_depth(first: Item, second: Item, epsilon: int, alpha: float) -> list[AtDepth]:
    own = comsemrel.compare_items(first, second, 0, checked_epsilon(epsilon), _checked_alpha(alpha))
    rows = [AtDepth(0, (int(bool(first.url)), int(bool(second.url))), own)]
    levels: list[float] = []
    for depth in range(1, MAX_DEPTH + 1):
        if (score := comsemrel.level_similarity(first, second, depth, epsilon, alpha)) is not None:
            levels.append(score)
        scores = ItemComparison(own.title, own.description, fmean(levels)) if levels else None
        rows.append(AtDepth(depth, (len(first.level(depth)), len(second.level(depth))), scores))
    return rows


def compare_pages(db: Connection, user_id: int, first: str, second: str) -> GraphComparison:
    urls = [_within(url.strip(), MAX_TEXT, "An address") for url in (first, second)]
    urls = [url if "://" in url else f"https://{url}" for url in urls]
    if not all(map(address_key, urls)):
        raise InputError("Give the addresses of two pages. Home pages are not in the link graph.")
    return compare_in_graph(db, user_id, *(Item("", url=url) for url in urls))


def checked_epsilon(epsilon: int) -> int:
    if not 0 <= epsilon <= MAX_EPSILON:
        raise InputError(f"ε must be a whole number from 0 to {MAX_EPSILON}.")
    return epsilon


def _checked_alpha(alpha: float) -> float:
    if not 0 <= alpha <= 1:
        raise InputError("α must be from 0 to 1.")
    return alpha


def _check_links(links: Sequence[Hyperlink]) -> None:
    if len(links) > MAX_LINKS:
        raise InputError(f"An item may have {MAX_LINKS} links at each level at most.")
    for link in links:
        _within(link.url, MAX_LINK_PART, "An address")
        _within(link.anchor, MAX_LINK_PART, "An anchor text")


def _within(text: str, limit: int, what: str) -> str:
    if len(text) > limit:
        raise InputError(f"{what} may have {limit:,} characters at most; this one has {len(text):,}.")
    return text
