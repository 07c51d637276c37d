import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aggregator.cli.invocation import JsonOption, UserOption, invocation, new_app
from aggregator.cli.output import print_json, print_table, printable, say
from aggregator.clock import iso_time, utc_now
from aggregator.errors import InputError, NotFoundError
from aggregator.feeds.addresses import feed_address
from aggregator.feeds.limits import MAX_LIST_MEGABYTES
from aggregator.fetch.messages import Access
from aggregator.lazy import lazy
from aggregator.library.access import set_access, stored_access
from aggregator.library.editing import change_subscription, unsubscribe
from aggregator.library.subscribe import Choice, add_feed, export_feeds, import_feeds
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import Subscription, list_subscriptions
from aggregator.textfiles import read_file

if TYPE_CHECKING:
    from aggregator.fetch.access import check_access
else:  # most of these commands do without httpx
    check_access = lazy("aggregator.fetch.access:check_access")

app = new_app("Subscribe to feeds, list them, and move them in and out.")

Feed = Annotated[str, typer.Argument(metavar="FEED", help="Its id or address, as `feeds list` shows them.")]
Username = Annotated[str, typer.Option(metavar="NAME", help="For a feed behind a password.")]
Password = Annotated[
    str | None,
    typer.Option(help="Asked for if left out, which keeps it from your shell's history."),
]
Headers = Annotated[
    list[str] | None,
    typer.Option("--header", metavar="'NAME: VALUE'", help="Sent with each request. Repeatable."),
]
Proxy = Annotated[str, typer.Option(metavar="URL", help="Fetch this feed through a proxy.")]


@app.command()
def add(
    context: typer.Context,
    address: Annotated[str, typer.Argument(metavar="URL", help="A feed, a site, a channel or a subreddit.")],
    folder: Annotated[str, typer.Option(help="The folder to put it in.")] = "",
    title: Annotated[str, typer.Option(help="In place of the feed's own title.")] = "",
    pick: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which, if the site has several.")
    ] = None,
    username: Username = "",
    password: Password = None,
    headers: Headers = None,
    proxy: Proxy = "",
    user: UserOption = None,
) -> None:
    """Subscribe to a feed, or to the one behind a site's address."""
    call = invocation(context)
    reader = replace(call.user(user), is_admin=True)  # the command line acts as the administrator
    follow = partial(
        add_feed,
        call.database,
        call.settings,
        reader,
        now=utc_now(),
        folder=folder,
        title=title,
        access=_access(username, password, headers, proxy),
    )
    result = follow(address, pick=pick)
    if isinstance(result, Choice):
        say("This site has several feeds:")
        for number, feed in enumerate(result.feeds, 1):
            say(f"{number:>3}. {feed.url}  {feed.title}")
        if sys.stdin.isatty():
            result = follow(address, pick=typer.prompt("Which", default=1, type=int, err=True))
    if isinstance(result, Choice):
        raise InputError("Choose one with --pick N, or add it by its own address.")
    verb = "Already subscribed to" if result.already else "Subscribed to"
    print(printable(f"{verb} {result.title} ({result.url})."))
    if result.postponed:
        say("Its server asks for fewer requests, so a later poll will fetch it.")


@app.command("import")
def import_(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="OPML, or one address a line. - is standard input.")],
    user: UserOption = None,
) -> None:
    """Subscribe to every feed in a list. Makes no request."""
    data = read_file(None if str(file) == "-" else file, MAX_LIST_MEGABYTES)
    call = invocation(context)
    reader = replace(call.user(user), is_admin=True)
    imported = import_feeds(call.database, reader, data, utc_now())
    for note in imported.notes:
        say(note)
    already = f"; {imported.already} already subscribed" if imported.already else ""
    print(f"Added {imported.added} {'feed' if imported.added == 1 else 'feeds'}{already}.")


