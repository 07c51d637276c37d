"""A reader's profile: the concepts and sources of what they star and read, and their own weights."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from aggregator.discovery.ranking import blend, unit
from aggregator.processes.aside import aside
from aggregator.store.discovery.interests import attention, own_weights
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import Entry, load_entries
from aggregator.values.interests import Weights, site_of

if TYPE_CHECKING:
    from aggregator.discovery.concepts import Reading, read_items, read_phrase
else:
    read_items = aside("aggregator.discovery.concepts:read_items")
    read_phrase = aside("aggregator.discovery.concepts:read_phrase")

_LEARNED_CONCEPTS = 150
_SUMMARY_WEIGHT = 0.5  # of a title word's
_ITEMS_TO_TELL_BOILERPLATE = 4


@dataclass(frozen=True, slots=True)
class ReaderProfile:
    attended: list[tuple[Entry, float]]  # most attention first
    learned: Weights  # without what `own` overrides
    own: Weights
    vector: dict[str, float]
    words: dict[str, str]  # a word for each concept of the vector


class Vocabulary:
    """Turns texts into concept vectors, and remembers the words that stood for each concept."""

    def __init__(self) -> None:
        self.words: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def vectors(self, items: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """For one feed's titles and summaries. What most summaries say and no title does is boilerplate."""
        read = [[self._concepts(part) for part in parts] for parts in read_items(items)]
        in_titles = {concept for title, _ in read for concept in title}
        counts = Counter(concept for _, summary in read for concept in summary if concept not in in_titles)
        often = max(len(items) / 2, _ITEMS_TO_TELL_BOILERPLATE)
        return [
            unit(
                {key: _SUMMARY_WEIGHT * rarity for key, rarity in summary.items() if counts[key] < often}
                | title
            )
            for title, summary in read
        ]

    def concepts_of(self, phrase: str) -> list[str]:
        """A typed word is too short to show its language, so it means what it meant in the items read."""
        words, readings = read_phrase(phrase)
        met = [concept for concept, seen in self.words.items() if not seen.keys().isdisjoint(words)]
        return [*met, *(concept for reading in readings for concept in self._concepts(reading))]

    def word_for(self, concept: str) -> str:
        return self.words[concept].most_common(1)[0][0]

    def _concepts(self, reading: "Reading") -> dict[str, float]:
        for word, concept, _ in reading:
            self.words[concept][word] += 1
        return {concept: rarity for _, concept, rarity in reading}


def reader_profile(db: Connection, user_id: int) -> ReaderProfile:
    weights = attention(db, user_id)
    entries = load_entries(db, user_id, sorted(weights, key=lambda key: (-weights[key], -key)))
    by_feed = defaultdict(list)
    sources: defaultdict[str, float] = defaultdict(float)
    for entry in entries:
        by_feed[entry.subscription_id].append(entry)
        if site := site_of(entry.site_url or entry.feed_url):
            sources[site] += weights[entry.id]
    vocabulary = Vocabulary()
    total = blend(
        (vector, weights[entry.id])
        for feed in by_feed.values()
        for entry, vector in zip(feed, vocabulary.vectors([(e.title, e.summary) for e in feed]), strict=True)
    )
    learned = _heaviest(total)
    words = {concept: vocabulary.word_for(concept) for concept in learned}
    own = own_weights(db, user_id)
    set_by_hand = {}
    # Phrases first, so that a single word has the last say on its concept.
    for phrase in sorted(own.concepts, key=lambda phrase: " " not in phrase):
        for concept in vocabulary.concepts_of(phrase):
            set_by_hand[concept], words[concept] = own.concepts[phrase], phrase
    shown = Weights(
        {words[concept]: weight for concept, weight in learned.items() if concept not in set_by_hand},
        {site: weight for site, weight in _heaviest(sources).items() if site not in own.sources},
    )
    attended = [(entry, weights[entry.id]) for entry in entries]
    return ReaderProfile(attended, shown, own, learned | set_by_hand, words)


def _heaviest(weights: dict[str, float]) -> dict[str, float]:
    """Scaled so that the first is 1. The root keeps one favourite from drowning the rest."""
    keys = sorted(weights, key=lambda key: (-weights[key], key))[:_LEARNED_CONCEPTS]
    return {key: (weights[key] / weights[keys[0]]) ** 0.5 for key in keys}
