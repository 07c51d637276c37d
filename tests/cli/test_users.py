import json
import subprocess

import pytest

from aggregator.accounts.management import add_account
from aggregator.accounts.passwords import hash_password, password_matches
from aggregator.api.credentials import authenticate
from aggregator.errors import InputError
from aggregator.store.accounts.users import password_hash
from tests.support.factory import NOON


def test_first_user_is_an_administrator_and_one_always_remains(cli, database):
    cli("users", "add", "alice", input="alice's password\n")
    cli("users", "add", "bob", input="bob's password\n")

    assert "only administrator" in cli("users", "remove", "alice", "--yes", status=1).stderr
    assert "only administrator" in cli("users", "admin", "alice", "--revoke", status=1).stderr
    cli("users", "admin", "bob")
    cli("users", "remove", "alice", "--yes")
    assert [(user["name"], user["admin"]) for user in cli.rows("users", "list")] == [("bob", True)]


def test_password_file_may_come_from_any_editor(cli, database, make):
    user = make.user()
    saved = "\r\ncafe\u0301 au lait \r\n\r\n".encode("utf-16")
    subprocess.run([*cli.line, "users", "password"], input=saved, check=True)
    with database.read() as db:
        assert password_matches(password_hash(db, user.id), "café au lait")


def test_app_password_outlives_a_rename_but_not_revoking(cli, database):
    made = json.loads(cli("users", "token").stdout)
    cli("users", "rename", made["user"], "alice")

    for name in (made["user"], "Alice"):
        assert authenticate(database, made["password"], name).user.name == "alice"
    assert authenticate(database, made["password"], "bob") is None
    (listed,) = cli.rows("users", "tokens")
    cli("users", "revoke", listed["id"])
    assert authenticate(database, made["password"]) is None


@pytest.mark.parametrize("name", ["", "a b", "a:b", "-x", "<b>", "a\nb", "x" * 65])
def test_unusable_name_is_refused(database, name):
    with pytest.raises(InputError, match="user name"), database.write() as db:
        add_account(db, name, hash_password("long enough"), NOON)


def test_password_reset_tells_of_app_passwords_and_can_revoke_them(cli, database):
    made = json.loads(cli("users", "token").stdout)

    assert "1 app password is still valid" in cli("users", "password", input="a new password\n").stderr
    assert authenticate(database, made["password"])
    cli("users", "password", "--revoke-apps", input="a new password\n")
    assert authenticate(database, made["password"]) is None
