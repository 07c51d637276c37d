"""Ranking feeds by who follows them. Readers count only in whole groups, so no rank rests on one or two."""

from collections.abc import Mapping
from typing import NamedTuple

GROUP = 3
_POPULARITY = 0.001  # it orders the feeds that nothing else tells apart


class Audience(NamedTuple):
    """Sets of readers, a bit for each."""

    followers: int
    starrers: int = 0


class Scored(NamedTuple):
    feed: str
    score: float
    beside: str  # the reader's own feed that adds most to the score, if any
    starred: bool


def groups(readers: int) -> int:
    return readers.bit_count() // GROUP


def score_feeds(own: Mapping[str, float], audiences: Mapping[str, Audience]) -> list[Scored]:
    """Best first. `own` weighs the feeds that the reader follows, and `audiences` leave the reader out."""
    known = {feed: each for feed, each in sorted(audiences.items()) if groups(each.followers)}
    anchors = [
        (feed, each.followers, own[feed] / groups(each.followers))
        for feed, each in known.items()
        if feed in own
    ]
    scored = []
    for feed, (followers, starrers) in known.items():
        if feed in own:
            continue
        size = groups(followers)
        # The squared cosine of the two audiences.
        shares = {
            anchor: weight * both**2 / size
            for anchor, theirs, weight in anchors
            if (both := groups(followers & theirs)) and weight > 0
        }
        score = (sum(shares.values()) + _POPULARITY * size) * (1 + groups(starrers) / size)
        beside = max(shares, key=shares.__getitem__, default="")
        scored.append(Scored(feed, score, beside, groups(starrers) > 0))
    return sorted(scored, key=lambda each: -each.score)
