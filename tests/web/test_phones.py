"""Every page under a finger, on a narrow screen."""

from aggregator.clock import utc_now
from tests.support.browser import PHONE, phone_faults, scrolls_sideways

PLACES = ["Port Alder", "Eastmere", "Kingsbarrow", "Lowfield", "Saltmarsh", "Thornwick", "Westerly", "Yarrow"]
PAGES = """
    / /briefing /all /starred /folders/1 /feeds/1 /tags/kept /search /search?q=ferry /stories/1
    /stories/1/merge /welcome /feeds /feeds/add /feeds/health /feeds/transfer /feeds/1/edit /rules
    /rules/new /sources /discover /discover/profile /lab /lab/items /settings /settings/account
    /settings/apps /settings/corrections /settings/digest /settings/outputs /settings/tags /admin/users
    /feeds/busy /feeds/move-in /settings/sending /settings/topics
"""


def test_targets_fit_a_finger_and_sources_are_named_in_full(site, make, open_page):
    feeds = [
        make.feed(site.user, title=f"The {place} Evening Courier and Shipping Gazette", folder="News")
        for place in PLACES
    ]
    make.story(
        site.user, *(make.item(feed, "Ferry returns", "The strike is over.", utc_now()) for feed in feeds)
    )
    topic = make.topic(site.user, 1, make.item(feeds[0], "Ferry fares", published=utc_now()))
    client = site.client()
    client.submit("/stories/1/mark/star")
    client.submit("/stories/1/tags", tags="kept")
    client.submit("/rules/new", pattern="football", save="true")
    page = open_page(f"{site.url}/all", **PHONE)
    page.get_by_text("The strike is over.").tap()
    page.wait_for_selector(".inline")
    page.get_by_role("button", name="Menu").tap()
    faults = phone_faults(page)

    for path in [*PAGES.split(), f"/topics/{topic}"]:
        assert page.goto(site.url + path).ok, path
        page.locator("main details").evaluate_all("all => all.forEach(each => each.open = true)")
        assert not scrolls_sideways(page), path
        faults += phone_faults(page)
    assert faults == []
