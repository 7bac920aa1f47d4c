"""Tokens for Microsoft Graph: a ready one, a client secret, or GitHub's OIDC."""

import json
import re
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import msal
import requests

from bankbook.model.finding import BankbookError
from bankbook.services.retrying import NEVER, retry_after, retrying
from bankbook.system.web import BearerToken, is_safe_for_secrets

TOKEN_VARIABLE = "BANKBOOK_GRAPH_TOKEN"
_LOGIN = "https://login.microsoftonline.com"
_SCOPE = "https://graph.microsoft.com/.default"
_ATTEMPTS = 5
_LONGEST_WAIT = 120
_NEW_CREDENTIAL = (70021, 700213)  # it can take some minutes to work
_OUTAGES = ("temporarily_unavailable", "server_error")
_SUBJECT = (
    "no federated credential of the app matches this workflow. Its subject must equal the one in the message: "
    "repo:OWNER/REPO:ref:refs/heads/BRANCH, or repo:OWNER@ID/REPO@ID:… "
    "for repositories made, renamed or moved after 2026-07-15"
)
_ADVICE = {
    **dict.fromkeys(_NEW_CREDENTIAL, _SUBJECT),
    7002138: "the federated credential's subject differs from the one in the message only in upper and lower case; "
    "make it the same, letter for letter",
    700211: "the federated credential's issuer must be https://token.actions.githubusercontent.com",
    700212: "the federated credential's audience must be api://AzureADTokenExchange",
    700016: "AZURE_CLIENT_ID is not an app in this tenant; copy the Application (client) ID",
    7000215: "AZURE_CLIENT_SECRET is wrong; copy the secret's value, not its id",
    7000222: "AZURE_CLIENT_SECRET has expired; make a new one",
    90002: "AZURE_TENANT_ID is not a tenant; copy the Directory (tenant) ID",
}


class _SignInError(BankbookError):
    """No token came. In an outage, a service is busy or out of reach, which says nothing about the settings."""

    def __init__(self, said: str, *, is_outage: bool, codes: Sequence[int] = (), seconds: int | None = None) -> None:
        self.is_temporary = is_outage or not set(codes).isdisjoint(_NEW_CREDENTIAL)
        self.codes = codes
        self.retry_after = seconds
        usual = "an outage or the network; run it again later" if is_outage else "check the app's registration"
        advice = next((_ADVICE[code] for code in codes if code in _ADVICE), usual)
        super().__init__(f"signing in failed: {said}\nLikely cause: {advice}")


def token_source(
    environment: Mapping[str, str], session: requests.Session, sleep: Callable[[float], None] = time.sleep
) -> Callable[[], str]:
    """Gives a function that signs in, as the environment says to, and returns a fresh token each time."""
    if ready := environment.get(TOKEN_VARIABLE, "").strip():
        return lambda: ready
    tenant, client, secret = (
        environment.get(f"AZURE_{name}", "").strip() for name in ("TENANT_ID", "CLIENT_ID", "CLIENT_SECRET")
    )
    if not re.fullmatch(r"[\w.-]+", tenant) or not client:
        raise BankbookError(f"to sign in, set AZURE_TENANT_ID and AZURE_CLIENT_ID, or give a token in {TOKEN_VARIABLE}")
    if not secret and not environment.get("ACTIONS_ID_TOKEN_REQUEST_URL"):
        raise BankbookError(
            "to sign in, give the GitHub job the permission `id-token: write`, or set AZURE_CLIENT_SECRET"
        )
    send = partial(_send, session, _LOGIN)
    http_client = SimpleNamespace(get=partial(send, "GET"), post=partial(send, "POST"))

    def ask() -> str:
        credential = secret or {"client_assertion": lambda: _github_token(environment, session)}
        try:
            # A new app each time: its cache would hand back the token that Graph has just refused.
            app = msal.ConfidentialClientApplication(
                client, credential, authority=f"{_LOGIN}/{tenant}", http_client=http_client, instance_discovery=False
            )
            reply = app.acquire_token_for_client([_SCOPE])
        except (ValueError, RuntimeError, msal.exceptions.MsalError) as cause:
            if any(isinstance(one, json.JSONDecodeError) for one in (cause, cause.__context__)):
                raise BankbookError("signing in gave an answer that is not Microsoft's; check for a proxy") from None
            raise BankbookError(f"signing in failed ({type(cause).__name__}); check AZURE_TENANT_ID") from None
        if "access_token" in reply:
            return str(reply["access_token"])
        said = str(reply.get("error_description") or reply.get("error")).splitlines()[0]
        if secret:
            said = said.replace(secret, "***")
        raise _SignInError(said, is_outage=reply.get("error") in _OUTAGES, codes=reply.get("error_codes") or ())

    return partial(retrying(_seconds_to_wait, sleep, _ATTEMPTS, _LONGEST_WAIT), ask)


def _seconds_to_wait(failure: object, attempt: int) -> float:
    if not (isinstance(failure, _SignInError) and failure.is_temporary):
        return NEVER
    # An error code means that the service is up and needs time; without one, the network may be back at once.
    return failure.retry_after or attempt * (15 if failure.codes else 1)


def _send(session: requests.Session, service: str, method: str, url: str, **options: Any) -> requests.Response:
    """Sends a request with a timeout, and raises _SignInError for an outage, before msal can see it.

    For a 503 msal raises MsalServiceError, which drops Retry-After. It takes a 429 for a tenant that doesn't exist.
    """
    options.update(timeout=30, allow_redirects=method == "GET")  # a POST carries the credential
    try:
        reply = session.request(method, url, **options)
    except requests.RequestException as cause:
        raise _SignInError(f"{service} can't be reached ({type(cause).__name__})", is_outage=True) from None
    if reply.status_code == 429 or reply.status_code >= 500:
        said = f"{service} answered with status {reply.status_code}"
        raise _SignInError(said, is_outage=True, seconds=retry_after(reply))
    return reply


def _github_token(environment: Mapping[str, str], session: requests.Session) -> str:
    url = environment["ACTIONS_ID_TOKEN_REQUEST_URL"]
    try:
        if not is_safe_for_secrets(url):
            raise ValueError(url)
        bearer = BearerToken(environment.get("ACTIONS_ID_TOKEN_REQUEST_TOKEN", ""))
        audience = {"audience": "api://AzureADTokenExchange"}
        return str(_send(session, "GitHub's OIDC service", "GET", url, params=audience, auth=bearer).json()["value"])
    except (ValueError, KeyError):
        raise BankbookError("GitHub gave no OIDC token; give the job the permission `id-token: write`") from None
