"""The parameters of the sync protocols, which apps put in the query and the body as they please."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, HTTPException, Request

from aggregator.store.engine.batches import MAX_ID

MAX_FIELDS = 100_000
_EPOCH = datetime.fromtimestamp(0, UTC)


class Fields:
    def __init__(self, pairs: Iterable[tuple[str, str]], body: bytes = b"") -> None:
        self.body = body
        self._values = defaultdict(list)
        for name, value in pairs:
            self._values[name].append(value.replace("\0", ""))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def all(self, name: str) -> list[str]:
        return [value for value in self._values.get(name, ()) if value]

    def text(self, name: str) -> str:
        return next(reversed(self.all(name)), "")

    def number(self, name: str) -> int | None:
        """None when it is absent, negative or not a number."""
        return whole_number(self.text(name).partition(".")[0])

    def numbers(self, name: str) -> list[int]:
        """From a list with commas."""
        parsed = (whole_number(part) for value in self.all(name) for part in value.split(","))
        return [number for number in parsed if number is not None]

    def start_of(self, name: str) -> datetime | None:
        return self._moment(name, 0)

    def end_of(self, name: str) -> datetime | None:
        """The first moment after it: a time in seconds stands for that whole second."""
        return self._moment(name, 1)

    def _moment(self, name: str, later: int) -> datetime | None:
        """Its size tells seconds from milliseconds and microseconds. Zero means unset."""
        number = self.number(name)
        if not number:
            return None
        microseconds_each = 10**6 if number < 10**11 else 10**3 if number < 10**14 else 1
        return _EPOCH + timedelta(microseconds=min((number + later) * microseconds_each, 10**17))


def whole_number(text: str) -> int | None:
    text = text.strip()
    return min(int(text), MAX_ID) if text.isascii() and text.isdigit() and len(text) < 100 else None


async def _fields(request: Request) -> Fields:
    pairs = request.query_params.multi_items()
    if request.headers.get("content-type", "").startswith("multipart/form-data"):
        async with request.form(max_files=0, max_fields=MAX_FIELDS) as form:
            return Fields(pairs + [(name, str(value)) for name, value in form.multi_items()])
    body = await request.body()
    try:
        pairs += parse_qsl(body.decode(errors="replace"), keep_blank_values=True, max_num_fields=MAX_FIELDS)
    except ValueError as error:
        raise HTTPException(413, f"A request may hold at most {MAX_FIELDS} fields.") from error
    return Fields(pairs, body)


SentFields = Annotated[Fields, Depends(_fields)]
