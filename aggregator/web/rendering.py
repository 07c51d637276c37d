"""Templates to responses."""

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse

from aggregator.clock import utc_now
from aggregator.store.accounts.users import User
from aggregator.web.forms.drawing import new_drawing
from aggregator.web.navigation import load_navigation
from aggregator.web.notices import Notice, clear_notice, leave_notice, note_shown, waiting_notice
from aggregator.web.paths import path_and_query, path_of, root_of
from aggregator.web.templating import templates
from aggregator.web.times import ReaderClock


def render(request: Request, template: str, status_code: int = 200, **values: object) -> HTMLResponse:
    """A page. Its `section` is the path of the sidebar's link to highlight."""
    user: User | None = getattr(request.state, "user", None)
    if user and "navigation" not in values:
        with request.app.state.database.read() as db:
            values["navigation"] = load_navigation(db, user.id)
    path = path_of(request)
    context = {
        "root": root_of(request),
        "path": path,
        "here": path_and_query(request) if request.method == "GET" else "/",
        "section": path if path == "/feeds/add" else "/" + path.split("/")[1],
        "user": user,
        "csrf_token": getattr(request.state, "csrf_token", ""),
        "drawing": new_drawing(path_and_query(request) if request.method == "GET" else ""),
        "can_sign_out": getattr(request.state, "session_id", None) is not None,
        "clock": ReaderClock(utc_now(), user.preferences.time_zone if user else "UTC"),
        "flash": waiting_notice(request),
        "navigation": None,
        "draw_fragment": request.app.state.draw_fragment,
    } | values
    response = HTMLResponse(templates.get_template(template).render(context), status_code)
    if "flash" not in values:  # a part of a page has no room for it
        note_shown(request, response)
    if context["can_sign_out"]:
        response.headers["vary"] = "Cookie"  # or Back would show it from the cache after signing out
    return response


def redirect(
    request: Request, path: str, notice: str = "", *, failed: bool = False, undo: str = ""
) -> RedirectResponse:
    """The next page shows `notice`, with an Undo button that posts to the path `undo`."""
    response = RedirectResponse(root_of(request) + path, 303)
    if notice:
        leave_notice(request, response, Notice(notice, failed, undo))
    elif request.method == "POST":
        clear_notice(request, response)
    return response


def refuse(request: Request, path: str, problem: str) -> RedirectResponse:
    """Nothing was saved. A page's form is shown again as it was filled in; a program is sent to `path`."""
    request.state.refusal = problem
    return redirect(request, path, problem, failed=True)
