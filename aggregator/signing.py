"""Signatures that show a link or a form came from this installation."""

import hashlib
import hmac
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Signer:
    """A signature made for one `purpose` is worthless for any other."""

    secret: str = field(repr=False)

    def sign(self, purpose: str, text: str) -> str:
        return hmac.digest(self.secret.encode(), _bytes(f"{purpose}\n{text}"), "sha256")[:16].hex()

    def verify(self, purpose: str, text: str, signature: str) -> bool:
        return hmac.compare_digest(self.sign(purpose, text).encode(), _bytes(signature))


def token_digest(token: str) -> str:
    """What is stored in place of a long random token."""
    return hashlib.sha256(_bytes(token)).hexdigest()


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
