import os
import sqlite3
from contextlib import closing
from pathlib import Path


def cache_root():
    return Path(os.environ["BANKBOOK_CACHE"])


def cache_file():
    return cache_root() / "bankbook-kept/cache.sqlite"


def in_the_cache(statement):
    with closing(sqlite3.connect(cache_file())) as database, database:
        return database.execute(statement).fetchall()


def entry_count():
    return in_the_cache("SELECT count(*) FROM entries")[0][0]


def _rewrite(change):
    return lambda: cache_file().write_bytes(change(cache_file().read_bytes()))


DAMAGE = {
    "deleted": lambda: cache_file().unlink(),
    "emptied": _rewrite(lambda data: b""),
    "cut off": _rewrite(lambda data: data[:5000]),
    "garbage": _rewrite(lambda data: b"\x80\x04garbage" * 2000),
    "pages of garbage": _rewrite(lambda data: data[:4096].ljust(len(data), b"x")),
    "values cut off": lambda: in_the_cache("UPDATE entries SET value = substr(value, 1, length(value) - 1)"),
    "values of another type": lambda: in_the_cache("UPDATE entries SET value = 7"),
    "another table": lambda: in_the_cache("ALTER TABLE entries DROP COLUMN value"),
}
