"""Following a page that has no feed. Such a feed is its user's own, so a selector affects nobody else."""

from dataclasses import dataclass, replace
from datetime import datetime

from aggregator.errors import FeedError, InputError
from aggregator.feeds.addresses import feed_address
from aggregator.feeds.document import ParsedFeed
from aggregator.feeds.scraping.items import without_code
from aggregator.feeds.scraping.paths import check_recipe
from aggregator.feeds.scraping.proposals import Proposal, propose
from aggregator.feeds.urls import without_credentials
from aggregator.fetch.client import fetcher_for
from aggregator.fetch.messages import PAGE_TYPES, Access, Reply, Request, is_same_server
from aggregator.library.access import feed_of, may_fetch_private, stored_access, with_credentials_of
from aggregator.library.change_address import change_address
from aggregator.library.following import subscribe
from aggregator.pages.markup import MAX_PAGE_BYTES, parse_page
from aggregator.polling.parsers import Parsers
from aggregator.polling.record import record_success
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Database
from aggregator.values.recipes import Recipe


@dataclass(frozen=True, slots=True)
class Trial:
    request: Request
    reply: Reply
    recipe: Recipe
    found: ParsedFeed | FeedError
    proposals: list[Proposal]


def try_page(
    database: Database, settings: Settings, user: User, address: str, recipe: Recipe, editing: int | None
) -> Trial:
    """With no selector for the items, the likeliest is tried. `editing` is the subscription, if any."""
    request = _request(database, user, address, editing)
    if recipe.items:
        check_recipe(recipe)
    reply = fetcher_for(settings).fetch(request).require_success()
    proposals = propose(without_code(parse_page(reply.body, reply.headers.get("content-type", ""))))
    if not recipe.items and not proposals:
        nothing = "No list of articles was found. If a script draws it, this page cannot be followed."
        return Trial(request, reply, recipe, FeedError(nothing), [])
    recipe = recipe if recipe.items else recipe._replace(items=proposals[0].selector)
    with Parsers() as parsers:
        return Trial(request, reply, recipe, parsers.scrape(*reply.document, recipe).result(), proposals)


def follow_page(
    database: Database,
    settings: Settings,
    user: User,
    trial: Trial,
    now: datetime,
    *,
    folder: str,
    editing: int | None,
) -> int:
    """Keep a trial's recipe and its items. Returns the subscription's id."""
    if isinstance(trial.found, FeedError):
        raise trial.found
    request = trial.request
    with database.write() as db:
        if editing:
            change_address(db, user, editing, request.url, now)
        made = subscribe(
            db,
            user.id,
            request.url,
            now,
            folder=folder,
            allow_private=may_fetch_private(user),
            access=stored_access(request.access),
            recipe=trial.recipe,
        )
        record_success(db, settings, feed_of(db, user.id, made.id), trial.reply, trial.found, now)
    return made.id


def _request(database: Database, user: User, address: str, editing: int | None) -> Request:
    url = feed_address(address)
    if not url:
        raise InputError("That is not a web address. Give one like https://example.org/news.")
    request = Request(
        without_credentials(url),
        may_fetch_private(user),
        PAGE_TYPES,
        access=with_credentials_of(url, Access()),
        max_bytes=MAX_PAGE_BYTES,
        interactive=True,
    )
    if editing:
        with database.read() as db:
            feed = feed_of(db, user.id, editing)
        if feed.access and is_same_server(feed.url, url):
            return replace(request, access=with_credentials_of(url, Access(**feed.access)))
    return request
