"""Items' profiles and fingerprints, which are half the cost of grouping and can be made on every core.

As a program, this is a child in the pool.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import islice

from aggregator.grouping.copies.finding import fingerprints
from aggregator.grouping.copies.url_rules import RulesByHost
from aggregator.grouping.documents import Document
from aggregator.grouping.text.profiles import Profile, analyse, pack, unpack
from aggregator.processes.pool import Pool, answer_calls
from aggregator.values import Method

ITEMS_PER_CHILD = 1500  # fewer are done before a child has started and filled its caches
_MAX_CHILDREN = 4
_ITEMS_PER_CALL = 100

_Packed = list[tuple[bytes, Sequence[int]]]


def analyse_all(
    documents: Iterable[Document], count: int, method: Method, rules: RulesByHost, cores: int
) -> Iterator[tuple[Profile, Sequence[int]]]:
    """In the order given. `count` is how many documents there are."""
    size = min(cores, _MAX_CHILDREN, count // ITEMS_PER_CHILD)
    if size < 2:
        yield from ((analyse(each, method), fingerprints(each, rules)) for each in documents)
        return
    remaining = iter(documents)
    calls: deque[tuple[list[Document], Future[_Packed | None]]] = deque()
    with Pool[_Packed | None](__name__, size, lambda _error: None) as pool:
        while (some := list(islice(remaining, _ITEMS_PER_CALL))) or calls:
            if some:
                calls.append((some, pool.call(some, method, rules)))
            if not some or len(calls) > 4 * size:
                sent, answer = calls.popleft()
                # What a child fails at is done here, where an error is seen.
                results = answer.result() or _packed(sent, method, rules)
                for document, (data, keys) in zip(sent, results, strict=True):
                    profile = unpack(data, document.id, document.source, document.published, method)
                    assert profile
                    yield profile, keys


def _packed(documents: Sequence[Document], method: Method, rules: RulesByHost) -> _Packed:
    return [(pack(analyse(each, method)), fingerprints(each, rules)) for each in documents]


if __name__ == "__main__":
    answer_calls(_packed)
