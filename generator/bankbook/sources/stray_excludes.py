"""Finds .exclude files that belong to no snapshot. Such a file holds nothing back, though its author thinks it does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bankbook.markup.decoding import NotTextError, decode
from bankbook.model.finding import Finding, error
from bankbook.sources.snapshot import ID_PATTERN, SUFFIX, exclude_file_of, is_snapshot
from bankbook.system.files import UnreadableError, read_bytes, shown


def is_named_as_an_exclude_file(path: Path) -> bool:
    """Whether a name is like ana.exclude, or a slip for it such as ana.jsonl.exclude or ana.exclude.txt."""
    return bool(re.search(r"(?i)(?:^|[._-])exclu\w*(?:\.txt)?$", path.name))


def has_a_snapshot(exclude_file: Path) -> bool:
    """Whether an exclude file lies beside a snapshot of the same name."""
    siblings = (path for path in exclude_file.parent.iterdir() if path.suffix == SUFFIX or is_snapshot(path))
    return any(exclude_file_of(path).name == exclude_file.name != path.name for path in siblings)


def stray_exclude_file(path: Path) -> Finding:
    """The error for an exclude file that belongs to no snapshot."""
    message = (
        "it belongs to no snapshot, so it holds nothing back; put it beside its snapshot and name it as that is, "
        f"NAME.exclude for NAME{SUFFIX}, or delete it"
    )
    return error(1, "snapshot", message).at(shown(path))


def stray_exclude_files(folder: Path, *, but_for: Path | None = None) -> Iterator[Finding]:
    """An error for each exclude file in a folder that lists a Memory but belongs to no snapshot."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if is_named_as_an_exclude_file(path) and path != but_for and path.is_file() and not has_a_snapshot(path):
            with suppress(UnreadableError, NotTextError):
                if re.search(ID_PATTERN, decode(read_bytes(path)).text):
                    yield stray_exclude_file(path)
