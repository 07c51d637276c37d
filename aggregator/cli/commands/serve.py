import signal
from importlib.util import find_spec
from types import FrameType
from typing import Annotated

import typer

from aggregator.background.scheduler import Scheduler
from aggregator.background.tasks import TASKS
from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.output import say
from aggregator.errors import InputError
from aggregator.processes.aside import calling_aside
from aggregator.store.accounts.users import has_accounts
from aggregator.web.access.gate import is_loopback
from aggregator.web.app import create_app
from aggregator.web.server import build_server, listen

app = new_app()


@app.command()
def serve(
    context: typer.Context,
    host: Annotated[str | None, typer.Option(metavar="H", help="The address to listen on.")] = None,
    port: Annotated[int | None, typer.Option(metavar="N", min=0, max=65535, help="The port.")] = None,
) -> None:
    """Run the site, and poll and group in the background."""
    call = invocation(context)
    settings, database = call.settings, call.database
    host = (host or settings.server.host).strip("[]")
    if settings.server.auth_header and not settings.server.trusted_proxies:
        raise InputError("server.auth_header needs server.trusted_proxies: the addresses that may send it.")
    if settings.oidc.issuer and not find_spec("authlib"):
        raise InputError('OpenID Connect needs an extra: pip install ".[oidc]"')
    with database.read() as db:
        if not is_loopback(host) and not has_accounts(db):
            raise InputError(
                f"Without a password, anyone who can reach {host} could use your reader. "
                "Set one first with: aggregator users password"
            )
    with listen(host, settings.server.port if port is None else port) as listener:
        # Links in a digest are made from the settings.
        address = settings.server.model_copy(update={"host": host, "port": listener.getsockname()[1]})
        settings = settings.model_copy(update={"server": address})
        scheduler = Scheduler(database, settings, TASKS)
        server = build_server(create_app(settings, database, scheduler.stalled_jobs))

        def shut_down(number: int, frame: FrameType | None) -> None:
            scheduler.stop()  # so that jobs and requests end side by side
            server.handle_exit(number, frame)

        # Once it has shut down, uvicorn raises the signal again for whichever handler it found.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, shut_down)
        with calling_aside(), scheduler:
            name = f"[{host}]" if ":" in host else host
            say(f"Aggregator is at http://{name}:{address.port}/")
            server.run([listener])
