"""A batch's way from waiting items to pairs. The worker and `group` differ only in their archive."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Protocol

from aggregator.grouping.batch import score_batch
from aggregator.grouping.copies.finding import Copies, CopyArchive, match_copies
from aggregator.grouping.documents import WINDOW
from aggregator.grouping.scoring.model import Model
from aggregator.grouping.text.profiles import Profile
from aggregator.values import Method, Pair

_MAX_WINDOW = 20_000  # a batch takes in no older items once its window is this large


class Archive(CopyArchive, Protocol):
    def scored_between(self, start: datetime, end: datetime) -> Mapping[int, tuple[datetime, int | None]]:
        """Each scored item's time and, unless that is forgotten, the size of its window then."""

    def analyse_waiting(self, ids: Collection[int]) -> Iterable[tuple[Profile, Sequence[int]]]:
        """Profiles and fingerprints."""

    def scored_profiles(self, ids: Collection[int]) -> Iterable[Profile]: ...


@dataclass(frozen=True, slots=True)
class Batch:
    taken: list[int]
    revisited: list[int]  # scored before, in a window of half the size or less
    profiles: dict[int, Profile]  # of the whole window
    copies: Copies
    spare: set[int]  # copies of an article that has very many. They are neither scored nor counted.

    def window(self) -> dict[int, Profile]:
        return {key: profile for key, profile in self.profiles.items() if key not in self.spare}

    def scored_among(self, key: int) -> int:
        return 0 if key in self.spare else len(self.profiles)

    def pairs(self, method: Method, vectors: Mapping[int, bytes] | None, model: Model | None) -> list[Pair]:
        """These replace every earlier pair of the taken and revisited items, except copies."""
        new = [self.profiles[key] for key in (*self.taken, *self.revisited) if key not in self.spare]
        window = list(self.window().values())
        return score_batch(new, window, method, copies=self.copies.pairs, vectors=vectors, model=model)

    def changed(self, pairs: Iterable[Pair]) -> set[int]:
        """The items around which stories must be formed again."""
        renewed = {*self.taken, *self.revisited}
        return renewed.union(*(ends for p in pairs if renewed.isdisjoint(ends := (p.first, p.second))))


def take_batch(archive: Archive, waiting: Mapping[int, datetime]) -> Batch:
    """The newest of the waiting items, since a reader sees those first, with the scored items around them."""
    queue = deque(sorted(waiting, key=lambda key: (waiting[key], key), reverse=True))
    taken: list[int] = []
    scored: dict[int, tuple[datetime, int | None]] = {}
    for start, end in periods(list(waiting.values())):
        if len(scored) >= _MAX_WINDOW:
            break
        scored |= archive.scored_between(earlier(start, WINDOW), end + WINDOW)
        while queue and waiting[queue[0]] >= start:
            taken.append(queue.popleft())
    taken.reverse()
    # Once a window has doubled, other words are rare in it.
    size = len(scored) + len(taken)
    outgrown = {key: time for key, (time, among) in scored.items() if among and size >= 2 * among}
    for start, end in periods(list(outgrown.values())):
        scored |= archive.scored_between(earlier(start, WINDOW), end + WINDOW)

    profiles, keys = {}, {}
    for profile, own_keys in archive.analyse_waiting(taken):
        profiles[profile.id], keys[profile.id] = profile, own_keys
    copies = match_copies(archive, keys)
    profiles.update((profile.id, profile) for profile in archive.scored_profiles(scored))
    spare = copies.spare | {key for key, (_, among) in scored.items() if among == 0}
    return Batch(taken, list(outgrown), profiles, copies, spare)


def earlier(time: datetime, span: timedelta) -> datetime:
    """Some feeds write the year 1 for "no date", and nothing comes before it."""
    return time - min(span, time - datetime.min.replace(tzinfo=UTC))


def periods(times: Sequence[datetime]) -> list[tuple[datetime, datetime]]:
    """Stretches no longer than a window that cover the times, newest first."""
    periods: list[tuple[datetime, datetime]] = []
    for time in sorted(times, reverse=True):
        if periods and periods[-1][1] - time <= WINDOW:
            periods[-1] = (time, periods[-1][1])
        else:
            periods.append((time, time))
    return periods
