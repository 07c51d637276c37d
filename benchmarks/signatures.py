"""Plain shingles against SpotSigs, as evidence that two texts are one article.

Usage: python benchmarks/signatures.py SHARED_FOLDER

Copies and near misses are made from the real pages in data/pages. The labelled days in data/stories
show how many real summaries each signature can speak for at all.
"""

import gzip
import json
import random
import sys
from collections import defaultdict
from itertools import permutations
from pathlib import Path

import lxml.html
import trafilatura

from aggregator.comsemrel import STOP_WORDS
from aggregator.grouping.copies.checks import MIN_CONTAINMENT, MIN_RESEMBLANCE, MIN_WORDS
from aggregator.grouping.copies.shingles import plain_words, shingles

STOPS = {word.encode() for word in STOP_WORDS}
FRAME_WORDS = 150
ENOUGH_SIGNATURES = 4


def plain(words):
    return set(shingles(words).tolist())


def spot_sigs(words):
    """Each stop word with the next two content words."""
    return {
        (word, *[each for each in words[at + 1 : at + 12] if each not in STOPS][:2])
        for at, word in enumerate(words)
        if word in STOPS
    }


def is_copy(a, b):
    if min(len(a), len(b)) < ENOUGH_SIGNATURES:
        return False
    return len(a & b) >= min(MIN_RESEMBLANCE * len(a | b), MIN_CONTAINMENT * min(len(a), len(b)))


def core_and_frame(path):
    html = gzip.decompress(path.read_bytes())
    core = plain_words(trafilatura.extract(html, include_comments=False) or "")
    links = lxml.html.fromstring(html).xpath("//a//text()")
    return core, plain_words(" ".join(links))[:FRAME_WORDS]


def cases(pages):
    rng = random.Random(1)
    for (core, frame), (other_core, other_frame) in permutations(pages, 2):
        edited = [word if rng.random() > 0.05 else rng.choice(other_core) for word in core]
        yield "Copy: 5% of words changed", core, edited
        yield (
            "Copy: the first 25 words, one changed",
            core,
            [*core[:12], rng.choice(other_core), *core[13:25]],
        )
        yield "Copy: 200 words in two sites' navigation", frame + core[:200], other_frame + core[:200]
        yield "No copy: two articles", core, other_core
        yield "No copy: 30 words each in one site's navigation", frame + core[:30], frame + other_core[:30]


def main(shared):
    pages = [core_and_frame(path) for path in sorted((shared / "data/pages").glob("*.html.gz"))]
    results = defaultdict(list)
    for name, a, b in cases([page for page in pages if len(page[0]) >= 200]):
        results[f"{name}; taken for a copy"].append(
            [is_copy(sign(a), sign(b)) for sign in (plain, spot_sigs)]
        )
    for day in ("us-2026", "german-2026"):
        for line in (shared / f"data/stories/{day}.jsonl").read_text("utf-8").splitlines():
            if len(words := plain_words(json.loads(line)["summary"])) >= MIN_WORDS:
                usable = [len(sign(words)) >= ENOUGH_SIGNATURES for sign in (plain, spot_sigs)]
                results[f"Summaries of {day} with enough signatures"].append(usable)
    print("| Case | Shingles | SpotSigs |\n|---|---|---|")
    for name, rows in results.items():
        print(f"| {name} |", *(f"{sum(column) / len(column):.0%} |" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
