import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from aggregator.settings import Settings
from aggregator.store.engine.database import sqlite_path
from aggregator.store.engine.migrate import open_database
from tests.support.browser import chromium, open_page  # noqa: F401
from tests.support.dovecot import dovecot, dovecot_server  # noqa: F401
from tests.support.factory import Factory
from tests.support.postgres import Cluster, why_unavailable

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")

# Every other folder is tested on both databases.
ON_SQLITE_ALONE = {"cli", "faults", "web"}
_SLOW_FIXTURES = {"chromium", "cli"}


def pytest_addoption(parser):
    parser.addoption("--all-on-postgresql", action="store_true", help="Run the slow tests on PostgreSQL too.")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: do not run on PostgreSQL")
    config.addinivalue_line("markers", "both_databases: run on PostgreSQL too, although it is slow")
    config.addinivalue_line("markers", "postgresql_only: run on PostgreSQL alone")


def pytest_generate_tests(metafunc):
    """`-k postgresql` and `-k "not postgresql"` pick one database."""
    marks = {mark.name for mark in metafunc.definition.iter_markers()}
    if "backend" not in metafunc.fixturenames or "sqlite_only" in marks:
        return
    folder = metafunc.definition.path.relative_to(metafunc.config.rootpath / "tests").parts[0]
    is_quick = folder not in ON_SQLITE_ALONE and _SLOW_FIXTURES.isdisjoint(metafunc.fixturenames)
    if "postgresql_only" in marks:
        metafunc.parametrize("backend", ["postgresql"])
    elif is_quick or "both_databases" in marks or metafunc.config.getoption("all_on_postgresql"):
        metafunc.parametrize("backend", ["sqlite", "postgresql"])


def _with_no_skip_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _with_no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _with_no_skip_in_ci((yield))


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test sees the settings, data or proxies of whoever runs it."""
    for name in list(os.environ):
        if name.startswith("AGGREGATOR_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg-config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg-data"))


@pytest.fixture(scope="session")
def empty_database_file(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("empty"))
    open_database(settings).close()
    return sqlite_path(settings)


@pytest.fixture(scope="session")
def cluster():
    if reason := why_unavailable():
        pytest.skip(reason)
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def postgresql_url(cluster):
    with cluster.database() as url:
        yield url


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def settings(request, backend, tmp_path, monkeypatch, _own_environment):
    if backend == "sqlite":
        return Settings(data_dir=tmp_path / "data")
    url = request.getfixturevalue("postgresql_url")
    monkeypatch.setenv("AGGREGATOR_DATABASE_URL", url)  # for the commands that the test runs
    return Settings(data_dir=tmp_path / "data", database_url=url)


@pytest.fixture
def database(settings, backend, empty_database_file):
    if backend == "sqlite" and not sqlite_path(settings).exists():
        settings.data_dir.mkdir(exist_ok=True)
        shutil.copy(empty_database_file, sqlite_path(settings))
    database = open_database(settings)
    yield database
    database.close()


@pytest.fixture
def make(database):
    return Factory(database)


class Command:
    """The real `aggregator` command, on the test's data folder."""

    def __init__(self, settings):
        self.line = [sys.executable, "-m", "aggregator", "--data-dir", str(settings.data_dir)]

    def __call__(self, *arguments, status=0, **options):
        line = [*self.line, *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def rows(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").stdout.splitlines()]


@pytest.fixture
def cli(settings):
    return Command(settings)
