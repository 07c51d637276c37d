"""Rules against the items that are already stored. Matching never holds the turn to write."""

from datetime import datetime
from typing import NamedTuple

from aggregator.reading.rule_engine import carry_out, matching
from aggregator.search.rules import Action, Condition, Rule
from aggregator.store.engine.batches import batches
from aggregator.store.engine.database import Connection, Database
from aggregator.store.reading.rules import flag_entries, list_rules, newest_entry_ids
from aggregator.store.reading.stories import Entry, load_entries

PREVIEW_ITEMS = 2000


class Preview(NamedTuple):
    checked: int
    matched: list[Entry]  # newest first


def preview(db: Connection, user_id: int, condition: Condition) -> Preview:
    """What a condition matches among the last items to arrive."""
    recent = newest_entry_ids(db, user_id, condition.subscription_id, limit=PREVIEW_ITEMS)
    matched = matching(db, condition, load_entries(db, user_id, recent))
    return Preview(len(recent), sorted(matched, key=lambda entry: entry.published_at, reverse=True))


def apply_to_stored(database: Database, user_id: int, rule: Rule, now: datetime) -> int:
    """Returns how many items matched."""
    with database.read() as db:
        entry_ids = newest_entry_ids(db, user_id, rule.condition.subscription_id)
    count = 0
    for batch in batches(entry_ids):
        with database.read() as db:
            matched = [entry.id for entry in matching(db, rule.condition, load_entries(db, user_id, batch))]
        if matched:
            with database.write() as db:
                carry_out(db, user_id, rule, matched, now)
        count += len(matched)
    return count


def bring_back_unmuted(database: Database, user_id: int) -> int:
    """Show again the items that no rule mutes any more, and return how many."""
    with database.read() as db:
        hidden = newest_entry_ids(db, user_id, hidden_only=True)
        muting = [rule for rule in list_rules(db, user_id) if rule.action is Action.MUTE and not rule.problem]
    count = 0
    for batch in batches(hidden):
        texts: dict[int, str] = {}
        with database.read() as db:
            entries = load_entries(db, user_id, batch)
            muted = {entry.id for rule in muting for entry in matching(db, rule.condition, entries, texts)}
        if freed := [entry.id for entry in entries if entry.id not in muted]:
            with database.write() as db:
                flag_entries(db, user_id, freed, hidden=False)
        count += len(freed)
    return count
