"""A real Dovecot on loopback, and letters to put in it."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from pathlib import Path
from uuid import uuid4

import pytest
import trustme
from imapclient import IMAPClient

from aggregator.clock import utc_now
from aggregator.values.mail import MailAccount

PASSWORD = 'sésame "ouvre" toi'
FOLDER = "Lettres reçues"
_CONFIG = """
base_dir = {root}/run
state_dir = {root}/run
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{root}/server.pem
ssl_key = <{root}/server.pem
auth_failure_delay = 0
mail_location = maildir:{root}/mail/%u
mail_fsync = never
first_valid_uid = 1
passdb {{
  driver = passwd-file
  args = {root}/passwords
}}
userdb {{
  driver = static
  args = uid=nobody gid=nogroup
}}
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Dovecot:
    def __init__(self, root):
        self.root, self.port, self.tls_port = root, closed_port(), closed_port()
        self.ca_file = root / "ca.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(root / "server.pem")
        (root / "config").write_text(_CONFIG.format(root=root, port=self.port, tls_port=self.tls_port))
        self._names = [uuid4().hex for _ in range(50)]
        (root / "passwords").write_text("".join(f"{name}:{{PLAIN}}{PASSWORD}\n" for name in self._names))
        (root / "mail").mkdir()
        (root / "mail").chmod(0o777)
        root.chmod(0o755)

    def new_account(self):
        """With an empty folder."""
        account = MailAccount("127.0.0.1", self.tls_port, "tls", self._names.pop(), PASSWORD, FOLDER)
        with self.client(account) as client:
            client.create_folder(FOLDER)
        return account

    @contextmanager
    def client(self, account):
        with IMAPClient("127.0.0.1", self.port, ssl=False, timeout=60) as client:
            client.plain_login(account.username, PASSWORD)
            yield client

    def deliver(self, account, *letters, received=None):
        with self.client(account) as client:
            for each in letters:
                client.append(FOLDER, bytes(each), msg_time=received)


@contextmanager
def running_dovecot():
    program = shutil.which("dovecot", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program or os.geteuid():
        pytest.skip("Dovecot is not installed, or the tests are not run as root")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        server = Dovecot(Path(folder))
        with subprocess.Popen([program, "-F", "-c", server.root / "config"]) as process:
            try:
                while not (server.root / "run/master.pid").exists():
                    assert process.poll() is None, "Dovecot did not start"
                    time.sleep(0.02)
                yield server
            finally:
                process.terminate()


@pytest.fixture(scope="session")
def dovecot_server():
    with running_dovecot() as server:
        yield server


@pytest.fixture
def dovecot(dovecot_server, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot_server.ca_file))
    return dovecot_server


def letter(subject, html="<p>Hello.</p>", sender="Town Crier <crier@town.example>", **headers):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = sender, subject
    mail["Date"], mail["Message-ID"] = format_datetime(utc_now()), make_msgid(domain="town.example")
    for name, value in headers.items():
        mail[name.replace("_", "-")] = value
    mail.set_content("Your mail program shows no HTML.")
    mail.add_alternative(html, subtype="html")
    return mail
