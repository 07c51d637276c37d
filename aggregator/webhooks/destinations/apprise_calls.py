"""Asking `fetch/apprise_process.py` to check an Apprise URL, or to send a notice to it."""

import json
import subprocess
from contextlib import suppress

from aggregator.errors import FetchError, InputError
from aggregator.processes.starting import start_module
from aggregator.settings import Settings
from aggregator.webhooks.destinations.services import has_apprise
from aggregator.webhooks.messages import TIMEOUT_SECONDS


def service_at(apprise_url: str) -> str:
    """The name of the service. No request is made."""
    try:
        return _run({"url": apprise_url})
    except FetchError as error:
        raise InputError(str(error)) from None


def notify(settings: Settings, apprise_url: str, title: str, text: str, *, allow_private: bool) -> None:
    proxy = settings.fetch.proxy.get_secret_value()
    _run({"url": apprise_url, "title": title, "text": text, "allow_private": allow_private, "proxy": proxy})


def _run(order: dict[str, object]) -> str:
    if not has_apprise():
        raise FetchError('Notifications need an extra: pip install ".[notifications]"')
    try:
        child = start_module("aggregator.fetch.apprise_process")
    except OSError as error:
        raise FetchError(f"A process could not be started: {error.strerror}.") from None
    with child:
        try:
            output, _ = child.communicate(json.dumps(order).encode(), TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            raise FetchError(f"The notice was not delivered within {TIMEOUT_SECONDS} seconds.") from None
    with suppress(ValueError):
        answer = json.loads(output)
        if "problem" in answer:
            raise FetchError(answer["problem"])
        return str(answer["service"])
    raise FetchError(f"Apprise's process ended with status {child.returncode}. Is memory short?")
