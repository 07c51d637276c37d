"""Link proximity: two pages are alike if writers cite them close together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from aggregator.values.citations import PlacedLink

SAME_SENTENCE, SAME_PARAGRAPH, SAME_SECTION = 1.0, 0.5, 0.25
# Fewer links than this are too often in alphabetical order by chance.
_SHORTEST_ALPHABETICAL_LIST = 5


def link_proximity(pages: Iterable[Sequence[PlacedLink]]) -> dict[tuple[str, str], float]:
    """For each two addresses, in sorted order: their mean closeness on the pages that cite both."""
    totals: defaultdict[tuple[str, str], float] = defaultdict(float)
    citing: Counter[tuple[str, str]] = Counter()
    for links in pages:
        for pair, closeness in _closeness_on_page(links).items():
            totals[pair] += closeness
            citing[pair] += 1
    return {pair: total / citing[pair] for pair, total in totals.items()}


def _closeness_on_page(links: Sequence[PlacedLink]) -> dict[tuple[str, str], float]:
    alphabetical = _alphabetical_sections(links)
    closest: dict[tuple[str, str], float] = {}
    for first, second in combinations(sorted(links, key=lambda link: link.url), 2):
        if first.url == second.url:
            continue
        if first.section != second.section:
            closeness = 0.0
        elif first.paragraph != second.paragraph or first.section in alphabetical:
            closeness = SAME_SECTION
        else:
            closeness = SAME_SENTENCE if first.sentence == second.sentence else SAME_PARAGRAPH
        pair = first.url, second.url
        closest[pair] = max(closeness, closest.get(pair, 0.0))
    return closest


def _alphabetical_sections(links: Sequence[PlacedLink]) -> set[int]:
    """Sections in which spelling, not meaning, put links side by side."""
    anchors = defaultdict(list)
    for link in links:
        anchors[link.section].append(link.anchor.casefold())
    return {
        section
        for section, listed in anchors.items()
        if len(set(listed)) >= _SHORTEST_ALPHABETICAL_LIST and listed == sorted(listed)
    }
