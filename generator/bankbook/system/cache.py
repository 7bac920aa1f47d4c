"""The cache: one SQLite table, private to its user, bounded in size, and never needed.

No failure here reaches a caller. What can't be read is missing, and what can't be written is not kept.
"""

import hashlib
import os
import sqlite3
import stat
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from platformdirs import user_cache_path

from bankbook.model.limits import MEGABYTE

CACHE_VARIABLE = "BANKBOOK_CACHE"
MOST_BYTES = 500 * MEGABYTE
_OFF = "off"
# The user may name a folder that holds other things, so we keep to one of our own within it.
_OWN_FOLDER, _FILE = "bankbook-kept", "cache.sqlite"
_WAIT_SECONDS = 2  # for another run that is writing
_PAGE_BYTES = 4096
_NONCE_BYTES = 12
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_SET_UP = """
    PRAGMA page_size = {page_bytes};
    PRAGMA max_page_count = {pages};
    PRAGMA synchronous = OFF;
    PRAGMA secure_delete = FAST;
    CREATE TABLE IF NOT EXISTS entries (name BLOB PRIMARY KEY, bucket TEXT, value BLOB);
"""


class CacheBucket:
    """Entries that can be cleared together. When the cache is full, the unnamed bucket is cleared first.

    A key is a SHA-256 hash of all that its value was made from. The value is encrypted with it, and the table has only
    a hash of the key. So reading an entry takes the file, or the site's address, that it came from, and damage to
    one is noticed.
    """

    def __init__(self, name: str = "") -> None:
        self._name = name

    def read(self, keys: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
        """Each key that has a sound value, with that value."""
        with suppress(OSError, sqlite3.Error), _database() as database:
            for key in keys:
                for (stored,) in database.execute("SELECT value FROM entries WHERE name = ?", [_name_of(key)]):
                    try:
                        value = AESGCM(key).decrypt(stored[:_NONCE_BYTES], stored[_NONCE_BYTES:], None)
                    except (InvalidTag, TypeError, ValueError):
                        continue
                    yield key, value

    def write(self, values: Iterable[tuple[bytes, bytes]]) -> None:
        """Keeps each key's value: all of them, or none."""
        rows = ((_name_of(key), self._name, _encrypted(value, key)) for key, value in values)
        with suppress(OSError, sqlite3.Error), _database() as database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def clear(self) -> None:
        """Removes all of this bucket's entries."""
        with suppress(OSError, sqlite3.Error), _database() as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("DELETE FROM entries WHERE bucket = ?", [self._name])


def _name_of(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()


def _encrypted(value: bytes, key: bytes) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, value, None)


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """Opens the cache for one transaction, since a connection can't pass to another thread or process.

    If it proves damaged or full, that is mended for the next transaction, and the error is raised.
    """
    file = _private_folder() / _FILE
    if not file.exists():
        file.touch()
        file.chmod(0o600)
    try:
        with closing(sqlite3.connect(file, timeout=_WAIT_SECONDS)) as database:
            database.executescript(_SET_UP.format(page_bytes=_PAGE_BYTES, pages=MOST_BYTES // _PAGE_BYTES))
            with _making_room(database), database:
                yield database
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
            file.unlink()
        raise


@contextmanager
def _making_room(database: sqlite3.Connection) -> Iterator[None]:
    """If the block fills the cache, clears the unnamed bucket, or else the rest. Downloads can't always be repeated."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            with database:
                if not database.execute("DELETE FROM entries WHERE bucket = ''").rowcount:
                    database.execute("DELETE FROM entries")
        raise


def _private_folder() -> Path:
    """Makes the cache's folder, for this user alone. Raises OSError if it is another user's, or the cache is off."""
    if os.environ.get(CACHE_VARIABLE) == _OFF:
        raise PermissionError("the cache is off")
    try:
        folder = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("bankbook"), _OWN_FOLDER).absolute()
    except RuntimeError as cause:
        raise FileNotFoundError("this user has no home folder") from cause
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if hasattr(os, "geteuid"):  # on Windows, a folder takes its permissions from the one that holds it
        status = folder.lstat()
        if stat.S_ISLNK(status.st_mode) or status.st_uid != os.geteuid():
            raise PermissionError("the cache is another user's")
        if stat.S_IMODE(status.st_mode) != 0o700:
            folder.chmod(0o700)
    return folder
