"""A published site's index over HTTP: fetched as needed, cached, and served from the cache when the site is down."""

import datetime as dt
import hashlib
import json
import os
import re
import time
from contextlib import suppress
from urllib.parse import urlsplit

import requests
from pydantic_core import to_json

from bankbook.model import limits
from bankbook.model.finding import BankbookError, UsageError
from bankbook.outputs.index import file_names
from bankbook.outputs.index.reader import BuildReplacedError, Index, UnavailableError, stored
from bankbook.system.cache import CacheBucket
from bankbook.system.web import BearerToken, is_safe_for_secrets
from bankbook.text.words import counted
from bankbook.version import __version__

TOKEN_VARIABLE = "BANKBOOK_SITE_TOKEN"
_STATE = "state.json"
_RETRY_SECONDS = 10  # for a host that is down, since each try may take as long as the timeout
_BUSY = (408, 429)
_TIMEOUT = (5, 20)
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_ADVICE = f"If it wants a sign-in, set {TOKEN_VARIABLE} to a token that it accepts, or run in a checkout without --site"


class SiteAddress:
    """Keeps the index of a site at a web address current."""

    def __init__(self, url: str, retry_seconds: float = _RETRY_SECONDS) -> None:
        try:
            host = urlsplit(url).netloc
        except ValueError:
            raise UsageError("the host in the site's address can't be read; copy it from the browser") from None
        if "@" in host:
            raise UsageError(f"the site's address holds a user name or a token; put the token in {TOKEN_VARIABLE}")
        self._url = url.removesuffix(file_names.INDEX_FILE).removesuffix("/index.html").rstrip("/") + "/"
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"Bankbook/{__version__}"
        if token := os.environ.get(TOKEN_VARIABLE, "").strip():
            if not is_safe_for_secrets(self._url):
                raise UsageError(f"{TOKEN_VARIABLE} would be sent in the clear; use the site's https:// address")
            self._session.auth = BearerToken(token)  # requests drops it on a redirect to another host
        self._cache = CacheBucket(hashlib.sha256(self._url.encode()).hexdigest())
        self._retry_seconds = retry_seconds
        self._index: Index | None = None
        self._data: bytes | None = None  # so that a host that gives no ETag costs only the download
        self._etag: str | None = None
        self._asked_at = self._confirmed_at = 0.0
        self._failure: str | None = None

    @property
    def warning(self) -> str | None:
        """Why the last index given may be out of date, and how old it is."""
        if self._failure is None:
            return None
        when = dt.datetime.fromtimestamp(self._confirmed_at, dt.UTC)
        age = _age(time.time() - self._confirmed_at)
        return f"This is the last good copy, {age} old, from {when:%Y-%m-%d %H:%M} UTC. {self._failure}"

    def current(self, *, recheck: bool = False) -> Index:
        """Gives the index, checked against the site, or the last good one if the host is down.

        `recheck` says that a file of the last index given was missing.
        """
        if self._index is None:
            self._restore()
        is_down = self._failure and time.time() - self._asked_at < self._retry_seconds
        if self._index is None or recheck or not is_down:
            before = self._index
            try:
                self._refresh()
            except UnavailableError as failure:
                if self._index is None:
                    raise
                self._failure = str(failure)
            if recheck and not self._failure and before and self._index and self._index.build == before.build:
                self._failure = self._being_published  # so answers make do with the files that are cached
            self._asked_at = time.time()
        assert self._index
        return self._index

    @property
    def _being_published(self) -> str:
        return f"{self._url} lacks some of its files, as while it is being published again; try again in a minute."

    def _refresh(self) -> None:
        headers = {"Cache-Control": "no-cache"} | ({"If-None-Match": self._etag} if self._etag else {})
        status, data, etag = self._get(file_names.INDEX_FILE, headers)
        # A sign-in page comes with status 200.
        if status not in (200, 304) or _WEB_PAGE.match(data):
            self._index = self._etag = self._failure = None
            self._cache.clear()  # the reader may have lost access, or the site may have been taken down
            raise BankbookError(self._refusal(status))
        if self._index is None or (status != 304 and data != self._data):
            index = self._open(data)
            if self._index is None or self._index.build != index.build:
                self._cache.clear()
            self._index, self._data = index, data
            self._store(file_names.INDEX_FILE, data)
        if status == 200:  # a host may give the same bytes a new ETag at each deploy
            self._etag = etag
        self._confirmed_at, self._failure = time.time(), None
        self._store(_STATE, to_json({"etag": self._etag, "confirmed_at": self._confirmed_at}))

    def _refusal(self, status: int) -> str:
        if status in (404, 410):
            return f"{self._url} has no {file_names.INDEX_FILE}; check the address, and that it is published."
        if status == 401:
            return f"{self._url} asks who you are. {_ADVICE}"
        return f"{self._url} answers with a refusal or a sign-in page (status {status}). {_ADVICE}"

    def _open(self, index_json: bytes) -> Index:
        return stored(index_json, self._read, self._url, self._url)

    def _restore(self) -> None:
        state_json, index_json = self._stored(_STATE), self._stored(file_names.INDEX_FILE)
        if state_json and index_json:
            with suppress(ValueError, KeyError, BankbookError):  # another version of Bankbook may have written them
                state = json.loads(state_json)
                self._index = self._open(index_json)
                self._etag, self._confirmed_at = state["etag"], state["confirmed_at"]

    def _read(self, name: str) -> bytes:
        """Reads a build's file from the cache, since such files never change, or else fetches it."""
        if (kept := self._stored(name)) is not None:
            return kept
        if self._failure:
            raise UnavailableError(self._failure)
        status, data, _ = self._get(name, {})
        # For a file of a build that it has dropped, a host may answer 403, or its home page. That must not be kept.
        if status != 200 or not _is_file_of_a_build(name, data):
            raise BuildReplacedError(self._being_published)
        self._store(name, data)
        return data

    def _stored(self, name: str) -> bytes | None:
        key = self._key_of(name)
        return dict(self._cache.read([key])).get(key)

    def _store(self, name: str, data: bytes) -> None:
        self._cache.write([(self._key_of(name), data)])

    def _key_of(self, name: str) -> bytes:
        return hashlib.sha256(f"{self._url}{name}".encode()).digest()

    def _get(self, name: str, headers: dict[str, str]) -> tuple[int, bytes, str | None]:
        data = bytearray()
        try:
            with self._session.get(self._url + name, headers=headers, timeout=_TIMEOUT, stream=True) as reply:
                for piece in reply.iter_content(1 << 16):
                    data += piece
                    if len(data) > limits.INDEX_FILE_BYTES:
                        limit = limits.INDEX_FILE_BYTES // limits.MEGABYTE
                        raise BankbookError(f"{self._url}{name} is over the limit of {limit} MB; check the address")
        except requests.RequestException as cause:
            raise UnavailableError(f"{self._url} can't be reached ({type(cause).__name__}).") from cause
        if reply.status_code >= 500 or reply.status_code in _BUSY:
            raise UnavailableError(f"{self._url} answers with status {reply.status_code}.")
        return reply.status_code, bytes(data), reply.headers.get("ETag")


def _is_file_of_a_build(name: str, data: bytes) -> bool:
    """A gateway's own message may be JSON too, but it is an object, and all our files but one are lists."""
    try:
        content = json.loads(data)
    except ValueError:
        return False
    return isinstance(content, list) or (name.endswith(file_names.HISTORY_FILE) and b'"revisions":' in data)


def _age(seconds: float) -> str:
    for size, unit in ((86_400, "day"), (3_600, "hour"), (60, "minute")):
        if seconds >= size:
            return counted(int(seconds // size), unit)
    return counted(max(0, int(seconds)), "second")
