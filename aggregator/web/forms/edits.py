"""Saving only what was edited, so that a page left open does not undo what has changed since."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import Depends, Request
from markupsafe import Markup

from aggregator.errors import InputError

FIELD = "was"


def was_field(values: Any) -> Markup:
    """For a form that shows these stored values: a dict or a dataclass."""
    text = json.dumps(values if isinstance(values, dict) else asdict(values))
    return Markup('<input type="hidden" name="{}" value="{}">').format(FIELD, text)


async def _was(request: Request) -> dict[str, object]:
    try:
        return dict(json.loads(str((await request.form()).get(FIELD, "{}"))))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError("This form is damaged. Reload the page and try again.") from error


# What the form showed. A program's request tells nothing, and so sets every value.
Was = Annotated[dict[str, object], Depends(_was)]


def edited(sent: Mapping[str, Any], was: Mapping[str, object]) -> dict[str, Any]:
    return {name: value for name, value in sent.items() if name not in was or was[name] != value}
