"""Judges the company's access tokens, and tells the operator why one is refused."""

import json
import time
from collections.abc import Callable
from typing import Any

import jwt
from mcp.server.auth.provider import AccessToken

from bankbook.mcp.issuer_keys import ALGORITHMS, IssuerError, IssuerKeys
from bankbook.mcp.sign_in import SignIn
from bankbook.text.words import shorten

LEEWAY_SECONDS = 60  # for clocks that differ
_CLIENT_CLAIMS = ("azp", "appid", "client_id", "cid")
# Enough to fix a set-up by, and nothing that names a person.
_LOGGED_CLAIMS = ("iss", "aud", "tid", "scp", "scope", "roles", *_CLIENT_CLAIMS, "nbf", "exp")
_REASONS: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "it has expired",
    jwt.ImmatureSignatureError: "it is not valid yet; check this machine's clock",
    jwt.InvalidAudienceError: "its aud is not an --audience",
    jwt.InvalidSignatureError: "its signature is wrong",
}
Claims = dict[str, Any]


class CompanyTokens:
    """The SDK's TokenVerifier for one sign-in."""

    def __init__(
        self, sign_in: SignIn, log: Callable[[str], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._sign_in, self._log = sign_in, log
        self._keys = {issuer.name: IssuerKeys(issuer, log, clock) for issuer in sign_in.issuers}
        # The SDK requires all of its scopes and knows no roles. So it is given this one, which stands for any of ours.
        self.required_scope = " or ".join([*sign_in.scopes_in_tokens, *(f"the role {one}" for one in sign_in.roles)])

    def check_issuer(self) -> None:
        """Fetches the main issuer's keys, so that a wrong address is found before any caller is."""
        self._keys[self._sign_in.issuers[0].name].fetch()

    async def verify_token(self, token: str) -> AccessToken | None:
        """Gives None for a bad token, and no scopes for one that grants too little. IssuerError means neither."""
        try:
            unverified = jwt.decode_complete(token, options={"verify_signature": False})
        except jwt.PyJWTError:
            self._log("Refused a token: it is not a readable JWT.")
            return None
        try:
            claims = await self._verified(token, unverified["header"], unverified["payload"].get("iss"))
        except jwt.PyJWTError as refusal:
            self._log_refusal(_REASONS.get(type(refusal), str(refusal).rstrip(".")), unverified)
            return None
        except IssuerError as cause:
            self._log_refusal(str(cause), unverified)
            raise
        is_granted = self._grants_access(claims)
        if not is_granted:
            self._log_refusal(f"it doesn't grant {self.required_scope}", unverified)
        # expires_at is left out, since the SDK would check it again without the leeway.
        return AccessToken(token=token, client_id=_client(claims), scopes=[self.required_scope] if is_granted else [])

    async def _verified(self, token: str, header: Claims, issuer: object) -> Claims:
        if header.get("alg") not in ALGORITHMS:
            raise jwt.InvalidTokenError("it is not signed with a public-key algorithm")
        # The unverified issuer only chooses among ours. No address in a token is ever fetched.
        if not isinstance(issuer, str) or issuer not in self._keys:
            raise jwt.InvalidTokenError(f"its iss is not {' or '.join(self._keys)}")
        key = await self._keys[issuer].find(header.get("kid"))
        if not key:
            raise jwt.InvalidTokenError("the issuer publishes no key with its kid")
        claims: Claims = jwt.decode(
            token,
            key,
            algorithms=ALGORITHMS,
            issuer=issuer,
            audience=self._sign_in.audiences,
            leeway=LEEWAY_SECONDS,
            options={"require": ["exp"]},
        )
        if self._sign_in.tenant and claims.get("tid") != self._sign_in.tenant:
            raise jwt.InvalidTokenError("its tid is not the --tenant")
        if self._may_be_an_id_token(claims):
            raise jwt.InvalidTokenError("it looks like an ID token; the client must send an access token")
        return claims

    def _may_be_an_id_token(self, claims: Claims) -> bool:
        """Tells an ID token from an access token. The two can have the same signer, audience and roles."""
        if "at_hash" in claims or "c_hash" in claims:
            return True
        if _scopes(claims):
            return False
        # Entra's ID tokens name no client. Other issuers' may, and then that client is in their audience.
        client = _client(claims)
        return not client or (not self._sign_in.tenant and client in _names(claims["aud"]))

    def _grants_access(self, claims: Claims) -> bool:
        roles = claims.get("roles")
        # A role's name may hold spaces, so a lone one is not split as scopes are.
        held_roles = {roles} if isinstance(roles, str) else _names(roles)
        return bool(_scopes(claims) & {*self._sign_in.scopes_in_tokens} or held_roles & {*self._sign_in.roles})

    def _log_refusal(self, reason: str, unverified: dict[str, Claims]) -> None:
        """Anyone can write a token, so its words are escaped and cut short."""
        header, claims = unverified["header"], unverified["payload"]
        facts: Claims = {name: header[name] for name in ("alg", "kid") if name in header}
        facts |= {name: claims[name] for name in _LOGGED_CLAIMS if name in claims}
        shown = " ".join(f"{name}={shorten(json.dumps(value), 200)}" for name, value in facts.items())
        self._log(f"Refused a token: {shorten(reason, 300).encode('unicode_escape').decode()}. It says: {shown}")


def _client(claims: Claims) -> str:
    return next((claims[name] for name in _CLIENT_CLAIMS if isinstance(claims.get(name), str)), "")


def _scopes(claims: Claims) -> set[str]:
    return _names(claims.get("scp")) | _names(claims.get("scope"))


def _names(claim: object) -> set[str]:
    """The names in a claim, which issuers write as a list or with spaces between."""
    if isinstance(claim, str):
        return set(claim.split())
    return {name for name in claim if isinstance(name, str)} if isinstance(claim, list) else set()
