import sys
from typing import Annotated

import typer

from aggregator.accounts import management
from aggregator.accounts.passwords import hash_password
from aggregator.cli.invocation import JsonOption, UserOption, invocation, new_app
from aggregator.cli.output import print_json, print_table, say
from aggregator.clock import iso_time, utc_now
from aggregator.errors import InputError
from aggregator.store.accounts import app_passwords
from aggregator.store.accounts.sessions import end_sessions
from aggregator.store.accounts.users import ensure_first_user, list_users
from aggregator.textfiles import decode_text

app = new_app("Manage users, their passwords and their app passwords.")

Name = Annotated[str, typer.Argument(metavar="NAME")]
_MAX_INPUT_BYTES = 2**16


@app.command("list")
def list_all(context: typer.Context, as_json: JsonOption = False) -> None:
    """List the users."""
    with invocation(context).database.write() as db:
        ensure_first_user(db, utc_now())
        users = list_users(db)
    if as_json:
        for user in users:
            print_json(
                {"id": user.id, "name": user.name, "admin": user.is_admin, "password": user.has_password}
            )
    else:
        rows = ((user.name, _yes_no(user.is_admin), _yes_no(user.has_password)) for user in users)
        print_table(("Name", "Administrator", "Password"), rows)


@app.command()
def password(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    revoke_apps: Annotated[bool, typer.Option("--revoke-apps", help="Revoke their app passwords.")] = False,
    user: UserOption = None,
) -> None:
    """Set or reset a password, typed or read from standard input. The first one turns accounts on."""
    call = invocation(context)
    chosen = call.user(name or user)
    hashed = _ask_for_password(chosen.name)
    with call.database.write() as db:
        management.set_password(db, chosen.id, hashed)
        apps = management.settle_app_passwords(db, chosen.id, revoke=revoke_apps)
    say(f"The password is set. Sign in as {chosen.name}.")
    if apps:
        say(apps if revoke_apps else f"{apps} To end that, run this again with --revoke-apps.")


@app.command()
def add(
    context: typer.Context,
    name: Name,
    admin: Annotated[bool, typer.Option("--admin", help="Make them an administrator.")] = False,
    no_password: Annotated[bool, typer.Option("--no-password", help="A proxy signs them in.")] = False,
) -> None:
    """Add a user. In a new installation, the first one becomes the administrator."""
    database = invocation(context).database
    hashed = None if no_password else _ask_for_password(name)
    with database.write() as db:
        user = management.add_account(db, name, hashed, utc_now(), is_admin=admin)
    say(f"Added {user.name}{' as an administrator' if user.is_admin else ''}.")


@app.command()
def rename(
    context: typer.Context, name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW")]
) -> None:
    """Change a user's name."""
    call = invocation(context)
    user = call.user(name)
    with call.database.write() as db:
        management.rename_user(db, user.id, new_name)
        former = sorted(
            {each.fever_name for each in app_passwords.list_app_passwords(db, user.id)} - {new_name}
        )
    say(f"{user.name} is now {new_name}.")
    if former:
        say(f"Fever apps must still sign in as {' or '.join(former)}, until they get a new app password.")


@app.command()
def admin(
    context: typer.Context,
    name: Name,
    revoke: Annotated[bool, typer.Option("--revoke", help="Take the rights away.")] = False,
) -> None:
    """Make a user an administrator."""
    call = invocation(context)
    user = call.user(name)
    with call.database.write() as db:
        management.set_admin(db, user, not revoke)
    say(f"{user.name} is {'not ' if revoke else ''}an administrator.")


@app.command()
def sign_out(context: typer.Context, name: Name) -> None:
    """Sign a user out of every browser."""
    call = invocation(context)
    user = call.user(name)
    with call.database.write() as db:
        end_sessions(db, user.id)
    say(f"{user.name} is signed out.")


@app.command()
def remove(
    context: typer.Context,
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Delete a user, with their subscriptions, stars and history."""
    call = invocation(context)
    user = call.user(name)
    if not yes:
        typer.confirm(f"Delete {user.name} and all that is theirs?", abort=True, err=True)
    with call.database.write() as db:
        management.remove_user(db, user)
    say(f"Removed {user.name}.")


@app.command()
def token(
    context: typer.Context,
    name: Annotated[str, typer.Option(metavar="TEXT", help="What it is for, such as a device.")] = "App",
    every_item: Annotated[bool, typer.Option("--every-item", help="Sync items, not stories.")] = False,
    user: UserOption = None,
    _as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Create an app password for a sync app or a script, and print it as JSON."""
    call = invocation(context)
    owner = call.user(user)
    with call.database.write() as db:
        made = app_passwords.create_app_password(db, owner, name, utc_now(), every_item)
    print_json({"user": owner.name, "password": made})


@app.command()
def tokens(context: typer.Context, as_json: JsonOption = False, user: UserOption = None) -> None:
    """List a user's app passwords."""
    call = invocation(context)
    owner = call.user(user)
    with call.database.read() as db:
        listed = app_passwords.list_app_passwords(db, owner.id)
    rows = [(each.id, each.name, each.every_item, each.used_at and iso_time(each.used_at)) for each in listed]
    if as_json:
        for row in rows:
            print_json(dict(zip(("id", "name", "every_item", "used"), row, strict=True)))
    else:
        shown = ((key, name, _yes_no(every_item), used or "never") for key, name, every_item, used in rows)
        print_table(("Id", "Name", "Every item", "Last used"), shown)


@app.command()
def revoke(
    context: typer.Context, password_id: Annotated[int, typer.Argument(metavar="ID")], user: UserOption = None
) -> None:
    """Revoke an app password, by the id that `users tokens` shows."""
    call = invocation(context)
    owner = call.user(user)
    with call.database.write() as db:
        app_passwords.revoke_app_password(db, owner.id, password_id)
    say("Revoked.")


def _ask_for_password(name: str) -> str:
    """Returns its hash. An argument would show in the process list and the shell's history."""
    if sys.stdin.isatty():
        prompt = f"New password for {name}"
        return hash_password(typer.prompt(prompt, hide_input=True, confirmation_prompt=True, err=True))
    text = decode_text(sys.stdin.buffer.read(_MAX_INPUT_BYTES))
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) != 1:
        raise InputError("Standard input should hold the password, on one line.")
    return hash_password(lines[0])


def _yes_no(value: bool) -> str:
    return "yes" if value else "no"
