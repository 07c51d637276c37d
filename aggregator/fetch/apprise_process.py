"""A program that checks one Apprise URL and sends one notice to it. It reads and writes JSON.

Apprise makes its own connections, so it runs here, under a `ConnectionGuard`. Its log can quote
secrets, so none of it is passed on.
"""

import faulthandler
import json
import logging
import os
import re
import sys
from collections.abc import Iterable
from typing import Any
from urllib.request import getproxies

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat
from apprise.plugins import url_to_dict

from aggregator.errors import FetchError
from aggregator.fetch.connection_guard import ConnectionGuard
from aggregator.fetch.messages import Reply

# Those that only make HTTP requests. Others run programs, write to devices or read files.
_SCHEMES = {
    "Apprise API": "apprise apprises",
    "Bark": "bark barks",
    "Discord": "discord",
    "Form": "form forms",
    "Google Chat": "gchat",
    "Gotify": "gotify gotifys",
    "JSON": "json jsons",
    "Matrix": "matrix matrixs",
    "Mattermost": "mmost mmosts",
    "ntfy": "ntfy ntfys",
    "Pushbullet": "pbul",
    "Pushover": "pover",
    "Signal": "signal signals",
    "Slack": "slack",
    "Telegram": "tgram telegram",
}
_SERVICES = {scheme: name for name, schemes in _SCHEMES.items() for scheme in schemes.split()}
# Others name a file on this server, follow redirects, or hide a failure.
_OPTIONS = re.compile(
    r"[-+: ].+|auth|avatar|botname|channels?|click|discovery|e2ee|email|format|from|group|icon|image|key"
    r"|level|method|mode|preview|priority|silent|sound|x?tags|team|thread|to|token|topic|version"
)
_LIFETIME_SECONDS = 60  # in case the parent has died


def _load(url: str) -> tuple[str, NotifyBase]:
    if not (parts := url_to_dict(url)):  # type: ignore[no-untyped-call]
        raise FetchError("Apprise cannot read this URL. It should look like ntfys://ntfy.example.org/topic.")
    if not (name := _SERVICES.get(parts["schema"])):
        raise FetchError(f"That service is not offered here. These are: {', '.join(_SCHEMES)}.")
    for option in parts.get("qsd", ()):
        if not _OPTIONS.fullmatch(option):
            raise FetchError(f"The option “{option[:20]}” is not offered here.")
    if (service := Apprise.instantiate(url, AppriseAsset(app_id="Aggregator", http_redirects=False))) is None:
        raise FetchError(f"Apprise finds this {name} URL incomplete or wrong.")
    return name, service


def _choose_proxy(name: str, configured: str, allow_private: bool) -> None:
    if configured:
        os.environ["http_proxy"] = os.environ["https_proxy"] = configured
    proxies = getproxies()
    if proxies.keys().isdisjoint({"http", "https", "all"}):
        return
    # The guard would see only the proxy. Matrix goes wherever its server's discovery file says.
    if not allow_private or name == "Matrix":
        raise FetchError(
            "This server uses a proxy, behind which Apprise's connections cannot be checked. "
            "Only administrators can be notified, and not by Matrix."
        )
    os.environ["no_proxy"] = f"localhost,127.0.0.0/8,::1,{proxies.get('no', '')}"


def _send(name: str, service: NotifyBase, order: dict[str, Any], guard: ConnectionGuard) -> None:
    _choose_proxy(name, order["proxy"], order["allow_private"])
    os.environ["NETRC"] = os.devnull  # the server's own passwords are not the user's to send
    if certificates := os.environ.get("SSL_CERT_FILE"):
        os.environ["REQUESTS_CA_BUNDLE"] = certificates
    result = Apprise(service).notify(
        order["text"], order["title"], body_format=NotifyFormat.TEXT, log_level=logging.WARNING
    )
    if not result:
        raise FetchError(_why_not(name, (entry.message for entry in result.logs()), guard))


def _why_not(name: str, log: Iterable[str], guard: ConnectionGuard) -> str:
    said = "\n".join(log)
    if guard.has_refused:
        return f"The {name} server is on a private network, which only an administrator's address may reach."
    if status := re.search(r"error=([0-9]{3})", said):  # ntfy adds two digits of its own
        if status[1] in ("401", "403"):
            return f"{name} refused the token or password in the URL (HTTP {status[1]})."
        if problem := Reply("", int(status[1]), {}).problem:
            return problem
    if "connection error" not in said.lower():
        return f"Apprise could not deliver to {name}. Check the URL's recipient and token."
    if not guard.has_allowed:
        return f"No {name} server of that name could be found."
    return f"The {name} server could not be reached, or its certificate is not trusted."


def _main() -> None:
    faulthandler.dump_traceback_later(_LIFETIME_SECONDS, exit=True)
    answers, sys.stdout = sys.stdout, sys.stderr
    logging.getLogger().addHandler(logging.NullHandler())
    order = json.load(sys.stdin)
    sys.addaudithook(guard := ConnectionGuard(order.get("allow_private", False)))
    try:
        name, service = _load(order["url"])
        if "text" in order:
            _send(name, service, order, guard)
        answer = {"service": name}
    except FetchError as error:
        answer = {"problem": str(error)}
    except Exception as error:  # its traceback could quote the URL
        answer = {"problem": f"Apprise failed on this URL, with {type(error).__name__}."}
    json.dump(answer, answers)


if __name__ == "__main__":
    _main()
