"""OpenID Connect's code flow with PKCE. Authlib makes and checks the messages; the fetcher carries them."""

from http import HTTPStatus
from typing import Any, TypeVar

from authlib.oauth2.auth import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri, prepare_token_request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from aggregator.errors import FetchError
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Access, Reply, Request
from aggregator.settings import OidcSettings, SecureAddress
from aggregator.store.accounts.identities import Identity

Shape = TypeVar("Shape")

# Only those with a public key: the others would be signed with the client's secret, or not at all.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_CLOCK_SLACK_SECONDS = 120
_MAX_REPLY_BYTES = 1_000_000


class _Description(BaseModel):
    issuer: str
    authorization_endpoint: SecureAddress
    token_endpoint: SecureAddress
    jwks_uri: SecureAddress
    userinfo_endpoint: SecureAddress = ""
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


class _Tokens(BaseModel):
    id_token: str
    access_token: str


class _Person(BaseModel):
    sub: str = Field(pattern=r"^[ -~]{1,255}$")
    preferred_username: str | None = None
    email: str | None = None


class Provider:
    """Every failure is a FetchError that names the cause and quotes no secret."""

    def __init__(self, fetcher: Fetcher, oidc: OidcSettings, callback: str) -> None:
        self._fetcher, self._oidc, self._callback = fetcher, oidc, callback
        # The administrator named the issuer, so it may be private. A public one may not lead there.
        reply = self._fetch(f"{oidc.issuer}/.well-known/openid-configuration", allow_private=True)
        self._is_private, self._described = reply.private, _read(_Description, reply, "description")
        if self._described.issuer.rstrip("/") != oidc.issuer:
            raise FetchError(f"It calls itself {self._described.issuer[:200]}, which is not oidc.issuer.")

    def sign_in_address(self, state: str, nonce: str, verifier: str) -> str:
        return prepare_grant_uri(
            self._described.authorization_endpoint,
            self._oidc.client_id,
            "code",
            self._callback,
            "openid profile email",
            state,
            nonce=nonce,
            code_challenge=create_s256_code_challenge(verifier),
            code_challenge_method="S256",
        )

    def identity(self, code: str, nonce: str, verifier: str) -> Identity:
        tokens = self._tokens(code, verifier)
        person = self._person_in(tokens, nonce)
        if not person.preferred_username and self._described.userinfo_endpoint:
            bearer = Access(headers={"Authorization": f"Bearer {tokens.access_token}"})
            reply = self._fetch(self._described.userinfo_endpoint, self._is_private, bearer)
            described = _read(_Person, reply, "answer about the user")
            if described.sub != person.sub:
                raise FetchError("It described another user than the one who signed in.")
            person = described
        return Identity(
            self._oidc.issuer, person.sub, (person.preferred_username or person.email or person.sub)[:255]
        )

    def _tokens(self, code: str, verifier: str) -> _Tokens:
        secret, offered = (
            self._oidc.client_secret.get_secret_value(),
            self._described.token_endpoint_auth_methods_supported,
        )
        method = "client_secret_basic" if "client_secret_basic" in offered else "client_secret_post"
        url, headers, body = ClientAuth(self._oidc.client_id, secret, method if secret else "none").prepare(
            "POST",
            self._described.token_endpoint,
            {"Content-Type": "application/x-www-form-urlencoded"},
            prepare_token_request(
                "authorization_code", redirect_uri=self._callback, code=code, code_verifier=verifier
            ),
        )
        reply = self._fetch(url, self._is_private, Access(headers=headers), body.encode())
        if reply.status == HTTPStatus.UNAUTHORIZED:
            raise FetchError("It refused oidc.client_id and oidc.client_secret (HTTP 401).")
        if reply.status == HTTPStatus.BAD_REQUEST:
            raise FetchError("It refused the code as used or too old, or else oidc.client_secret (HTTP 400).")
        return _read(_Tokens, reply, "answer to the code")

    def _person_in(self, tokens: _Tokens, nonce: str) -> _Person:
        keys: Any = _read(
            dict[str, object], self._fetch(self._described.jwks_uri, self._is_private), "list of keys"
        )
        client_id = self._oidc.client_id
        try:
            registry = JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
            token = jwt.decode(tokens.id_token, KeySet.import_key_set(keys), registry=registry)
            CodeIDToken(
                token.claims,
                token.header,
                {"iss": {"value": self._described.issuer}, "aud": {"value": client_id}},
                {"nonce": nonce, "client_id": client_id, "access_token": tokens.access_token},
            ).validate(leeway=_CLOCK_SLACK_SECONDS)
            return _Person.model_validate(token.claims)
        except JoseError as error:
            raise FetchError(f"Its ID token is not valid ({str(error).strip(': .')[:200]}).") from None
        except (KeyError, TypeError, ValueError):
            raise FetchError("Its ID token, or its list of keys, makes no sense.") from None

    def _fetch(
        self, url: str, allow_private: bool, access: Access | None = None, body: bytes | None = None
    ) -> Reply:
        return self._fetcher.fetch(
            Request(
                url,
                allow_private,
                "application/json",
                access=access or Access(),
                body=body,
                max_bytes=_MAX_REPLY_BYTES,
                interactive=True,
            )
        )


def _read(shape: type[Shape], reply: Reply, called: str) -> Shape:
    if not reply.ok:
        raise FetchError(f"It gave no {called}. {reply.problem}")
    try:
        return TypeAdapter(shape).validate_json(reply.body)
    except ValidationError as error:
        field = "".join(map(str, error.errors()[0]["loc"][:1]))
        fault = f"has no usable {field}" if field else "is not the JSON that OpenID Connect asks for"
        raise FetchError(f"Its {called} {fault}.") from None
