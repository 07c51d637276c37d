"""The whole product as a newcomer meets it: the real command, its scheduler, and a browser."""

import re
import subprocess
import time
from contextlib import contextmanager

from tests.support.factory import NOON
from tests.support.newsstand import LATER, MORNING, Newsstand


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


def stories_at(page, url):
    """Each story's id, with the label of its other sources."""
    page.goto(url)
    rows = page.locator(".story").evaluate_all(
        "rows => rows.map(row => [row.dataset.story, row.querySelector('.others .badge')?.textContent ?? ''])"
    )
    return dict(rows)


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
            eventually(lambda: sorted(stories_at(page, url).values()) == grouped)
            ferry = next(key for key, label in stories_at(page, url).items() if label == "3 sources")
            page.locator(f"#story-{ferry} .headline a").click()
            page.wait_for_selector(".timeline")
            assert page.locator(".timeline .source").all_inner_texts() == [
                "Alder Courier",
                "Northern Tribune",
                "Coastal Wire",
            ]
            assert page.locator(".reason", has_text="Both mention").count() == 2

            papers.publish(LATER)
            eventually(lambda: stories_at(page, f"{url}all").get(ferry) == "1 more source")
            eventually(lambda: len(stories_at(page, url)) == 7)
            assert ferry not in stories_at(page, url)
            before = stories_at(page, url), stories_at(page, f"{url}all")

        papers.requests.clear()
        with running(cli, config) as url:
            eventually(lambda: papers.seen("/courier.xml"))
            assert (stories_at(page, url), stories_at(page, f"{url}all")) == before

    assert sorted(item["title"] for item in cli.rows("items")) == sorted(each[2] for each in MORNING + LATER)
