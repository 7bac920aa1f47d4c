"""Calls to Microsoft Graph that page, wait when told to, and renew their token."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import requests

from bankbook.model.finding import BankbookError
from bankbook.services.retrying import NEVER, retry_after, retrying
from bankbook.system.web import BearerToken, is_safe_for_secrets, same_origin
from bankbook.version import __version__

URL_VARIABLE = "BANKBOOK_GRAPH_URL"
GRAPH_URL = "https://graph.microsoft.com/v1.0"
_ATTEMPTS = 6
_LONGEST_WAIT = 600
_MOST_PAGES = 1_000
_TEMPORARY = (423, 429, 500, 502, 503, 504)
_ADVICE = {
    401: "the token is refused. It may have expired, be for another service or tenant, or lack admin consent",
    403: "the app may not write to this site. Consent to Sites.Selected opens nothing until an admin also grants the "
    "app the write role on the site",
    423: "the file is locked; ask whoever has it open or checked out to close it",
    429: "SharePoint is throttling this app; run it again later",
    507: "the site is out of storage",
}
Json = dict[str, Any]


class GraphError(BankbookError):
    """Graph answered a request with a status that means failure."""

    def __init__(self, what: str, reply: requests.Response) -> None:
        self.status = reply.status_code
        self.retry_after = retry_after(reply)
        advice = _ADVICE.get(self.status, "run it again")
        super().__init__(f"{what} failed with status {self.status} {_code(reply)}: {advice}")


class Graph:
    """A client of Microsoft Graph. Each method's `what` names the step in error messages."""

    def __init__(
        self,
        fresh_token: Callable[[], str],
        session: requests.Session,
        url: str = GRAPH_URL,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        if not is_safe_for_secrets(url):
            raise BankbookError(f"{URL_VARIABLE} must be an https:// address")
        self._fresh_token = fresh_token
        self._session = session
        self._url = url.rstrip("/")
        self._token: str | None = None
        self._with_retries = retrying(_seconds_to_wait, sleep, _ATTEMPTS, _LONGEST_WAIT)

    def json(self, method: str, path: str, what: str, **options: Any) -> Json:
        """Sends a request, and gives the JSON object in the reply."""
        reply = self.call(method, self._url + path, what, **options)
        return {} if reply.status_code == 204 else self._object(reply, what)

    def items(self, path: str, what: str) -> Iterator[Json]:
        """Yields the items of a collection, page after page."""
        url = self._url + path
        for _ in range(_MOST_PAGES):
            page = self._object(self.call("GET", url, what), what)
            yield from page.get("value", [])
            url = page.get("@odata.nextLink", "")
            if not url:
                return
        raise BankbookError(f"{what} never ended; choose a folder with fewer files")

    def download(self, path: str, what: str) -> bytes:
        """Gives a file's content."""
        reply = self.call("GET", self._url + path, what)
        if reply.is_redirect:  # to a short-lived address on another host, which needs no token
            reply = self.call("GET", reply.headers["Location"], what, is_signed=False)
        return reply.content

    def call(self, method: str, url: str, what: str, *, is_signed: bool = True, **options: Any) -> requests.Response:
        """Sends a request, and tries again after a failure that may be temporary."""
        if is_signed and not same_origin(url, self._url):
            raise BankbookError(f"{what} led to another host, where the token may not go; nothing more was done")
        headers = {"User-Agent": f"NONISV|Bankbook|Bankbook/{__version__}"} | options.pop("headers", {})

        def send() -> requests.Response:
            self._token = self._token or self._fresh_token()
            auth = BearerToken(self._token) if is_signed else None
            return self._session.request(
                method, url, headers=headers, auth=auth, timeout=(10, 120), allow_redirects=not is_signed, **options
            )

        def attempt() -> requests.Response:
            reply = send()
            if reply.status_code == 401:  # the token may have expired
                self._token = None
                reply = send()
            if reply.status_code < 300 or (reply.is_redirect and method == "GET"):
                return reply
            raise GraphError(what, reply)

        try:
            return self._with_retries(attempt)
        except requests.RequestException as cause:
            # Not the exception's own words: they hold the address, which for a download is a secret.
            raise BankbookError(f"{what} failed: the service can't be reached ({type(cause).__name__})") from None

    @staticmethod
    def _object(reply: requests.Response, what: str) -> Json:
        try:
            return dict(reply.json())
        except (ValueError, TypeError):
            raise BankbookError(f"{what} gave an answer that is not Graph's; check for a proxy") from None


def _seconds_to_wait(failure: object, attempt: int) -> float:
    if isinstance(failure, GraphError) and failure.status in _TEMPORARY:
        return 2.0**attempt if failure.retry_after is None else failure.retry_after
    return 2.0**attempt if isinstance(failure, requests.RequestException) else NEVER


def _code(reply: requests.Response) -> str:
    try:
        return "".join(filter(str.isalnum, reply.json()["error"]["code"]))[:60]
    except (ValueError, KeyError, TypeError):
        return ""
