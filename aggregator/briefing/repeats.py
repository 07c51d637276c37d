"""Topics, and stories of one topic, that say much the same though grouping has not joined them."""

from collections import Counter
from collections.abc import Sequence
from math import hypot, log

from aggregator.briefing.coverage import Candidate, Coverage, feeds_carrying
from aggregator.grouping.text.genres import Genre, genre_of
from aggregator.search.words import words_of
from aggregator.values.briefing import STORIES_LISTED, Report

_STEM = 5  # letters: enough to tell words apart, in any language, and few enough to drop endings
_MOST_HEADLINES = 40
_MOST_WORDS = 30
_MOST_STORIES = 30
_SHORTEST_TELLING = 30  # characters. A shorter headline is like no other only because it says so little.
ALIKE = 0.3


def find_repeats(topics: Sequence[Coverage], among: int) -> dict[int, Coverage]:
    """For each of the first `among` topics whose headlines resemble those of one before it, that one."""
    stems = [_stems(topic.reports) for topic in topics]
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


def varied(stories: Sequence[Candidate]) -> list[Candidate]:
    """The first stays first. Each next is the most carried and timely that is least like those before."""
    if len(stories) < 3:
        return list(stories)
    worth = [_worth(story.reports) * story.timeliness for story in stories]
    waiting = sorted(range(1, len(stories)), key=lambda at: -worth[at])[:_MOST_STORIES]
    # A short word is seldom a telling one.
    vectors = {
        at: _unit({stem: n * len(stem) ** 2 for stem, n in _stems(stories[at].reports).items()})
        for at in (0, *waiting)
    }
    novelty, order = dict.fromkeys(sorted(waiting), 1.0), [0]
    while novelty and len(order) < STORIES_LISTED:
        for at in novelty:
            novelty[at] = min(novelty[at], 1 - _cosine(vectors[at], vectors[order[-1]]))
        order.append(max(novelty, key=lambda at: worth[at] * novelty[at] ** 2))
        del novelty[order[-1]]
    return [stories[at] for at in dict.fromkeys((*order, *range(len(stories))))]


def _worth(story: list[Report]) -> float:
    """Of a story that one feed has, a plain report tells most, and a round-up nothing."""
    if (feeds := feeds_carrying(story)) > 1:
        return feeds + story[0].centrality
    genre = genre_of(story[0].title, "", story[0].url)
    tells_little = genre or len(story[0].title) < _SHORTEST_TELLING
    return 0 if Genre.ROUND_UP in genre else (0.5 + 2 * story[0].centrality) / (2 if tells_little else 1)


def _stems(reports: list[Report]) -> Counter[str]:
    headlines = (words_of(report.title[:300]) for report in reports[-_MOST_HEADLINES:])
    return Counter(stem for words in headlines for stem in dict.fromkeys(word[:_STEM] for word in words))


def _unit(weights: dict[str, float]) -> dict[str, float]:
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_WORDS]
    length = hypot(*(weights[stem] for stem in heaviest))
    return {stem: weights[stem] / length for stem in heaviest}


def _cosine(first: dict[str, float], second: dict[str, float]) -> float:
    return sum(first[stem] * second[stem] for stem in first.keys() & second.keys())
