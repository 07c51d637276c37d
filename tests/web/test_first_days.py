"""The whole product as a newcomer meets it: the real command, its scheduler, and a browser."""

import re
import subprocess
import time
from contextlib import contextmanager

import httpx

from tests.support.factory import NOON
from tests.support.newsstand import LATER, MORNING, Newsstand
from tests.support.reading import document, texts


@contextmanager
def running(cli, config):
    line = [*cli.line, "--config", str(config), "serve", "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for said in server.stderr if (found := re.search(r"http://\S+", said)))
        finally:
            server.terminate()
            assert "Traceback" not in server.stderr.read()


def eventually(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.3)


def stories_at(url):
    """Each story's id, with the label of its other sources. Waiting in a browser would cost far more."""
    rows = document(httpx.get(url, trust_env=False, verify=False, timeout=60)).find_class("story")
    return {row.get("data-story"): "".join(texts(row, "badge")) for row in rows}


def test_feeds_arrive_group_and_grow_with_no_command_but_serve(cli, open_page, tmp_path):
    config = tmp_path / "config.toml"
    config.write_text("[polling]\nmin_interval_minutes = 0.02\nmax_interval_minutes = 0.02\n")
    with Newsstand(NOON) as papers:
        with running(cli, config) as url:
            page = open_page(url)
            opml = {"name": "feeds.opml", "mimeType": "text/xml", "buffer": papers.opml()}
            page.locator("input[type=file]").set_input_files(opml)
            with page.expect_navigation():
                page.get_by_role("button", name="Import feeds").click()

            grouped = ["", "", "", "", "2 sources", "2 sources", "3 sources"]
            eventually(lambda: sorted(stories_at(url).values()) == grouped)
            ferry = next(key for key, label in stories_at(url).items() if label == "3 sources")
            page.goto(url)
            assert sorted(page.locator(".others .badge").all_inner_texts()) == grouped[4:]
            page.locator(f"#story-{ferry} .headline a").click()
            page.wait_for_selector(".timeline")
            assert page.locator(".timeline .source").all_inner_texts() == [
                "Alder Courier",
                "Northern Tribune",
                "Coastal Wire",
            ]
            assert page.locator(".reason", has_text="Both mention").count() == 2

            papers.publish(LATER)
            eventually(lambda: stories_at(f"{url}all").get(ferry) == "1 more source")
            eventually(lambda: len(stories_at(url)) == 7)
            assert ferry not in stories_at(url)
            before = stories_at(url), stories_at(f"{url}all")

        papers.requests.clear()
        with running(cli, config) as url:
            eventually(lambda: papers.seen("/courier.xml"))
            assert (stories_at(url), stories_at(f"{url}all")) == before

    assert sorted(item["title"] for item in cli.rows("items")) == sorted(each[2] for each in MORNING + LATER)
