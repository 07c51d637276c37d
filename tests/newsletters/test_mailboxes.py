import socket
from dataclasses import replace
from datetime import timedelta

import pytest

from aggregator.clock import utc_now
from aggregator.errors import FetchError, InputError
from aggregator.fetch.connection_guard import ConnectionGuard
from aggregator.fetch.imap import read_folder
from aggregator.library.editing import unsubscribe
from aggregator.library.subscribe import export_feeds
from aggregator.newsletters.collecting import collect_letters
from aggregator.newsletters.connecting import connect_mailbox
from aggregator.polling.poll import poll_feeds
from aggregator.store.feeds.mailboxes import list_mailboxes
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.reading.stories import every_entry
from aggregator.values.mail import Position
from tests.support.dovecot import FOLDER, PASSWORD, closed_port, letter

SHOP = "Shop <news@shop.example>"


def titles(database, user):
    with database.read() as db:
        return [entry.title for batch in every_entry(db, user.id) for entry in batch]


def feeds(database, user):
    with database.read() as db:
        return list_subscriptions(db, user.id)


def connect(database, settings, user, account, **options):
    return connect_mailbox(database, settings, user, account, "Letters", utc_now(), **options)


def test_letters_come_once_to_their_owner_and_the_mail_is_untouched(database, settings, make, dovecot):
    me, other = make.user(is_admin=True), make.user(is_admin=True)
    mine, theirs, first = dovecot.new_account(), dovecot.new_account(), letter("Daily")
    dovecot.deliver(mine, letter("Old"), received=utc_now() - timedelta(days=40))
    dovecot.deliver(mine, first, letter("Sale", sender=SHOP))
    dovecot.deliver(theirs, letter("Theirs"))
    assert connect(database, settings, me, mine) == 2
    assert connect(database, settings, other, replace(theirs, port=dovecot.port, security="starttls")) == 1
    with database.write() as db:
        unsubscribe(db, me.id, feeds(database, me)[0].id)

    dovecot.deliver(mine, letter("Daily"), first, letter("Another sale", sender=SHOP))
    assert collect_letters(database, settings, utc_now()).mailboxes == 0
    assert collect_letters(database, settings, utc_now() + timedelta(minutes=16)).added == 1

    assert (titles(database, me), titles(database, other)) == (["Daily", "Daily"], ["Theirs"])
    assert [(each.title, each.folder) for each in feeds(database, me)] == [("Town Crier", "Letters")]
    assert poll_feeds(database, settings, everything=True).polled == 0
    with database.read() as db:
        assert "crier" not in export_feeds(db, me.id)
    with dovecot.client(mine) as client:
        client.select_folder(FOLDER, readonly=True)
        assert list(client.get_flags(client.search()).values()) == [(b"\\Recent",)] * 6


@pytest.mark.sqlite_only
def test_a_folder_that_goes_and_is_rebuilt_loses_and_repeats_nothing(database, settings, make, dovecot):
    user, account, first = make.user(is_admin=True), dovecot.new_account(), letter("First")
    dovecot.deliver(account, letter("Zero"), first)
    connect(database, settings, user, account)
    with dovecot.client(account) as client:
        client.delete_folder(FOLDER)
        collect_letters(database, settings, utc_now(), everything=True)
        assert f"no folder “{FOLDER}” that can be read. There are: INBOX" in feeds(database, user)[0].error
        client.create_folder(FOLDER)
    nested = b"".join(
        b"Content-Type: multipart/mixed; boundary=%dx\r\n\r\n--%dx\r\n" % (n, n) for n in range(1100)
    )
    dovecot.deliver(
        account, b"From: crier@town.example\r\nSubject: Tangled\r\n" + nested, first, letter("Last")
    )

    collect_letters(database, settings, utc_now(), everything=True)

    assert sorted(titles(database, user)) == ["First", "Last", "Tangled", "Zero"]
    assert feeds(database, user)[0].error is None


def read(account, position=Position(), timeout=60):  # noqa: B008
    return read_folder(
        account, position, utc_now().date() - timedelta(days=2), timeout, ConnectionGuard(True)
    )


def test_a_long_folder_is_read_in_batches(dovecot):
    account = dovecot.new_account()
    dovecot.deliver(account, *(b"Subject: %d\r\n\r\n" % n for n in range(103)))

    first = read(account)
    second = read(account, first.position)
    third = read(account, second.position)

    assert [(len(each.mail), each.has_more) for each in (first, second, third)] == [
        (100, True),
        (3, False),
        (0, False),
    ]


def test_each_failure_names_its_cause(dovecot, monkeypatch):
    account = dovecot.new_account()
    for changes, message in [
        ({"password": "wrong"}, "refused the user name or password"),
        ({"port": closed_port()}, "was refused"),
        ({"port": dovecot.port}, "secure connection"),
        ({"host": "localhost"}, "certificate of localhost cannot be trusted"),
    ]:
        with pytest.raises(FetchError, match=message):
            read(replace(account, **changes))
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(FetchError, match="did not answer"):
        read(replace(account, port=silent.getsockname()[1], security="starttls"), timeout=0.05)
    monkeypatch.setattr("aggregator.fetch.imap.is_public", lambda address: True)
    with pytest.raises(FetchError, match="unencrypted"):
        read(replace(account, port=dovecot.port, security="none"))


@pytest.mark.sqlite_only
def test_only_an_administrator_reaches_a_private_server(database, settings, make, dovecot):
    user = make.user()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with pytest.raises(FetchError, match="private network"):
            connect(database, settings, user, replace(dovecot.new_account(), port=listener.getsockname()[1]))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    with database.read() as db:
        assert list_mailboxes(db, user.id) == []


@pytest.mark.sqlite_only
def test_a_stored_password_goes_nowhere_else(database, settings, make, dovecot):
    user, account = make.user(is_admin=True), dovecot.new_account()
    connect(database, settings, user, account)
    with database.read() as db:
        (mailbox,) = list_mailboxes(db, user.id)
    blank = replace(account, password="")

    assert PASSWORD not in repr(mailbox)
    assert connect(database, settings, user, replace(blank, folder="INBOX"), editing=mailbox.id) == 0
    for changes in ({"host": "localhost"}, {"security": "none"}, {"password": "a\r\nb DELETE INBOX"}):
        with pytest.raises(InputError):
            connect(database, settings, user, replace(blank, **changes), editing=mailbox.id)
