from aggregator.library.moving.run import begin_move
from tests.support.browser import accessibility_faults
from tests.support.factory import NOON
from tests.support.other_readers import API_KEY, NAME, PASSWORD, FreshRss, Miniflux
from tests.support.reading import document


def fill(reader):
    feed = reader.feed("https://post.example.org/feed", "Post")
    reader.item(feed, "Old quay", NOON, starred=True)
    reader.item(feed, "New quay", NOON, read=False)


def test_moving_in_on_the_page(site, open_page):
    with FreshRss() as other:
        fill(other)
        page = open_page(f"{site.url}/feeds/move-in")
        page.get_by_label("Reader").first.select_option("FreshRSS")
        page.get_by_label("Its address").fill(other.base)
        page.get_by_label("Your name there").fill(NAME)
        for password in ("wrong", PASSWORD):
            page.get_by_label("Password or API key").fill(password)
            page.get_by_role("button", name="Move in").click()
            page.get_by_text("FreshRSS refused" if password == "wrong" else "You have moved in").wait_for()

    assert "1 feed and 2 items, with 1 unread and 1 starred." in page.inner_text("main")
    assert accessibility_faults(page) == []
    page.goto(f"{site.url}/starred")
    assert "Old quay" in page.inner_text("main")


def test_the_form_offers_the_way_that_the_last_run_signed_in(site, settings):
    client = site.client()
    with Miniflux() as other:
        for name, secret in [("", API_KEY), (NAME, PASSWORD), (" ", API_KEY)]:
            begin_move(
                site.database, settings, site.user, other.login(username=name, password=secret)
            ).finish()

            form = document(client.get("/feeds/move-in"))
            assert form.xpath("string(//input[@name='username']/@value)") == name.strip()


def test_the_command_reports_what_came_and_what_broke(database, cli):
    with Miniflux() as other:
        fill(other)
        other.feed("https://times.example.org/feed", "Times")
        other.breaks_after = 1
        done = cli("move-in", "miniflux", other.base, "--username", NAME, input=f"{PASSWORD}\n", status=1)

    assert "Feeds: 1 of 2.\nItems: 2, with 1 unread and 1 starred." in done.stdout
    assert "“Times” could not be read" in done.stderr and "HTTP 502" in done.stderr
