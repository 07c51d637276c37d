"""The order of a briefing, with the reasons for each place. No I/O."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import log
from statistics import median
from sys import intern
from typing import NamedTuple

from aggregator.briefing.coverage import HOUR, Coverage, coverage_of
from aggregator.briefing.repeats import find_repeats, varied
from aggregator.values.briefing import Pick

VOLUME = 0.5  # outlets that each e-fold rise in reports is worth
STALEST = 0.75  # of its score, that the oldest news keeps
REPEAT = 0.35
_NOTHING_NEW = 0.4
_CHECKED_FOR_REPEATS = 120
_COMPARED = 1500
_PREFERRED = 1.5
_TURNS_THAT_HALVE = 3
_QUIET_SHARE = 4  # one place in so many


class Factor(NamedTuple):
    times: float
    reason: str


@dataclass(frozen=True, slots=True)
class Reader:
    """What is known of the reader. Topics go by their ids, and feeds by their subscriptions'."""

    followed: Collection[int] = ()
    read_up_to: Mapping[int, int] = field(default_factory=dict)  # the last to arrive of its read entries
    taste: Mapping[int, list[Factor]] = field(default_factory=dict)
    preferred_feeds: Collection[int] = ()
    quiet_feeds: Collection[int] = ()


class Selection(NamedTuple):
    main: list[Pick]
    quiet: list[Pick]  # here only because their feeds seldom publish
    left_out: list[Pick]

    @property
    def shown(self) -> list[Pick]:
        return self.main + self.quiet

    @property
    def in_order(self) -> list[Pick]:
        return self.shown + self.left_out

    @property
    def unheard(self) -> set[int | None]:
        """The quiet feeds that have no row."""
        return {pick.quiet_feed for pick in self.left_out} - {pick.quiet_feed for pick in self.shown}


def breadth(topic: Coverage) -> float:
    return topic.outlets + VOLUME * log(topic.originals)


def rank(topics: Sequence[Coverage], reader: Reader) -> list[Pick]:
    """Every topic: those followed first, then by breadth times its factors."""
    if not topics:
        return []
    newest = max(topic.latest for topic in topics)
    # After a holiday, yesterday's news has little more claim than last week's.
    half_life = max(24 * HOUR, median(newest - topic.latest for topic in topics))
    scores = {topic.topic_id: breadth(topic) for topic in topics}
    reasons: dict[int, tuple[str, ...]] = dict.fromkeys(scores, ())

    def weigh(topic_id: int, factor: Factor) -> None:
        scores[topic_id] *= factor.times
        if factor.reason:
            reasons[topic_id] += (factor.reason,)

    def place(topic: Coverage) -> tuple[bool, float, int]:
        return topic.topic_id not in reader.followed, -scores[topic.topic_id], -topic.topic_id

    for topic in topics:
        for factor in _factors(topic, reader, newest - topic.latest, half_life):
            weigh(topic.topic_id, factor)
    turns: Counter[int] = Counter()
    for topic in sorted(topics, key=place):
        feed, *others = {report.subscription_id for report in topic.reports}
        if not others:
            weigh(topic.topic_id, _turn(turns[feed]))
            turns[feed] += 1
    ordered = sorted(topics, key=place)
    for topic_id, above in find_repeats(ordered[:_COMPARED], _CHECKED_FOR_REPEATS).items():
        weigh(topic_id, Factor(REPEAT, f"Lower: it is much like “{above.stories()[0].reports[0].title}”."))
    return [_pick(topic, reader, reasons.pop(topic.topic_id)) for topic in sorted(ordered, key=place)]


def select(picks: Sequence[Pick], length: int) -> Selection:
    """Up to a quarter of the places go to quiet feeds, one each. Followed topics give up none."""
    followed = sum(pick.followed for pick in picks)
    reserved = min(length // _QUIET_SHARE, max(length - followed, 0))
    heard = {pick.quiet_feed for pick in picks[: length - reserved]} | {None}
    turns: dict[int | None, Pick] = {}
    for pick in picks[length - reserved :]:
        if len(turns) < reserved and pick.quiet_feed not in heard:
            turns.setdefault(pick.quiet_feed, pick)
    if len(picks) <= length:
        turns.clear()
    quiet = {pick.topic_id for pick in turns.values()}
    others = [pick for pick in picks if pick.topic_id not in quiet]
    return Selection(others[: length - len(quiet)], list(turns.values()), others[length - len(quiet) :])


def _factors(topic: Coverage, reader: Reader, age: int, half_life: float) -> list[Factor]:
    freshness = STALEST + (1 - STALEST) * 0.5 ** (age / half_life)
    factors = [Factor(freshness, "Lower: it has had no report for a while." if age > half_life else "")]
    if any(report.subscription_id in reader.preferred_feeds for report in topic.reports):
        factors.append(Factor(_PREFERRED, "Higher: a feed that you prefer carries it."))
    if topic.reports[0].id < (read_up_to := reader.read_up_to.get(topic.topic_id, 0)):
        factors.append(_news_since(topic, read_up_to))
    return factors + reader.taste.get(topic.topic_id, [])


def _news_since(topic: Coverage, read_up_to: int) -> Factor:
    """What the reader passed over must not bring a topic back as high as it stood before."""
    since = coverage_of([report for report in topic.reports if report.id > read_up_to])
    times = max(_NOTHING_NEW, sum(map(breadth, since)) / breadth(topic))
    return Factor(times, "Lower: much of it was there when you read this topic." if times < 0.8 else "")


def _turn(earlier: int) -> Factor:
    """Feeds take turns with what only they carry, so that a busy one cannot fill the briefing."""
    reason = "Lower: its feed has other topics above." if earlier else ""
    return Factor(1 / (1 + earlier / _TURNS_THAT_HALVE), reason)


def _pick(topic: Coverage, reader: Reader, weighed: Sequence[str]) -> Pick:
    followed = topic.topic_id in reader.followed
    reasons = ["You follow this topic." * followed, _carried(topic), *weighed]
    feeds = [report.subscription_id for report in topic.reports]
    quiet_feed = feeds[0] if all(feed in reader.quiet_feeds for feed in feeds) else None
    read_up_to = reader.read_up_to.get(topic.topic_id, 0)
    stories = varied(topic.stories(read_up_to))
    return Pick(
        topic.topic_id,
        [story.reports[0].story_id for story in stories],
        topic.outlets,
        list(filter(None, reasons)),
        followed,
        sum(story.is_new for story in stories) if read_up_to else None,
        quiet_feed,
    )


def _carried(topic: Coverage) -> str:
    text = f"{topic.outlets} independent outlets carry it" if topic.outlets > 1 else "One outlet carries it"
    if topic.originals > topic.outlets:
        text += f", in {topic.originals} reports"
    if copies := len(topic.reports) - topic.originals:
        text += f", not counting {copies} {'copy' if copies == 1 else 'copies'}"
    return intern(f"{text}.")  # thousands of topics say the same
