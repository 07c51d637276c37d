import re
import signal
import socket
import subprocess

import httpx
import pytest


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_serves_logs_no_secret_and_stops_cleanly(cli, database, stop):
    with subprocess.Popen([*cli.line, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stderr.readline())[0]
            assert httpx.get(f"{url}healthz", timeout=60).status_code == 200
            assert httpx.post(f"{url}accounts/ClientLogin?Email=a&Passwd=hush", timeout=60).status_code == 401
        finally:
            process.send_signal(stop)
        assert process.stderr.read() == ""
    assert process.returncode == 0


def test_port_in_use_is_a_clear_error(cli, database):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in cli("serve", "--port", taken.getsockname()[1], status=1).stderr


def test_refuses_to_listen_beyond_loopback_without_a_password(cli, database):
    assert "users password" in cli("serve", "--host", "0.0.0.0", "--port", "0", status=1).stderr
