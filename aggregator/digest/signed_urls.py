"""The links in a mail that lead back here. Each is good for one user and one address."""

from dataclasses import dataclass
from typing import Literal

from aggregator.errors import NotFoundError
from aggregator.settings import ServerSettings
from aggregator.signing import Signer, token_digest

Purpose = Literal["confirm", "unsubscribe"]


@dataclass(frozen=True, slots=True)
class Links:
    server: ServerSettings
    signer: Signer

    @property
    def site(self) -> str:
        """Never a request's Host header, by which a user could put any link in a mail."""
        host = "localhost" if self.server.host in ("0.0.0.0", "::") else self.server.host
        return self.server.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.server.port}"

    def url(self, purpose: Purpose, user_id: int, address: str) -> str:
        return f"{self.site}/digest/{purpose}/{self.token(purpose, user_id, address)}"

    def token(self, purpose: Purpose, user_id: int, address: str) -> str:
        claim = f"{user_id}-{token_digest(address)[:32]}"
        return f"{claim}-{self.signer.sign(f'digest {purpose}', claim)}"

    def user_id_in(self, purpose: Purpose, token: str) -> int:
        claim, _, signature = token.rpartition("-")
        if not self.signer.verify(f"digest {purpose}", claim, signature):
            raise NotFoundError("This link is not valid. Check that all of it was copied.")
        return int(claim.partition("-")[0])
