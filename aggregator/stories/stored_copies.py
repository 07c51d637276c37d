"""Finding a batch's copies through the fingerprints in the database."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from aggregator.grouping.copies.finding import MAX_HOLDERS, admit, find_copies, learn_rules
from aggregator.grouping.copies.url_rules import RulesByHost, UrlPart, UrlRule
from aggregator.store.engine.database import Connection
from aggregator.store.grouping.fingerprints import holders_of, list_url_rules, recent_urls
from aggregator.stories.documents import load_documents
from aggregator.values import Pair


class Copies(NamedTuple):
    pairs: list[Pair]
    keys: dict[int, set[int]]  # to index each new item under
    rules: set[UrlRule]  # learned from these copies


def load_url_rules(db: Connection) -> RulesByHost:
    rules = defaultdict(list)
    for host, part, name in list_url_rules(db):
        rules[host].append(UrlRule(host, UrlPart(part), name))
    return rules


def match_copies(db: Connection, keys: Mapping[int, set[int]], rules: RulesByHost) -> Copies:
    """`keys` are the new items' fingerprints."""
    buckets = admit(keys, holders_of(db, set().union(*keys.values())))
    involved = {item_id for ids in buckets.values() if len(ids) > 1 for item_id in ids}
    documents = {document.id: document for document in load_documents(db, involved)}
    pairs = find_copies(keys, buckets, documents, rules)
    indexed = dict(keys)
    for key, ids in buckets.items():
        for item_id in ids[MAX_HOLDERS:]:
            if item_id in indexed:
                indexed[item_id] = indexed[item_id] - {key}
    return Copies(
        pairs, indexed, learn_rules(pairs, documents, lambda feeds: recent_urls(db, map(int, feeds)))
    )