@app.command()
def export(context: typer.Context, user: UserOption = None) -> None:
    """Print the subscriptions as OPML, without their credentials."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.read() as db:
        sys.stdout.buffer.write(export_feeds(db, user_id).encode())


@app.command("list")
def list_(context: typer.Context, as_json: JsonOption = False, user: UserOption = None) -> None:
    """List the subscriptions, with the error of any whose last poll failed."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.read() as db:
        listed = list_subscriptions(db, user_id)
    if as_json:
        for each in listed:
            print_json(_as_json(each))
    elif listed:
        rows = ((each.id, each.folder, each.title, each.url, each.error) for each in listed)
        print_table(("Id", "Folder", "Title", "Address", "Error"), rows)
    else:
        say("No feeds yet. Begin with `aggregator feeds add URL` or `aggregator feeds import FILE`.")


@app.command()
def edit(
    context: typer.Context,
    feed: Feed,
    folder: Annotated[str | None, typer.Option(help="Move it; '' is no folder.")] = None,
    title: Annotated[str | None, typer.Option(help="Rename it; '' is the feed's own title.")] = None,
    paused: Annotated[
        bool | None, typer.Option("--pause/--resume", help="Stop or restart its items.")
    ] = None,
    user: UserOption = None,
) -> None:
    """Rename, move or pause a feed."""
    if folder is None and title is None and paused is None:
        raise InputError("Say what to change: --title, --folder, --pause or --resume.")
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.write() as db:
        chosen = _find(db, user_id, feed)
        change_subscription(db, user_id, chosen.id, utc_now(), title=title, folder=folder, paused=paused)
    print(printable(f"Changed {title or chosen.title}."))


@app.command()
def access(
    context: typer.Context,
    feed: Feed,
    username: Username = "",
    password: Password = None,
    headers: Headers = None,
    proxy: Proxy = "",
    clear: Annotated[bool, typer.Option("--clear", help="Remove them all.")] = False,
    user: UserOption = None,
) -> None:
    """Replace a feed's credentials, headers and proxy with those given."""
    given = stored_access(_access(username, password, headers, proxy))
    if clear == bool(given):
        raise InputError("Give either --clear, or some of --username, --header and --proxy.")
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.write() as db:
        chosen = _find(db, user_id, feed)
        set_access(db, user_id, chosen.id, given, utc_now())
    print(printable(f"Changed how {chosen.title} is fetched."))


@app.command()
def remove(context: typer.Context, feed: Feed, user: UserOption = None) -> None:
    """Unsubscribe. Starred and tagged items stay."""
    call = invocation(context)
    user_id = call.user(user).id
    with call.database.write() as db:
        chosen = _find(db, user_id, feed)
        unsubscribe(db, user_id, chosen.id)
    print(printable(f"Unsubscribed from {chosen.title}."))


def _find(db: Connection, user_id: int, feed: str) -> Subscription:
    url = feed_address(feed)
    for each in list_subscriptions(db, user_id):
        if feed == str(each.id) or each.url in (feed, url):
            return each
    raise NotFoundError("You follow no feed with that id or address. See `aggregator feeds list`.")


def _access(username: str, password: str | None, headers: list[str] | None, proxy: str) -> Access:
    if password and not username:
        raise InputError("A password needs --username.")
    if username and password is None:
        password = typer.prompt("Password", hide_input=True, default="", show_default=False, err=True)
    pairs = [header.partition(":") for header in headers or ()]
    if not all(colon for _, colon, _ in pairs):
        raise InputError("Write a header as 'Name: value'.")
    given = Access(username, password or "", {name.strip(): value.strip() for name, _, value in pairs}, proxy)
    check_access(given)
    return given


def _as_json(subscription: Subscription) -> dict[str, object]:
    return {
        "id": subscription.id,
        "url": subscription.url,
        "title": subscription.title,
        "folder": subscription.folder,
        "site_url": subscription.site_url,
        "paused": subscription.paused,
        "error": subscription.error,
        "last_success": iso_time(subscription.succeeded_at) if subscription.succeeded_at else None,
    }
