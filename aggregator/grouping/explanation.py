"""A pair's stored evidence in words. It draws on the two items alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isnan

from aggregator.comsemrel import neighbourhood
from aggregator.grouping.copies.checks import MIN_RESEMBLANCE, text_overlap
from aggregator.grouping.documents import Document
from aggregator.grouping.evidence import Clue, Evidence, unpack_evidence
from aggregator.grouping.text.profiles import address_key, fields, language_of
from aggregator.grouping.text.terms import Term, term_of
from aggregator.values import Pair
from aggregator.values.explanations import Explanation, Signal

Reading = list[tuple[str, Term | None]]  # a document's words in order, with what each stands for

_URL_FOLLOWS = "/"
_LABELS = {
    Clue.WORDS: "Shared words",
    Clue.TITLES: "Titles",
    Clue.TEXTS: "Descriptions",
    Clue.NAMES: "Names",
    Clue.SPELLING: "Parts of words",
    Clue.WORDNET: "WordNet concepts",
    Clue.MEANING: "Sentence model",
    Clue.URLS: "Words in the addresses",
    Clue.RELATED_LINKS: "Related links",
    Clue.SHARED_LINKS: "Links in common",
    Clue.TIME: "Days apart",
    Clue.SOURCE: "Same source",
    Clue.GENRE: "Kind of article",
    Clue.CONTEXT: "Fit with the day's other news",
    Clue.DEVELOPMENT: "Signs of a later development",
}


def explain(pair: Pair, first: Document, second: Document) -> Explanation:
    if not pair.evidence:
        return Explanation("They were scored as reports of one event.", pair.score)
    evidence = unpack_evidence(pair.evidence)
    ours, theirs = _read(first), _read(second)
    names, words = _wording(evidence, ours, theirs)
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


def explain_copy(pair: Pair, source: str) -> str:
    """`source` is that of the other item."""
    resemblance, containment = text_overlap(pair)
    if resemblance >= MIN_RESEMBLANCE:
        return f"It shares {resemblance:.0%} of its wording with the item from {source}."
    return f"This or the item from {source} is an excerpt of the other ({containment:.0%})."


def _read(document: Document) -> Reading:
    title, text, url = fields(document)
    language = language_of(title, text)
    # A URL's words come last, and apart: they have no capitals to tell of.
    return [(word, term_of(word, language)) for word in (*title, ".", *text, _URL_FOLLOWS, *url)]


def _wording(evidence: Evidence, ours: Reading, theirs: Reading) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The shared names and words as the items write them, with "Port" and "Averil" put together again."""
    shared = {term.key for _, term in ours if term} & {term.key for _, term in theirs if term}
    keys = [key for key in (*evidence.names, *evidence.words) if key in shared]
    written: dict[int, str] = {}
    for reading in (ours, theirs):
        for word, term in reading[: reading.index((_URL_FOLLOWS, None))]:
            if term and (term.key not in written or word == written[term.key].lower()):
                written[term.key] = word
    written = {term.key: word for word, term in ours if term} | written
    capitalised = {key for key in keys if written[key][0].isupper()}
    joined = _neighbours(ours) & _neighbours(theirs)
    after = {
        a: b for a, b in sorted(joined) if {a, b} <= capitalised and not {a, b}.isdisjoint(evidence.names)
    }
    before = {b: a for a, b in after.items()}

    names, used = [], set[int]()
    for key in keys:
        if key in evidence.names and key not in used:
            name = [key]
            while name[0] in before and before[name[0]] not in name:
                name.insert(0, before[name[0]])
            while name[-1] in after and after[name[-1]] not in name:
                name.append(after[name[-1]])
            names.append(" ".join(written[part] for part in name))
            used.update(name)
    return tuple(names), tuple(written[key] for key in keys if key not in used)


def _neighbours(reading: Reading) -> set[tuple[int, int]]:
    return {(a.key, b.key) for (_, a), (_, b) in pairwise(reading) if a and b}


def _relations(concepts: Sequence[int], ours: Reading, theirs: Reading) -> Iterator[str]:
    for concept in concepts:
        a, b = (_nearest(concept, reading) for reading in (ours, theirs))
        if a and b and a[1].key != b[1].key:
            if a[1].concepts[0] == b[1].concepts[0]:
                yield f"“{a[0]}” and “{b[0]}” are one concept"
            elif b[1].concepts[0] == concept:
                yield f"“{a[0]}” {_relation(a[1], concept)} “{b[0]}”"
            elif a[1].concepts[0] == concept:
                yield f"“{b[0]}” {_relation(b[1], concept)} “{a[0]}”"


def _nearest(concept: int, reading: Reading) -> tuple[str, Term] | None:
    """The word for the concept itself, or else the first that comes under it."""
    under = [(word, term) for word, term in reading if term and concept in term.concepts]
    return min(under, key=lambda found: found[1].concepts[0] != concept, default=None)


def _relation(term: Term, above: int) -> str:
    relation = next(edge.relation for edge in neighbourhood(term.concepts[0]).edges if edge.target == above)
    return {"is a": "is a kind of", "instance of": "is an instance of"}.get(relation, f"is a {relation}")


def _sentence(evidence: Evidence, names: Sequence[str], words: Sequence[str], links: int) -> str:
    shown = [*names[:3], *(f"“{word}”" for word in words[: 5 - len(names[:3])])]
    facts = [f"mention {_listed(shown)}"] if shown else []
    if links:
        facts.append("link to the same page" if links == 1 else f"link to the same {links} pages")
    strongest = max(evidence.clues, key=lambda clue: clue[2], default=(Clue.WORDS,))[0]
    sentence = f"Both {', and '.join(facts)}." if facts else ""
    if strongest is Clue.MEANING:
        return f"The sentence model finds them close in meaning. {sentence}".strip()
    return sentence or f"They share no telling word; most of the score is from: {_LABELS[strongest].lower()}."


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
