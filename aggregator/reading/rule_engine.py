"""Finding the entries that a rule matches, and doing to them what it says."""

import time
from collections.abc import Sequence
from datetime import datetime

from aggregator.errors import InputError
from aggregator.search.rules import Action, Condition, Field, Rule, SlowRuleError, finder
from aggregator.store.engine.database import Connection
from aggregator.store.items.categories import load_categories
from aggregator.store.items.items import load_bodies
from aggregator.store.outputs.destinations import add_picks
from aggregator.store.reading.read_state import star_entries
from aggregator.store.reading.rules import flag_entries, list_rules, switch_off_rule
from aggregator.store.reading.stories import Entry
from aggregator.store.reading.tags import add_tag
from aggregator.values.destinations import Reason

# Processor time for one rule. An ordinary one needs well under a millisecond for an item.
GRACE_SECONDS = 0.5
SECONDS_PER_ITEM = 0.005
# All of a user's rules together get this many times as much.
ALLOWANCES = 10


def matching(
    db: Connection, condition: Condition, among: Sequence[Entry], texts: dict[int, str] | None = None
) -> list[Entry]:
    """Raises SlowRuleError rather than hold others up. `texts` keeps items' texts between calls."""
    holds_pattern = finder(condition.pattern, condition.is_regex)
    among = [entry for entry in among if condition.subscription_id in (None, entry.subscription_id)]
    texts = {} if texts is None else texts
    if condition.field is Field.TEXT:
        bodies = load_bodies(db, (entry.item_id for entry in among if entry.item_id not in texts))
        texts.update((item_id, body.text) for item_id, body in bodies.items())
    wants_categories = condition.field in (Field.CATEGORY, Field.DETAILS)
    categories = load_categories(db, (entry.item_id for entry in among if wants_categories))
    found = []
    deadline = time.thread_time() + GRACE_SECONDS
    for entry in among:
        if any(map(holds_pattern, _values(entry, condition.field, texts, categories))) != condition.negated:
            found.append(entry)
        deadline += SECONDS_PER_ITEM
        if time.thread_time() > deadline:
            raise SlowRuleError
    return found


def apply_rules(db: Connection, user_id: int, arrived: Sequence[Entry], now: datetime) -> None:
    """Run all of a user's rules. One that fails is switched off, so that the items are still stored."""
    texts: dict[int, str] = {}
    seconds: dict[int, float] = {}
    for rule in list_rules(db, user_id):
        if rule.problem:
            continue
        if seconds and sum(seconds.values()) > ALLOWANCES * (GRACE_SECONDS + SECONDS_PER_ITEM * len(arrived)):
            switch_off_rule(db, max(seconds, key=seconds.__getitem__), str(SlowRuleError()))
            return
        started = time.thread_time()
        try:
            matched = matching(db, rule.condition, arrived, texts)
        except InputError as error:
            switch_off_rule(db, rule.id, str(error))
        else:
            carry_out(db, user_id, rule, [entry.id for entry in matched], now)
        seconds[rule.id] = time.thread_time() - started


def carry_out(db: Connection, user_id: int, rule: Rule, entry_ids: Sequence[int], now: datetime) -> None:
    """`entry_ids` must be this user's."""
    match rule.action:
        case Action.MUTE:
            flag_entries(db, user_id, entry_ids, hidden=True)
        case Action.READ:
            flag_entries(db, user_id, entry_ids, skipped=True)
        case Action.STAR:
            star_entries(db, user_id, entry_ids, now)
        case Action.TAG:
            add_tag(db, user_id, entry_ids, rule.tag)
        case Action.SEND if rule.destination_id:
            add_picks(db, user_id, rule.destination_id, entry_ids, Reason.RULE)


def _values(
    entry: Entry, field: Field, texts: dict[int, str], categories: dict[int, list[str]]
) -> tuple[str, ...]:
    match field:
        case Field.TITLE:
            return (entry.title,)
        case Field.TEXT:
            return entry.title, texts[entry.item_id]
        case Field.AUTHOR:
            return (entry.author,)
        case Field.CATEGORY:
            return tuple(categories.get(entry.item_id, ()))
        case Field.URL:
            return (entry.url,)
        case Field.DETAILS:
            return entry.title, entry.author, entry.url, *categories.get(entry.item_id, ())
        case Field.FEED:
            return entry.source, entry.feed_url
