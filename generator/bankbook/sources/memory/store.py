"""A path that may be a memory store, opened in whichever ways the systems need."""

import json
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from bankbook.markup.decoding import NotTextError, decode
from bankbook.model import limits
from bankbook.model.finding import Problem
from bankbook.sources.memory.database import Database, is_sqlite, open_copy
from bankbook.system.files import read_bytes, walk


class Store(ExitStack):
    """A file or folder that may be a memory store. Closing it deletes any copy that was made."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.problems: list[Problem] = []  # from reading it as text

    @cached_property
    def database(self) -> Database | None:
        """The store as a database, or None if it is not SQLite."""
        return self.enter_context(open_copy(self.path)) if is_sqlite(self.path) else None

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
        return [path for path, trouble, _ in entries if not trouble and path.suffix.lower() == ".md"]
