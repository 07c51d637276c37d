"""One version's code on a folder of data, driven from outside."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from string import Template

import httpx
import lxml.html

RELEASE = "addffaf"
HERE = Path(__file__).parent
TODAY = HERE.parents[1]
PATIENCE_SECONDS = 180


def write_config(folder, database_url="", smtp_port=2525):
    text = Template((HERE / "config.toml").read_text())
    path = folder / "config.toml"
    path.write_text(text.substitute(folder=folder, database_url=database_url, smtp_port=smtp_port))
    return path


@contextmanager
def python(code, *arguments, **streams):
    """A process that imports Aggregator from `code`, whichever version is installed."""
    environment = os.environ | {"PYTHONPATH": str(code), "PYTHONDONTWRITEBYTECODE": ""}
    line = [sys.executable, *arguments]
    with subprocess.Popen(line, cwd=code, env=environment, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(condition):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < give_up, "It did not happen."
        time.sleep(0.1)
    return result


class Installation:
    def __init__(self, code, config, commands):
        self.folder = config.parent
        self._code, self._config, self._commands = code, config, commands

    def run(self, *arguments, typed="", fails=False):
        line = [str(each) for each in ("--config", self._config, *arguments)]
        print(json.dumps([line, typed]), file=self._commands.stdin, flush=True)
        answer = self._commands.stdout.readline()
        assert answer, f"{arguments} crashed in {self._code}"
        failure, printed = json.loads(answer)
        assert bool(failure) == fails, f"{arguments} in {self._code}: {failure}"
        return printed

    def rows(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments, "--json").splitlines()]

    @contextmanager
    def serving(self):
        """Yields the site's address."""
        log = self.folder / "serve.log"
        line = ("-m", "aggregator", "--config", self._config, "serve")

        def address():
            assert server.poll() is None, log.read_text()
            return re.search(r"http://127\.0\.0\.1:\d+(?=/)", log.read_text())

        with log.open("w") as errors, python(self._code, *line, stderr=errors) as server:
            yield wait_for(address)[0]
        assert "Traceback" not in log.read_text(), log.read_text()


@contextmanager
def installed(code, config):
    script = HERE / "scripts" / "run_commands.py"
    with python(code, script, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as commands:
        yield Installation(code, config, commands)


class Visitor(httpx.Client):
    """A browser or an app. Every request must succeed."""

    def __init__(self, site, **options):
        super().__init__(base_url=site, timeout=PATIENCE_SECONDS, **options)

    def request(self, method, url, **options):
        reply = super().request(method, url, **options | {"follow_redirects": True})
        assert reply.is_success, f"{method} {url}: {reply.status_code} {reply.text}"
        return reply

    def submit(self, path, token_from="/settings", **fields):
        token = lxml.html.fromstring(self.get(token_from).text).xpath("//*[@name='csrf_token']/@value")[0]
        return self.post(path, data={"csrf_token": token, **fields})

    def sign_in(self, name, password):
        self.submit("/login", "/login", username=name, password=password)
