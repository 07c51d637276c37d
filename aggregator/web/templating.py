"""The Jinja environment, and the small helpers that every template may call."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from aggregator.reading.source_names import short_source
from aggregator.resources import TEMPLATES
from aggregator.web.assets import asset_path
from aggregator.web.forms import drawing
from aggregator.web.forms.edits import was_field
from aggregator.web.reading.story_rows import story_rows
from aggregator.web.wording import others_label, plural

_HUES = 8


@cache
def icon(name: str) -> Markup:
    """`name` is one of the symbols in icons.html."""
    return Markup('<svg class="icon" aria-hidden="true"><use href="#i-{}"/></svg>').format(name)


def feed_mark(root: str, subscription_id: int, title: str, has_icon: bool) -> Markup:
    """A feed's icon, or else its initial."""
    if has_icon:
        image = Markup('<img class="mark" src="{}/feeds/{}/icon" alt="" loading="lazy">')
        return image.format(root, subscription_id)
    name = title.rpartition("://")[2].removeprefix("www.").removeprefix("The ")
    initial = next((letter.upper() for letter in name if letter.isalnum()), "")
    return Markup('<span class="mark hue{}" data-initial="{}"></span>').format(
        subscription_id % _HUES, initial
    )


@pass_context
def _csrf_field(context: Context) -> Markup:
    hidden = Markup('<input type="hidden" name="{}" value="{}">')
    return hidden.format("csrf_token", context["csrf_token"]) + hidden.format(
        drawing.FIELD, context["drawing"]
    )


templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(
    asset=asset_path, csrf_field=_csrf_field, feed_mark=feed_mark, icon=icon, story_rows=story_rows
)
templates.globals.update(was_field=was_field)
templates.filters.update(others_label=others_label, plural=plural, short_source=short_source)
