"""Handing a message to the mail server."""

import smtplib
import ssl
from contextlib import closing, suppress
from pathlib import Path

from aggregator.digest.addresses import sender_of
from aggregator.errors import AggregatorError
from aggregator.settings import SmtpSettings

TIMEOUT_SECONDS = 30


class MailError(AggregatorError):
    """The mail server did not accept a message."""

    def __init__(self, message: str, *, temporary: bool = False) -> None:
        super().__init__(message)
        self.temporary = temporary


def send_mail(smtp: SmtpSettings, recipient: str, message: bytes) -> None:
    """Returns only once the server has accepted the message."""
    sender = sender_of(smtp)
    try:
        with closing(_connect(smtp, sender.domain)) as server:
            if smtp.security == "starttls":
                server.starttls(context=_trust(smtp))
            if smtp.username:
                server.login(smtp.username, smtp.password.get_secret_value())
            server.sendmail(sender.address, [recipient], message)
            with suppress(OSError):  # the message is accepted, whatever happens now
                server.quit()
    except UnicodeError as error:
        raise MailError("smtp.host must be a host name, and the login and password must be ASCII.") from error
    except OSError as error:
        raise _explained(error, smtp) from error


def _connect(smtp: SmtpSettings, own_name: str) -> smtplib.SMTP:
    if smtp.security == "tls":
        return smtplib.SMTP_SSL(smtp.host, smtp.port, own_name, timeout=TIMEOUT_SECONDS, context=_trust(smtp))
    return smtplib.SMTP(smtp.host, smtp.port, own_name, TIMEOUT_SECONDS)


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
