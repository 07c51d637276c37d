"""Settings from the TOML file, overridden by `AGGREGATOR_*` variables."""

import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from pydantic import ValidationError

from aggregator.errors import InputError
from aggregator.settings import Section, Settings
from aggregator.textfiles import decode_text, read_file

PREFIX = "AGGREGATOR_"
FILE_VARIABLE = f"{PREFIX}CONFIG"
_PASTED = set("“”‘’\u00a0")
# What Kubernetes tells every container of a Service whose name begins with "aggregator".
_SERVICE_LINK = re.compile(
    r"\w*_(SERVICE_(HOST|PORT\w*)=|PORT_\d+_(TCP|UDP|SCTP)\w*=|PORT=(tcp|udp|sctp)://)"
)


def setting_names() -> list[str]:
    """Every setting, as `key` or `section.key`."""
    names: list[str] = []
    for name, field in Settings.model_fields.items():
        section = field.annotation
        if isinstance(section, type) and issubclass(section, Section):
            names += [f"{name}.{key}" for key in section.model_fields]
        else:
            names.append(name)
    return names


def load_settings(file: Path | None, data_dir: Path | None, environment: Mapping[str, str]) -> Settings:
    file = file or _default_file(environment)
    values = _read_toml(file) if file else {}
    variables = _apply_variables(values, environment)
    if data_dir:
        values["data_dir"] = data_dir
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            name = ".".join(str(part) for part in fault["loc"][:2])
            if fault["type"] == "extra_forbidden":
                cause = _unknown(name, setting_names())
            elif fault["type"] == "model_type":
                cause = f"{name} should be a [{name}] section"
            else:
                cause = f"{name} {fault['msg'].removeprefix('Value error, ').removeprefix('Input ')}"
            faults.append(f"{variables.get(name) or file or 'Settings'}: {cause}")
        # The cause is left out because it quotes the values, passwords included.
        raise InputError("\n".join(faults)) from None


def _default_file(environment: Mapping[str, str]) -> Path | None:
    if named := environment.get(FILE_VARIABLE):
        return Path(named)
    usual = user_config_path("aggregator", appauthor=False) / "config.toml"
    return usual if usual.exists() else None


def _read_toml(file: Path) -> dict[str, Any]:
    text = decode_text(read_file(file, max_megabytes=1))
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = " It holds curly quotes or no-break spaces: type plain ones." if _PASTED & set(text) else ""
        raise InputError(f"{file} is not valid TOML: {error}.{hint}") from error
    except RecursionError as error:
        raise InputError(f"{file} is nested too deeply.") from error
    if isinstance(values.get("data_dir"), str):
        # Relative to the file, so that the same data opens from any working folder.
        values["data_dir"] = file.parent / Path(values["data_dir"]).expanduser()
    return values


def _apply_variables(values: dict[str, Any], environment: Mapping[str, str]) -> dict[str, str]:
    """Lay the variables over `values`, and return the variable that set each setting.

    pydantic-settings would pass over a misspelt variable in silence.
    """
    known = {PREFIX + name.replace(".", "_").upper(): name for name in setting_names()}
    applied = {}
    for variable, value in environment.items():
        if not variable.startswith(PREFIX) or variable == FILE_VARIABLE:
            continue
        if _SERVICE_LINK.match(f"{variable}={value}"):
            continue
        name = known.get(variable.upper().replace("__", "_"))
        if name is None:
            raise InputError(_unknown(variable, list(known)))
        section, _, key = name.rpartition(".")
        table = values.setdefault(section, {}) if section else values
        if isinstance(table, dict):
            table[key] = value
            applied[name] = variable
    return applied


def _unknown(name: str, known: list[str]) -> str:
    misplaced = [each for each in known if each.endswith(f".{name}")]
    near = misplaced or get_close_matches(name, known, n=1)
    return f"{name} is not a setting" + (f"; did you mean {near[0]}?" if near else ".")
