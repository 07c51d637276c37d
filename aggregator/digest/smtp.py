"""Handing a message to the mail server."""

import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from aggregator.digest.addresses import ascii_domain, sender_of
from aggregator.errors import AggregatorError
from aggregator.settings import SmtpSettings

TLS_PORT = 465
_BRIEF_SECONDS = 5


class Patience(NamedTuple):
    """How many seconds each reply may take."""

    opening: float
    message: float


# RFC 5321, 4.5.3.2. A server that is given up on while it checks a message delivers it all the same.
UNATTENDED = Patience(5 * 60, 10 * 60)
PERSON_WAITING = Patience(15, 45)


class MailError(AggregatorError):
    """The mail server did not accept a message."""

    def __init__(self, message: str, *, temporary: bool = False) -> None:
        super().__init__(message)
        self.temporary = temporary


def send_mail(smtp: SmtpSettings, recipient: str, message: bytes, patience: Patience = UNATTENDED) -> None:
    """Returns only once the server has accepted the message."""
    sender = sender_of(smtp)
    options = [] if (sender.address + recipient).isascii() else ["SMTPUTF8"]
    try:
        with closing(_connect(smtp, sender.domain, patience.opening)) as server:
            _allow(server, patience.opening)
            if smtp.security == "starttls":
                server.starttls(context=_trust(smtp))
            server.ehlo_or_helo_if_needed()
            if smtp.username:
                _log_in(server, smtp.username, smtp.password.get_secret_value())
            if options and not server.has_extn("smtputf8"):
                raise MailError("The mail server takes only ASCII before an address's @: it lacks SMTPUTF8.")
            _allow(server, patience.message)
            server.sendmail(sender.address, [recipient], message, options)
            with suppress(OSError):  # the message is accepted, whatever happens now
                _allow(server, _BRIEF_SECONDS)
                server.quit()
    except UnicodeError as error:
        raise MailError("smtp.host must be a host name, and the login and password valid text.") from error
    except OSError as error:
        raise _explained(error, smtp) from error


def _connect(smtp: SmtpSettings, own_name: str, seconds: float) -> smtplib.SMTP:
    host = ascii_domain(smtp.host)
    if smtp.security == "tls":
        return smtplib.SMTP_SSL(host, smtp.port, own_name, timeout=seconds, context=_trust(smtp))
    try:
        # A port that speaks TLS never greets: it waits for the client to begin.
        return smtplib.SMTP(host, smtp.port, own_name, _BRIEF_SECONDS if smtp.port == TLS_PORT else seconds)
    except smtplib.SMTPServerDisconnected as error:
        hint = 'If it speaks TLS from the start, as port 465 does, set smtp.security to "tls".'
        raise MailError(
            f"Port {smtp.port} of the mail server gave no greeting. {hint}", temporary=True
        ) from error


def _allow(server: smtplib.SMTP, seconds: float) -> None:
    if server.sock:
        server.sock.settimeout(seconds)


def _log_in(server: smtplib.SMTP, name: str, password: str) -> None:
    if (name + password).isascii():
        server.login(name, password)
        return
    # RFC 4616 says UTF-8, which smtplib cannot send.
    offers_plain = "PLAIN" in server.esmtp_features.get("auth", "").upper().split()
    code, reply = server.docmd("AUTH", "PLAIN" if offers_plain else "LOGIN")
    for answer in [f"\0{name}\0{password}"] if offers_plain else [name, password]:
        if code == 334:
            code, reply = server.docmd(b64encode(answer.encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _trust(smtp: SmtpSettings) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=Path(smtp.ca_file).expanduser() if smtp.ca_file else None)
    except OSError as error:
        raise MailError("smtp.ca_file is not a readable PEM file of certificates.") from error


def _explained(error: OSError, smtp: SmtpSettings) -> MailError:
    match error:
        case smtplib.SMTPRecipientsRefused():
            return _refusal("the address", *next(iter(error.recipients.values())))
        case smtplib.SMTPAuthenticationError():
            return _refusal("the login", error.smtp_code, error.smtp_error)
        case smtplib.SMTPResponseException():
            return _refusal("the message", error.smtp_code, error.smtp_error)
        case smtplib.SMTPNotSupportedError():
            return MailError(f"The mail server does not offer what the settings ask for: {error}")
        case ssl.SSLCertVerificationError():
            return MailError(f"The mail server's certificate cannot be trusted: {error.verify_message}")
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            return MailError(f'Port {smtp.port} of the mail server does not speak TLS. Try "starttls".')
    return MailError(f"The mail server could not be reached: {error.strerror or error}.", temporary=True)


def _refusal(what: str, code: int, reply: bytes | str) -> MailError:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    words = " ".join(text.replace("\0", " ").split())[:300]
    return MailError(f"The mail server refused {what}: {code} {words}", temporary=code < 500)
