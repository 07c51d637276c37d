import asyncio
import os
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import timedelta
from functools import partial
from itertools import pairwise

import pytest
import time_machine

from aggregator.background.scheduler import Scheduler
from aggregator.background.tasks import TASKS
from aggregator.background.turns import Task
from aggregator.clock import utc_now
from aggregator.digest import sending as digest
from aggregator.digest.choices import change_plan
from aggregator.grouping import intake
from aggregator.polling.poll import poll_feeds
from aggregator.processes import leases
from aggregator.store.engine.migrate import open_database
from aggregator.store.outputs.digests import Plan
from aggregator.stories.forming import form_waiting
from aggregator.stories.group import group_items
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, COMET, FERRY, ReadingRoom
from tests.support.mail import mail_server
from tests.support.newsroom import Newsroom
from tests.support.workers import eventually, kill_with_children, on_host, working

worker = pytest.importorskip("aggregator.background.worker", exc_type=ImportError)
job_queue = pytest.importorskip("aggregator.store.engine.job_queue", exc_type=ImportError)
pytestmark = pytest.mark.postgresql_only

SECOND = timedelta(seconds=1)
POLL = Task("poll", SECOND, lambda database, settings, stop: poll_feeds(database, settings, stop=stop))
JOBS = f"{job_queue._SCHEMA}.procrastinate_jobs"


@pytest.fixture
def query(cluster, postgresql_url):
    return partial(cluster.execute, url=postgresql_url)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(worker, "SILENCE_WHEN_DEAD", 3 * SECOND)
    monkeypatch.setattr(worker, "_UPKEEP_EVERY", SECOND)


def follow(make, newsroom):
    user = make.user()
    for url in newsroom.urls:
        make.feed(user, url, allow_private=True)
    newsroom.publish(3)


def stored(query):
    return sorted(url for (url,) in query("SELECT url FROM items"))


def test_each_worker_takes_one_job_of_a_task_at_a_time_and_a_long_one_delays_no_other(settings, query):
    hosts, ticks = [], threading.Semaphore(0)

    def long(_database, settings, stop):
        hosts.append(settings.data_dir.name)
        stop.wait(120)

    tasks = [Task("long", SECOND, long), Task("short", SECOND, lambda *_: ticks.release())]
    with working(on_host(settings, "a"), tasks), working(on_host(settings, "b"), tasks):
        eventually(lambda: len(hosts) >= 2)
        while ticks.acquire(blocking=False):
            pass
        assert ticks.acquire(timeout=60) and ticks.acquire(timeout=60)

        assert sorted(hosts) == ["a", "b"]
        assert query(f"SELECT count(*) FROM {JOBS} WHERE task_name = 'long' AND status = 'todo'") == [(1,)]
    assert query(f"SELECT status FROM {JOBS} WHERE status != 'todo'") == []


