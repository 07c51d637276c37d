import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from aggregator.settings import ServerSettings
from aggregator.store.accounts.app_passwords import create_app_password
from aggregator.web.access.gate import MAX_BODY_MEGABYTES
from tests.support.factory import NOON
from tests.support.web import PASSWORD, Client, log_in, serving

ACCOUNT = "/settings/account"
NGINX_LOCATION = Path(__file__).parents[2] / "deploy" / "nginx.conf"


def with_server(settings, **values):
    return settings.model_copy(update={"server": ServerSettings(**values)})


def test_local_mode_refuses_foreign_hosts_and_proxies_until_there_is_a_password(site):
    client = site.stranger()
    foreign = [
        *(
            {"Host": host}
            for host in ("evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "[")
        ),
        *({name: "192.0.2.1"} for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP", "Via")),
    ]
    for host in ("localhost:8080", "LOCALHOST", "127.0.0.1", "[::1]:8080"):
        assert client.get(ACCOUNT, headers={"Host": host}).status_code == 200
    for headers in foreign:
        for path in (ACCOUNT, "/healthz", "/fever"):
            reply = client.get(path, headers=headers)
            assert reply.status_code == 403 and "users password" in reply.text

    signed_in = site.client(site.user)
    assert signed_in.get(ACCOUNT, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 200
    assert client.get("/login", headers={"Host": "news.example"}).status_code == 200


def test_another_site_cannot_post_in_local_mode(site):
    reply = site.stranger().post(f"{ACCOUNT}/password", data={"password": PASSWORD, "repeated": PASSWORD})
    assert reply.status_code == 403
    assert site.stranger().get(ACCOUNT).status_code == 200


def test_policy_allows_no_inline_or_foreign_code(site):
    for path in (ACCOUNT, "/no/such/page"):
        headers = site.stranger().get(path).headers
        policy = headers["content-security-policy"]
        assert (
            "script-src 'self';" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("path", ["/fever", "/settings/apps"])
def test_large_body_is_refused_whether_or_not_it_declares_its_length(site, path):
    chunks = [b"&a=" + b"x" * 2**19] * (2 * MAX_BODY_MEGABYTES + 1)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    for body in (b"".join(chunks), iter(chunks)):
        assert site.stranger().post(path, content=body, headers=form).status_code == 413


@pytest.mark.parametrize("proxies, status", [(["127.0.0.1"], 200), (["192.0.2.0/24"], 303)])
def test_only_a_trusted_proxy_can_name_the_user(settings, database, make, proxies, status):
    make.user("admin", is_admin=True)
    make.user("zoë")
    with serving(with_server(settings, trusted_proxies=proxies, auth_header="Remote-User"), database) as site:
        client = site.stranger()
        reply = client.get(ACCOUNT, headers={"Remote-User": "zoë".encode()})

        assert reply.status_code == status
        assert ("zoë" in reply.text) == (status == 200)
        assert client.get(ACCOUNT).status_code == 303  # never local mode
        assert client.get(ACCOUNT, headers={"Remote-User": "nobody"}).status_code != 200
        assert (
            client.get(ACCOUNT, headers=[("Remote-User", "admin"), ("Remote-User", "x")]).status_code != 200
        )
        assert client.post("/settings/apps", headers={"Remote-User": "admin"}).status_code in (303, 403)


def test_prefix_may_be_passed_on_or_stripped_and_https_makes_cookies_secure(settings, database):
    with serving(with_server(settings, public_url="https://example.org/news/"), database) as site:
        site.sign_in(site.user)
        client = site.stranger()
        for path in (ACCOUNT, f"/news{ACCOUNT}"):
            assert client.get(path).headers["location"] == "/news/login?next=%2Fsettings%2Faccount"
        cookie = client.get("/news/login").headers["set-cookie"]
        assert "Secure" in cookie and "Path=/news;" in cookie


@contextmanager
def nginx(folder, port, upstream):
    program = (
        shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or pytest.skip("nginx is not installed")
    )
    location = NGINX_LOCATION.read_text().replace("http://127.0.0.1:8080", upstream)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    config = folder / "nginx.conf"
    config.write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port};\n{location} }} }}"
    )
    with subprocess.Popen([program, "-e", "stderr", "-c", config]) as process:
        try:
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None
                time.sleep(0.02)
            yield
        finally:
            process.terminate()


def test_behind_nginx_under_a_prefix(settings, database, make, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    origin = f"http://127.0.0.1:{port}"
    settings = with_server(settings, public_url=f"{origin}/news", trusted_proxies=["127.0.0.1"])
    with (
        serving(settings, database) as site,
        nginx(tmp_path, port, site.url),
        Client(f"{origin}/news") as client,
    ):
        make.item(make.feed(site.user, folder="Town/Port"), "Ferry returns")
        assert client.get("/").status_code == 403  # no password yet
        site.sign_in(site.user)

        assert client.get("/").headers["location"] == "/news/login"
        assert log_in(client, "admin", PASSWORD).headers["location"] == "/news/"
        assert "Ferry returns" in client.get("/").text
        for page in ("/", ACCOUNT, "/settings/apps", "/admin/users"):
            text = client.get(page).text
            links = set(re.findall(r'(?:href|src|action)="(/[^"]*)"', text))
            assert links and [link for link in links if not link.startswith("/news/")] == []
        stylesheet = re.search(r'rel="stylesheet" href="([^"]+)"', text)[1]
        assert client.get(origin + stylesheet).headers["content-type"].startswith("text/css")

        with database.write() as db:
            password = create_app_password(db, site.user, "Phone", NOON)
        stream = httpx.get(
            f"{origin}/news/api/greader.php/reader/api/0/stream/contents/user%2F-%2Flabel%2FTown%2FPort",
            headers={"Authorization": f"GoogleLogin auth={password}"},
        )
        assert [item["title"] for item in stream.json()["items"]] == ["Ferry returns"]
