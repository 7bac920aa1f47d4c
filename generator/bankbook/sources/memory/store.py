"""A path that may be a memory store, opened in whichever ways the systems need."""

import json
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from bankbook.markup import frontmatter
from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.frontmatter import Field
from bankbook.markup.scrubbing.scrub import without_private_spans
from bankbook.model import limits
from bankbook.model.finding import Problem
from bankbook.sources.memory.draft import BadRowError, Harvest
from bankbook.system.files import UnreadableError, read_bytes, walk
from bankbook.text.printable import printable_name

_SQLITE = b"SQLite format 3\0"
_ATTEMPTS = 20
_CORRUPT = "copy it again from the machine that wrote it, with its -wal file if it has one"


class Database:
    """A private copy of a store's SQLite database."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.text_factory = lambda data: data.decode("utf-8", "replace")
        self.tables = {name for (name,) in connection.execute("select name from sqlite_master where type = 'table'")}

    def columns(self, table: str) -> set[str]:
        """The names of a table's columns."""
        return {name for _, name, *_ in self._connection.execute(f'pragma table_info("{table}")')}

    def rows(self, table: str, wanted: str) -> Iterator[dict[str, Any]]:
        """A table's rows with only the wanted columns, so that any newer one stays private. A missing one is None."""
        names = wanted.split()
        columns = self.columns(table) if table in self.tables else set()
        present = [name for name in names if name in columns]
        selected = ", ".join(f'"{name}"' for name in present)
        for row in self._connection.execute(f'select {selected} from "{table}"') if present else ():
            yield dict.fromkeys(names) | dict(zip(present, row, strict=True))

    def count(self, table: str) -> int:
        """How many rows a table has, or 0 if there is no such table."""
        if table not in self.tables:
            return 0
        (rows,) = self._connection.execute(f'select count(*) from "{table}"').fetchone()
        return int(rows)


class Store(ExitStack):
    """A file or folder that may be a memory store. Closing it deletes any copy that was made."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.problems: list[Problem] = []  # from reading it as text

    @cached_property
    def database(self) -> Database | None:
        """The store as a database, or None if it is not SQLite."""
        if not is_sqlite(self.path):
            return None
        copy = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="bankbook-")), "store.db")
        _copy_consistently(self.path, copy)
        connection = self.enter_context(closing(sqlite3.connect(copy)))
        if connection.execute("pragma quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it fails its own check")
        return Database(connection)

    @cached_property
    def text(self) -> str:
        """The store as text, or empty if it is not a text file."""
        if not self.path.is_file() or is_sqlite(self.path):
            return ""
        try:
            decoded = decode(read_bytes(self.path, limits.STORE_FILE_BYTES))
        except NotTextError:
            return ""
        self.problems += decoded.problems
        return decoded.text

    @cached_property
    def json(self) -> Any:
        """The store as parsed JSON, or None if it is not JSON."""
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError):
            return None

    def markdown_files(self, folder: Path | None = None) -> list[Path]:
        """The Markdown files in the store, or in one of its folders."""
        entries = walk(folder or self.path) if (folder or self.path).is_dir() else ()
        return [path for path, trouble in entries if not trouble and path.suffix.lower() == ".md"]


def corrupt(path: Path, cause: sqlite3.Error) -> UnreadableError:
    """The error for a database that SQLite can't read."""
    return UnreadableError(path, f"the database is corrupt or cut off ({cause}); {_CORRUPT}")


def is_sqlite(path: Path) -> bool:
    """Whether a file starts as a SQLite database does."""
    return path.is_file() and _head(path, len(_SQLITE)) == _SQLITE


class Note(NamedTuple):
    """A Markdown note's front matter by key, and its body."""

    fields: dict[str, Field]
    body: str


def read_note(path: Path, harvest: Harvest | None = None) -> Note:
    """Reads a Markdown note, and adds any warning about its encoding to `harvest`. Raises BadRowError.

    The body's private spans are removed here, since a reader that cut it up first could separate a tag from its text.
    """
    try:
        decoded = decode(read_bytes(path))
    except (UnreadableError, NotTextError) as cause:
        raise BadRowError(getattr(cause, "reason", str(cause))) from cause
    if harvest:
        harvest.warnings += (f"{printable_name(path.name)}: {problem.message}" for problem in decoded.problems)
    split = frontmatter.split(decoded.text)
    fields, problems = frontmatter.parse_fields(split.header or "", split.header_line)
    is_unclosed = split.header is None and split.body.lstrip().startswith("---")
    # What couldn't be read may be the very key that marks the note as private.
    if split.is_toml and problems:
        raise BadRowError("its front matter is not valid TOML")
    if is_unclosed or any(problem.rule != "canonical-form" for problem in problems):
        fields = _split_at_colons(split.header)
    return Note({written.key: written for written in fields}, without_private_spans(split.body))


def _split_at_colons(header: str | None) -> list[Field]:
    if header is None:
        raise BadRowError("its front matter is never closed")
    pairs = (line.partition(":") for line in header.split("\n"))
    return [Field(key.strip(), 1, 1, (value.strip().strip("\"'"),)) for key, colon, value in pairs if colon]


def _head(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(size)
    except OSError:
        return b""


def _copy_consistently(path: Path, copy: Path) -> None:
    """Opening the original, even to read, would leave files beside it or change them.

    The log is copied after the main file. So long as it wasn't restarted meanwhile, it holds every page that a
    checkpoint may have changed under the copy.
    """
    log = Path(f"{path}-wal")

    def state() -> tuple[object, ...]:
        log_header = _head(log, 32)
        return (log_header,) if log_header else (_head(path, 100), path.stat().st_mtime_ns, path.stat().st_size)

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
    # Its writer never rests, so its side files exist already and SQLite's own locking can be used.
    for ending in ("", "-wal", "-journal"):
        Path(f"{copy}{ending}").unlink(missing_ok=True)
    live = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=30)
    with closing(live), closing(sqlite3.connect(copy)) as target:
        live.backup(target)
