"""A path that may be a memory store, opened as a database, as JSON or as Markdown notes."""

import json
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from bankbook.markup import frontmatter
from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.frontmatter import Field
from bankbook.markup.scrubbing.scrub import without_private_spans
from bankbook.model import limits
from bankbook.model.finding import Problem
from bankbook.sources.memory.database import Database, is_sqlite, open_copy
from bankbook.sources.memory.draft import BadRowError, StoreContents, StoreRow
from bankbook.system.files import UnreadableError, read_bytes, walk
from bankbook.text.printable import printable_name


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


class Note(NamedTuple):
    """A Markdown note's front matter by key, and its body."""

    lists: dict[str, tuple[str, ...]]
    texts: StoreRow  # each field that has any text
    body: str


def read_note(path: Path, contents: StoreContents | None = None) -> Note:
    """Reads a Markdown note, and adds any warning about its encoding to `contents`. Raises BadRowError.

    The body's private spans are removed here, since a reader that cut it up first could separate a tag from its text.
    """
    try:
        decoded = decode(read_bytes(path))
    except (UnreadableError, NotTextError) as cause:
        raise BadRowError(getattr(cause, "reason", str(cause))) from cause
    if contents:
        contents.warnings += (f"{printable_name(path.name)}: {problem.message}" for problem in decoded.problems)
    split = frontmatter.split(decoded.text)
    fields, problems = frontmatter.parse_fields(split.header or "", split.header_line)
    is_unclosed = split.header is None and split.body.lstrip().startswith("---")
    # What couldn't be read may be the very key that marks the note as private.
    if split.is_toml and problems:
        raise BadRowError("its front matter is not valid TOML")
    if is_unclosed or any(problem.rule != "canonical-form" for problem in problems):
        fields = _split_at_colons(split.header)
    lists = {written.key: written.values for written in fields}
    texts = {key: ", ".join(values) for key, values in lists.items() if any(values)}
    return Note(lists, StoreRow(texts), without_private_spans(split.body))


def _split_at_colons(header: str | None) -> list[Field]:
    """Reads front matter that is not valid YAML as plain `key: value` lines."""
    if header is None:
        raise BadRowError("its front matter is never closed")
    pairs = (line.partition(":") for line in header.split("\n"))
    return [Field(key.strip(), 1, 1, (value.strip().strip("\"'"),)) for key, colon, value in pairs if colon]
