import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.http import Server, reply

DOCKERFILE = Path(__file__).parents[1] / "deploy" / "Dockerfile"


def test_the_health_check_asks_the_server_at_its_port_and_never_a_proxy():
    _, *arguments = json.loads(re.search(r"HEALTHCHECK.*?CMD (\[.*?\])\n", DOCKERFILE.read_text(), re.S)[1])
    with Server() as server, Server() as proxy:
        proxied = {"HTTP_PROXY": proxy.base, "http_proxy": proxy.base, "NO_PROXY": "", "no_proxy": ""}
        environment = os.environ | proxied | {"AGGREGATOR_SERVER_PORT": str(server.port)}
        for status, exit_code in [(200, 0), (503, 1)]:
            server.add("/healthz", reply(status=status))
            done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True)
            assert done.returncode == exit_code

    assert (len(server.requests), proxy.requests) == (2, [])
