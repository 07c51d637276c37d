"""The web application."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import walk_packages

from fastapi import FastAPI

from aggregator.clock import utc_now
from aggregator.settings import Settings
from aggregator.store.accounts.signing_keys import load_signer
from aggregator.store.accounts.users import ensure_first_user
from aggregator.store.engine.database import Database
from aggregator.web import routes
from aggregator.web.access.gate import Gate
from aggregator.web.access.throttle import Throttle
from aggregator.web.access.visitor import StrangerError, send_to_sign_in
from aggregator.web.error_pages import add_error_pages
from aggregator.web.forms.middleware import FormAnswers
from aggregator.web.forms.once import RepeatError, answer_again
from aggregator.web.fragments import fragment_drawer
from aggregator.web.routes.reading import lists
from aggregator.web.templating import templates


def create_app(
    settings: Settings, database: Database, stalled_jobs: Callable[[], list[str]] = list
) -> FastAPI:
    """`stalled_jobs` names the background jobs that have died or keep failing."""
    with database.write() as db:
        ensure_first_user(db, utc_now())
    app = FastAPI(openapi_url=None)
    app.state.settings, app.state.database, app.state.stalled_jobs = settings, database, stalled_jobs
    app.state.signer = load_signer(database)
    app.state.draw_fragment = fragment_drawer(templates)
    app.state.throttle = Throttle()
    app.add_middleware(FormAnswers, database)
    app.add_middleware(Gate, settings.server, database)
    add_error_pages(app)
    app.add_exception_handler(StrangerError, send_to_sign_in)
    app.exception_handler(RepeatError)(answer_again)
    found = walk_packages(routes.__path__, f"{routes.__name__}.")
    modules = [import_module(module.name) for module in found if not module.ispkg]
    # Routes are tried in turn, so the busiest go first. `include_router` would keep a second copy of each.
    for module in sorted(modules, key=lambda module: module is not lists):
        app.router.routes.extend(module.router.routes)
    return app
