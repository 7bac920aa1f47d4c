"""Tokens for Microsoft Graph: a ready one, a client secret, or GitHub's OIDC."""

import re
import time
from collections.abc import Callable, Mapping
from typing import Any

import msal
import requests
import tenacity

from bankbook.model.finding import BankbookError
from bankbook.system.web import BearerToken, is_safe_for_secrets

TOKEN_VARIABLE = "BANKBOOK_GRAPH_TOKEN"
_LOGIN = "https://login.microsoftonline.com"
_SCOPE = "https://graph.microsoft.com/.default"
_ATTEMPTS = 5
_NEW_CREDENTIAL = 70021  # it can take some minutes to work
_SUBJECT = (
    "no federated credential of the app matches this workflow. Its subject must equal the one in the message: "
    "repo:OWNER/REPO:ref:refs/heads/BRANCH, or repo:OWNER@ID/REPO@ID:… "
    "for repositories made, renamed or moved after 2026-07-15"
)
_MISTAKES = {
    _NEW_CREDENTIAL: _SUBJECT,
    700213: _SUBJECT,
    700016: "AZURE_CLIENT_ID is not an app in this tenant; copy the Application (client) ID",
    7000215: "AZURE_CLIENT_SECRET is wrong; copy the secret's value, not its id",
    7000222: "AZURE_CLIENT_SECRET has expired; make a new one",
    90002: "AZURE_TENANT_ID is not a tenant; copy the Directory (tenant) ID",
}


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

    def ask() -> dict[str, Any]:
        credential = secret or {"client_assertion": lambda: _github_token(environment, session)}
        try:
            # A new app each time: its cache would hand back the token that Graph has just refused.
            app = msal.ConfidentialClientApplication(
                client,
                credential,
                authority=f"{_LOGIN}/{tenant}",
                http_client=_SessionWithTimeout(session),
                instance_discovery=False,
            )
            return dict(app.acquire_token_for_client([_SCOPE]))
        except requests.RequestException as cause:
            return {
                "error": "temporarily_unavailable",
                "error_description": f"{_LOGIN} can't be reached ({type(cause).__name__})",
            }
        except (ValueError, RuntimeError, msal.exceptions.MsalError) as cause:
            raise BankbookError(f"signing in failed ({type(cause).__name__}); check AZURE_TENANT_ID") from None

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_result(_is_temporary),
        wait=_seconds_to_wait,
        stop=tenacity.stop_after_attempt(_ATTEMPTS),
        sleep=sleep,
        retry_error_callback=_last_reply,
    )

    def fresh() -> str:
        reply = retrying(ask)
        if "access_token" in reply:
            return str(reply["access_token"])
        codes = reply.get("error_codes") or []
        said = str(reply.get("error_description") or reply.get("error")).splitlines()[0]
        advice = next((_MISTAKES[code] for code in codes if code in _MISTAKES), "check the app's registration")
        raise BankbookError(
            f"signing in failed: {said.replace(secret, '***') if secret else said}\nLikely cause: {advice}"
        )

    return fresh


def _is_temporary(reply: dict[str, Any]) -> bool:
    return _NEW_CREDENTIAL in (reply.get("error_codes") or []) or reply.get("error") == "temporarily_unavailable"


def _last_reply(state: tenacity.RetryCallState) -> Any:
    return state.outcome and state.outcome.result()


def _seconds_to_wait(state: tenacity.RetryCallState) -> int:
    # An error code means that the service is up and needs time; without one, the network may be back at once.
    return state.attempt_number * (15 if _last_reply(state).get("error_codes") else 1)


class _SessionWithTimeout:
    """Adds a timeout to each request, since msal sets none on a session that it is given."""

    def __init__(self, session: requests.Session) -> None:
        self._session = session

    def get(self, url: str, **options: Any) -> requests.Response:
        """Sends a GET."""
        options.update(timeout=30)
        return self._session.get(url, **options)

    def post(self, url: str, **options: Any) -> requests.Response:
        """Sends a POST, and follows no redirect, since it carries the credential."""
        options.update(timeout=30, allow_redirects=False)
        return self._session.post(url, **options)

    def close(self) -> None:
        """Leaves the session open, since it belongs to the caller."""


def _github_token(environment: Mapping[str, str], session: requests.Session) -> str:
    url = environment["ACTIONS_ID_TOKEN_REQUEST_URL"]
    try:
        if not is_safe_for_secrets(url):
            raise ValueError(url)
        bearer = BearerToken(environment.get("ACTIONS_ID_TOKEN_REQUEST_TOKEN", ""))
        return str(
            session.get(url, params={"audience": "api://AzureADTokenExchange"}, auth=bearer, timeout=30).json()["value"]
        )
    except (requests.RequestException, ValueError, KeyError):
        raise BankbookError("GitHub gave no OIDC token; give the job the permission `id-token: write`") from None
