"""Topics that say much the same, which grouping has not joined."""

from collections import Counter
from collections.abc import Sequence
from math import hypot, log

from aggregator.briefing.coverage import Coverage
from aggregator.search.words import words_of

_STEM = 5  # letters: enough to tell words apart, in any language, and few enough to drop endings
_MOST_HEADLINES = 40
_MOST_WORDS = 30
ALIKE = 0.3


def find_repeats(topics: Sequence[Coverage], among: int) -> dict[int, Coverage]:
    """For each of the first `among` topics whose headlines resemble those of one before it, that one."""
    stems = [_stems(topic) for topic in topics]
    spread = Counter(stem for counts in stems for stem in counts)
    kept: list[tuple[Coverage, dict[str, float]]] = []
    repeats = {}
    for topic, counts in zip(topics[:among], stems, strict=False):
        # The added topics keep a short list from making every shared word look common.
        vector = _unit({stem: n * log((len(topics) + 20) / spread[stem]) ** 2 for stem, n in counts.items()})
        likeness, place = max(
            ((_cosine(vector, its), -at) for at, (_, its) in enumerate(kept)), default=(0, 0)
        )
        if likeness >= ALIKE:
            repeats[topic.topic_id] = kept[-place][0]
        else:
            kept.append((topic, vector))
    return repeats


def _stems(topic: Coverage) -> Counter[str]:
    headlines = (words_of(report.title[:300]) for report in topic.reports[-_MOST_HEADLINES:])
    return Counter(stem for words in headlines for stem in dict.fromkeys(word[:_STEM] for word in words))


def _unit(weights: dict[str, float]) -> dict[str, float]:
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_WORDS]
    length = hypot(*(weights[stem] for stem in heaviest))
    return {stem: weights[stem] / length for stem in heaviest}


def _cosine(first: dict[str, float], second: dict[str, float]) -> float:
    return sum(first[stem] * second[stem] for stem in first.keys() & second.keys())
