"""The similarity lab. Every page but that of typed items keeps its input in the address."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from aggregator.api.dependencies import AppDatabase
from aggregator.lazy import lazy
from aggregator.search.query import parse_query
from aggregator.store.engine.database import Connection
from aggregator.store.reading.search import search
from aggregator.store.reading.stories import Entry, get_entry
from aggregator.store.reading.views import View, list_stories
from aggregator.web.access.visitor import Reader
from aggregator.web.rendering import render

if TYPE_CHECKING:
    from aggregator import comsemrel
    from aggregator.lab import pages, taxonomy, tools
    from aggregator.web.drawing.concepts import draw
    from aggregator.web.drawing.pages import draw_pages
else:  # the lab brings in NumPy and SciPy
    comsemrel = lazy("aggregator.comsemrel")
    draw = lazy("aggregator.web.drawing.concepts:draw")
    draw_pages = lazy("aggregator.web.drawing.pages:draw_pages")
    pages = lazy("aggregator.lab.pages")
    taxonomy = lazy("aggregator.lab.taxonomy")
    tools = lazy("aggregator.lab.tools")


router = APIRouter()

_TO_PICK_FROM = 40


class TypedItems(BaseModel):
    first_title: str = ""
    first_description: str = ""
    first_url: str = ""
    first_links: str = ""
    second_title: str = ""
    second_description: str = ""
    second_url: str = ""
    second_links: str = ""
    epsilon: int = 1
    alpha: float = 0.5


_EXAMPLE = TypedItems(
    first_title="Egypt Elections: Second Round of Parliamentary Vote",
    first_description="Polling stations open in nine provinces.",
    first_url="https://one.example.org/world/egypt-election-second-round",
    first_links="https://one.example.org/world/egypt-ballot-guide How the ballot works",
    second_title="Egyptians Vote in New Round of Parliamentary Elections",
    second_description="Voters queue at polling stations for a second day.",
    second_url="https://two.example.org/2011/12/egyptians-vote.html",
    second_links="https://two.example.org/2011/11/egypt-ballot.html A guide to the ballot",
)


def _page(request: Request, tool: str, **values: object) -> Response:
    values |= {"limits": tools, "concept_name": comsemrel.concept_name, "draw_pages": draw_pages}
    return render(request, f"lab/{tool}.html", 200, **values)


@router.get("/lab")
def neighbourhood(request: Request, user: Reader, word: str = "Arab", epsilon: int = 4) -> Response:
    found = tools.word_neighbourhood(word, epsilon)
    known = isinstance(tools.word_concept(word), int)
    return _page(request, "word", word=word, epsilon=epsilon, found=found, known=known, drawing=draw(found))


@router.get("/lab/enclosure")
def enclosure(
    request: Request, user: Reader, first: str = "car", second: str = "ambulance", epsilon: int = 1
) -> Response:
    found = tools.compare_words(first, second, epsilon)
    scores, above = tools.compare_in_hierarchy(first, second)
    values = {"found": found, "scores": scores, "above": above, "drawing": draw(above) if above else None}
    return _page(request, "enclosure", first=first, second=second, epsilon=epsilon, **values)


@router.get("/lab/texts")
def texts(
    request: Request,
    user: Reader,
    first: str = _EXAMPLE.first_title,
    second: str = _EXAMPLE.second_title,
    epsilon: int = 1,
) -> Response:
    found = tools.compare_texts(first, second, epsilon)
    return _page(request, "texts", first=first, second=second, epsilon=epsilon, found=found)


@router.get("/lab/links")
def hyperlinks(
    request: Request,
    user: Reader,
    first: str = _EXAMPLE.first_url,
    first_anchor: str = "Egypt votes again",
    second: str = _EXAMPLE.second_url,
    second_anchor: str = "A new round of voting in Egypt",
    epsilon: int = 1,
    alpha: float = 0.5,
) -> Response:
    links = comsemrel.Hyperlink(first, first_anchor), comsemrel.Hyperlink(second, second_anchor)
    found = tools.compare_hyperlinks(*links, epsilon, alpha)
    return _page(request, "links", links=links, epsilon=epsilon, alpha=alpha, found=found)


@router.get("/lab/pages")
def two_pages(
    request: Request, user: Reader, database: AppDatabase, first: str = "", second: str = ""
) -> Response:
    with database.read() as db:
        found = tools.compare_pages(db, user.id, first, second) if first or second else None
    return _page(request, "pages", first=first, second=second, found=found)


@router.get("/lab/items")
def stored_items(
    request: Request,
    user: Reader,
    database: AppDatabase,
    first: int | None = None,
    second: int | None = None,
    q: str = "",
    epsilon: int = 1,
    alpha: float = 0.5,
) -> Response:
    with database.read() as db:
        chosen = [get_entry(db, user.id, entry_id) for entry_id in (first, second) if entry_id is not None]
        items = [tools.stored_item(db, entry) for entry in chosen]
        compared = _compare(db, user.id, items, epsilon, alpha) if len(items) == 2 else None
        choices = list({entry.id: entry for entry in chosen + _choices(db, user.id, q)}.values())
    values = {"chosen": chosen, "choices": choices, "compared": compared}
    return _page(request, "items", q=q, epsilon=epsilon, alpha=alpha, **values)


@router.get("/lab/typed")
def typed_example(request: Request, user: Reader, database: AppDatabase) -> Response:
    return typed_items(request, user, database, _EXAMPLE)


@router.post("/lab/typed")
def typed_items(
    request: Request, user: Reader, database: AppDatabase, form: Annotated[TypedItems, Form()]
) -> Response:
    items = [
        tools.typed_item(
            form.first_title, form.first_description, form.first_url, form.first_links.split("\n")
        ),
        tools.typed_item(
            form.second_title, form.second_description, form.second_url, form.second_links.split("\n")
        ),
    ]
    with database.read() as db:
        compared = _compare(db, user.id, items, form.epsilon, form.alpha)
    return _page(request, "typed", form=form, epsilon=form.epsilon, alpha=form.alpha, compared=compared)


def _compare(
    db: Connection, user_id: int, items: list["comsemrel.Item"], epsilon: int, alpha: float
) -> object:
    first, second = items
    return {
        "depths": tools.compare_at_each_depth(first, second, epsilon, alpha),
        "titles": tools.compare_titles_in_hierarchy(first, second),
        "nearest": taxonomy.nearest_words(first.title, second.title),
        "graph": pages.compare_in_graph(db, user_id, first, second),
        "vectors": {
            "Titles": comsemrel.compare_texts(first.title, second.title, epsilon),
            "Descriptions": comsemrel.compare_texts(first.description, second.description, epsilon),
            "Addresses": comsemrel.compare_urls(first.url, second.url, epsilon),
        },
    }


def _choices(db: Connection, user_id: int, query: str) -> list[Entry]:
    if query.strip():
        stories = [hit.story for hit in search(db, user_id, parse_query(query)).hits]
    else:
        stories = list_stories(db, user_id, View("all")).stories
    return [entry for story in stories for entry in story.entries[:4]][:_TO_PICK_FROM]
