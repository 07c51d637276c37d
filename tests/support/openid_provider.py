"""An OpenID Connect provider on loopback, which checks what the specification has a provider check."""

import json
import secrets
import time
from base64 import b64encode, urlsafe_b64encode
from hashlib import sha256
from html import escape
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey, KeySet

from tests.support.http import Server

CLIENT_ID, CLIENT_SECRET = "reader", "s3cret-of-the-client"


class Provider(Server):
    """Whoever asks is `person`. `claims` and `described` override the ID token and the description."""

    def __init__(self):
        super().__init__()
        self.person, self.claims, self.described = {"sub": "17", "preferred_username": "jo"}, {}, {}
        self.key = self.signing_key = ECKey.generate_key(parameters={"kid": "one"})
        self.algorithm, self.secret, self.grants = "ES256", CLIENT_SECRET, {}
        self.add("/.well-known/openid-configuration", self._describe)
        self.add("/keys", json.dumps(KeySet([self.key]).as_dict(private=False)))
        self.add("/authorize", self._authorize)
        self.add("/token", self._token)
        self.add("/userinfo", self._userinfo)

    def _describe(self, exchange):
        paths = {
            "issuer": "/",
            "authorization_endpoint": "/authorize",
            "token_endpoint": "/token",
            "jwks_uri": "/keys",
            "userinfo_endpoint": "/userinfo",
        }
        _send(exchange, 200, {name: self.url(path) for name, path in paths.items()} | self.described)

    def _authorize(self, exchange):
        asked, code = dict(parse_qsl(urlsplit(exchange.path).query)), secrets.token_hex(8)
        if (asked["client_id"], asked["response_type"]) != (CLIENT_ID, "code") or "openid" not in asked[
            "scope"
        ]:
            return _send(exchange, 400, {"error": "invalid_request"})
        self.grants[code] = asked
        back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
        page = f'<a href="{escape(back)}">Allow</a>'
        return exchange.send(200, page.encode(), {"Content-Type": "text/html"})

    def _token(self, exchange):
        form = dict(parse_qsl(self.seen("/token")[-1].body.decode()))
        if "token_endpoint_auth_methods_supported" in self.described or not self.secret:
            is_client = (form.get("client_id"), form.get("client_secret", "")) == (CLIENT_ID, self.secret)
        else:
            basic = b64encode(f"{CLIENT_ID}:{self.secret}".encode()).decode()
            is_client = exchange.headers["Authorization"] == f"Basic {basic}"
        if not is_client:
            return _send(exchange, 401, {"error": "invalid_client"})
        asked = self.grants.pop(form["code"], {})
        challenge = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        if (asked.get("code_challenge"), asked.get("redirect_uri")) != (challenge, form["redirect_uri"]):
            return _send(exchange, 400, {"error": "invalid_grant"})
        now = int(time.time())
        claims = {
            "iss": self.url("/"),
            "aud": CLIENT_ID,
            "iat": now,
            "exp": now + 300,
            "nonce": asked["nonce"],
        }
        claims |= {"sub": self.person["sub"]} | self.claims
        signed = jwt.encode({"alg": self.algorithm, "kid": "one"}, claims, self.signing_key)
        return _send(exchange, 200, {"access_token": "access", "token_type": "Bearer", "id_token": signed})

    def _userinfo(self, exchange):
        _send(exchange, 200 if exchange.headers["Authorization"] == "Bearer access" else 401, self.person)


def _send(exchange, status, body):
    exchange.send(status, json.dumps(body).encode(), {"Content-Type": "application/json"})
