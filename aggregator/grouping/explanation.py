"""A pair's stored evidence in words. It draws on the two items alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan

from aggregator.comsemrel import concept_name, neighbourhood
from aggregator.grouping.documents import Document
from aggregator.grouping.evidence import Clue, Evidence, unpack_evidence
from aggregator.grouping.profiles import address_key, fields, language_of
from aggregator.grouping.terms import Term, term_of
from aggregator.values import Pair

_LABELS = {
    Clue.WORDS: "Shared words",
    Clue.TITLES: "Titles",
    Clue.TEXTS: "Descriptions",
    Clue.NAMES: "Names",
    Clue.NUMBERS: "Numbers",
    Clue.SPELLING: "Parts of words",
    Clue.WORDNET: "WordNet concepts",
    Clue.MEANING: "Sentence model",
    Clue.URLS: "Words in the addresses",
    Clue.RELATED_LINKS: "Related links",
    Clue.SHARED_LINKS: "Links in common",
    Clue.TIME: "Days apart",
    Clue.SOURCE: "Same source",
    Clue.GENRE: "Explainer, advice or round-up",
    Clue.CONTEXT: "Fit with the day's other news",
}


@dataclass(frozen=True, slots=True)
class Signal:
    name: str
    value: float
    contribution: float


@dataclass(frozen=True, slots=True)
class Explanation:
    sentence: str
    score: float
    item_part: float = 0.0
    link_part: float | None = None
    words: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    signals: tuple[Signal, ...] = ()
    start: float = 0.0  # what the contributions are added to


def explain(pair: Pair, first: Document, second: Document) -> Explanation:
    if not pair.evidence:
        return Explanation("They were scored as reports of one event.", pair.score)
    evidence = unpack_evidence(pair.evidence)
    ours, theirs = _written(first), _written(second)
    shared = ours.keys() & theirs.keys()
    names = tuple(ours[key][0] for key in evidence.names if key in shared)
    words = tuple(ours[key][0].lower() for key in evidence.words if key in shared)
    relations = tuple(dict.fromkeys(_relations(evidence.concepts, ours, theirs)))
    urls = {address_key(url): url for url in (first.url, *(link.url for at in first.links for link in at))}
    links = tuple(urls[key] for key in evidence.addresses if key in urls)
    clues = sorted(evidence.clues, key=lambda clue: -abs(clue[2]))
    return Explanation(
        _sentence(evidence, names, words, len(links)),
        pair.score,
        evidence.item_part,
        None if isnan(evidence.link_part) else evidence.link_part,
        words,
        names,
        relations,
        links,
        tuple(Signal(_LABELS[clue], value, contribution) for clue, value, contribution in clues),
        evidence.start,
    )


def _written(document: Document) -> dict[int, tuple[str, Term]]:
    """Each of the document's terms, with the word that first stands for it."""
    title, text, url = fields(document)
    language = language_of(title, text)
    written: dict[int, tuple[str, Term]] = {}
    for word in (*title, *text, *url):
        if term := term_of(word, language):
            written.setdefault(term.key, (word, term))
    return written


def _relations(
    concepts: Sequence[int], ours: dict[int, tuple[str, Term]], theirs: dict[int, tuple[str, Term]]
) -> Iterator[str]:
    for concept in concepts:
        a, b = (
            next(((word, term) for word, term in written.values() if concept in term.concepts), None)
            for written in (ours, theirs)
        )
        if a and b and a[1].key != b[1].key:
            if a[1].concepts[0] == b[1].concepts[0]:
                yield f"“{a[0]}” and “{b[0]}” are one concept"
            elif b[1].concepts[0] == concept:
                yield f"“{a[0]}” {_relation(a[1], concept)} “{b[0]}”"
            elif a[1].concepts[0] == concept:
                yield f"“{b[0]}” {_relation(b[1], concept)} “{a[0]}”"
            else:
                yield f"“{a[0]}” and “{b[0]}” both come under “{concept_name(concept)}”"


def _relation(term: Term, above: int) -> str:
    relation = next(edge.relation for edge in neighbourhood(term.concepts[0]).edges if edge.target == above)
    return {"is a": "is a kind of", "instance of": "is an instance of"}.get(relation, f"is a {relation}")


def _sentence(evidence: Evidence, names: Sequence[str], words: Sequence[str], links: int) -> str:
    shown = [*names[:3], *(f"“{word}”" for word in words[: 5 - len(names[:3])])]
    facts = [f"mention {_listed(shown)}"] if shown else []
    if links:
        facts.append("link to the same page" if links == 1 else f"link to the same {links} pages")
    strongest = max(evidence.clues, key=lambda clue: clue[2])[0]
    sentence = f"Both {', and '.join(facts)}." if facts else ""
    if strongest is Clue.MEANING:
        return f"The sentence model finds them close in meaning. {sentence}".strip()
    return sentence or f"They share no telling word; most of the score is from: {_LABELS[strongest].lower()}."


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
