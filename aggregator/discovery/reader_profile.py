"""A reader's profile: the concepts and sources of what they star and read, and their own weights."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from aggregator.discovery.ranking import blend, unit
from aggregator.grouping.text.languages import ENGLISH, UNLISTED, detect, frequency
from aggregator.grouping.text.terms import term_of, tokens
from aggregator.store.discovery.interests import attention, own_weights
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import Entry, load_entries
from aggregator.values.interests import Weights, site_of

_LEARNED_CONCEPTS = 150
_TITLE_LENGTH = 300
_SUMMARY_WEIGHT = 0.5  # of a title word's
_COMMONPLACE = 58  # the frequency of a word that says nothing of a subject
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
        read = []
        for title, summary in items:
            parts = [[word.lower() for word in tokens(text)] for text in (title[:_TITLE_LENGTH], summary)]
            language = detect(parts[0] + parts[1])
            read.append([self._concepts(words, language) for words in parts])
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
        words = [word.lower() for word in tokens(phrase)]
        met = [concept for concept, seen in self.words.items() if not seen.keys().isdisjoint(words)]
        return [*met, *self._concepts(words, ENGLISH), *self._concepts(words, detect(words))]

    def word_for(self, concept: str) -> str:
        return self.words[concept].most_common(1)[0][0]

    def _concepts(self, words: list[str], language: int) -> dict[str, float]:
        found = {}
        for word in words:
            term = term_of(word, language)
            if term and not term.is_number:
                concept = f"#{term.concepts[0]}" if term.concepts else term.stem
                rarity = max(_COMMONPLACE - frequency(word, language), 1)
                found[concept] = rarity / (_COMMONPLACE - UNLISTED)
                self.words[concept][word] += 1
        return found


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
