"""Each measure alone as a judge of "same story" and "same subject", on labelled items and their links."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from time import process_time

from aggregator import comsemrel
from aggregator.comsemrel import Hyperlink, Item
from aggregator.crawling.link_graph import MAX_CITATIONS, address_key
from aggregator.grouping.documents import WINDOW
from aggregator.lab import taxonomy
from aggregator.lab.experiment import MAX_LINKS, MAX_TEXT, Ends, Labelled, roc, sample_pairs
from aggregator.lab.pages import PROXIMITY, closeness
from aggregator.links.catalogue import MEASURES, Measure
from aggregator.links.graph import GraphTooLargeError, LinkGraph
from aggregator.links.standing import pagerank
from aggregator.values.citations import PlacedLink

Judge = Callable[[int, int], float | None]


@dataclass(frozen=True, slots=True)
class Day:
    labelled: Sequence[Labelled]
    links: Sequence[Sequence[PlacedLink]]  # of each item


@dataclass(frozen=True, slots=True)
class Row:
    """A figure is None where there are no pairs for it. Evidence is a score above 0."""

    measure: str
    story_pairs: int
    subject_pairs: int  # of one subject and two stories
    unrelated_pairs: int
    story_auc: float | None  # against unrelated pairs
    subject_auc: float | None
    story_in_subject_auc: float | None
    story_evidence: float | None
    subject_evidence: float | None
    unrelated_evidence: float | None
    milliseconds: float | None  # of CPU for a pair, with its share of the work on the whole graph
    refused: int  # files whose graph was too large


def score_measures(days: Iterable[Day], most_pairs: int) -> list[Row]:
    """Pools up to `most_pairs` of each kind from each day."""
    # Loading is no part of any measure's time.
    taxonomy.word_counts(), comsemrel.concept_of("blorf"), pagerank(LinkGraph([(0, 1)]))
    scores: dict[str, list[list[float]]] = defaultdict(lambda: [[], [], []])
    seconds: dict[str, float] = defaultdict(float)
    refused: dict[str, int] = defaultdict(int)
    for day in days:
        nodes = [address_key(each.url) or number for number, each in enumerate(day.labelled)]
        kinds = _pairs(day.labelled, nodes, most_pairs)
        for name, prepare in _judges(day, nodes):
            pooled, started = scores[name], process_time()
            try:
                judge = prepare()
                judged = [[judge(*ends) or 0.0 for ends in pairs] for pairs in kinds]
            except GraphTooLargeError:
                refused[name] += 1
                continue
            seconds[name] += process_time() - started
            for pool, new in zip(pooled, judged, strict=True):
                pool += new
    return [_row(name, pooled, seconds[name], refused[name]) for name, pooled in scores.items()]


def _pairs(labelled: Sequence[Labelled], nodes: list[int], most: int) -> list[list[Ends]]:
    """Two items at one address are one node of the graph, so they are no test of a measure."""
    story, other, subject = sample_pairs(labelled, list(range(len(labelled))), most, WINDOW)
    unrelated = [
        (a, b) for a, b in other if not labelled[a].subject or labelled[a].subject != labelled[b].subject
    ]
    return [[(a, b) for a, b in pairs if nodes[a] != nodes[b]] for pairs in (story, subject, unrelated)]


def _judges(day: Day, nodes: list[int]) -> Iterator[tuple[str, Callable[[], Judge]]]:
    items = [
        Item(
            each.title[:MAX_TEXT],
            each.description[:MAX_TEXT],
            each.url,
            (tuple(Hyperlink(link.url, link.anchor) for link in links[:MAX_LINKS]),),
        )
        for each, links in zip(day.labelled, day.links, strict=True)
    ]
    graph = LinkGraph(
        (node, key)
        for node, links in zip(nodes, day.links, strict=True)
        for link in links[:MAX_CITATIONS]
        if (key := address_key(link.url))
    )

    def by_items(score: Callable[[Item, Item], float | None]) -> Judge:
        return lambda a, b: score(items[a], items[b])

    def by_titles(score: Callable[[str, str], float | None]) -> Judge:
        return lambda a, b: score(items[a].title, items[b].title)

    def by_graph(measure: Measure) -> Judge:
        scores = measure.scores(graph)
        return lambda a, b: scores[nodes[a], nodes[b]] if measure.applies(graph, nodes[a], nodes[b]) else None

    def by_proximity() -> Judge:
        scores = closeness(day.links)
        return lambda a, b: scores.get(frozenset((nodes[a], nodes[b])))

    yield "ComSemRel", partial(by_items, lambda a, b: comsemrel.compare_items(a, b).combined)
    yield "Same concepts", partial(by_titles, partial(comsemrel.text_similarity, epsilon=0))
    yield "Enclosure", partial(by_titles, comsemrel.text_similarity)
    for each in taxonomy.WORD_MEASURES:
        yield each.name, partial(by_titles, partial(taxonomy.text_score, each))
    for depth in (0, 1):
        yield f"LinkSim, depth {depth}", partial(by_items, partial(comsemrel.link_similarity, depth=depth))
    for measure in MEASURES:
        yield measure.name, partial(by_graph, measure)
    yield PROXIMITY, by_proximity


def _row(name: str, pooled: list[list[float]], seconds: float, refused: int) -> Row:
    def auc(higher: list[float], lower: list[float]) -> float | None:
        return roc(higher, lower)[1] if higher and lower else None

    def evidence(scores: list[float]) -> float | None:
        return fmean(score > 0 for score in scores) if scores else None

    story, subject, unrelated = pooled
    pairs = sum(map(len, pooled))
    return Row(
        name,
        *(len(story), len(subject), len(unrelated)),
        *(auc(story, unrelated), auc(subject, unrelated), auc(story, subject)),
        *(evidence(story), evidence(subject), evidence(unrelated)),
        1000 * seconds / pairs if pairs else None,
        refused,
    )
