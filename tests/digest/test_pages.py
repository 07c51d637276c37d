import re
from urllib.parse import urlsplit

import pytest

from aggregator.digest.choices import REQUESTS_A_DAY
from aggregator.digest.sending import send_due_digests
from aggregator.store.outputs.digests import get_digest
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.mail import text_of

PAGE = "/settings/digest"
pytestmark = pytest.mark.sqlite_only

FORM = {
    "enabled": "true",
    "address": "a@example.org",
    "at": "06:30",
    "time_zone": "Asia/Tokyo",
    "days": [0, 3],
}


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


@pytest.mark.parametrize(
    "wrong",
    [{"address": "x"}, {"at": "25:00"}, {"time_zone": "../etc"}, {"days": []}, {"days": 7}, {"length": 0}],
)
def test_wrong_choice_is_refused(wrong, site):
    assert save(site.client(), **wrong).status_code in (400, 422)
    assert not digest_of(site, site.user).plan.enabled


def test_pages_and_mail_suit_a_phone_in_the_dark(site, make, open_page):
    feeds = [make.feed(site.user, folder=name) for name in ("News", "Arts")]
    make.story(site.user, *(make.item(feed, "Bridge" * 20, "Cars may cross.") for feed in feeds))
    page = open_page(site.url + PAGE, color_scheme="dark", **PHONE)

    page.get_by_label("Address").fill("alice@example.org")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Next:").wait_for()

    for path in (PAGE, f"{PAGE}/preview", "/settings/outputs", "/api/v1/docs"):
        page.goto(site.url + path)
        assert accessibility_faults(page) == [] and not scrolls_sideways(page)
