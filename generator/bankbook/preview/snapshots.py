"""Copies of a built site that no later build writes to, so that one which fails halfway harms nothing."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bankbook.outputs.notices.file_names import CALENDAR_FILE, FEED_FILE
from bankbook.outputs.portal.pages.register import CSV_FILE

# No page loads these.
_ONLY_DOWNLOADED = (FEED_FILE, CALENDAR_FILE, CSV_FILE)


@dataclass(frozen=True)
class Snapshot:
    """A site at one moment: each file's copy, by the file's name. A copy is named after its content."""

    copies: Mapping[str, Path] = field(default_factory=dict)

    def version_of(self, page: str) -> int:
        """A number that differs once the page does, or anything that a page may load."""
        return hash((self.copies.get(page), self._version_of_all_but_pages))

    @cached_property
    def _version_of_all_but_pages(self) -> int:
        loaded = {name: copy for name, copy in self.copies.items() if not name.endswith((".html", *_ONLY_DOWNLOADED))}
        return hash(frozenset(loaded.items()))


class Copies:
    """A folder that holds each content once, so that a snapshot costs only what changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, tuple[tuple[int, int], Path]] = {}  # by a file's path: its time and size, and its copy

    def of(self, folder: Path) -> dict[str, Path]:
        """Copies what is new in a folder, and gives each file's copy by the file's name."""
        self._folder.mkdir(parents=True, exist_ok=True)
        return {name: self._copy_of(entry) for name, entry in _files_in(folder)}

    def add(self, data: bytes) -> Path:
        """Gives the copy that has this content."""
        copy = self._folder / hashlib.sha256(data).hexdigest()
        if not copy.exists():
            copy.write_bytes(data)
        return copy

    def keep_only(self, snapshot: Snapshot) -> None:
        """Deletes the copies that this snapshot doesn't need."""
        needed = set(snapshot.copies.values())
        self._known = {path: known for path, known in self._known.items() if known[1] in needed}
        for copy in set(self._folder.glob("*")) - needed:
            copy.unlink()

    def _copy_of(self, entry: os.DirEntry[str]) -> Path:
        status = entry.stat()
        mark = status.st_mtime_ns, status.st_size
        if entry.path not in self._known or self._known[entry.path][0] != mark:
            self._known[entry.path] = mark, self.add(Path(entry.path).read_bytes())
        return self._known[entry.path][1]


def _files_in(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _files_in(entry.path, f"{prefix}{entry.name}/")
            elif entry.is_file(follow_symlinks=False):
                yield prefix + entry.name, entry
