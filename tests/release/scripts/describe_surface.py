"""Prints what the Aggregator in the working folder offers to programs, and what it demands of them."""

import inspect
import json
import re
import sys
from contextlib import closing
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer
from fastapi.routing import iter_route_contexts

from aggregator import comsemrel

offers = set()
demands = {}  # the arguments that each command or function cannot do without


def internal(name):
    """Found by its definition, since internal modules move between versions."""
    definition = re.compile(rf"^(def )?{name}\b", re.MULTILINE)
    paths = [path for path in Path("aggregator").rglob("*.py") if definition.search(path.read_text("utf-8"))]
    assert len(paths) == 1, f"{name} should be defined once, not in {paths}"
    return getattr(import_module(".".join(paths[0].with_suffix("").parts)), name)


def choices(parameter):
    kind = parameter.type_descriptor.validation_annotation
    if inspect.isclass(kind) and issubclass(kind, Enum):
        return [each.value for each in kind]
    return get_args(kind) if get_origin(kind) is Literal else ()


def describe_command(name, command):
    offers.add(f"command {name}")
    needed = demands[name] = []
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            spellings = [f"argument {arguments.index(each) + 1}"]
        else:
            spellings = [
                flag if each.is_flag else f"{flag} VALUE" for flag in each.opts + each.secondary_opts
            ]
        for spelling in spellings:
            offers.add(f"command {name} {spelling}")
            offers.update(f"command {name} {spelling}={value}" for value in choices(each))
            if each.multiple or each.nargs == -1:
                offers.add(f"command {name} {spelling}, repeated")
        if each.required:
            needed.append(spellings[0])
    if hasattr(command, "list_commands"):
        context = typer.Context(command)
        for child in command.list_commands(context):
            describe_command(f"{name} {child}", command.get_command(context, child))


def describe_settings(schema, section, prefix=""):
    for key, field in section["properties"].items():
        if "$ref" in field:
            field = schema["$defs"][field["$ref"].rpartition("/")[2]]
        if "properties" in field:
            describe_settings(schema, field, f"{prefix}{key}.")
        else:
            offers.add(f"setting {prefix}{key}")
            offers.update(f"choice {prefix}{key}={value}" for value in field.get("enum", ()))


def describe_values(section, prefix=""):
    for key, value in section:
        if hasattr(value, "model_dump"):
            describe_values(value, f"{prefix}{key}.")
        else:
            offers.add(f"value {prefix}{key}={getattr(value, 'get_secret_value', value.__str__)()}")


def describe_routes(app):
    for route in iter_route_contexts(app.routes):
        path = re.sub(r"\{[^}]*\}", "{}", route.path)
        offers.update(f"route {method} {path}" for method in route.methods or ["ANY"])


def describe_signature(name, function):
    needed = demands[name] = []
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is not each.KEYWORD_ONLY:
            offers.add(f"python {name} takes {each.name} in place {place}")
        if each.kind is not each.POSITIONAL_ONLY:
            offers.add(f"python {name} takes {each.name} by name")
        if each.default is each.empty:
            needed.append(each.name)
        elif isinstance(each.default, str | int | float | tuple | None):
            offers.add(f"python {name} defaults to {each.name}={each.default!r}")


def describe_object(name, value):
    offers.add(f"python {name}")
    if inspect.isclass(value) and issubclass(value, Enum):
        offers.update(f"python {name}.{each.name}={each.value!r}" for each in value)
    elif inspect.isclass(value) and value.__module__.startswith("aggregator."):
        describe_signature(name, value)
        for member in dir(value):
            if not member.startswith("_"):
                describe_object(f"{name}.{member}", getattr(value, member))
    elif inspect.isfunction(inspect.unwrap(value)):
        describe_signature(name, value)


settings = internal("load_settings")(Path(sys.argv[1]), None, {})
schema = settings.model_json_schema()
describe_settings(schema, schema)
describe_values(settings)
describe_command("aggregator", typer.main.get_command(import_module("aggregator.cli.main").app))
with closing(internal("open_database")(settings)) as database:
    describe_routes(internal("create_app")(settings, database))
offers.update(f"task {task.name}" for task in internal("TASKS"))
for public in comsemrel.__all__:
    describe_object(f"comsemrel.{public}", getattr(comsemrel, public))
print(json.dumps({"code": comsemrel.__file__, "offers": sorted(offers), "demands": demands}))
