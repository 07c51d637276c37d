"""Draw docs/screenshot.png: the briefing of an invented morning. Run: python -m scripts.screenshot"""

import shutil
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from aggregator.clock import utc_now
from aggregator.settings import Settings
from aggregator.store.engine.migrate import open_database
from aggregator.stories.group import group_items
from tests.support.affairs import QUAKE, TRIAL
from tests.support.factory import Factory
from tests.support.newsstand import MORNING, PAPERS
from tests.support.web import serving

PICTURE = Path(__file__).parents[1] / "docs" / "screenshot.png"

# Paper, minutes ago, headline, text.
AFFAIRS = [
    ("wire", 1300, *QUAKE[0]),
    ("tribune", 420, *QUAKE[2]),
    ("ledger", 300, *QUAKE[3]),
    ("notes", 610, *QUAKE[4]),
    (
        "courier",
        70,
        "Valdoria declares emergency as Kesmir earthquake leaves thousands homeless",
        "Valdoria declared a state of emergency in Kesmir overnight, as the earthquake left forty thousand "
        "people homeless. Schools and sports halls have opened as shelters, and the army is clearing the "
        "mountain road so that tents and water can reach the villages.",
    ),
    (
        "wire",
        85,
        "Emergency declared in Valdoria with thousands homeless after Kesmir earthquake",
        "Forty thousand people are homeless in Kesmir, Valdoria said, declaring a state of emergency.",
    ),
    (
        "tribune",
        50,
        "Valdoria declares state of emergency in Kesmir, thousands homeless",
        "The earthquake left forty thousand people homeless in Kesmir, where Valdoria declared an emergency.",
    ),
    ("ledger", 900, *TRIAL[0]),
    ("courier", 140, *TRIAL[1]),
]


def publish(make: Factory, user) -> None:
    feeds = {
        paper: make.feed(user, f"https://{paper}.example/feed", title=name, folder=folder)
        for paper, (name, folder) in PAPERS.items()
    }
    for paper, minutes, title, text in sorted(MORNING + AFFAIRS, key=lambda report: -report[1]):
        published = utc_now() - timedelta(minutes=minutes)
        make.item(feeds[paper], title, text, published, url=f"https://{paper}.example/{minutes}")


def photograph(url: str) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 860}, device_scale_factor=1.5)
        page.goto(f"{url}/briefing")
        page.evaluate("document.fonts.ready")
        page.screenshot(path=PICTURE)


def main() -> None:
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder))
        database = open_database(settings)
        with serving(settings, database) as site:
            publish(Factory(database), site.user)
            group_items(database, settings)
            photograph(site.url)
        database.close()


if __name__ == "__main__":
    main()
