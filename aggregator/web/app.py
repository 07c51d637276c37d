"""The web application."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

from fastapi import FastAPI

from aggregator.clock import utc_now
from aggregator.settings import Settings
from aggregator.store.database import Database
from aggregator.store.users import ensure_first_user
from aggregator.web import routes


def create_app(
    settings: Settings, database: Database, stalled_jobs: Callable[[], list[str]] = list
) -> FastAPI:
    """`stalled_jobs` names the background jobs that have died or keep failing."""
    with database.write() as db:
        ensure_first_user(db, utc_now())
    app = FastAPI(openapi_url=None)
    app.state.settings, app.state.database, app.state.stalled_jobs = settings, database, stalled_jobs
    for module in iter_modules(routes.__path__):
        app.include_router(import_module(f"{routes.__name__}.{module.name}").router)
    return app
