"""For health checks and for Prometheus."""

from typing import TYPE_CHECKING

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from aggregator.api.credentials import app_user
from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import StorageError
from aggregator.lazy import lazy
from aggregator.store.accounts.users import has_accounts
from aggregator.store.engine.statistics import statistics
from aggregator.web.access.visitor import identify

if TYPE_CHECKING:
    import prometheus_client
else:  # few servers are asked for metrics
    prometheus_client = lazy("prometheus_client")

_MEANINGS = {
    "users": "Accounts.",
    "feeds": "Feeds that somebody follows and has not paused.",
    "feeds_failing": "Feeds whose last poll failed.",
    "feeds_due": "Feeds waiting to be polled.",
    "items": "Stored items.",
    "items_unscored": "Items waiting to be compared with others.",
    "entries_ungrouped": "Users' items waiting to be put in stories.",
    "jobs_stalled": "Background jobs that have died or keep failing.",
}

router = APIRouter()


@router.api_route("/healthz", methods=["GET", "HEAD"])
def health(request: Request, database: AppDatabase) -> Response:
    failing = list(request.app.state.stalled_jobs())
    try:
        with database.read() as db:
            has_accounts(db)
    except StorageError:
        failing.append("database")
    return (
        PlainTextResponse(f"failing: {', '.join(failing)}\n", 503) if failing else PlainTextResponse("ok\n")
    )


@router.get("/metrics")
def metrics(request: Request, database: AppDatabase, settings: AppSettings) -> Response:
    user = identify(request, database, settings) or app_user(request, database)
    if not user.is_admin:
        raise HTTPException(403, "Only an administrator can read the metrics.")
    with database.read() as db:
        values = statistics(db, utc_now())._asdict() | {"jobs_stalled": len(request.app.state.stalled_jobs())}
    registry = prometheus_client.CollectorRegistry()
    prometheus_client.ProcessCollector(registry=registry)
    for name, meaning in _MEANINGS.items():
        prometheus_client.Gauge(name, meaning, namespace="aggregator", registry=registry).set(values[name])
    return Response(prometheus_client.generate_latest(registry), media_type="text/plain; version=0.0.4")
