"""A user's rules, and the entries that they are tried on and flag."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from aggregator.errors import InputError, NotFoundError
from aggregator.search.rules import Action, Condition, Field, Rule, finder
from aggregator.store.engine.batches import id_batches
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.outputs.destinations import get_destination
from aggregator.store.reading.settle import settle
from aggregator.store.reading.tags import tag_name
from aggregator.store.tables.entries import entries
from aggregator.store.tables.rules import rules

MAX_RULES = 200


def list_rules(db: Connection, user_id: int) -> list[Rule]:
    return [_rule(row) for row in db.execute(select(rules).filter_by(user_id=user_id).order_by(rules.c.id))]


def get_rule(db: Connection, user_id: int, rule_id: int) -> Rule:
    for rule in list_rules(db, user_id):
        if rule.id == rule_id:
            return rule
    raise NotFoundError("You have no such rule.")


def save_rule(db: Connection, user_id: int, rule: Rule) -> Rule:
    """Add a rule, or replace the one with its id, which also switches that one on again."""
    condition = rule.condition
    finder(condition.pattern, condition.is_regex)
    old = get_rule(db, user_id, rule.id) if rule.id else None
    # A rule may stay with a feed that was left.
    if condition.subscription_id and not (old and old.condition.subscription_id == condition.subscription_id):
        get_subscription(db, user_id, condition.subscription_id)
    tag = tag_name(rule.tag) if rule.action is Action.TAG else ""
    values = asdict(condition) | {"action": rule.action, "tag": tag, "problem": ""}
    sends = rule.action is Action.SEND
    values["destination_id"] = get_destination(db, user_id, rule.destination_id).id if sends else None
    if old:
        change = update(rules).filter_by(id=old.id).values(values)
        return _rule(db.execute(change.returning(rules)).one())
    if len(list_rules(db, user_id)) >= MAX_RULES:
        raise InputError(f"You can have up to {MAX_RULES} rules. One rule can list many words.")
    return _rule(db.execute(insert(rules).values(user_id=user_id, **values).returning(rules)).one())


def delete_rule(db: Connection, user_id: int, rule_id: int) -> Rule:
    rule = get_rule(db, user_id, rule_id)
    db.execute(delete(rules).filter_by(id=rule.id))
    return rule


def switch_off_rule(db: Connection, rule_id: int, problem: str) -> None:
    db.execute(update(rules).filter_by(id=rule_id).values(problem=problem))


def _rule(row: Row[*tuple[Any, ...]]) -> Rule:
    condition = Condition(Field(row.field), row.pattern, row.is_regex, row.negated, row.subscription_id)
    return Rule(condition, Action(row.action), row.tag, row.id, row.problem, row.destination_id)


def newest_entry_ids(
    db: Connection,
    user_id: int,
    subscription_id: int | None = None,
    *,
    hidden_only: bool = False,
    limit: int | None = None,
) -> Sequence[int]:
    """The last to arrive first."""
    query = select(entries.c.id).filter_by(user_id=user_id).order_by(entries.c.id.desc()).limit(limit)
    if subscription_id is not None:
        query = query.filter_by(subscription_id=subscription_id)
    return db.scalars(query.where(entries.c.hidden) if hidden_only else query).all()


def flag_entries(db: Connection, user_id: int, entry_ids: Iterable[int], **flags: bool) -> None:
    """Set `hidden`, `skipped` or `imported`. `entry_ids` must be this user's."""
    for batch in id_batches(entry_ids):
        change = update(entries).where(entries.c.id.in_(batch)).values(**flags)
        settle(db, user_id, db.scalars(change.returning(entries.c.story_id)).all())
