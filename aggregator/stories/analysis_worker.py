"""Items' profiles and fingerprints, and a child process that makes them for the items that it is sent."""

from collections.abc import Iterable, Sequence

from aggregator.grouping.copies.finding import fingerprints
from aggregator.grouping.copies.url_rules import rules_by_host
from aggregator.grouping.documents import Document
from aggregator.grouping.text.profiles import Profile, analyse
from aggregator.processes.limits import lower_priority
from aggregator.processes.pool import answer_calls
from aggregator.values import Method


def analyse_each(
    documents: Iterable[Document], method: Method, url_rules: Iterable[tuple[str, str, str]]
) -> dict[int, tuple[Profile, Sequence[int]]]:
    rules = rules_by_host(url_rules)
    return {each.id: (analyse(each, method), fingerprints(each, rules)) for each in documents}


if __name__ == "__main__":
    lower_priority()
    answer_calls(analyse_each)
