from aggregator.clock import utc_now
from aggregator.search.rules import Action, Condition, Field, Rule
from aggregator.store.feeds.polling import change_feed
from aggregator.store.reading.rules import save_rule
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.dovecot import FOLDER, PASSWORD, letter

TITLE = "Harbour bridge closes after inspectors find cracks"
TEXT = "The harbour bridge closed on Monday after inspectors found cracks in two girders, the council said."


def test_a_mailbox_is_connected_and_its_letters_are_read_like_any_item(site, dovecot, open_page, make, cli):
    account = dovecot.new_account()
    dovecot.deliver(account, letter(TITLE, f"<p>{TEXT}</p>", List_Unsubscribe="<https://town.example/bye>"))
    with site.database.write() as db:
        save_rule(db, site.user.id, Rule(Condition(Field("title"), "sponsored", False), Action.READ))
    page = open_page(f"{site.url}/feeds/newsletters", **PHONE)
    typed = {"host": account.host, "port": account.port, "username": account.username, "folder": FOLDER}
    for name, value in (typed | {"password": "wrong"}).items():
        page.fill(f"[name={name}]", str(value))
    page.get_by_role("button", name="Connect").click()
    page.get_by_text("refused the user name or password").wait_for()
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Connect").click()
    page.get_by_text("Connected. 1 new letter.").wait_for()
    assert "sésame" not in page.content()
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
    page.locator("main").get_by_role("link", name="Town Crier").click()
    assert page.get_by_text("Unsubscribe at the sender").get_attribute("href") == "https://town.example/bye"

    dovecot.deliver(account, letter("Sponsored: umbrellas"))
    page.get_by_title("Refresh now").click()
    page.get_by_text("1 new letter.").wait_for()
    now = utc_now()
    feed = make.feed(site.user)
    make.item(feed, TITLE, TEXT, published=now, arrived=now)
    with site.database.write() as db:
        change_feed(db, feed.feed_id, {"retired": True})
    assert "Checked the mail: 0 new letters." in cli("poll", "--all").stderr

    mailed, sponsored, reported = cli.rows("items")
    assert (mailed["story"], mailed["read"], sponsored["read"]) == (reported["story"], False, True)
