"""The hidden field that tells which page a form was on, and which drawing of that page."""

import secrets

from starlette.datastructures import FormData

from aggregator.web.paths import local_path

FIELD = "drawing"


def new_drawing(page: str) -> str:
    """`page` is empty for one that has no address of its own."""
    return secrets.token_hex(16) + page


def page_of(form: FormData) -> str:
    _, slash, rest = str(form.get(FIELD, "")).partition("/")
    return local_path(slash + rest, "")
