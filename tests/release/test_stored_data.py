"""What people stored with the release opens whole today."""

import re
from urllib.parse import urlsplit

import pytest
from standardwebhooks import Webhook

from tests.release import publishers as news
from tests.release.faces import ask_commands, ask_site, losses
from tests.release.filling import ANNOUNCED, PASSWORDS, fill_by_commands, fill_by_routes, send_digests
from tests.release.installation import TODAY, Visitor, installed, wait_for, write_config
from tests.release.tables import lost_rows, read_tables
from tests.support.http import Server
from tests.support.mail import mail_server, text_of

LATEST = ("Museum restores a Victorian ferry", "Volunteers spent nine years on her boiler.")
PAGES = {
    "/starred": "storm repairs",
    "/tags/money": "pension fund",
    "/rules": "^Sponsored",
    "/search?q=comet": "Night sky",
    "/discover/profile": "astronomy",
    "/settings/apps": "Pocket reader",
    "/settings/digest": "ada@example.org",
    "/settings/outputs": "/hook",
}


@pytest.fixture
def database_url(request, backend):
    if backend == "sqlite":
        yield ""
    else:
        with request.getfixturevalue("cluster").database(options="") as url:
            yield url


def sqlite_url(data_dir):
    return f"sqlite:///{data_dir / 'aggregator.db'}"


# One test for each database, since each of xdist's workers would fill a shared fixture anew.
def test_everything_stored_by_the_release_is_found_today(released_code, database_url, tmp_path):
    stored_at, backup = database_url or sqlite_url(tmp_path / "data"), tmp_path / "backup.db"
    with news.Publishers() as publishers, Server() as receiver, mail_server() as mailbox:
        config = write_config(tmp_path, database_url, mailbox.smtp.port)
        with installed(released_code, config) as release:
            keys = fill_by_commands(release, publishers)
            with release.serving() as site:
                fill_by_routes(release, site, keys, publishers, receiver)
                site_said = ask_site(site, keys)
            send_digests(release, mailbox)
            commands_said = ask_commands(release)
            if not database_url:
                release.run("backup", backup)
        tables = read_tables(stored_at)
        check_there_is_something_to_lose(tables, site_said, keys)

        with installed(TODAY, config) as today:
            today.run("users", "list")  # migrates
            assert lost_rows(tables, read_tables(stored_at)) == []
            assert losses(commands_said, ask_commands(today)) == []
            if not database_url:
                elsewhere = ("--data-dir", tmp_path / "restored")
                today.run(*elsewhere, "restore", backup)
                assert lost_rows(tables, read_tables(sqlite_url(tmp_path / "restored"))) == []
                assert losses(commands_said, ask_commands(today, *elsewhere)) == []
            check_the_waiting_digest_is_sent(today, mailbox)
            with today.serving() as site:
                assert losses(site_said, ask_site(site, keys)) == []
                check_pages(site, keys, mailbox)
                check_polling_again_changes_nothing(today, publishers, commands_said)
                assert losses(edits(tables), edits(read_tables(stored_at))) == []
                check_news_is_handled_as_before(today, publishers)
                check_only_the_news_is_announced(today, keys, receiver, mailbox)


def edits(tables):
    return {item["id"]: item["edited_at"] for item in tables["items"]}


def check_there_is_something_to_lose(tables, site_said, keys):
    assert [name for name, rows in tables.items() if not rows] == []
    assert len(keys.published) == 4 and all(site_said[path]["json"] for path in keys.published)
    ada = site_said["ada"]
    stories = [{item["title"] for item in story["items"]} for story in ada["stories?state=all"]["stories"]]
    assert {news.BRIDGE[0], news.BRIDGE_RETOLD[0]} in stories and {news.ORCHARD[0], news.CIDER[0]} in stories
    assert stories.count({news.COMET[0]}) == 2
    assert any(news.ESSAY_IN_FULL in item["content"] for item in ada["items"]["items"])
    assert ada["search?q=cables"]["stories"] and ada["fever"]["saved_item_ids"]


def check_the_waiting_digest_is_sent(today, mailbox):
    today.run("--user", "ben", "digest", "send", "--to", "ben@example.org")
    _adas, refused, sent = mailbox.offered
    assert sent == refused


def check_pages(site, keys, mailbox):
    with Visitor(site, cookies=keys.cookies["ada"]) as ada:
        assert [path for path, words in PAGES.items() if words not in ada.get(path).text] == []
    with Visitor(site) as ben:
        unsubscribe = re.search(r"<(http.*?)>", mailbox.accepted[0]["List-Unsubscribe"])[1]
        ben.get(urlsplit(unsubscribe).path)
        ben.sign_in("ben", PASSWORDS["ben"])
        starred = ben.get("/starred").text
        assert news.CHESS[0] in starred and "storm repairs" not in starred


def check_polling_again_changes_nothing(today, publishers, commands_said):
    for server in publishers.servers.values():
        server.requests.clear()
    today.run("poll", "--all")
    assert all(server.seen("/feed") for server in publishers.servers.values())
    assert publishers.servers["members"].seen("/feed")[-1].headers["x-plan"] == "gold"
    for name in PASSWORDS:
        assert not any(feed["error"] for feed in today.rows("--user", name, "feeds", "list"))
        for command in ("items", "stories"):
            assert losses(commands_said[name][command], today.rows("--user", name, command)) == []


def check_news_is_handled_as_before(today, publishers):
    """A new report is grouped, by the fitted weights, with items that the release scored."""
    publishers.news["members"].append(news.BRIDGE)
    publishers.news["bugle"] += [LATEST, ("Sponsored: sofas on credit", "Sit now and pay later.")]
    today.run("poll", "--all")

    def bridge_has_three_reports():
        return any(
            len(story["items"]) == 3 and story["read"] for story in today.rows("--user", "ada", "stories")
        )

    wait_for(bridge_has_three_reports)


def check_only_the_news_is_announced(today, keys, receiver, mailbox):
    """The old rule mutes the new advertisement, and nothing is sent a second time."""
    wait_for(lambda: len(receiver.seen("/hook")) > 1)
    today.run("--user", "ada", "digest", "send")
    first, _bens, second = map(text_of, mailbox.accepted)
    assert ANNOUNCED[0] in first and LATEST[0] in second
    assert ANNOUNCED[0] not in second and "Sponsored" not in second
    calls = [Webhook(keys.webhook_secret).verify(call.body, call.headers) for call in receiver.seen("/hook")]
    assert [call["data"]["title"] for call in calls] == [ANNOUNCED[0], LATEST[0]]
