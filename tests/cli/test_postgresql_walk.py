"""The whole product, moved from SQLite to PostgreSQL, through its real commands."""

import re
import signal
import subprocess
from contextlib import ExitStack

import httpx
import pytest

from aggregator.store.reading.read_state import star_entries
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, FERRY
from tests.support.http import Server
from tests.support.workers import eventually, kill_with_children

pytestmark = pytest.mark.sqlite_only  # at first


def feed_of(report):
    item = "<item><title>{}</title><description>{}</description></item>".format(*report)
    return f'<rss version="2.0"><channel><title>Paper</title>{item}</channel></rss>'


def test_copy_then_serve_beside_a_worker_then_read_search_and_sync(cli, database, make, cluster, monkeypatch):
    with ExitStack() as stack:
        server = stack.enter_context(Server())
        user = make.user("alice", is_admin=True)
        old = make.item(make.feed(user, server.url("/old"), allow_private=True), *CHOIR)
        for number, report in enumerate(FERRY[:2]):
            make.feed(user, server.add(f"/{number}", feed_of(report)), allow_private=True)
        with database.write() as db:
            star_entries(db, user.id, [old], NOON)

        assert "postgresql://" in cli("copy-to-postgres", status=1).stderr
        monkeypatch.setenv("AGGREGATOR_DATABASE_URL", stack.enter_context(cluster.database("")))
        monkeypatch.setenv("AGGREGATOR_PAGES__FETCH", "never")
        assert "Copied and verified" in cli("copy-to-postgres").stderr
        database.close()
        database.path.unlink()

        def start(*arguments):
            process = stack.enter_context(
                subprocess.Popen([*cli.line, *arguments], stderr=subprocess.PIPE, text=True)
            )
            stack.callback(kill_with_children, process)
            return process

        serve, worker = start("serve", "--port", "0"), start("worker")
        password = cli("users", "token").stdout.split('"')[-2]
        assert "Taking jobs" in worker.stderr.readline()
        url = re.search(r"http://\S+", serve.stderr.readline())[0]
        browser = stack.enter_context(httpx.Client(base_url=url, timeout=60))
        headers = {"Authorization": f"GoogleLogin auth={password}"}
        app = stack.enter_context(httpx.Client(base_url=f"{url}reader/api/0", headers=headers, timeout=60))

        def unread():
            found = app.get("/stream/items/ids?n=99&xt=user/-/state/com.google/read").json()["itemRefs"]
            return sorted(int(each["id"]) for each in found)

        def ferry_reports(page):
            text = browser.get(page).raise_for_status().text
            return len(set(re.findall(rf"/stories/({old + 1}|{old + 2})\b", text)))

        def is_grouped():
            metrics = browser.get("/metrics").text
            return "aggregator_items 3.0" in metrics and "entries_ungrouped 0.0" in metrics

        eventually(is_grouped)
        choir, ferry = unread()
        assert choir == old and CHOIR[0] in browser.get("/starred").text
        assert "<mark>madrigals</mark>" in browser.get("/search?q=madrigals").text
        assert ferry_reports("/") == ferry_reports("/search?q=ferry") == 1
        assert app.post("/edit-tag", data={"i": ferry, "a": "user/-/state/com.google/read"}).text == "OK"
        assert unread() == [choir] and not ferry_reports("/")
        story = browser.get(f"/stories/{ferry}").raise_for_status().text
        assert FERRY[0][0] in story and FERRY[1][0] in story
        for page in ("/front", "/all", "/history", "/feeds", "/feeds/health", "/settings", "/healthz"):
            assert browser.get(page).status_code == 200
        assert len(server.seen("/0")) == len(server.seen("/1")) == 1

        for process in (serve, worker):
            process.send_signal(signal.SIGTERM)
        for process in (serve, worker):
            assert "Traceback" not in process.stderr.read()
            assert process.wait() == 0
        assert not database.path.exists()
