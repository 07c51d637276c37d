"""A query's filters, such as `feed:` and `is:`, as conditions on entries."""

from collections import defaultdict
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Connection, and_, exists, false, or_, select

from aggregator.clock import utc_now
from aggregator.search.dates import period
from aggregator.search.query import DATES, Filter, alternatives
from aggregator.search.terms import pattern_for, terms_for
from aggregator.search.words import fold
from aggregator.store.accounts.users import get_user
from aggregator.store.feeds.subscriptions import SOURCE_TITLE
from aggregator.store.items.categories import has_category
from aggregator.store.reading.tags import list_tags
from aggregator.store.tables.entries import entries, entry_tags
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import folders, subscriptions


def filter_conditions(db: Connection, user_id: int, filters: Sequence[Filter]) -> list[ColumnElement[bool]]:
    """All must hold, but only one of those that OR joins, or of several feeds, folders or authors."""
    conditions, places = [], defaultdict(list)
    for group in alternatives(filters):
        condition = or_(*(_signed_condition(db, user_id, each) for each in group))
        name = group[0].name
        if name in ("feed", "folder", "author") and all(
            each.name == name and not each.negated for each in group
        ):
            places[name].append(condition)
        else:
            conditions.append(condition)
    return conditions + [or_(*choices) for choices in places.values()]


def _signed_condition(db: Connection, user_id: int, wanted: Filter) -> ColumnElement[bool]:
    condition = _condition(db, user_id, wanted)
    return ~condition if wanted.negated else condition


def _condition(db: Connection, user_id: int, wanted: Filter) -> ColumnElement[bool]:
    if wanted.name == "is":
        return _state(user_id, wanted.value)
    if wanted.name == "author":
        return _by_author(db, wanted.value)
    if wanted.name == "category":
        return has_category(entries.c.item_id, wanted.value)
    if wanted.name in DATES:
        return _published(wanted, get_user(db, user_id).preferences.time_zone)
    value = fold(wanted.value)
    if wanted.name == "tag":
        names = [tag.name for tag in list_tags(db, user_id) if fold(tag.name) == value]
        tagged = entry_tags.c.user_id == user_id, entry_tags.c.tag.in_(names)
        return _story_has(entries.c.id.in_(select(entry_tags.c.entry_id).where(*tagged)))
    return (entries.c.subscription_id + 0).in_(sources_named(db, user_id, wanted))


def sources_named(db: Connection, user_id: int, wanted: Filter) -> list[int]:
    """The subscriptions that `feed:` or `folder:` names, with those that were left, whose stars remain."""
    value = fold(wanted.value)
    sources = db.execute(
        select(subscriptions.c.id, SOURCE_TITLE, feeds.c.url, folders.c.name)
        .select_from(subscriptions.join(feeds).outerjoin(folders))
        .where(subscriptions.c.user_id == user_id)
    )
    if wanted.name == "feed":
        return [key for key, title, url, _ in sources if value in fold(title) or value in fold(url)]
    return [key for key, _, _, folder in sources if folder and f"/{value}/" in f"/{fold(folder)}/"]


def _by_author(db: Connection, name: str) -> ColumnElement[bool]:
    """Bylines are matched here, since the databases fold case and accents differently."""
    pattern = pattern_for(terms_for(name, exact=True))
    bylines = db.scalars(select(items.c.author).where(items.c.author != "").distinct())
    theirs = [byline for byline in bylines if pattern.search(fold(byline))]
    return exists().where(items.c.id == entries.c.item_id, items.c.author.in_(theirs))


def _published(wanted: Filter, time_zone: str) -> ColumnElement[bool]:
    named = period(wanted.value, utc_now(), ZoneInfo(time_zone))
    if named is None:
        return false()
    since = entries.c.published_at >= named.start
    if wanted.name == "date":
        return since & (entries.c.published_at < named.end)
    return since if wanted.name == "after" else ~since


def _state(user_id: int, state: str) -> ColumnElement[bool]:
    if state == "starred":
        return _story_has(and_(entries.c.user_id == user_id, entries.c.starred_at.is_not(None)))
    if state == "muted":
        return entries.c.hidden | entries.c.muted
    unread = and_(entries.c.story_unread, ~entries.c.hidden)
    return unread if state == "unread" else ~unread


def _story_has(member: ColumnElement[bool]) -> ColumnElement[bool]:
    """A star or a tag is on one entry, but the reader put it on the story."""
    return (entries.c.story_id + 0).in_(select(entries.c.story_id).where(member).correlate(None))
