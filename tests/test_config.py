import re
import tomllib
from pathlib import Path

import pytest

from aggregator.config import load_settings, setting_names
from aggregator.errors import InputError
from aggregator.settings import Settings

EXAMPLE = Path(__file__).parent.parent / "config.example.toml"


@pytest.fixture
def load(tmp_path):
    def load(text="", encoding="utf-8", **environment):
        file = tmp_path / "config.toml"
        file.write_bytes(text.encode(encoding))
        return load_settings(file, None, environment)

    return load


def test_the_example_shows_the_defaults():
    assert load_settings(EXAMPLE, None, {}) == Settings()


def test_the_example_explains_every_setting():
    text = EXAMPLE.read_text().replace("# data_dir =", "data_dir =")
    shown = []
    for name, value in tomllib.loads(text).items():
        shown += [f"{name}.{key}" for key in value] if isinstance(value, dict) else [name]

    assert sorted(shown) == sorted(setting_names())
    assert len(re.findall(r"^# .+\n\w+ = ", text, re.MULTILINE)) == len(shown)


@pytest.mark.parametrize("variable", ["AGGREGATOR_SERVER_PORT", "AGGREGATOR_SERVER__PORT"])
def test_a_variable_overrides_the_file(load, variable):
    server = load('[server]\nport = 1\nhost = "::1"', **{variable: "2"}).server

    assert (server.host, server.port) == ("::1", 2)


@pytest.mark.parametrize("service", ["AGGREGATOR", "AGGREGATOR_DB", "AGGREGATOR_SERVER"])
def test_the_variables_of_a_kubernetes_service_are_not_settings(load, service):
    injected = {
        "SERVICE_HOST": "192.0.2.7",
        "SERVICE_PORT": "80",
        "SERVICE_PORT_HTTP": "80",
        "PORT": "tcp://192.0.2.7:80",
        "PORT_80_TCP": "tcp://192.0.2.7:80",
        "PORT_80_TCP_PROTO": "tcp",
        "PORT_80_TCP_PORT": "80",
        "PORT_80_TCP_ADDR": "192.0.2.7",
    }

    assert load(**{f"{service}_{name}": value for name, value in injected.items()}) == load()


def test_a_variable_gives_a_list_with_commas(load):
    proxies = load(AGGREGATOR_SERVER_TRUSTED_PROXIES="127.0.0.1, ::1").server.trusted_proxies

    assert list(map(str, proxies)) == ["127.0.0.1/32", "::1/128"]


def test_the_data_folder_comes_from_the_flag_then_the_variable_then_the_file(load, tmp_path):
    assert load('data_dir = "news"').data_dir == tmp_path / "news"
    assert load('data_dir = "news"', AGGREGATOR_DATA_DIR="/srv/a").data_dir == Path("/srv/a")
    assert load_settings(None, Path("/srv/b"), {"AGGREGATOR_DATA_DIR": "/srv/a"}).data_dir == Path("/srv/b")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(load, encoding):
    assert (
        load('[smtp]\r\nsender = "Café <a@example.org>"\r\n', encoding).smtp.sender == "Café <a@example.org>"
    )


@pytest.mark.parametrize(
    ("text", "environment", "message"),
    [
        ("[server]\nprot = 1", {}, "server.prot is not a setting; did you mean server.port?"),
        ("days = 1", {}, "did you mean retention.days?"),
        ('[server]\nport = "high"', {}, "config.toml: server.port should be a valid integer"),
        ("[server]\nport = true", {}, "server.port should be a number"),
        ("server = 1", {}, "server should be a [server] section"),
        ("[pages]\ndepth = 4", {}, "pages.depth should be less than or equal to 3"),
        ("[polling]\nmin_interval_minutes = 999", {}, "should not be above max_interval_minutes"),
        ("[server]\nport =\u00a01", {}, "no-break spaces"),
        ("[server\n", {}, "line 1"),
        ("a = " + "[" * 5000, {}, "nested too deeply"),
        ("", {"AGGREGATOR_PORT": "9000"}, "AGGREGATOR_PORT is not a setting"),
        ("", {"AGGREGATOR_SERVER_PROT": "1"}, "did you mean AGGREGATOR_SERVER_PORT?"),
        (
            "",
            {"AGGREGATOR_SMTP_SECURITY": "ssl"},
            "AGGREGATOR_SMTP_SECURITY: smtp.security should be 'starttls'",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_key_or_value_names_itself(load, text, environment, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(text, **environment)


def test_an_error_does_not_quote_a_password(load):
    with pytest.raises(InputError, match="database_url") as raised:
        load('database_url = "mysql://news:hunter2@localhost"')

    assert "hunter2" not in str(raised.value)
