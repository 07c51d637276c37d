"""Signing in. The auth token is the app password itself, so it is good until that is revoked."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.routing import APIRoute

from aggregator.api.credentials import authenticate
from aggregator.api.dependencies import AppDatabase
from aggregator.api.parameters import SentFields
from aggregator.api.sync import SyncAccount
from aggregator.errors import AggregatorError, NotFoundError, StorageError

API = "/reader/api/0"
_BAD_TOKEN = {"X-Reader-Google-Bad-Token": "true", "Google-Bad-Token": "true"}


class PlainErrors(APIRoute):
    """Apps get a line of text where a browser would get a page."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_plainly(request: Request) -> Response:
            try:
                return await handle(request)
            except HTTPException as error:
                return PlainTextResponse(error.detail, error.status_code, error.headers)
            except StorageError:
                raise
            except AggregatorError as error:
                return PlainTextResponse(str(error), 404 if isinstance(error, NotFoundError) else 400)

        return handle_plainly


def ok() -> Response:
    """newsboat and Liferea want exactly this, with no line end."""
    return PlainTextResponse("OK")


def _sent_token(request: Request, fields: SentFields) -> str:
    """The header comes first, because apps that send it may put anything in `T`."""
    in_header = request.headers.get("authorization", "").partition("auth=")[2].strip()
    return in_header or (fields.text("T") if request.method == "POST" else "")


def _account(request: Request, fields: SentFields, database: AppDatabase) -> SyncAccount:
    login = authenticate(database, _sent_token(request, fields))
    if login is None:
        raise HTTPException(401, "Unauthorized", _BAD_TOKEN)
    return SyncAccount(database, login)


Account = Annotated[SyncAccount, Depends(_account)]
router = APIRouter(route_class=PlainErrors)


@router.api_route("/accounts/ClientLogin", methods=["GET", "POST"])
def client_login(fields: SentFields, database: AppDatabase) -> Response:
    password = fields.text("Passwd").strip()
    if not authenticate(database, password, fields.text("Email")):
        raise HTTPException(401, "Unauthorized", _BAD_TOKEN)
    tokens = dict.fromkeys(("SID", "LSID", "Auth"), password)
    if fields.text("output") == "json":
        return JSONResponse(tokens)
    return PlainTextResponse("".join(f"{name}={value}\n" for name, value in tokens.items()))


@router.api_route(f"{API}/token", methods=["GET", "POST"])
def token(request: Request, fields: SentFields, _account: Account) -> Response:
    return PlainTextResponse(_sent_token(request, fields))


@router.get(f"{API}/user-info")
def user_info(account: Account) -> Response:
    key, name = str(account.user.id), account.user.name
    return JSONResponse({"userId": key, "userName": name, "userProfileId": key, "userEmail": name})
