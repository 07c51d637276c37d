"""One article in several feeds, found by address or by text at any distance in time.

Each item has a few integer fingerprints. Items that share one are candidates, and are then checked.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from typing import NamedTuple, Protocol

import numpy as np

from aggregator.grouping.copies.checks import MIN_WORDS, Candidate, same_address, same_text
from aggregator.grouping.copies.shingles import (
    RELATED,
    exact_key,
    minhash_keys,
    plain_words,
    shingles,
    title_overlap,
)
from aggregator.grouping.copies.url_rules import RulesByHost, UrlRule, rules_hold, suggested_rules
from aggregator.grouping.documents import Document
from aggregator.grouping.urls import canonical_url
from aggregator.values import Pair, PairKind

MAX_HOLDERS = 64  # items indexed under one fingerprint; later ones are still compared with these
PAIRS_OF_A_SPARE = 4  # one of those later ones needs no more, and no scores: its copies speak for it
_BOILERPLATE_AT = 3  # items of one feed under one text fingerprint


class CopyArchive(Protocol):
    @property
    def rules(self) -> RulesByHost: ...
    def holders_of(self, keys: Iterable[int]) -> Mapping[int, Sequence[int]]: ...
    def documents(self, ids: Iterable[int]) -> Iterable[Document]: ...
    def recent_urls(self, sources: set[str]) -> Iterable[tuple[str, str]]:
        """The URL and title of some of these feeds' items."""


class Copies(NamedTuple):
    pairs: list[Pair]
    keys: dict[int, Sequence[int]]  # to index each new item under
    rules: set[UrlRule]  # learned from these copies
    spare: set[int]


def fingerprints(document: Document, rules: RulesByHost) -> Sequence[int]:
    """Keys for the item's addresses and, if it has enough text, for that text and its title."""
    candidate = Candidate(document, rules)
    keys = set(map(_address_key, candidate.addresses))
    if len(candidate.words) >= MIN_WORDS:
        keys.update(minhash_keys(shingles(candidate.words)))
        if title := plain_words(document.title):
            keys.add(exact_key(b" ".join(title)))
    return array("q", keys)  # an eighth of a set's size


def match_copies(archive: CopyArchive, keys: Mapping[int, Sequence[int]]) -> Copies:
    """`keys` are the new items' fingerprints."""
    shared = _shared(archive, keys)
    documents = {document.id: document for document in archive.documents(set().union(*shared.values()))}
    pairs, spare = _find_copies(keys, shared, documents, archive.rules)
    indexed = dict(keys)
    for key, ids in shared.items():
        for item_id in indexed.keys() & ids[MAX_HOLDERS:]:
            indexed[item_id] = [each for each in indexed[item_id] if each != key]
    return Copies(pairs, indexed, _learn_rules(pairs, documents, archive), spare)


def _shared(archive: CopyArchive, keys: Mapping[int, Sequence[int]]) -> dict[int, list[int]]:
    """Each fingerprint of the new items that several have, with its earlier holders and then the new ones."""
    distinct, uses = np.unique(np.fromiter(chain.from_iterable(keys.values()), np.int64), return_counts=True)
    holders, repeated = archive.holders_of(map(int, distinct)), set(distinct[uses > 1].tolist())
    buckets: dict[int, list[int]] = {}
    for item_id, own in keys.items():
        for key in own:
            if key in repeated or key in holders:
                if key not in buckets:
                    buckets[key] = [held for held in holders.get(key, ()) if held not in keys]
                buckets[key].append(item_id)
    return {key: ids for key, ids in buckets.items() if len(ids) > 1}


