"""The web application."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

from fastapi import FastAPI

from aggregator.clock import utc_now
from aggregator.settings import Settings
from aggregator.store.accounts.signing_keys import load_signer
from aggregator.store.accounts.users import ensure_first_user
from aggregator.store.engine.database import Database
from aggregator.web import routes
from aggregator.web.error_pages import add_error_pages
from aggregator.web.gate import Gate
from aggregator.web.throttle import Throttle
from aggregator.web.visitor import StrangerError, send_to_sign_in


def create_app(
    settings: Settings, database: Database, stalled_jobs: Callable[[], list[str]] = list
) -> FastAPI:
    """`stalled_jobs` names the background jobs that have died or keep failing."""
    with database.write() as db:
        ensure_first_user(db, utc_now())
    app = FastAPI(openapi_url=None)
    app.state.settings, app.state.database, app.state.stalled_jobs = settings, database, stalled_jobs
    app.state.signer = load_signer(database)
    app.state.throttle = Throttle()
    app.add_middleware(Gate, settings.server, database)
    add_error_pages(app)
    app.add_exception_handler(StrangerError, send_to_sign_in)
    for module in iter_modules(routes.__path__):
        # `include_router` would analyse every route a second time, and match through another layer.
        app.router.routes += import_module(f"{routes.__name__}.{module.name}").router.routes
    return app
