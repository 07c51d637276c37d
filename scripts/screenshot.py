"""Draw docs/screenshot.png from the tests' invented papers. Run: python -m scripts.screenshot"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from aggregator.clock import utc_now
from aggregator.library.subscribe import import_feeds
from aggregator.polling.poll import poll_feeds
from aggregator.settings import Settings
from aggregator.store.engine.migrate import open_database
from aggregator.stories.group import group_items
from tests.support.newsstand import Newsstand
from tests.support.web import serving

PICTURE = Path(__file__).parents[1] / "docs" / "screenshot.png"


def photograph(url: str) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 790}, device_scale_factor=1.5)
        page.goto(url)
        page.locator(".others summary").first.click()
        page.locator(".star").nth(1).click()
        page.mouse.move(0, 0)
        page.evaluate("document.activeElement.blur(), document.fonts.ready")
        page.screenshot(path=PICTURE)


def main() -> None:
    with TemporaryDirectory() as folder, Newsstand(utc_now()) as papers:
        settings = Settings(data_dir=Path(folder))
        database = open_database(settings)
        with serving(settings, database) as site:
            import_feeds(database, site.user, papers.opml(), utc_now())
            poll_feeds(database, settings)
            group_items(database, settings)
            photograph(site.url)
        database.close()


if __name__ == "__main__":
    main()
