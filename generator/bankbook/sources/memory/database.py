"""Reads a store's SQLite database from a copy, so that the original is never changed."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bankbook.sources.memory.draft import StoreRow
from bankbook.system.scratch import scratch_folder

_SQLITE = b"SQLite format 3\0"
_ATTEMPTS = 20


class Database:
    """A private copy of a store's SQLite database."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.text_factory = lambda data: data.decode("utf-8", "replace")
        self.tables = {name for (name,) in connection.execute("select name from sqlite_master where type = 'table'")}

    def columns(self, table: str) -> set[str]:
        """The names of a table's columns."""
        return {name for _, name, *_ in self._connection.execute(f'pragma table_info("{table}")')}

    def rows(self, table: str, wanted: str) -> Iterator[StoreRow]:
        """A table's rows with only the wanted columns, so that any newer one stays private. A missing one is None."""
        names = wanted.split()
        columns = self.columns(table) if table in self.tables else set()
        present = [name for name in names if name in columns]
        selected = ", ".join(f'"{name}"' for name in present)
        for row in self._connection.execute(f'select {selected} from "{table}"') if present else ():
            yield StoreRow(dict.fromkeys(names) | dict(zip(present, row, strict=True)))

    def count(self, table: str) -> int:
        """How many rows a table has, or 0 if there is no such table."""
        if table not in self.tables:
            return 0
        (rows,) = self._connection.execute(f'select count(*) from "{table}"').fetchone()
        return int(rows)


@contextmanager
def open_copy(path: Path) -> Iterator[Database]:
    """Opens a temporary copy of a database, and deletes it afterwards. Raises sqlite3.Error if it is corrupt."""
    with scratch_folder() as scratch:
        copy = scratch / "store.db"
        _copy_consistently(path, copy)
        with closing(sqlite3.connect(copy)) as connection:
            if connection.execute("pragma quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it fails its own check")
            yield Database(connection)


def is_sqlite(path: Path) -> bool:
    """Whether a file starts as a SQLite database does."""
    return start_of(path, len(_SQLITE)) == _SQLITE


def start_of(path: Path, size: int) -> bytes:
    """A file's first bytes, or none if it is no file that can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(size)
    return b""


def _copy_consistently(path: Path, copy: Path) -> None:
    """Copies a database that its owner may be writing to.

    Opening the original, even to read, would leave files beside it or change them. The log is copied after the main
    file. So long as it wasn't restarted meanwhile, it holds every page that a checkpoint may have changed under the
    copy.
    """
    log = Path(f"{path}-wal")

    def state() -> tuple[object, ...]:
        log_header = start_of(log, 32)
        return (log_header,) if log_header else (start_of(path, 100), path.stat().st_mtime_ns, path.stat().st_size)

    for attempt in range(_ATTEMPTS):
        before = state()
        shutil.copyfile(path, copy)
        for ending in ("-wal", "-journal"):
            Path(f"{copy}{ending}").unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{ending}", f"{copy}{ending}")
        if state() == before:
            return
        time.sleep(0.01 * attempt)
    # It changed during every attempt. Its side files therefore exist already, and SQLite's own locking can be used.
    for ending in ("", "-wal", "-journal"):
        Path(f"{copy}{ending}").unlink(missing_ok=True)
    live = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=30)
    with closing(live), closing(sqlite3.connect(copy)) as target:
        live.backup(target)
