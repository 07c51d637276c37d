import io
import json
import wave
from datetime import timedelta
from html import escape

import pytest
from sqlalchemy import update

from aggregator.clock import utc_now
from aggregator.polling.ingest import ingest
from aggregator.reading.videos import video_at
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.reading.stories import every_entry, get_entry
from aggregator.store.tables.feeds import feeds
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.factory import NOON
from tests.support.feeds import parse, rss
from tests.support.http import Server, reply
from tests.support.reading import document

UUID = "9c9de5e8-0a1e-484a-b099-e80766180a6d"
YOUTUBE = "www.youtube-nocookie.com/embed/a-1?autoplay=1"
LISTED = """<c:chapters xmlns:c="http://podlove.org/simple-chapters">
<c:chapter start="00:01:00.5" title="Sluices"/><c:chapter start="0" title="Wheels"/></c:chapters>"""
CHAPTERS = [{"start": 0, "title": "Wheels"}, {"start": 60, "title": "Sluices"}]


def stored(site, make, fields):
    feed = make.feed(site.user)
    with site.database.write() as db:
        db.execute(update(feeds).values(is_private=True))
        ingest(db, feed.feed_id, parse(rss(f"<title>Mills</title>{fields}")), NOON)
        return max(entry.id for batch in every_entry(db, site.user.id) for entry in batch)


def episode(url="https://example.org/1.mp3"):
    return f'<enclosure url="{url}" type="audio/wav"/>'


def is_read(site, entry_id):
    with site.database.read() as db:
        return get_entry(db, site.user.id, entry_id).is_read


@pytest.mark.parametrize(
    ("page", "player"),
    [
        ("www.youtube.com/watch?app=x&v=a-1&t=1m7s", f"{YOUTUBE}&start=67"),
        ("youtu.be/a-1", YOUTUBE),
        ("vimeo.com/12/ab3#t=9s", "player.vimeo.com/video/12?h=ab3&autoplay=1&dnt=1#t=9s"),
        (f"tube.example/w/{UUID}?start=9s", f"tube.example/videos/embed/{UUID}?autoplay=1&p2p=0&start=9s"),
        ("youtube.com.example.org/watch?v=a", None),
        ("vimeo.com/about", None),
    ],
)
def test_a_videos_page_has_a_player(page, player):
    video = video_at(f"https://{page}")

    assert (video and video.player) == (player and f"https://{player}")


def test_an_item_that_is_a_video_has_one_player(site, make):
    link = "<link>https://www.youtube.com/watch?v=a-1</link>"
    for body in ("Notes", '<iframe src="https://www.youtube.com/embed/a-1"></iframe>'):
        entry_id = stored(site, make, f"{link}<description>{escape(body)}</description>")

        assert document(site.client().get(f"/stories/{entry_id}")).xpath("//@data-player") == [
            f"https://{YOUTUBE}"
        ]


def test_chapters_come_from_the_feed_its_file_or_its_notes(site, make):
    notes = "<description>(00:00) Wheels\n1:00 - Sluices\n7:30 pm is when we meet</description>"
    file = [{"startTime": 0, "title": "Wheels"}, {"startTime": 60.2, "title": "Sluices"}]
    file.append({"startTime": 9, "title": "A picture", "toc": False})
    with Server() as host:
        good, bad = (
            f'<podcast:chapters xmlns:podcast="https://podcastindex.org/namespace/1.0" url="{url}"/>'
            for url in (host.add("/c", reply(json.dumps({"chapters": file}))), host.add("/bad", reply("[1]")))
        )
        for fields in (LISTED, good, notes, bad + notes, f"{good}<x>", f"{LISTED}<x>"):
            entry_id = stored(site, make, episode() + fields)

            assert site.client().get(f"/stories/{entry_id}/chapters").json() == CHAPTERS, fields


def test_playing_one_report_of_several_leaves_the_story_read(site, make):
    entry_id, client = stored(site, make, episode()), site.client()
    make.story(site.user, entry_id, make.item(make.feed(site.user)))
    client.get(f"/stories/{entry_id}")

    client.submit(f"/stories/{entry_id}/playback/0", progress="started", seconds=5)

    assert is_read(site, entry_id)
    assert client.get(f"/stories/{entry_id}/playback/0").json() == {"seconds": 5}
    assert client.get(f"/stories/{entry_id}/playback/1").status_code == 404


@pytest.mark.parametrize(
    ("media", "minutes_since", "stays_read"), [("audio", 1, False), ("audio", 60, True), ("video", 1, True)]
)
def test_only_an_episode_just_opened_is_unread_while_it_plays(site, make, media, minutes_since, stays_read):
    entry_id = stored(site, make, f'<enclosure url="https://example.org/1" type="{media}/mp4"/>')
    with site.database.write() as db:
        mark_stories_read(db, site.user.id, [entry_id], utc_now() - timedelta(minutes=minutes_since))

    site.client().submit(f"/stories/{entry_id}/playback/0", progress="started", seconds=0)

    assert is_read(site, entry_id) == stays_read


@pytest.mark.sqlite_only
def test_a_video_is_asked_for_only_after_a_click(site, make, open_page):
    frame = '<iframe src="https://www.youtube.com/embed/a-1?start=47"></iframe>'
    entry_id = stored(site, make, f"<description>{escape(frame)}</description>")
    page, asked = open_page("about:blank"), []
    page.route("https://*/**", lambda route: (asked.append(route.request.url), route.fulfill(body="Playing")))
    page.goto(f"{site.url}/stories/{entry_id}")
    assert asked == []

    page.get_by_text("Plays from YouTube, at 0:47").click()

    page.frame_locator("iframe.video").get_by_text("Playing").wait_for()
    assert asked == [f"https://{YOUTUBE}&start=47"]


def silence(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * seconds)
    return file.getvalue()


def telling(page, progress):
    return page.expect_response(lambda answer: f"progress={progress}" in (answer.request.post_data or ""))


@pytest.mark.sqlite_only
def test_an_episode_goes_on_from_device_to_device_and_is_read_at_its_end(site, make, open_page):
    with Server() as host:
        url = host.add("/1.wav", reply(silence(80), headers={"Accept-Ranges": "bytes"}))
        entry_id = stored(site, make, episode(url) + LISTED)
        desk = open_page(site.url)
        desk.keyboard.press("o")
        desk.get_by_text("Chapters").click()
        assert host.requests == []
        desk.get_by_label("Speed").select_option("0.75")
        with telling(desk, "started"):
            desk.get_by_role("button", name="Sluices").click()
        assert not is_read(site, entry_id)
        desk.keyboard.press("o")
        assert desk.locator(".docked audio").evaluate("(audio) => [audio.paused, audio.playbackRate]") == [
            False,
            0.75,
        ]
        with telling(desk, "playing"):
            desk.locator("audio").evaluate("(audio) => { audio.pause(); audio.currentTime = 65 }")

        phone = open_page(f"{site.url}/stories/{entry_id}?mark=false", **PHONE)
        phone.get_by_text("Resumes at 1:05").click()
        assert not scrolls_sideways(phone)
        assert accessibility_faults(phone) == []
        with telling(phone, "started"):
            phone.locator("audio").evaluate("(audio) => audio.play()")
        assert phone.locator("audio").evaluate("(audio) => audio.currentTime") >= 65
        with telling(phone, "ended"):
            phone.get_by_label("On 30 seconds").click()

        assert is_read(site, entry_id)
        assert site.client().get(f"/stories/{entry_id}/playback/0").json() == {"seconds": 0}
