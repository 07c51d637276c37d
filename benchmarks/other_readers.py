"""How many of a reader's hidden feeds come back among the first ten suggestions, beside plain popularity.

    python benchmarks/other_readers.py FOLDER

The folder holds OPML files. They are first taken as readers themselves. Then each of their folders of ten or
more feeds is taken as a subject, and readers are simulated: three subjects each, twenty draws from each
subject, and five feeds at random. Subjects and feeds are drawn by Zipf's law. Nobody stars anything.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import TypeVar

from aggregator.discovery.readers.admission import is_plain_address
from aggregator.discovery.readers.pool import feed_key
from aggregator.discovery.readers.scoring import GROUP, Audience, score_feeds
from aggregator.feeds.opml import read_feed_list

T = TypeVar("T")

HIDDEN = 5
READERS = 900  # for each size of server
FIRST_SEED = 1000  # the score was chosen on lower ones


def zipf(random: Random, ranked: list[T], draws: int) -> list[T]:
    return random.choices(ranked, [1 / place for place in range(1, len(ranked) + 1)], k=draws)


def simulate(subjects: list[list[str]], size: int, random: Random) -> list[set[str]]:
    ranked = [random.sample(feeds, len(feeds)) for feeds in random.sample(subjects, len(subjects))]
    return [
        {feed for subject in zipf(random, ranked, 3) for feed in zipf(random, subject, 20)}
        | {random.choice(random.choice(ranked)) for _ in range(5)}
        for _ in range(size)
    ]


def recovered(readers: list[set[str]], random: Random) -> Counter[str]:
    found: Counter[str] = Counter()
    for reader in readers:
        hidden = set(random.sample(sorted(reader), HIDDEN))
        own, followers = reader - hidden, defaultdict[str, int](int)
        for place, other in enumerate(each for each in readers if each is not reader):
            for feed in other:
                followers[feed] |= 1 << place
        scored = score_feeds(dict.fromkeys(own, 1), {feed: Audience(who) for feed, who in followers.items()})
        allowed = sorted(feed for feed in followers.keys() - own if followers[feed].bit_count() >= GROUP)
        popular = sorted(allowed, key=lambda feed: -followers[feed].bit_count())
        found["hidden"] += HIDDEN
        found["suggested"] += len(hidden & {each.feed for each in scored[:10]})
        found["popularity"] += len(hidden.intersection(popular[:10]))
        found["followed by three"] += len(hidden.intersection(allowed))
    return found


def report(name: str, found: Counter[str]) -> None:
    hidden = found.pop("hidden")
    print(f"{name}, {hidden} hidden:", ", ".join(f"{key} {n / hidden:.1%}" for key, n in found.items()))


def main(folder: Path) -> None:
    lists = [read_feed_list(path.read_bytes()).feeds for path in sorted(folder.glob("*.opml"))]
    addresses = {feed.url for listed in lists for feed in listed}
    print(f"{sum(map(is_plain_address, addresses))} of {len(addresses)} addresses may take part")
    real, folders = defaultdict(set), defaultdict(list)
    for number, listed in enumerate(lists):
        for feed in listed:
            if is_plain_address(feed.url):
                real[number].add(feed_key(feed.url))
                folders[number, feed.folder].append(feed_key(feed.url))
    readers = [feeds for feeds in real.values() if len(feeds) > HIDDEN]
    report(f"{len(readers)} real lists", recovered(readers, Random(FIRST_SEED)))
    subjects = [feeds for feeds in folders.values() if len(feeds) >= 10]
    for size in (10, 30, 100):
        found: Counter[str] = Counter()
        for random in map(Random, range(FIRST_SEED, FIRST_SEED + READERS // size)):
            found.update(recovered(simulate(subjects, size, random), random))
        report(f"{size} simulated readers", found)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
