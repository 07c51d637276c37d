"""Choosing what a feed's full text keeps and drops, with a preview."""

from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from pydantic import AfterValidator

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import FetchError, InputError
from aggregator.lazy import lazy
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.links.selected_texts import latest_pages, load_selectors, save_selectors
from aggregator.values.selectors import Selectors
from aggregator.web.access.signatures import AppSigner
from aggregator.web.access.visitor import Reader
from aggregator.web.forms.edits import Was, edited
from aggregator.web.paths import root_of
from aggregator.web.reading.pictures import PictureProxy
from aggregator.web.rendering import redirect, render

if TYPE_CHECKING:
    from aggregator.crawling.full_text import preview_full_text
    from aggregator.pages.selection import check_selectors
else:  # the server at rest does without httpx and lxml
    preview_full_text = lazy("aggregator.crawling.full_text:preview_full_text")
    check_selectors = lazy("aggregator.pages.selection:check_selectors")

router = APIRouter(prefix="/feeds/{subscription_id:int}/full-text")

Typed = Annotated[str, Form(), AfterValidator(lambda text: text.replace("\0", "").strip())]


@router.get("")
def selectors_page(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    signer: AppSigner,
    subscription_id: int,
    keep: str = "",
    drop: str = "",
    item: int | None = None,
) -> Response:
    """With an `item`, it shows what `keep` and `drop` make of its page."""
    with database.read() as db:
        feed = get_subscription(db, user.id, subscription_id)
        saved, pages = load_selectors(db, feed.id), latest_pages(db, feed.id)
    selectors = saved if item is None else Selectors(keep, drop)
    values: dict[str, object] = {"feed": feed, "saved": saved, "selectors": selectors, "pages": pages}
    for page in (each for each in pages if each.id == item):
        values["previewed"] = page
        try:
            found = preview_full_text(database, settings, page.item_id, selectors, utc_now())
            values["preview"] = PictureProxy(root_of(request), signer).article(feed.id, found.html)
            values["is_selected"] = found.is_selected
        except (FetchError, InputError) as error:
            values["problem"] = str(error)
    return render(request, "feeds/full_text.html", 200, **values)


@router.post("")
def save_or_preview(
    request: Request,
    user: Reader,
    database: AppDatabase,
    subscription_id: int,
    was: Was,
    keep: Typed = "",
    drop: Typed = "",
    item: Annotated[int, Form()] = 0,
    preview: Annotated[bool, Form()] = False,
) -> Response:
    path, typed = f"/feeds/{subscription_id}/full-text", Selectors(keep, drop)
    check_selectors(typed)
    with database.write() as db:
        feed = get_subscription(db, user.id, subscription_id)
        if preview:
            return redirect(request, f"{path}?{urlencode(typed._asdict() | {'item': item})}")
        save_selectors(db, feed.id, load_selectors(db, feed.id)._replace(**edited(typed._asdict(), was)))
    return redirect(request, path, "Saved. Full text that is fetched from now on will use them.")
