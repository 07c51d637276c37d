"""What commands and APIs say of the data. Both versions are asked in the same way."""

import json
from hashlib import md5
from xml.etree import ElementTree

from tests.release.filling import PASSWORDS
from tests.release.installation import Visitor

_LISTS = ("feeds list", "items", "stories", "corrections list", "users tokens")
_API = ("feeds", "items", "stories?state=all", "stories?state=unread", "search?q=cables")
_READER = "/reader/api/0"
_STREAM = f"{_READER}/stream/items/ids?n=100&s=user/-/state/com.google"
_GOOGLE_READER = (
    f"{_READER}/subscription/list?",
    f"{_READER}/tag/list?",
    f"{_STREAM}/starred",
    f"{_STREAM}/reading-list&xt=user/-/state/com.google/read",
)


def losses(old, new, path=""):
    """Where `new` does not say all that `old` did. An object may gain fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{path}/{key} is gone" for key in old if key not in new]
        return gone + [
            loss for key in old if key in new for loss in losses(old[key], new[key], f"{path}/{key}")
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [loss for at, each in enumerate(old) for loss in losses(each, new[at], f"{path}/{at}")]
    return [] if old == new else [f"{path} was {old!r}, and is {new!r}"]


def ask_commands(installation, *options):
    said = {"users": installation.rows(*options, "users", "list")}
    for name in PASSWORDS:
        user = (*options, "--user", name)
        said[name] = {command: installation.rows(*user, *command.split()) for command in _LISTS}
        outlines = ElementTree.fromstring(installation.run(*user, "feeds", "export")).iter("outline")
        said[name]["feeds export"] = [outline.attrib for outline in outlines]
        said[name]["starred export"] = json.loads(installation.run(*user, "starred", "export"))["items"]
    return said


def ask_site(site, keys):
    said = {name: _ask_as_apps(site, name, password) for name, password in keys.app_passwords.items()}
    with Visitor(site) as stranger:
        for path in keys.published:
            items = stranger.get(f"{path}.json").json()["items"]
            atom = ElementTree.fromstring(stranger.get(f"{path}.atom").content)
            said[path] = {
                "json": [{key: item.get(key) for key in ("id", "url", "title")} for item in items],
                "atom": [each.text for each in atom.findall(".//{*}id")],
            }
    return said


def _ask_as_apps(site, name, password):
    with Visitor(site) as app:
        said = {path: app.get(f"/api/v1/{path}", auth=(name, password)).json() for path in _API}
        key = md5(f"{name}:{password}".encode()).hexdigest()
        fever = "/fever/?api&groups&feeds&items&unread_item_ids&saved_item_ids"
        said["fever"] = app.post(fever, data={"api_key": key}).json()
        for item in said["fever"].get("items", ()):
            del item["html"]  # its list of other reports is a matter of design
        login = app.post("/accounts/ClientLogin", data={"Email": name, "Passwd": password}).text
        said["token"] = dict(line.split("=", 1) for line in login.split())["Auth"]  # which apps keep
        app.headers["Authorization"] = f"GoogleLogin auth={said['token']}"
        said |= {path: app.get(f"{path}&output=json").json() for path in _GOOGLE_READER}
        labels = said[f"{_READER}/tag/list?"]
        labels["tags"] = {each["id"]: each for each in labels["tags"]}  # it may gain labels
        return said
