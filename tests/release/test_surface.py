"""A program written against the release finds everything that it could use."""

import json
import subprocess
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.release.installation import HERE, TODAY, python, write_config


def surface(code, config):
    with python(code, HERE / "scripts" / "describe_surface.py", config, stdout=subprocess.PIPE) as process:
        described = json.loads(process.communicate()[0])
    assert Path(described["code"]).is_relative_to(code)
    return set(described["offers"]), described["demands"]


def settings_in(table, prefix="setting "):
    for key, value in table.items():
        yield from settings_in(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


def libraries(code, extra):
    project = tomllib.loads((code / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    lines = project["dependencies"] + extras["postgres"] + extras.get(extra, [])
    return {canonicalize_name(Requirement(line).name) for line in lines}


def test_all_that_the_release_offered_is_offered_and_no_more_is_demanded(released_code, tmp_path):
    config = write_config(tmp_path)
    offered, demanded = surface(released_code, config)
    assert {each.split()[0] for each in offered} >= {"command", "setting", "value", "route", "task", "python"}
    in_the_file = set(settings_in(tomllib.loads(config.read_text())))
    assert in_the_file == {each for each in offered if each.startswith("setting ")}

    offers, demands = surface(TODAY, config)
    assert sorted(offered - offers) == []
    assert [(name, each) for name, old in demanded.items() for each in demands[name] if each not in old] == []


def test_the_libraries_that_the_release_needs_are_still_installed_for_these_tests(released_code):
    dropped = libraries(released_code, None) - libraries(TODAY, "dev")
    assert not dropped, "Keep these in the dev extra of pyproject.toml."
