import re
import subprocess
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest

from aggregator.digest.choices import REQUESTS_A_DAY
from aggregator.digest.sending import send_due_digests
from aggregator.store.outputs.digests import get_digest
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.mail import text_of
from tests.support.web import Client, serving

PAGE = "/settings/digest"
pytestmark = [pytest.mark.sqlite_only, pytest.mark.filterwarnings("ignore:Session.login_data")]

FORM = {
    "enabled": "true",
    "address": "a@example.org",
    "at": "06:30",
    "time_zone": "Asia/Tokyo",
    "days": [0, 3],
}


@pytest.fixture
def mailbox(strict_mailbox):
    return strict_mailbox


@pytest.fixture
def settings(settings, mailbox):
    return mailbox.used_by(settings)


def save(client, **changes):
    return client.submit(PAGE, follow=True, **FORM | {"length": 20} | changes)


def digest_of(site, user):
    with site.database.read() as db:
        return get_digest(db, user)


def link_in(message, purpose):
    return urlsplit(re.search(rf"http\S+/digest/{purpose}/\S+", text_of(message))[0]).path


def test_preview_and_test_count_nothing_as_sent(site, make, mailbox, settings):
    make.item(make.feed(site.user), "Bridge opens")
    client = site.client()
    save(client)

    assert "Bridge opens" in client.get(f"{PAGE}/preview").text
    client.submit(f"{PAGE}/test")
    send_due_digests(site.database, settings, digest_of(site, site.user).due_at)

    assert [each["Subject"] for each in mailbox.accepted] == [
        "Test digest: Bridge opens",
        "Digest: Bridge opens",
    ]
    assert mailbox.accepted[1]["Date"].datetime.strftime("%H:%M%z") == "06:30+0900"


def test_permanent_failure_is_shown(site, make, settings):
    make.item(make.feed(site.user))
    client = site.client()
    save(client, address="nobody@example.org")

    send_due_digests(site.database, settings, digest_of(site, site.user).due_at)

    assert "550 No such mailbox" in client.get(PAGE).text


def test_one_click_unsubscribes_and_a_visit_does_not(site, mailbox):
    client, stranger = site.client(site.user), site.stranger()
    save(client)
    client.submit(f"{PAGE}/test")
    (message,) = mailbox.accepted
    path = urlsplit(message["List-Unsubscribe"].strip("<>")).path
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"

    assert stranger.get(path).status_code == 200
    assert stranger.post(path.replace("unsubscribe", "confirm")).status_code == 404
    assert digest_of(site, site.user).due_at

    for _ in range(2):
        assert stranger.post(path, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert digest_of(site, site.user).due_at is None


def test_ordinary_user_needs_the_recipient_to_agree(site, make, mailbox):
    bob = make.user("bob")
    make.item(make.feed(bob), "Buy my pills")
    client, recipient = site.client(bob), site.stranger()

    save(client)
    client.submit(f"{PAGE}/test")
    assert digest_of(site, bob).due_at is None
    assert not any(b"pills" in each for each in mailbox.offered)

    link = link_in(mailbox.accepted[0], "confirm")
    recipient.get(link)
    assert digest_of(site, bob).due_at is None
    recipient.post(link)
    assert digest_of(site, bob).due_at

    client.submit(f"{PAGE}/test")
    recipient.post(link_in(mailbox.accepted[-1], "unsubscribe"))
    save(client)
    assert digest_of(site, bob).due_at is None

    save(client, address="other@example.org")
    assert recipient.post(link).status_code == 404


def test_requests_to_strangers_are_rationed(site, make, mailbox):
    client = site.client(make.user("bob"))

    pages = [save(client, address=f"stranger{n}@example.org").text for n in range(REQUESTS_A_DAY + 2)]

    assert len(mailbox.offered) == REQUESTS_A_DAY
    assert "Try again tomorrow" in pages[-1]


def test_refused_mail_is_neither_counted_nor_said_to_be_sent(site, make, mailbox):
    client = site.client(make.user("bob"))
    mailbox.replies = ["451 Busy"] * REQUESTS_A_DAY

    pages = [save(client, then_test=True).text for _ in range(REQUESTS_A_DAY + 1)]

    assert "no mail was sent" in pages[0] and "mailed" not in pages[0]
    assert "on its way" in pages[-1] and len(mailbox.accepted) == 1


def test_no_next_digest_is_promised_without_a_mail_server(settings, database, make, mailbox):
    make.user("alice", is_admin=True)
    with serving(mailbox.used_by(settings, host=""), database) as site:
        page = save(site.client()).text

    assert "Not scheduled" in page and "Next:" not in page


def test_both_addresses_may_be_accented(settings, database, make, mailbox):
    make.user("alice", is_admin=True)
    with serving(mailbox.used_by(settings, sender="Les Échos <rédaction@example.org>"), database) as site:
        save(site.client(), address="zoë@example.org", then_test=True)

    (sent,) = mailbox.offered
    assert "From: Les Échos <rédaction@example.org>\r\nTo: zoë@example.org\r\n".encode() in sent


@pytest.mark.parametrize(("own", "expected"), [("UTC", "Asia/Kolkata"), ("Asia/Tokyo", "Asia/Tokyo")])
def test_zone_follows_the_users_unless_it_is_the_digests_own(site, own, expected):
    client = site.client()
    save(client, time_zone=own)

    client.submit("/settings", time_zone="Asia/Kolkata", strictness="balanced", layout="list", theme="dark")

    digest = digest_of(site, site.user)
    assert digest.plan.time_zone == expected
    assert digest.due_at.astimezone(ZoneInfo(expected)).strftime("%H:%M") == "06:30"


def test_links_lead_to_the_port_that_serve_was_given(cli, make):
    make.user(is_admin=True)
    with subprocess.Popen([*cli.line, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stderr.readline())[0]
            with Client(url) as client:
                assert f"{url}digest/unsubscribe/" in client.get(f"{PAGE}/preview").text
        finally:
            process.terminate()


@pytest.mark.parametrize(
    "wrong",
    [{"address": "x"}, {"at": "25:00"}, {"time_zone": "../etc"}, {"days": []}, {"days": 7}, {"length": 0}],
)
def test_wrong_choice_is_refused(wrong, site):
    assert save(site.client(), **wrong).status_code in (400, 422)
    assert not digest_of(site, site.user).plan.enabled


def test_pages_and_mail_suit_a_phone_in_the_dark(site, make, mailbox, open_page):
    feeds = [make.feed(site.user, folder=name) for name in ("News", "Arts")]
    make.story(site.user, *(make.item(feed, "Bridge" * 20, "Cars may cross.") for feed in feeds))
    page = open_page(site.url + PAGE, color_scheme="dark", **PHONE)

    save(site.client(), address="old@example.org")
    page.get_by_label("Address").fill("zoë@straße.example")
    page.get_by_role("button", name="send a test").click()
    page.get_by_text("Next:").wait_for()
    assert mailbox.recipients == [["zoë@xn--strae-oqa.example"]]

    for path in (PAGE, f"{PAGE}/preview", "/settings/outputs", "/api/v1/docs"):
        page.goto(site.url + path)
        assert accessibility_faults(page) == [] and not scrolls_sideways(page)
