"""Users' passwords, hashed with argon2id."""

import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from aggregator.errors import InputError

MIN_LENGTH = 8
MAX_LENGTH = 1024

# OWASP's recommended setting. With two at a time, a flood of sign-ins costs at most 38 MB.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_turns = threading.Semaphore(2)


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password.strip()) <= MAX_LENGTH:
        raise InputError(f"A password must have between {MIN_LENGTH} and {MAX_LENGTH} characters.")
    with _turns:
        return _hasher.hash(_normalised(password))


def password_matches(hashed: str | None, password: str) -> bool:
    with _turns:
        if hashed is None:
            _hasher.hash(_normalised(password))  # an unknown name takes as long as a wrong password
            return False
        try:
            return _hasher.verify(hashed, _normalised(password))
        except (VerificationError, InvalidHashError):
            return False


def _normalised(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter, and pasting brings stray spaces."""
    return unicodedata.normalize("NFKC", password.strip()).encode(errors="surrogatepass")
