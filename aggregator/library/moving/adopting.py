"""Following a feed from another reader's list, with those of its settings that have a meaning here."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from aggregator.errors import InputError
from aggregator.feeds.opml import ListedFeed
from aggregator.feeds.urls import without_credentials
from aggregator.fetch.messages import Access
from aggregator.lazy import lazy
from aggregator.library.access import may_fetch_private, stored_access, with_credentials_of
from aggregator.library.editing import change_subscription
from aggregator.library.following import subscribe
from aggregator.library.moving.feed_settings import FeedSettings, translate_settings
from aggregator.search.rules import Rule
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscribing import subscription_at
from aggregator.store.links.selected_texts import save_selectors
from aggregator.store.reading.rules import list_rules, save_rule, switch_off_rule

if TYPE_CHECKING:
    from aggregator.fetch.access import check_access
    from aggregator.pages.selection import check_selectors
else:  # the server at rest does without httpx and lxml
    check_selectors = lazy("aggregator.pages.selection:check_selectors")
    check_access = lazy("aggregator.fetch.access:check_access")


class Adopted(NamedTuple):
    subscription_id: int
    is_new: bool
    is_held: bool  # paused only because the caller asked
    notes: list[str]


def adopt_feed(db: Connection, user: User, feed: ListedFeed, now: datetime, *, hold: bool = False) -> Adopted:
    """A feed that the user follows already keeps its settings."""
    url, wanted = without_credentials(feed.url), translate_settings(feed.settings)
    name = f"“{feed.title or url}”"
    known = subscription_at(db, user.id, url)
    if known and not known.removed:
        has_settings, wanted = wanted != FeedSettings(), FeedSettings()
        notes = [f"{name} was here already, and keeps the settings that it has."] if has_settings else []
    else:
        notes = []
    made = subscribe(
        db,
        user.id,
        url,
        now,
        title=feed.title,
        folder=feed.folder,
        allow_private=may_fetch_private(user),
        access=stored_access(with_credentials_of(feed.url, _access(wanted))),
        recipe=wanted.recipe,
        paused=hold or wanted.paused,
    )
    if wanted.full_text or wanted.preferred:
        change_subscription(db, user.id, made.id, now, full_text=wanted.full_text, preferred=wanted.preferred)
    if any(wanted.selectors):
        try:
            check_selectors(wanted.selectors)
            save_selectors(db, made.id, wanted.selectors)
        except InputError as error:
            wanted.left_out.append(f"its selectors for full text ({str(error).rstrip('.')})")
    rules = [
        replace(each, condition=replace(each.condition, subscription_id=made.id)) for each in wanted.rules
    ]
    notes += notes_after_adding(db, user.id, name, rules, wanted.left_out)
    return Adopted(made.id, made.is_new, made.is_new and hold and not wanted.paused, notes)


def notes_after_adding(
    db: Connection, user_id: int, whose: str, rules: Iterable[Rule], left_out: Iterable[str]
) -> list[str]:
    """Add those of the rules that the user lacks, and say what is missing."""
    notes, missing = [], list(left_out)
    for rule in rules:
        if any(
            (each.condition, each.action) == (rule.condition, rule.action) for each in list_rules(db, user_id)
        ):
            continue
        try:
            saved = save_rule(db, user_id, rule)
        except InputError as error:
            missing.append(f"the filter “{rule.condition.pattern[:200]}” ({str(error).rstrip('.')})")
            continue
        if rule.problem:
            switch_off_rule(db, saved.id, rule.problem)
            notes.append(f"{whose}: a filter for what to keep waits under Rules for you to check it.")
    if missing:
        notes.append(f"{whose} came without {'; '.join(dict.fromkeys(missing))}.")
    return notes


def _access(wanted: FeedSettings) -> Access:
    """Adds to `wanted.left_out` what cannot be sent."""
    headers = {}
    for name, value in wanted.headers.items():
        try:
            check_access(Access(headers={name: value}))
            headers[name] = value
        except InputError as error:
            wanted.left_out.append(f"one of its headers ({str(error).rstrip('.')})")
    return Access(wanted.username, wanted.password, headers)
