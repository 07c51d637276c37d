from aggregator.stories.group import group_items
from tests.support.reading import document


def test_a_story_that_a_guard_kept_apart_says_why(site, make, database, settings):
    text = "The harbour board's hosts discuss the Port Averil ferry, its grounding and the inquiry."
    first, second = (
        make.item(make.feed(site.user), f"Harbour Talk episode {number}: the Port Averil ferry", text)
        for number in (41, 42)
    )
    make.item(make.feed(make.user()), "Harbour Talk episode 43: the Port Averil ferry", text)
    group_items(database, settings)

    page = document(site.client(site.user).get(f"/stories/{first}/merge"))

    assert page.xpath("//ul[@class='choices']//p[@class='hint']/text()") == [
        "Kept apart: They are different episodes, issues or versions."
    ]
    assert page.xpath(f"//p[@id='choice-{second}']/following-sibling::p")
