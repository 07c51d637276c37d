"""One run of a move: feed by feed, and a page of items to a transaction, so that any break loses nothing."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import datetime

from aggregator.clock import utc_now
from aggregator.errors import AggregatorError, FetchError, InputError, NotFoundError, StorageError
from aggregator.feeds.addresses import feed_address
from aggregator.feeds.document import RawText
from aggregator.feeds.identity import digest
from aggregator.feeds.titles import plain_title
from aggregator.feeds.urls import absolute_url, without_credentials
from aggregator.fetch.client import Fetcher, fetcher_for
from aggregator.library.access import may_fetch_private
from aggregator.library.editing import change_subscription
from aggregator.library.moving.adopting import adopt_feed, notes_after_adding
from aggregator.library.moving.greader import GoogleReader
from aggregator.library.moving.history import store_items
from aggregator.library.moving.miniflux import Miniflux
from aggregator.library.moving.progress import lease_name
from aggregator.library.moving.remote import Remote, RemoteFeed, RemoteItem
from aggregator.processes.leases import leased
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection, Database
from aggregator.store.feeds.subscriptions import Subscription, get_subscription
from aggregator.store.items import moves
from aggregator.store.items.moves import Move, MovedFeed
from aggregator.values.moving import Login, ReaderKind

log = logging.getLogger(__name__)

# One feed that cannot be read is passed over; this many in a row mean that the reader is down.
_FAILURES_IN_A_ROW = 3


def begin_move(
    database: Database,
    settings: Settings,
    user: User,
    login: Login,
    *,
    afresh: bool = False,
    fetcher: Fetcher | None = None,
) -> "Run":
    """Sign in and list the feeds. If this raises, nothing was changed; if not, the run must be finished.

    `afresh` also brings back what the user has removed here since an earlier run.
    """
    login = replace(login, username=login.username.strip())
    remote = _sign_in(fetcher or fetcher_for(settings), user, login)
    with ExitStack() as lease:
        if not lease.enter_context(leased(database, settings, lease_name(user.id))):
            raise InputError("A move is under way. Wait for it to end.")
        with database.write() as db:
            move = _open(db, user, login, remote, afresh)
        return Run(database, user, remote, move, afresh, lease.pop_all())


def _sign_in(fetcher: Fetcher, user: User, login: Login) -> Remote:
    typed = login.address.strip().partition("#")[0].partition("?")[0]
    address = without_credentials(absolute_url(typed if "://" in typed else f"https://{typed}")).rstrip("/")
    if not address:
        raise InputError(
            "Give the address at which you open the other reader, such as https://rss.example.org."
        )
    if not login.password:
        raise InputError("Give your password for the other reader.")
    reader = Miniflux if login.kind is ReaderKind.MINIFLUX else GoogleReader
    try:
        return reader(fetcher, replace(login, address=address), may_fetch_private(user))
    except FetchError as error:
        raise InputError(f"Could not sign in at {address}. {error}") from None


def _open(db: Connection, user: User, login: Login, remote: Remote, afresh: bool) -> Move:
    now, whose = utc_now(), (login.kind.value, remote.address, _one_line(remote.account))
    known = (
        each for each in moves.list_moves(db, user.id) if (each.kind, each.address, each.account) == whose
    )
    earlier = next(known, None)
    move = earlier or moves.add_move(db, user.id, *whose, now)
    if move.finished or afresh:
        moves.reopen_moved_feeds(db, move.id)
    if afresh:
        moves.forget_moved_items(db, move.id)
    if afresh or not earlier:
        left_out = [f"the filter “{line[:200]}”" for line in remote.filters.left_out]
        _note(db, move.id, notes_after_adding(db, user.id, "Your account", remote.filters.rules, left_out))
    start = {"feeds_listed": len(remote.feeds), "feeds_done": 0, "added": 0, "finished": False, "problem": ""}
    moves.update_move(db, move.id, now, by_key=not login.username, **start)
    return move


@dataclass(slots=True, repr=False)
class Run:
    database: Database
    user: User
    remote: Remote
    move: Move
    afresh: bool
    lease: ExitStack
    added: int = 0

    def finish(self, report: Callable[[int, int], None] = lambda done, total: None) -> None:
        """What went wrong is stored with the move. `report` is told how many of the feeds are in."""
        with self.lease:
            try:
                problem = self._bring_all(report)
            except FetchError as error:
                problem = str(error)
            with self.database.write() as db:
                _note(db, self.move.id, self.remote.notes)
                moves.update_move(db, self.move.id, utc_now(), finished=not problem, problem=problem)

    def finish_in_background(self) -> None:
        """In this process, since no other may learn the password."""

        def finish() -> None:
            try:
                self.finish()
            except AggregatorError as error:
                log.warning("A move from another reader stopped: %s", error)
                with suppress(StorageError), self.database.write() as db:
                    moves.update_move(db, self.move.id, utc_now(), problem=str(error))

        threading.Thread(target=finish, name="move", daemon=True).start()

    def _bring_all(self, report: Callable[[int, int], None]) -> str:
        problems, done, in_a_row = [], 0, 0
        for feed in self.remote.feeds:
            try:
                self._bring_feed(feed)
            except FetchError as error:
                problems.append(f"The items of “{_one_line(feed.listed.title)}” could not be read. {error}")
                if (in_a_row := in_a_row + 1) == _FAILURES_IN_A_ROW:
                    return str(error)
                continue
            done, in_a_row = done + 1, 0
            with self.database.write() as db:
                moves.update_move(db, self.move.id, utc_now(), feeds_done=done)
            report(done, len(self.remote.feeds))
        self._store(None, self.remote.stars_of_other_feeds())
        return " ".join(problems[:_FAILURES_IN_A_ROW])

    def _bring_feed(self, feed: RemoteFeed) -> None:
        """A new feed is paused until its history is in, or a poll would bring what was read as unread."""
        key = digest(feed.listed.url)
        with self.database.write() as db:
            moved = moves.find_moved_feed(db, self.move.id, key)
            if moved is None or (self.afresh and not self._followed(db, moved)):
                moved = self._follow(db, feed)
                moves.save_moved_feed(db, self.move.id, key, moved)
        if moved.done:
            return
        newest = self._store(moved, self.remote.items_of(feed))
        seen_until = max(filter(None, (newest, feed.seen_until)), default=None)
        with self.database.write() as db:
            followed = self._followed(db, moved)
            done = MovedFeed(followed.id if followed else None, held=False, done=True)
            moves.save_moved_feed(db, self.move.id, key, done)
            if followed and (moved.held or not followed.succeeded_at):
                moves.save_moved_feed(db, self.move.id, key, done, seen_until=seen_until)
            if followed and moved.held:
                change_subscription(db, self.user.id, followed.id, utc_now(), paused=False)

    def _follow(self, db: Connection, feed: RemoteFeed) -> MovedFeed:
        title, folder = _one_line(feed.listed.title), _one_line(feed.listed.folder)
        if not (url := feed_address(feed.listed.url)):
            _note(
                db,
                self.move.id,
                [f"“{title}” has no http or https address, so only its stars and labels came."],
            )
            return MovedFeed(None, held=False, done=False)
        listed = replace(feed.listed, url=url, title="" if title == feed.listed.url else title, folder=folder)
        adopted = adopt_feed(db, self.user, listed, utc_now(), hold=True)
        _note(db, self.move.id, adopted.notes)
        return MovedFeed(adopted.subscription_id, adopted.is_held, done=False)

    def _followed(self, db: Connection, moved: MovedFeed | None) -> Subscription | None:
        if moved and moved.subscription_id:
            with suppress(NotFoundError):
                return get_subscription(db, self.user.id, moved.subscription_id)
        return None

    def _store(self, feed: MovedFeed | None, pages: Iterable[list[RemoteItem]]) -> datetime | None:
        """Of a feed that is not followed, only what was starred or labelled. Returns the latest date."""
        dates: list[datetime] = []
        for page in pages:
            now = utc_now()
            dates += (at for item in page if (at := item.kept.item.published) and at <= now)
            with self.database.write() as db:
                followed = self._followed(db, feed)
                into = followed.id if followed else None
                wanted = [item for item in page if into or item.is_starred or item.kept.tags]
                self.added += store_items(db, self.move, into, wanted, now)
                moves.update_move(db, self.move.id, now, added=self.added)
        return max(dates, default=None)


def _note(db: Connection, move_id: int, notes: list[str]) -> None:
    if notes:
        merged = dict.fromkeys([*moves.get_move(db, move_id).notes, *notes])
        moves.update_move(db, move_id, utc_now(), notes=list(merged))


def _one_line(text: str) -> str:
    return plain_title(RawText(text, is_html=False))
