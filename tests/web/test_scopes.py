"""Nothing leaves the scope that it was given, and a scope that is gone holds nothing."""

from datetime import timedelta

import lxml.html
import pytest

from aggregator.clock import utc_now
from aggregator.library.editing import change_subscription, rename_folder, unsubscribe
from aggregator.search.rules import Action, Condition, Field, Rule
from aggregator.store.feeds.polling import change_feed
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.items.retention import prune_abandoned_feeds
from aggregator.store.outputs.output_feeds import list_output_feeds
from aggregator.store.outputs.webhooks import create_webhook
from aggregator.store.reading.read_state import star_entries
from aggregator.store.reading.rules import list_rules, save_rule
from aggregator.store.reading.tags import add_tag
from aggregator.webhooks.delivery import call_webhooks
from tests.support.factory import NOON
from tests.support.http import Server, reply

SECRET = "zq7paid"


class Mixed:
    """One story, led by a private feed's report and also carried by a public one."""

    def __init__(self, site, make):
        self.site, self.client, user = site, site.client(), site.user
        self.paid = make.feed(user, f"https://{SECRET}.example.org/feed", title=SECRET, folder="Paid")
        self.open = make.feed(user, title="Bugle", folder="Open")
        lead = make.item(self.paid, f"Quay {SECRET}", SECRET, NOON + timedelta(hours=1), author=SECRET)
        report = make.item(self.open, "Harbour opens", "Boats are back.")
        make.story(user, lead, report)
        with site.database.write() as db:
            star_entries(db, user.id, [report], NOON)
            add_tag(db, user.id, [report], "shared")
            self.folder_id, self.paid_folder_id = (
                get_subscription(db, user.id, feed.id).folder_id for feed in (self.open, self.paid)
            )

    def publish(self, view, q=""):
        self.client.submit("/settings/outputs/feeds", view=view, q=q)
        with self.site.database.read() as db:
            return f"/out/{list_output_feeds(db, self.site.user.id)[-1].token}"

    def titles(self, path):
        return [item["title"] for item in self.client.get(f"{path}.json").json()["items"]]

    def limit_digest(self):
        plan = {"at": "07:00", "time_zone": "UTC", "days": 0, "length": 30}
        self.client.submit("/settings/digest", address="a@example.org", folders=self.folder_id, **plan)

    def rename(self, folder_id, name):
        with self.site.database.write() as db:
            rename_folder(db, self.site.user.id, folder_id, name, NOON)

    def save_untouched(self, path, **fields):
        form = lxml.html.fromstring(self.client.get(path).text).xpath("//form[@action=$path]", path=path)[0]
        return self.client.post(path, data=dict(form.form_values()) | fields)


@pytest.fixture
def mixed(site, make):
    return Mixed(site, make)


def test_published_feed_shows_no_trace_of_a_report_outside_it(mixed):
    searches = ("harbour", "folder:open", "-folder:paid", "feed:bugle", "tag:shared", "is:starred")
    searches += ("tag:none OR tag:shared", "tag:none OR is:starred", "is:starred OR feed:bugle")
    views = [
        (f"folder:{mixed.folder_id}",),
        ("starred",),
        ("tag:shared",),
        *(("search", q) for q in searches),
    ]
    for view in views:
        path = mixed.publish(*view)
        assert mixed.titles(path) == ["Harbour opens"], view
        for form in ("atom", "json"):
            text = mixed.client.get(f"{path}.{form}").text
            assert SECRET not in text and "2026-03-02T13:00" not in text, view
    assert SECRET in mixed.client.get(f"{mixed.publish('all')}.atom").text


def test_published_folder_outlasts_its_feeds(mixed, database):
    path = mixed.publish(f"folder:{mixed.folder_id}")

    mixed.rename(mixed.folder_id, "Paid")
    assert mixed.titles(path) == []
    assert "“Open” has no feeds any more" in mixed.client.get("/settings/outputs").text

    with database.write() as db:
        change_subscription(db, mixed.site.user.id, mixed.open.id, NOON, folder="Open")
    assert mixed.titles(path) == ["Harbour opens"]


def test_a_published_folder_is_marked_where_feeds_are_moved(mixed):
    mixed.publish(f"folder:{mixed.folder_id}")

    page = lxml.html.fromstring(mixed.client.get("/feeds").text)

    assert page.xpath("//*[@class='folder-heading'][span='Published']//bdi/text()") == ["Open"]


def test_published_search_does_not_widen_when_what_it_leaves_out_is_renamed(mixed):
    path = mixed.publish("search", "-folder:paid")

    mixed.rename(mixed.paid_folder_id, "Members")

    assert mixed.titles(path) == []
    assert "No folder of yours matches “paid”" in mixed.client.get("/settings/outputs").text


def test_digest_of_a_folder_shows_no_trace_of_other_feeds(mixed, database):
    mixed.limit_digest()
    with database.write() as db:
        change_feed(db, mixed.paid.feed_id, {"retired": True})

    preview = mixed.client.get("/settings/digest/preview").text

    assert "Harbour opens" in preview and SECRET not in preview


def test_digest_whose_folder_is_gone_holds_nothing_even_once_saved_again(mixed):
    mixed.limit_digest()

    mixed.rename(mixed.folder_id, "Paid")
    assert mixed.save_untouched("/settings/digest").status_code == 303

    assert "every folder that you chose is gone" in mixed.client.get("/settings/digest").text
    assert "limited to are gone" in mixed.client.get("/settings/digest/preview").text


def test_webhook_is_sent_only_the_reports_that_match(site, make, database, settings):
    with Server() as receiver:
        receiver.add("/hook", reply(status=200))
        with database.write() as db:
            create_webhook(db, site.user.id, receiver.url("/hook"), Condition(Field.FEED, "bugle"))
        Mixed(site, make)
        call_webhooks(database, settings, utc_now())

    (call,) = receiver.requests
    assert b"Harbour opens" in call.body and SECRET.encode() not in call.body


@pytest.mark.parametrize("left", ["open", "paid"], ids=["with a star", "with nothing kept"])
def test_rule_stays_with_a_feed_that_was_left(left, mixed, database):
    feed, user = getattr(mixed, left), mixed.site.user
    with database.write() as db:
        rule = save_rule(db, user.id, Rule(Condition(Field.TITLE, "a", subscription_id=feed.id), Action.MUTE))
        unsubscribe(db, user.id, feed.id)
        prune_abandoned_feeds(db)

    assert mixed.save_untouched(f"/rules/{rule.id}", save="true").status_code == 303

    with database.read() as db:
        assert list_rules(db, user.id) == [rule]
