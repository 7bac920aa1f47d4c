"""Rules for sending a secret over HTTP."""

import ipaddress
from urllib.parse import urlsplit

from requests import PreparedRequest
from requests.auth import AuthBase

from bankbook.model.finding import BankbookError

MCP_TOKEN_VARIABLE = "BANKBOOK_MCP_TOKEN"  # the server reads it, and clients' settings name it


class BearerToken(AuthBase):
    """Sends a token as requests' `auth`, since an entry in ~/.netrc would replace a plain header."""

    def __init__(self, token: str) -> None:
        # requests would quote a bad header's value in its error.
        if not (token.isascii() and token.isprintable()):
            raise BankbookError("the token holds a line break or another character that no token has; copy it again")
        self._token = token

    def __call__(self, request: PreparedRequest) -> PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def is_loopback(host: str | None) -> bool:
    """Whether a host name or address means this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def same_origin(first: str, second: str) -> bool:
    """Whether two addresses have the same scheme, host and port, so that a token for one may go to the other."""
    return urlsplit(first)[:2] == urlsplit(second)[:2]


def is_safe_for_secrets(url: str) -> bool:
    """Whether a request to this address is encrypted, or stays on this machine."""
    parts = urlsplit(url)
    return parts.scheme == "https" or is_loopback(parts.hostname)
