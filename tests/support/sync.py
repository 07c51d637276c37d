"""Small clients for the sync protocols."""

from aggregator.store.accounts.app_passwords import create_app_password, fever_key
from tests.support.factory import NOON

STATE = "user/-/state/com.google/"


class App:
    """One app password, used by both protocols."""

    def __init__(self, site, every_item=False):
        with site.database.write() as db:
            self.password = create_app_password(db, site.user, "Phone", NOON, every_item)
        self.http = site.stranger()
        self.http.headers["Authorization"] = f"GoogleLogin auth={self.password}"
        self.key = fever_key(site.user.name, self.password)

    def get(self, path, **query):
        return self.http.get(f"/reader/api/0/{path}", params=query).raise_for_status().json()

    def post(self, path, **fields):
        return self.http.post(f"/reader/api/0/{path}", data=fields)

    def ids(self, stream=STATE + "reading-list", **filters):
        found = self.get("stream/items/ids", **{"s": stream, "n": 10000, "r": "o"} | filters)
        return [int(each["id"]) for each in found["itemRefs"]]

    def unread(self):
        return self.ids(xt=STATE + "read")

    def mark(self, state, *entry_ids, on=True):
        assert self.post("edit-tag", i=list(entry_ids), **{"a" if on else "r": STATE + state}).text == "OK"

    def fever(self, query="", **fields):
        return self.http.post(f"/fever/?api&{query}", data={"api_key": self.key, **fields}).json()