def _find_copies(
    new: Collection[int],
    shared: Mapping[int, Sequence[int]],
    documents: Mapping[int, Document],
    rules: RulesByHost,
) -> tuple[list[Pair], set[int]]:
    """The copies that involve a new item, and the spare ones among those items."""
    candidates = {each: Candidate(document, rules) for each, document in documents.items()}
    addresses = {_address_key(address): address for each in candidates.values() for address in each.addresses}
    wanted = {each: PAIRS_OF_A_SPARE for ids in shared.values() for each in ids[MAX_HOLDERS:]}
    found: dict[tuple[int, int], Pair] = {}
    unlike: set[tuple[int, int]] = set()
    for key, ids in sorted(shared.items(), key=lambda bucket: (bucket[0] not in addresses, bucket[0])):
        address = addresses.get(key)
        reused = bool(address) and _is_reused([documents[each] for each in ids[:MAX_HOLDERS]])
        uses = Counter(documents[each].source for each in ids)
        usable = [each for each in ids if address or uses[documents[each].source] < _BOILERPLATE_AT]
        for later, holders in _earlier_holders(usable, new):
            for holder in holders:
                ends = min(holder, later), max(holder, later)
                if wanted.get(later) == 0:
                    break
                if ends in found or ends in unlike:
                    continue
                a, b = candidates[ends[0]], candidates[ends[1]]
                if pair := same_address(a, b, address, reused=reused) if address else same_text(a, b):
                    found[ends] = pair
                    if later in wanted:
                        wanted[later] -= 1
                elif not address:
                    unlike.add(ends)
    return [found[ids] for ids in sorted(found)], {each for each, left in wanted.items() if not left}


def _learn_rules(copies: list[Pair], documents: Mapping[int, Document], archive: CopyArchive) -> set[UrlRule]:
    """URL rules that text copies suggest and that hold."""
    sources: dict[frozenset[UrlRule], set[str]] = defaultdict(set)
    for pair in copies:
        if pair.kind is PairKind.SAME_TEXT:
            first, second = documents[pair.first], documents[pair.second]
            if rules := suggested_rules(canonical_url(first.url), canonical_url(second.url)):
                sources[rules] |= {first.source, second.source}
    return {
        rule
        for rules, feeds in sources.items()
        if rules_hold(rules, ((canonical_url(url), title) for url, title in archive.recent_urls(feeds)))
        for rule in rules
    }


class CopyIndex:
    """The fingerprints of everything added so far, in memory. The worker keeps the same in the database."""

    def __init__(self) -> None:
        self._documents: dict[int, Document] = {}
        self._holders: dict[int, list[int]] = defaultdict(list)
        self.rules: dict[str, set[UrlRule]] = defaultdict(set)

    def add(self, documents: Sequence[Document]) -> list[Pair]:
        """Index a batch, and return its copies among itself and the earlier batches."""
        self._documents.update((document.id, document) for document in documents)
        copies = match_copies(self, {each.id: fingerprints(each, self.rules) for each in documents})
        self.keep(copies)
        return copies.pairs

    def keep(self, copies: Copies) -> None:
        for item_id, keys in copies.keys.items():
            for key in keys:
                self._holders[key].append(item_id)
        for rule in copies.rules:
            self.rules[rule.host].add(rule)

    def holders_of(self, keys: Iterable[int]) -> Mapping[int, list[int]]:
        return self._holders

    def documents(self, ids: Iterable[int]) -> list[Document]:
        return [self._documents[key] for key in ids]

    def recent_urls(self, sources: set[str]) -> list[tuple[str, str]]:
        return [(each.url, each.title) for each in self._documents.values() if each.source in sources]


def _address_key(address: str) -> int:
    return exact_key(b"//" + address.encode(errors="replace"))


def _earlier_holders(ids: list[int], new: Collection[int]) -> Iterator[tuple[int, list[int]]]:
    """All spare copies meet at the first two. The rest take turns, so that losing those parts nothing."""
    for position, later in enumerate(ids):
        if later in new:
            end = min(position, MAX_HOLDERS)
            first, rest = ids[: min(end, 2)], ids[2:end]
            turn = position % (len(rest) or 1)
            yield later, first + rest[turn:] + rest[:turn]


def _is_reused(holders: Sequence[Document]) -> bool:
    titles: dict[str, set[str]] = defaultdict(set)
    for holder in holders:
        titles[holder.source].add(holder.title)
    return any(
        len(own) > 3 or any(title_overlap(a, b) < RELATED for a, b in combinations(own, 2))
        for own in titles.values()
    )
