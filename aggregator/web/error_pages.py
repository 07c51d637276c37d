"""Failures as pages for people, and as JSON for programs."""

from urllib.parse import urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from aggregator.errors import AggregatorError, FeedError, FetchError, NotFoundError, StorageError
from aggregator.web.access.visitor import recognise
from aggregator.web.paths import local_path, path_of, wants_json
from aggregator.web.rendering import render

_STATUSES = {NotFoundError: 404, FetchError: 502, FeedError: 502, StorageError: 503}
# After these, a form is shown again as it was filled in.
_WORTH_ANOTHER_TRY = (400, 422, 502)
_HEADINGS = {403: "Not allowed", 404: "Not found", 429: "Too many attempts", 503: "Not available just now"}


def add_error_pages(app: FastAPI) -> None:
    app.exception_handler(AggregatorError)(_expected_failure)
    app.exception_handler(HTTPException)(_refusal)
    app.exception_handler(RequestValidationError)(_invalid_request)


def error_page(request: Request, status: int, message: str) -> Response:
    is_for_a_picture = request.headers.get("accept", "").startswith("image/")
    if path_of(request).startswith("/api/") or wants_json(request) or is_for_a_picture:
        return JSONResponse({"detail": message}, status)
    # A route that takes no session, such as a published feed, fails in the same way for everyone.
    is_unrouted = status == 405 or (status == 404 and "route" not in request.scope)
    if is_unrouted and not hasattr(request.state, "user"):
        recognise(request)
    # The sidebar needs the database, which may be what failed.
    frame = {"navigation": None} if status == 503 else {}
    heading = _HEADINGS.get(status, "That did not work")
    page = render(
        request,
        "error.html",
        status,
        heading=heading,
        message=message,
        came_from=_came_from(request),
        **frame,
    )
    if status in _WORTH_ANOTHER_TRY:
        request.state.refusal = message
    return page


def _expected_failure(request: Request, error: AggregatorError) -> Response:
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
    return error_page(request, status, str(error))


def _refusal(request: Request, error: HTTPException) -> Response:
    if error.status_code < 400:
        return Response(status_code=error.status_code, headers=error.headers)
    message = "There is no page at this address." if error.detail == "Not Found" else error.detail
    response = error_page(request, error.status_code, message)
    response.headers.update(error.headers or {})
    return response


def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    faults = error.errors()
    if any(fault["loc"][0] == "path" for fault in faults):
        return error_page(request, 404, "There is no page at this address.")
    return error_page(request, 422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in faults[:5]))


def _came_from(request: Request) -> str:
    try:
        referrer = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return ""
    if referrer.netloc != request.headers.get("host"):
        return ""
    return local_path(referrer._replace(scheme="", netloc="").geturl(), "")
