"""Two people's use of the release, through its commands and routes alone."""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from tests.release import publishers as news
from tests.release.installation import Visitor, wait_for
from tests.support.http import reply

PASSWORDS = {"ada": "a long walk by the sea", "ben": "pâté on twelve crackers"}
ANNOUNCED = ("Ferry timetable changes on Sunday", "The last boat will leave an hour earlier.")
_KEPT_ELSEWHERE = [{"title": "A recipe kept from another reader", "url": "https://example.org/soup"}]


@dataclass
class Keys:
    """What the release handed out, which people and their programs still hold."""

    app_passwords: dict = field(default_factory=dict)
    cookies: dict = field(default_factory=dict)
    published: list = field(default_factory=list)
    webhook_secret: str = ""


def fill_by_commands(release, publishers):
    keys, labelled, starred = Keys(), release.folder / "labelled.jsonl", release.folder / "starred.json"
    labelled.write_text(publishers.labelled())
    release.run("fit", labelled, "--output", release.folder / "weights.json")
    for name, options in (("ada", ()), ("ben", ("--every-item",))):
        release.run("users", "add", name, typed=PASSWORDS[name])
        made = release.run("--user", name, "users", "token", "--name", "Pocket reader", *options)
        keys.app_passwords[name] = json.loads(made)["password"]
    login = ("--username", news.FEED_LOGIN[0], "--password", news.FEED_LOGIN[1], "--header", "X-Plan: gold")
    for name, feed, *options in (
        ("ada", "bugle", "--folder", "Town"),
        ("ada", "courier", "--folder", "Town", "--title", "Evening Courier"),
        ("ada", "members", "--folder", "Société", *login),
        ("ada", "essays"),
        ("ben", "courier", "--folder", "Papers"),
        ("ben", "gazette", "--folder", "Games"),
    ):
        release.run("--user", name, "feeds", "add", publishers.url(feed), *options)
    starred.write_text(json.dumps(_KEPT_ELSEWHERE))
    release.run("--user", "ada", "starred", "import", starred)
    release.run("poll", "--all")
    return keys


def fill_by_routes(release, site, keys, publishers, receiver):
    with Visitor(site) as ada, Visitor(site) as ben:
        for name, browser in (("ada", ada), ("ben", ben)):
            browser.sign_in(name, PASSWORDS[name])
            keys.cookies[name] = dict(browser.cookies)
        _set_up(release, ada, publishers)
        ben.submit(
            "/settings", strictness="balanced", time_zone="UTC", layout="list", theme="light", grouping=1
        )
        _publish(release, ada, keys, publishers, receiver)
        _read(release, ada, ben)


def send_digests(release, mailbox):
    """Ben's is left waiting for the mail server."""
    release.run("--user", "ada", "digest", "send")
    mailbox.replies.append("451 Try again later")
    release.run("--user", "ben", "digest", "send", "--to", "ben@example.org", fails=True)


def _set_up(release, ada, publishers):
    look = {"layout": "cards", "theme": "dark", "oldest_first": 1, "mark_on_scroll": 1}
    ada.submit("/settings", strictness="strict", time_zone="Europe/Lisbon", grouping=1, **look)
    feeds = {row["url"]: row["id"] for row in release.rows("--user", "ada", "feeds", "list")}
    bugle, essays = feeds[publishers.url("bugle")], feeds[publishers.url("essays")]
    ada.submit(f"/feeds/{bugle}/edit", title="Daily Bugle", folder="Town", preferred=1)
    ada.submit(f"/feeds/{essays}/edit", title="Long reads", grouping="never", full_text=1)
    ada.submit("/rules/new", pattern="^Sponsored", is_regex=1, action="mute", on_stored=1, save=1)
    ada.submit("/rules/new", pattern="ferry", subscription=bugle, action="tag", tag="boats", save=1)
    ada.submit("/searches", q="comet", name="Night sky")
    ada.submit("/discover/profile/concepts/set", key="astronomy", weight="0.75")
    ada.submit("/discover/visits?allow=true")
    far_off = f"{datetime.now(UTC) + timedelta(hours=12):%H:%M}"
    plan = {"at": far_off, "time_zone": "Europe/Lisbon", "days": [0, 2, 4], "length": 20}
    ada.submit("/settings/digest", enabled=1, address="ada@example.org", **plan)


def _publish(release, ada, keys, publishers, receiver):
    for view in ("all", "starred", "tag:boats", "folder:1"):
        ada.submit("/settings/outputs/feeds", view=view)
    page = ada.submit("/settings/outputs/webhooks", url=receiver.add("/hook", b"")).text
    keys.published = sorted(set(re.findall(r"/out/[\w-]+(?=\.json)", page)))
    keys.webhook_secret = re.search(r"whsec_[\w+/=]+", page)[0]
    ada.submit("/settings/outputs/webhooks", url=receiver.add("/down", reply(status=503)), pattern="ferry")
    publishers.news["bugle"].append(ANNOUNCED)
    release.run("poll", "--all")
    wait_for(lambda: receiver.seen("/hook") and receiver.seen("/down"))


def _read(release, ada, ben):
    hers, his = (
        {row["title"]: row["id"] for row in release.rows("--user", name, "items")} for name in PASSWORDS
    )
    ada.submit(f"/stories/{hers[news.BRIDGE[0]]}/mark/read")
    ada.submit(f"/stories/{hers[news.BRIDGE_RETOLD[0]]}/mark/star")
    # Without a star of its own, the lead is out of the starred feed's scope, which the release overstepped.
    ada.submit(f"/stories/{hers[news.BRIDGE[0]]}/mark/star")
    ada.submit(f"/stories/{hers[news.LEDGER[0]]}/tags", tags="money, à lire")
    ada.submit(f"/stories/{hers[news.COMET[0]]}/separate")
    ada.submit(f"/stories/{hers[news.ORCHARD[0]]}/merge/{hers[news.CIDER[0]]}")
    ada.submit(f"/stories/{hers[news.ESSAY[0]]}/full-text")
    ben.submit(f"/stories/{his[news.CHESS[0]]}/mark/star")
    ben.submit(f"/stories/{his[news.COMET[0]]}/mark/read")
    ben.submit(f"/stories/{his[news.CIDER[0]]}/mark/mute")
