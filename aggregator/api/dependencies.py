"""What the routes of the pages and of the APIs share."""

from typing import Annotated

from fastapi import Depends, Request

from aggregator.settings import Settings
from aggregator.store.engine.database import Database


# These are coroutines because FastAPI would run each plain function on a thread.
async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


async def _site_url(request: Request) -> str:
    settings: Settings = request.app.state.settings
    return settings.server.public_url or str(request.base_url).rstrip("/")


AppDatabase = Annotated[Database, Depends(_database)]
AppSettings = Annotated[Settings, Depends(_settings)]
# This installation's absolute address, with any path prefix and no trailing slash.
SiteUrl = Annotated[str, Depends(_site_url)]
