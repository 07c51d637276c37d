"""Templates to responses."""

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from aggregator.resources import TEMPLATES

_templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined)


def render(request: Request, template: str, status_code: int = 200, **values: object) -> HTMLResponse:
    page = _templates.get_template(template).render(
        root=request.scope.get("root_path", ""),
        user=getattr(request.state, "user", None),
        csrf_token=getattr(request.state, "csrf_token", ""),
        **values,
    )
    return HTMLResponse(page, status_code)


def redirect(request: Request, path: str) -> RedirectResponse:
    return RedirectResponse(request.scope.get("root_path", "") + path, 303)
