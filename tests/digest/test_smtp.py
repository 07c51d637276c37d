import socket

import pytest
import trustme

from aggregator.digest import smtp
from aggregator.digest.addresses import clean_address
from aggregator.digest.smtp import UNATTENDED, MailError, Patience, send_mail
from aggregator.errors import InputError
from tests.support.mail import mail_server

AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert("127.0.0.1")
MESSAGE = b"Subject: Hello\r\n\r\n.\r\nHello\r\n"

pytestmark = [
    pytest.mark.sqlite_only,
    pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data"),
]


@pytest.fixture
def login(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca.pem")
    return {"ca_file": str(tmp_path / "ca.pem"), "username": "news", "password": "open sesame"}


def failure(mailbox, settings, recipient="reader@example.org", patience=UNATTENDED, **changes):
    with pytest.raises(MailError) as caught:
        send_mail(mailbox.used_by(settings, **changes).smtp, recipient, MESSAGE, patience)
    assert mailbox.accepted == []
    return caught.value


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_goes_over_tls_with_a_login(security, settings, login):
    with mail_server(security, CERTIFICATE, "open sesame") as mailbox:
        send_mail(mailbox.used_by(settings, **login).smtp, "reader@example.org", MESSAGE)

    assert (mailbox.offered, mailbox.recipients) == ([MESSAGE], [["reader@example.org"]])


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize(
    "certificate", [trustme.CA().issue_cert("127.0.0.1"), AUTHORITY.issue_cert("other.example.org")]
)
def test_certificate_of_another_authority_or_name_is_refused(security, certificate, settings, login):
    with mail_server(security, certificate) as mailbox:
        error = failure(mailbox, settings, **login)

    assert "certificate" in str(error) and not error.temporary


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"password": "wrong guess"}, "refused the login"),
        ({"password": "wrong guéss"}, "refused the login"),
        ({"ca_file": "/no/such.pem"}, "ca_file"),
        ({"security": "tls"}, "does not speak TLS"),
        ({"security": "none", "username": ""}, "530"),
    ],
)
def test_wrong_setting_is_named(changes, words, settings, login):
    with mail_server("starttls", CERTIFICATE, "open sesame") as mailbox:
        error = failure(mailbox, settings, **login | changes)

    assert words in str(error) and "guess" not in str(error) and not error.temporary


def test_missing_starttls_does_not_fall_back_to_clear_text(mailbox, settings):
    assert "STARTTLS" in str(failure(mailbox, settings, security="starttls"))


def test_refusals_are_told_apart(mailbox, settings):
    mailbox.replies = ["451 Busy", "554 Spam"]

    assert failure(mailbox, settings).temporary
    assert not failure(mailbox, settings).temporary
    assert "the address: 550" in str(failure(mailbox, settings, "nobody@example.org"))


def test_absent_or_silent_server_is_temporary(mailbox, settings):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
        assert failure(mailbox, settings, port=port).temporary
        listener.listen()
        assert failure(mailbox, settings, patience=Patience(0.1, 0.1), port=port).temporary


@pytest.mark.parametrize(
    "text",
    [
        "",
        "reader",
        "a@b.org, c@d.org",
        "a@b.org\r\nBcc: c@d.org",
        "a b@c.org",
        "a@",
        "a\u2028b@c.org",
        "a\u202eb@c.org",
        "a@b..org",
        "a" * 300 + "@b.org",
    ],
)
def test_anything_but_one_address_is_refused(text):
    with pytest.raises(InputError):
        clean_address(text)


def test_address_is_tidied():
    assert clean_address(" Ann+news@Bücher.Example \n") == "Ann+news@xn--bcher-kva.example"
    assert clean_address("a@Straße.example") == "a@xn--strae-oqa.example"
    assert clean_address("jose\u0301@example.org") == "josé@example.org"


def test_server_gets_longer_to_accept_a_message_than_to_answer_a_command(mailbox, settings):
    mailbox.seconds_to_accept = 1.2

    send_mail(mailbox.used_by(settings).smtp, "reader@example.org", MESSAGE, Patience(1, 60))

    assert len(mailbox.accepted) == 1
    assert UNATTENDED.opening >= 5 * 60 and UNATTENDED.message >= 10 * 60


@pytest.mark.parametrize("lacking", ["PLAIN", "LOGIN"])
def test_password_need_not_be_ascii(lacking, settings, login):
    with mail_server("starttls", CERTIFICATE, "sésame", auth_exclude_mechanism=[lacking]) as mailbox:
        send_mail(mailbox.used_by(settings, **login | {"password": "sésame"}).smtp, "a@example.org", MESSAGE)

    assert mailbox.offered == [MESSAGE]


def test_server_that_cannot_take_an_accented_mailbox_is_named_as_the_cause(mailbox, settings):
    error = failure(mailbox, settings, "josé@example.org")

    assert "SMTPUTF8" in str(error) and not error.temporary


def test_starttls_on_the_port_for_tls_soon_gets_a_hint(settings, login, monkeypatch):
    with mail_server("tls", CERTIFICATE) as mailbox:
        monkeypatch.setattr(smtp, "TLS_PORT", mailbox.smtp.port)
        monkeypatch.setattr(smtp, "_BRIEF_SECONDS", 0.1)

        assert 'set smtp.security to "tls"' in str(failure(mailbox, settings, security="starttls", **login))
