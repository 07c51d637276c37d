"""Offering to take a marking back."""

from urllib.parse import quote

from fastapi import Request, Response

from aggregator.store.reading.markings import Marking
from aggregator.web.rendering import redirect


def undo_path(marking: Marking) -> str:
    """Where to post to undo it. Empty if it changed nothing."""
    return f"/stories/undo/{quote(marking.at.isoformat())}" if marking.stories else ""


def offer_undo(request: Request, back: str, notice: str, marking: Marking) -> Response:
    return redirect(request, back, notice, undo=undo_path(marking))
