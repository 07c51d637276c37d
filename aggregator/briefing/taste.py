"""What the reader's profile, which Discover keeps, makes of each topic. It only ever orders."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from aggregator.briefing.coverage import Coverage
from aggregator.briefing.ranking import Factor
from aggregator.discovery.ranking import blend
from aggregator.discovery.reader_profile import ReaderProfile, Vocabulary, reader_profile
from aggregator.processes.aside import aside
from aggregator.store.engine.database import Connection

if TYPE_CHECKING:
    from aggregator.discovery.concepts import concepts_in
else:
    concepts_in = aside("aggregator.discovery.concepts:concepts_in")

_HEADLINES = 6  # of a topic
_OWN_REACH = 4  # the most that the reader's own weights multiply or divide a score by
_LEARNED_REACH = 1.5
_SITE_REACH = 2
_LEARNED_IN_FULL = 3  # favourite words in one headline
_WORTH_TELLING = 0.1
_OPENED = 0.01  # of a star's attention; less is one of many stories marked at once
_NAMED = 3


def taste_for(
    db: Connection, user_id: int, topics: Sequence[Coverage], returning: Collection[int]
) -> dict[int, list[Factor]]:
    profile = reader_profile(db, user_id)
    attention: dict[int, float] = {}
    for entry, weight in profile.attended:
        attention.setdefault(entry.topic_id, weight)
    found = {}
    for topic, shares in zip(topics, _shares(topics), strict=True):
        factors = _by_words(shares, profile) + _by_sites(topic, profile.own.sources)
        if attention.get(topic.topic_id) == 1:
            factors.append(Factor(1.4, "Higher: you starred one of its stories."))
        elif attention.get(topic.topic_id, 0) >= _OPENED:
            factors.append(Factor(1.1, "Higher: you read its earlier stories."))
        elif topic.topic_id in returning:
            factors.append(Factor(0.85, "Lower: you cleared its earlier stories unopened."))
        found[topic.topic_id] = factors
    return found


def telling_words(headlines: Sequence[str]) -> list[str]:
    """The rare words that run through these headlines."""
    vocabulary = Vocabulary()
    total = blend((vector, 1) for vector in vocabulary.vectors([(each, "") for each in headlines]))
    return [vocabulary.word_for(key) for key in sorted(total, key=lambda key: -total[key])[:_NAMED]]


def _shares(topics: Sequence[Coverage]) -> Iterator[dict[str, float]]:
    """For each topic and concept, the share of the topic's headlines that have it."""
    headlines = [[report.title for report in topic.reports[-_HEADLINES:]] for topic in topics]
    for titles in concepts_in(headlines):
        yield blend((dict.fromkeys(concepts, 1), 1 / len(titles)) for concepts in titles)


def _by_words(shares: Mapping[str, float], profile: ReaderProfile) -> list[Factor]:
    own: dict[str, float] = {}
    learned: dict[str, float] = {}
    for concept, share in shares.items():
        if weight := profile.vector.get(concept):
            word = profile.words[concept]
            (own if word in profile.own.concepts else learned)[word] = share * weight
    factors = []
    if fit := max(-1, min(sum(own.values()), 1)):
        reason = "Higher: you asked for more about" if fit > 0 else "Lower: you asked for less about"
        factors.append(Factor(_OWN_REACH**fit, _told(reason, own, fit)))
    if fit := min(sum(learned.values()) / _LEARNED_IN_FULL, 1):
        factors.append(
            Factor(_LEARNED_REACH**fit, _told("Higher: you star and read news about", learned, fit))
        )
    return factors


def _by_sites(topic: Coverage, weights: Mapping[str, float]) -> list[Factor]:
    own = {site: weights[site] for site in topic.sites if site in weights}
    fit = sum(own.values()) / topic.outlets
    reason = "Higher: you gave weight to" if fit > 0 else "Lower: you weighed down"
    return [Factor(_SITE_REACH**fit, _told(reason, own, fit))] if fit else []


def _told(reason: str, parts: Mapping[str, float], fit: float) -> str:
    named = sorted((key for key in parts if parts[key] * fit > 0), key=lambda key: -abs(parts[key]))
    return (
        f"{reason} {', '.join(f'“{key}”' for key in named[:_NAMED])}." if abs(fit) >= _WORTH_TELLING else ""
    )
