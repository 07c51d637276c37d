import os
import pty
import select
import shutil
import subprocess
import time

import pytest

from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.reading.stories import get_story
from tests.support.factory import NOON
from tests.support.sync import App


@pytest.fixture
def news(site, make):
    """A story in two feeds, and one in the second alone. Returns the ids of their leads."""
    first, second = make.feed(site.user, title="A Post"), make.feed(site.user, title="B Times")
    ferry = make.story(site.user, make.item(first, "Ferry returns"), make.item(second, "Ferry is back"))
    return ferry, make.item(second, "Library opens")


class Newsboat:
    def __init__(self, folder, site):
        program = shutil.which("newsboat") or pytest.skip("newsboat is not installed")
        config = folder / "config"
        config.write_text(
            f'urls-source "feedhq"\nfeedhq-url "{site.url}"\nfeedhq-login "{site.user.name}"\n'
            f'feedhq-password "{App(site).password}"\nfeedhq-min-items 100\nfeedhq-flag-star "s"\n'
            "feedhq-show-special-feeds no\n"
        )
        self.line = [program, "-C", config, "-c", folder / "cache.db"]
        self.environment = {
            "HOME": str(folder),
            "TERM": "xterm",
            "LANG": "C.UTF-8",
            "LINES": "30",
            "COLUMNS": "100",
        }

    def unread(self):
        line = [*self.line, "-x", "reload", "print-unread"]
        done = subprocess.run(
            line, env=self.environment, capture_output=True, text=True, check=True, timeout=60
        )
        return int(done.stdout.split()[0])

    def use(self, steps, until):
        """Runs it in a terminal. Each step waits for some text, and then presses keys."""
        terminal, its_end = pty.openpty()
        screen, give_up = b"", time.monotonic() + 60
        with subprocess.Popen(self.line, env=self.environment, stdin=its_end, stdout=its_end) as process:
            try:
                while steps or not until():
                    assert time.monotonic() < give_up, screen
                    if select.select([terminal], [], [], 0.05)[0]:
                        screen += os.read(terminal, 65536)
                    if steps and steps[0][0] in screen:
                        os.write(terminal, steps.pop(0)[1])
                        screen = b""
            finally:
                process.terminate()
        os.close(terminal)
        os.close(its_end)


def test_newsboat_reads_a_story_and_the_page_agrees(site, news, tmp_path):
    ferry, library = news
    newsboat, page = Newsboat(tmp_path, site), site.client()
    assert newsboat.unread() == 2
    assert "Ferry" in page.get("/").text

    def is_read_and_starred():
        with site.database.read() as db:
            story = get_story(db, site.user.id, ferry)
        return not story.unread and story.starred

    steps = [
        (b"A Post", b"\r"),
        (b"Ferry returns", b"\r"),
        (b"Also reported by", b"\x05"),
        (b"Flags", b"s\r"),
    ]
    newsboat.use(steps, until=is_read_and_starred)

    unread_page = page.get("/").text
    assert "Ferry" not in unread_page and "Library opens" in unread_page
    with site.database.write() as db:
        mark_stories_read(db, site.user.id, [library], NOON)
    assert newsboat.unread() == 0


def test_freshrss_api_package_syncs_by_fever(site, news):
    ferry, library = news
    package = pytest.importorskip("freshrss_api")
    client = package.FreshRSSAPI(site.url, site.user.name, App(site).password)

    assert [feed["title"] for feed in client.get_feeds()["feeds"]] == ["A Post", "B Times"]
    assert [item.title for item in client.get_unreads()] == ["Ferry returns", "Library opens"]
    client.set_mark("read", ferry)
    client.set_mark("saved", ferry)
    assert [item.id for item in client.get_unreads()] == [library]
    assert "Ferry is back" in client.get_saved()[0].html
