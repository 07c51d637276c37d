"""A real SMTP server on loopback."""

import asyncio
import ssl
import threading
from contextlib import contextmanager
from email import message_from_string, policy

import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult

from aggregator.settings import SmtpSettings


class Mailbox:
    """Answers each message with the next of `replies`, and accepts it once they run out."""

    def __init__(self):
        self.offered, self.accepted, self.recipients, self.replies = [], [], [], []
        self.smtp, self.seconds_to_accept = None, 0

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.offered.append(envelope.content)
        await asyncio.sleep(self.seconds_to_accept)
        if self.replies:
            return self.replies.pop(0)
        self.accepted.append(message_from_string(envelope.content.decode(), policy=policy.default))
        self.recipients.append(envelope.rcpt_tos)
        return "250 OK"

    def used_by(self, settings, **changes):
        return settings.model_copy(update={"smtp": SmtpSettings(**dict(self.smtp) | changes)})


def text_of(message, kind="plain"):
    return message.get_body([kind]).get_content().replace("\r\n", "\n")


@contextmanager
def mail_server(security="none", certificate=None, password=None, **options):
    """`certificate` is one of trustme's. With a `password`, the user "news" must log in."""
    mailbox, loop, tls = Mailbox(), asyncio.new_event_loop(), None
    if certificate:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(tls)

    def check_login(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"news", password.encode()), handled=False)

    def session():
        return SMTP(
            mailbox,
            hostname="mail.example.org",
            tls_context=tls if security == "starttls" else None,
            require_starttls=security == "starttls",
            authenticator=check_login,
            auth_required=bool(password),
            auth_require_tls=security == "starttls",
            loop=loop,
            **options,
        )

    listening = loop.create_server(session, "127.0.0.1", 0, ssl=tls if security == "tls" else None)
    # Always on a thread: Playwright keeps a loop running on the main one.
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    server = asyncio.run_coroutine_threadsafe(listening, loop).result()
    port = server.sockets[0].getsockname()[1]
    mailbox.smtp = SmtpSettings(host="127.0.0.1", port=port, security=security, sender="news@example.org")
    try:
        yield mailbox
    finally:
        asyncio.run_coroutine_threadsafe(_close(server), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def _close(server):
    server.close()
    sessions = asyncio.all_tasks() - {asyncio.current_task()}
    for session in sessions:
        session.cancel()
    await asyncio.gather(*sessions, return_exceptions=True)


@pytest.fixture
def mailbox():
    with mail_server() as mailbox:
        yield mailbox


@pytest.fixture
def strict_mailbox(tmp_path):
    """Like a provider's server, it demands STARTTLS and a login."""
    authority, password = trustme.CA(), "sésame ouvre-toi"
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with mail_server(
        "starttls", authority.issue_cert("127.0.0.1"), password, enable_SMTPUTF8=True
    ) as mailbox:
        login = {"username": "news", "password": password, "ca_file": str(tmp_path / "ca.pem")}
        mailbox.smtp = SmtpSettings(**dict(mailbox.smtp) | login)
        yield mailbox