def test_a_rare_task_runs_once_in_its_turn_however_many_workers_start(settings):
    runs, ticks = [], threading.Semaphore(0)
    tasks = [
        Task("rare", timedelta(days=1), lambda *_: runs.append(time.time() // 86_400)),
        Task("often", SECOND, lambda *_: ticks.release()),
    ]
    with working(settings, tasks):
        eventually(lambda: runs)
        with working(settings, tasks):
            for _ in range(3):
                assert ticks.acquire(timeout=60)

    assert len(runs) == len(set(runs))


def test_workers_and_a_server_ask_for_each_feed_once(settings, database, make, query):
    with Newsroom(feeds=8, seed=1) as newsroom, ExitStack() as running:
        follow(make, newsroom)
        newsroom.open.clear()
        tried = set()

        def poll(database, settings, stop):
            tried.add(settings.data_dir.name)
            POLL.run(database, settings, stop)

        tasks = [Task("poll", SECOND, poll)]
        running.enter_context(working(on_host(settings, "a"), tasks))
        running.enter_context(working(on_host(settings, "b"), tasks))
        running.enter_context(Scheduler(database, settings, tasks))
        eventually(lambda: len(tried) == 3 and newsroom.requests().total() >= 8)
        time.sleep(0.5)  # for the last to find the feeds taken
        newsroom.open.set()
        eventually(lambda: len(stored(query)) >= len(newsroom.published))

        assert stored(query) == sorted(newsroom.published)
        assert list(newsroom.requests().values()) == [1] * 8


def test_workers_that_both_think_they_hold_the_lease_split_no_story(settings, database, make, monkeypatch):
    room, score = ReadingRoom(database, settings, make), intake.score_batch
    ferry, comet, choir = [room.publish(FERRY[0])], [room.publish(COMET[0])], [room.publish(CHOIR)]
    first_has_read, second_is_done = threading.Event(), threading.Event()

    def stall(*arguments, **options):
        monkeypatch.setattr(intake, "score_batch", score)
        first_has_read.set()
        assert second_is_done.wait(120)
        return score(*arguments, **options)

    monkeypatch.setattr(intake, "score_batch", stall)
    with ThreadPoolExecutor() as pool, closing(open_database(settings)) as other:
        first = pool.submit(group_items, other, on_host(settings, "a"))
        assert first_has_read.wait(120)
        ferry.append(room.publish(FERRY[1]))
        comet.append(room.publish(COMET[1]))
        monkeypatch.setattr(leases, "utc_now", lambda: utc_now() + 2 * leases.TERM)
        assert room.group() == 5
        second_is_done.set()
        assert first.result() == 0

    assert room.stories() == [ferry, comet, choir]


def test_many_users_are_linked_in_few_turns(database, make, query, monkeypatch):
    feeds = [make.feed(make.user(), "https://paper.example.org/feed") for _ in range(10)]
    make.item(feeds[0])
    query("UPDATE items SET scored = true")
    turns, write = [], database.write
    monkeypatch.setattr(database, "write", lambda share: turns.append(1) or write(share))

    form_waiting(database)

    assert len(turns) == 1 and query("SELECT count(*) FROM entries WHERE linked") == [(10,)]


def test_a_digest_on_its_way_is_not_sent_by_another_host(settings, database, make, monkeypatch):
    user, evening, send = make.user(is_admin=True), NOON.replace(hour=18), digest.send_mail
    with database.write() as db:
        change_plan(db, user, Plan(True, "alice@example.org", 18 * 60), NOON)
    make.item(make.feed(user))

    with mail_server() as mailbox, closing(open_database(settings)) as other:
        tick_elsewhere = partial(
            digest.send_due_digests, other, on_host(mailbox.used_by(settings), "b"), evening
        )

        def send_slowly(*arguments):
            monkeypatch.setattr(digest, "send_mail", send)
            tick_elsewhere()
            send(*arguments)

        monkeypatch.setattr(digest, "send_mail", send_slowly)
        digest.send_due_digests(database, mailbox.used_by(settings), evening)
        tick_elsewhere()

    assert len(mailbox.offered) == 1


def test_the_feeds_of_a_worker_killed_on_another_host_are_taken_up(
    settings, make, cli, query, impatient, monkeypatch, caplog
):
    with Newsroom(feeds=4, seed=1) as newsroom:
        follow(make, newsroom)
        newsroom.open.clear()
        with subprocess.Popen(
            [*cli.line, "worker"], env=os.environ | {"AGGREGATOR_PAGES__FETCH": "never"}
        ) as lost:
            try:
                eventually(lambda: newsroom.requests().total() == 4)
            finally:
                kill_with_children(lost)
        newsroom.open.set()

        with working(on_host(settings, "b"), [POLL]):
            eventually(lambda: "lost during a poll job" in caplog.text)
            assert stored(query) == []  # as far as this host can tell, the leases' holder may be alive
            monkeypatch.setattr(leases, "utc_now", lambda: utc_now() + leases.TERM)
            eventually(lambda: len(stored(query)) >= len(newsroom.published))

        assert stored(query) == sorted(newsroom.published)


def test_a_dead_workers_rare_job_is_retried_and_old_failures_are_removed(
    settings, database, query, impatient
):
    job_queue.install_queue(database)
    midnight = int(time.time()) // 86_400 * 86_400
    query(f"""
        SET search_path = {job_queue._SCHEMA};
        INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now() - interval '1 minute');
        SELECT procrastinate_defer_periodic_job_v2(
            'rare', NULL, 'rare', 'rare', 0, '', {midnight}, '{{"timestamp": 0}}');
        UPDATE procrastinate_jobs SET status = 'doing', worker_id = 1;
        INSERT INTO procrastinate_jobs (queue_name, task_name) VALUES ('x', 'old'), ('x', 'recent');
        UPDATE procrastinate_jobs SET status = 'failed' WHERE queue_name = 'x';
        UPDATE procrastinate_events SET at = now() - interval '2 days'
        WHERE job_id = (SELECT id FROM procrastinate_jobs WHERE task_name = 'old');
    """)
    ran = threading.Event()

    with working(settings, [Task("rare", timedelta(days=1), lambda *_: ran.set())]):
        assert ran.wait(120)
        eventually(lambda: query(f"SELECT task_name FROM {JOBS} WHERE status = 'failed'") == [("recent",)])


def test_a_failing_job_is_logged_and_tried_again(settings, caplog):
    failures = threading.Semaphore(0)

    def fail(*_):
        failures.release()
        raise RuntimeError("broken")

    with working(settings, [Task("sweep", SECOND, fail)]):
        assert failures.acquire(timeout=60) and failures.acquire(timeout=60)

    assert "The sweep job failed: broken" in caplog.text


def test_a_worker_outlives_a_restart_of_the_server_in_the_middle_of_a_job(settings, cluster, caplog):
    ticks, restarted = threading.Semaphore(0), threading.Event()

    def tick(*_):
        ticks.release()
        restarted.wait(60)

    with working(settings, [Task("tick", SECOND, tick)]):
        assert ticks.acquire(timeout=60)
        cluster.stop()
        restarted.set()
        cluster.start()

        assert ticks.acquire(timeout=60) and ticks.acquire(timeout=60)
    assert "Traceback" not in caplog.text


@pytest.mark.sqlite_only
def test_a_lane_outlives_a_queue_that_cannot_be_made_again(settings, database, monkeypatch, caplog):
    stop, attempts = threading.Event(), []

    async def lose_the_queue(*_, **__):
        attempts.append(1)
        if len(attempts) == 2:
            stop.set()

    def refuse(_database):
        raise RuntimeError("permission denied")

    monkeypatch.setattr(worker.App, "run_worker_async", lose_the_queue)
    monkeypatch.setattr(worker, "install_queue", refuse)
    lane = worker.Worker(database, settings, [POLL])._lane("poll", SECOND / 50, None, stop)
    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop
        pool.submit(asyncio.run, lane).result()

    assert len(attempts) == 2 and "permission denied" in caplog.text


def test_another_versions_queue_is_kept_while_it_has_workers(database, query, monkeypatch):
    def queues():
        return {name for (name,) in query("SELECT nspname FROM pg_namespace WHERE nspname ~ '^aggregator'")}

    with monkeypatch.context() as older:
        older.setattr(job_queue, "_SCHEMA", "aggregator_queue_old")
        job_queue.install_queue(database)
    query("INSERT INTO aggregator_queue_old.procrastinate_workers DEFAULT VALUES")

    job_queue.install_queue(database)
    assert queues() == {"aggregator_queue_old", job_queue._SCHEMA}

    query("UPDATE aggregator_queue_old.procrastinate_workers SET last_heartbeat = now() - interval '2 hours'")
    job_queue.install_queue(database)
    assert queues() == {job_queue._SCHEMA}


@pytest.mark.parametrize("seconds", [1, 7, 59, 60, 90, 1500, 3600, 5 * 3600, 86_400])
def test_a_schedule_fires_at_least_as_often_as_asked_and_not_much_more(seconds):
    from croniter import croniter

    schedule = croniter(worker.cron_line(seconds * SECOND), 0)
    times = [schedule.get_next(float) for _ in range(100)]

    assert seconds / 2 < max(later - earlier for earlier, later in pairwise(times)) <= seconds


def test_every_task_has_a_queue_of_its_own():
    names = [task.name for task in TASKS] + ["upkeep"]

    assert len(set(names)) == len(names)


@pytest.mark.sqlite_only
def test_on_sqlite_the_command_points_to_serve(cli):
    assert "aggregator serve" in cli("worker", status=1).stderr


def test_jobs_go_on_when_the_clock_leaps_ahead_and_when_it_is_put_back(database, settings):
    years = []
    task = Task("tick", SECOND, lambda *_: years.append(utc_now().year))

    with time_machine.travel(NOON) as clock, working(settings, [task]):
        for year in (2026, 2027, 2026):
            clock.move_to(NOON.replace(year=year) + len(years) * 60 * SECOND)
            seen = len(years)
            eventually(lambda year=year, seen=seen: years[seen:].count(year) > 1, 60)
