"""Compares the files that `connect` wants with those on disk, and makes them so."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from bankbook.system.files import read_bytes, write_atomically


class FileChange(NamedTuple):
    """One file that is not as it should be."""

    path: Path
    state: Literal["missing", "out of date", "no longer wanted"]
    data: bytes | None = None

    def make(self) -> None:
        """Writes the file, or removes it."""
        if self.data is None:
            self.path.unlink()
        else:
            write_atomically(self.path, self.data)


def file_changes(wanted: Mapping[Path, bytes], outdated: Iterable[Path] = ()) -> list[FileChange]:
    """What differs, with removals last. A file that is right already is not touched."""
    changes = [
        FileChange(path, "out of date" if path.exists() else "missing", data)
        for path, data in wanted.items()
        if not path.exists() or read_bytes(path) != data
    ]
    return changes + [FileChange(path, "no longer wanted") for path in outdated]
