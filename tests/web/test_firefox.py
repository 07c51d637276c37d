"""One journey through the main things that the script does. The other browser tests use Chromium."""

import shutil
from datetime import timedelta

import pytest

from aggregator.store.reading.views import PAGE_SIZE
from tests.support.factory import NOON
from tests.support.reading import headlines

# Playwright asks for commands that Firefox ESR does not have.
driver = pytest.importorskip("marionette_driver")

_TEXTS = """return document.readyState === "complete" &&
  [...document.querySelectorAll(arguments[0])].map((each) => each.textContent.trim())"""


class Firefox(driver.marionette.Marionette):
    def type(self, keys):
        self.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def click(self, selector):
        self.find_element("css selector", selector).click()

    def expect(self, selector, *texts):
        unloading = driver.errors.JavascriptException
        wait = driver.Wait(self, timeout=30, ignored_exceptions=unloading)
        try:
            wait.until(lambda _: self.execute_script(_TEXTS, [selector]) == list(texts))
        except driver.errors.TimeoutException:
            assert self.execute_script(_TEXTS, [selector]) == list(texts)


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not installed")
    # With no DNS, it reaches only the addresses that a test gives it.
    preferences = {"network.dns.disabled": True, "dom.ipc.processPrelaunch.enabled": False}
    browser = Firefox(
        bin=program, app="fxdesktop", port=0, headless=True, prefs=preferences, gecko_log=str(tmp_path)
    )
    browser.start_session()
    yield browser
    browser.cleanup()


def test_a_morning_in_firefox(site, make, firefox):
    feed = make.feed(site.user)
    for n in range(PAGE_SIZE + 2):
        make.item(feed, f"Item {n}", f"Text {n}", NOON - timedelta(minutes=n))
    read = ".story:not(.unread) > .headline"
    firefox.navigate(site.url)

    firefox.type("jo")
    firefox.expect(".inline .prose", "Text 0")
    firefox.type("sojm")
    firefox.expect(".toast button", "Undo")
    firefox.type("z")
    firefox.expect(read, "Item 0")
    assert headlines(site.client(), "/starred") == ["Item 0"]

    firefox.type("j" + driver.keys.Keys.ENTER)
    firefox.expect("h1", "Item 2")
    firefox.type("k")
    firefox.expect(".current:not(.unread) > .headline", "Item 2")

    firefox.type("A")
    firefox.expect(".flash span", f"Marked {PAGE_SIZE} stories read.")
    firefox.click(".flash button")
    firefox.expect("h1 .count", str(PAGE_SIZE))

    firefox.set_window_rect(width=500, height=850)
    firefox.click("[aria-label=Menu]")
    firefox.click("#sidebar a[href='/starred']")
    firefox.expect(".headline", "Item 0")
