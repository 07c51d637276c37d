"""Subscriptions and starred items, in and out as files."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response, UploadFile
from fastapi.responses import StreamingResponse

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.errors import InputError
from aggregator.library.starred import export_starred, import_starred
from aggregator.library.subscribe import export_feeds, import_feeds
from aggregator.web.access.visitor import Reader
from aggregator.web.reading.landing import landing_path
from aggregator.web.rendering import redirect, render

router = APIRouter()


def _uploaded(file: UploadFile | None = None) -> bytes:
    if file is None:
        raise InputError("Choose a file to import.")
    return file.file.read()


Upload = Annotated[bytes, Depends(_uploaded)]


@router.get("/feeds/transfer")
def transfer_page(request: Request, user: Reader) -> Response:
    return render(request, "feeds/transfer.html")


@router.post("/feeds/import")
def feeds_in(request: Request, user: Reader, database: AppDatabase, data: Upload) -> Response:
    try:
        report = import_feeds(database, user, data, utc_now())
    except InputError as error:
        return redirect(request, "/feeds/transfer", str(error), failed=True)
    with database.read() as db:
        landing = landing_path(db, user.id)
    return render(request, "feeds/imported.html", report=report, landing=landing)


@router.get("/feeds/export")
def feeds_out(user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        opml = export_feeds(db, user.id)
    return Response(opml, media_type="text/x-opml", headers=_download("subscriptions.opml"))


@router.post("/starred/import")
def starred_in(request: Request, user: Reader, database: AppDatabase, data: Upload) -> Response:
    try:
        report = import_starred(database, user.id, data, utc_now())
    except InputError as error:
        return redirect(request, "/feeds/transfer", str(error), failed=True)
    return redirect(request, "/starred", str(report))


@router.get("/starred/export")
def starred_out(user: Reader, database: AppDatabase) -> Response:
    pieces = export_starred(database, user.id)
    return StreamingResponse(pieces, media_type="application/json", headers=_download("starred.json"))


def _download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
