"""The unread counts that take a query each. A page's script asks for them, so no page waits."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import JSONResponse

from aggregator.api.dependencies import AppDatabase
from aggregator.search.query import parse_query
from aggregator.store.reading.folding import count_in_topics
from aggregator.store.reading.saved_searches import list_saved_searches
from aggregator.store.reading.search import unread_matches
from aggregator.store.reading.tags import unread_by_tag
from aggregator.store.reading.views import View
from aggregator.web.access.visitor import Reader
from aggregator.web.reading.story_lists import MOST_ROWS, scoped_view

router = APIRouter()


@router.get("/counts")
def later_counts(
    user: Reader,
    database: AppDatabase,
    view: Annotated[View, Depends(scoped_view)],
    folded: Annotated[list[int], Query(max_length=MOST_ROWS, default_factory=list)],
) -> Response:
    """By the names that pages give them in `data-later-count`."""
    with database.read() as db:
        counts = {f"tag-{name}": count for name, count in unread_by_tag(db, user.id).items()}
        counts |= {f"topic-{key}": count for key, count in count_in_topics(db, user.id, view, folded).items()}
        for saved in list_saved_searches(db, user.id):
            counts[f"search-{saved.id}"] = len(unread_matches(db, user.id, parse_query(saved.query)))
    return JSONResponse(counts)
