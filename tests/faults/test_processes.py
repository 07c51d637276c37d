import time

from tests.support.newsroom import assert_complete, assert_sound, query


def test_two_processes_at_once_fetch_each_feed_once(start, settings, newsroom):
    newsroom.open.clear()
    first = start("poll", "--all")
    assert newsroom.asked.wait(60)
    second = start("poll", "--all")
    while len(list((settings.data_dir / "locks").iterdir())) < 2:  # until it has tried to claim
        assert second.poll() is None
        time.sleep(0.02)

    newsroom.open.set()

    assert (first.wait(60), second.wait(60)) == (0, 0)
    assert set(newsroom.requests().values()) == {1}
    assert_complete(settings, newsroom)


def test_sigterm_ends_a_poll_without_waiting_for_its_servers(start, cli, settings, newsroom):
    newsroom.open.clear()
    process = start("poll", "--all")
    assert newsroom.asked.wait(60)

    process.terminate()

    assert process.wait(20) == 0
    assert "Stopped" in process.stderr.read()
    assert_sound(settings)
    assert query(settings, "SELECT name FROM leases") == []
    assert query(settings, "SELECT error FROM feeds WHERE error IS NOT NULL") == []
    newsroom.open.set()
    cli("poll")
    assert_complete(settings, newsroom)


def test_sigterm_ends_the_server_in_the_middle_of_a_poll(start, settings, newsroom):
    newsroom.open.clear()
    server = start("serve", "--port", "0")
    assert newsroom.asked.wait(60)

    server.terminate()

    assert server.wait(20) == 0
    assert "Traceback" not in server.stderr.read()
    assert query(settings, "SELECT name FROM leases") == []
