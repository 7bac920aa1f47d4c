"""An issuer's signing keys, kept current as it rotates them.

PyJWT's own client is not used. While an issuer is down, that client asks it again for every token, and has no keys at
all once its cache has expired.
"""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Any

import jwt
import requests

from bankbook.mcp.sign_in import Issuer
from bankbook.model.finding import BankbookError
from bankbook.system.web import is_safe_for_secrets
from bankbook.text.printable import one_line
from bankbook.text.words import shorten

# Never HS256 and its kin, with which anyone could sign by taking the public key for the secret.
ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
FRESH_SECONDS = 5 * 60  # how long a withdrawn key may go on working
PAUSE_SECONDS = 30  # between two fetches, however many unknown keys callers name
OUTAGE_SECONDS = 60 * 60  # how long keys serve when they can't be fetched again
_TIMEOUT_SECONDS = 5


class IssuerError(BankbookError):
    """The issuer's keys can't be loaded, so a token can't be judged."""


class IssuerKeys:
    """One issuer's public keys, by their ids."""

    def __init__(self, issuer: Issuer, log: Callable[[str], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._issuer, self._log, self._clock = issuer, log, clock
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetched_at = self._tried_at = -math.inf
        self._is_down = False
        self._fetching = asyncio.Lock()

    def fetch(self) -> None:
        """Replaces the keys with those that the issuer publishes now, or raises IssuerError and keeps them."""
        self._tried_at = self._clock()
        self._keys = _published_keys(self._issuer)
        self._fetched_at = self._tried_at

    async def find(self, key_id: str | None) -> jwt.PyJWK | None:
        """Gives the key with that id, or None if the issuer has none. Raises IssuerError if that can't be told."""
        # An issuer that is down may hang, and one caller is enough to wait for it.
        another_is_retrying = self._is_down and self._fetching.locked()
        if not self._has(key_id, OUTAGE_SECONDS if another_is_retrying else FRESH_SECONDS):
            await self._refresh()
        if self._has(key_id, OUTAGE_SECONDS):
            return self._keys[key_id]
        if self._is_down:
            raise IssuerError(f"the keys of {self._issuer.name} can't be fetched")
        return None

    def _has(self, key_id: str | None, most_seconds: float) -> bool:
        return key_id in self._keys and self._clock() - self._fetched_at < most_seconds

    async def _refresh(self) -> None:
        async with self._fetching:
            if self._clock() - self._tried_at < PAUSE_SECONDS:
                return
            try:
                await asyncio.to_thread(self.fetch)
                self._is_down = False
            except IssuerError as cause:
                self._is_down = True
                self._log(f"warning: {cause}")


def _published_keys(issuer: Issuer) -> dict[str | None, jwt.PyJWK]:
    discovery = _json_object(issuer.discovery_url)
    name = discovery.get("issuer")
    if name != issuer.name:
        raise IssuerError(
            f"{issuer.discovery_url} names the issuer {_shown(name)}, and not {issuer.name}; "
            "give --issuer exactly as it is there, with or without a final slash"
        )
    keys_url = discovery.get("jwks_uri")
    try:
        if not (isinstance(keys_url, str) and is_safe_for_secrets(keys_url)):
            raise IssuerError(f"{issuer.discovery_url} has no https:// address in jwks_uri; check the issuer's set-up")
        published = jwt.PyJWKSet.from_dict(_json_object(keys_url)).keys
    except (jwt.PyJWTError, ValueError):
        published = []
    keys = {
        key.key_id: key for key in published if key.algorithm_name in ALGORITHMS and key.public_key_use in ("sig", None)
    }
    if not keys:
        raise IssuerError(f"{_shown(keys_url)} has no public signing key; have the issuer sign with one, as in RS256")
    return keys


def _json_object(url: str) -> dict[str, Any]:
    try:
        # A redirect could lead off HTTPS.
        response = requests.get(url, timeout=_TIMEOUT_SECONDS, allow_redirects=False)
        document = response.json() if response.status_code == 200 else None
    except requests.RequestException as cause:
        reason = type(cause).__name__
    else:
        if isinstance(document, dict):
            return document
        reason = f"status {response.status_code}"
    raise IssuerError(
        f"{_shown(url)} gave no JSON object ({reason}); check --tenant or --issuer, and that this machine can reach it"
    )


def _shown(value: object) -> str:
    return shorten(one_line(str(value)), 300)
