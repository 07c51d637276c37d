"""Following a page that has no feed, and mending its selectors."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import FeedError, FetchError, InputError, NotFoundError
from aggregator.lazy import lazy
from aggregator.library.access import feed_of
from aggregator.store.engine.database import Database
from aggregator.store.feeds.subscriptions import Subscription, get_subscription
from aggregator.values.recipes import Recipe
from aggregator.web.access.visitor import Reader
from aggregator.web.feed_forms import Name
from aggregator.web.rendering import redirect, render

if TYPE_CHECKING:
    from aggregator.library import page_feeds
else:  # the server at rest does without httpx and lxml
    page_feeds = lazy("aggregator.library.page_feeds")

router = APIRouter()


async def _typed_recipe(request: Request) -> Recipe:
    form = await request.form()
    typed = Recipe(*(str(form.get(name, "")).replace("\0", "").strip() for name in Recipe._fields))
    return typed._replace(items=str(form.get("proposal", "")) or typed.items)


@router.get("/feeds/from-page")
def new_page(request: Request, user: Reader, url: str = "") -> Response:
    """Any site can link here, so `url` only fills the form in."""
    return render(request, "feeds/page_feed.html", feed=None, url=url, folder="", recipe=Recipe())


@router.get("/feeds/{subscription_id:int}/selectors")
def selectors_page(request: Request, user: Reader, database: AppDatabase, subscription_id: int) -> Response:
    feed, recipe = _page_feed(database, user.id, subscription_id)
    return render(request, "feeds/page_feed.html", feed=feed, url=feed.url, folder="", recipe=recipe)


@router.post("/feeds/from-page")
def preview_or_follow(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    recipe: Annotated[Recipe, Depends(_typed_recipe)],
    url: Annotated[str, Form()] = "",
    folder: Annotated[Name, Form()] = "",
    editing: Annotated[int | None, Form()] = None,
    save: Annotated[bool, Form()] = False,
) -> Response:
    feed = None if editing is None else _page_feed(database, user.id, editing)[0]
    values: dict[str, object] = {"feed": feed, "url": url, "folder": folder, "recipe": recipe}
    try:
        trial = page_feeds.try_page(database, settings, user, url, recipe, editing)
        values |= {"recipe": trial.recipe, "proposals": trial.proposals}
        if isinstance(trial.found, FeedError):
            raise trial.found
        if not save:
            return render(request, "feeds/page_feed.html", 200, found=trial.found, **values)
        made = page_feeds.follow_page(
            database, settings, user, trial, utc_now(), folder=folder, editing=editing
        )
    except (InputError, FetchError, FeedError) as error:
        return render(request, "feeds/page_feed.html", 400, error=str(error), **values)
    return redirect(request, f"/feeds/{made}", "Saved." if feed else "You now follow this page.")


def _page_feed(database: Database, user_id: int, subscription_id: int) -> tuple[Subscription, Recipe]:
    with database.read() as db:
        feed = get_subscription(db, user_id, subscription_id)
        recipe = feed_of(db, user_id, subscription_id).recipe
    if not recipe:
        raise NotFoundError("This feed is not made from a page.")
    return feed, Recipe(**recipe)
