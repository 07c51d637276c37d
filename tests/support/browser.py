"""A real Chromium, and checks on the pages in it."""

import shutil

import pytest

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}

# This list replaces Playwright's own, so it repeats those that keep the browser off the network.
_UNWANTED_FEATURES = (
    "AimEnabled,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    # Each window would load its address bar's pop-ups, and each page would get a new frame or process.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument,SpareRendererForSitePerProcess"
)
# Also 127.0.0.1, but the browser trusts it as little as any host on a home network that has no TLS.
LAN_HOST = "reader.test"
_LEAN = [
    "--disable-gpu",
    f"--disable-features={_UNWANTED_FEATURES}",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1",
]

_SERIOUS_FAULTS = """async () => {
  const runOnly = axe._audit.rules
    .filter((rule) => ["serious", "critical"].includes(rule.impact) && rule.enabled)
    .filter((rule) => !rule.tags.some((tag) => axe._audit.tagExclude.includes(tag)))
    .map((rule) => rule.id);
  // Most of the time would go on the hundreds of time zones, and on fetching stylesheets again.
  const scope = { exclude: [["option:not(:checked)"]] };
  const options = { runOnly, resultTypes: ["violations"], preload: false, selectors: false };
  const { violations } = await axe.run(scope, options);
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)}`));
}"""

_PHONE_FAULTS = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter(
    (each) => each.checkVisibility() && getComputedStyle(each).pointerEvents !== "none");
  const isSmall = (control) => {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    return Math.round(Math.min(width, height)) < 44;
  };
  // As in WCAG, a link within a sentence is as large as its words.
  const isInSentence = (link) => getComputedStyle(link).display === "inline" &&
    [...link.parentNode.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const found = {
    small: shown("a[href], button, summary, input, select, textarea")
      .filter((each) => isSmall(each) && !isInSentence(each) && !each.closest(".prose")),
    cut: shown(".source, bdi, .versions a, .table-scroll:has(.source)")
      .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth),
  };
  return Object.entries(found).flatMap(
    ([fault, all]) => all.map((each) => `${fault}: ${each.outerHTML.slice(0, 160)}`));
}"""


# Playwright holds the thread's event loop, so it must stop before other modules' tests use asyncio.
@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_LEAN)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """`open_page(url, **options)` gives a page with cookies of its own.

    A script error, or anything that the content security policy blocks, fails the test.
    """
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_one(url, **options):
        context = chromium.new_context(**{"viewport": {"width": 1280, "height": 800}} | options)
        context.set_default_timeout(30_000)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_violation)
        page.goto(url)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert faults == []


def accessibility_faults(page):
    """axe-core's serious and critical findings on the page as it stands."""
    page.evaluate(pytest.importorskip("axe_playwright_python.base").AXE_SCRIPT)
    return [f"{page.url} {fault}" for fault in page.evaluate(_SERIOUS_FAULTS)]


def phone_faults(page):
    """Targets under 44 px, and names of sources that are cut short or scrolled out of sight."""
    return [f"{page.url} {fault}" for fault in page.evaluate(_PHONE_FAULTS)]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
