"""Reading, listing and writing files safely."""

import os
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from bankbook.model import limits
from bankbook.model.finding import BankbookError
from bankbook.text.printable import printable_name

SITE_MARKER = ".bankbook-site"
_NEVER_SOURCES = {".git", "node_modules", "__pycache__"}


class UnreadableError(BankbookError):
    def __init__(self, path: Path, reason: str, rule: str = "walk") -> None:
        super().__init__(f"{shown(path)}: {reason}")
        self.path, self.reason, self.rule = path, reason, rule


class Entry(NamedTuple):
    path: Path
    trouble: str | None = None


def shown(path: Path) -> str:
    """A path as a user would type it here."""
    absolute = path
    try:
        relative = os.path.relpath(absolute := path.absolute())
    except (ValueError, OSError):  # another drive on Windows, or a working folder that has been deleted
        relative = str(absolute)
    return printable_name(min(relative, str(absolute), key=len) if relative.startswith("..") else relative).replace(
        os.sep, "/"
    )


def return_to(folder: Path) -> None:
    """For a server whose working folder may have been deleted and made again, as by a fresh clone."""
    try:
        os.chdir(folder)
    except OSError as cause:
        raise UnreadableError(folder, "the working folder is gone; put it back") from cause


def relative_name(path: Path, root: Path) -> str:
    return printable_name(path.relative_to(root).as_posix())


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError(path, "it is not an ordinary file; replace it with one")
        if status.st_size > limit:
            reason = f"it is over the limit of {limit // limits.MEGABYTE} MB; split it, or move the data elsewhere"
            raise UnreadableError(path, reason, "limit")
        return path.read_bytes()
    except OSError as cause:
        raise UnreadableError(path, _cannot_read(cause)) from cause


def _cannot_read(cause: OSError) -> str:
    return f"it can't be read ({cause.strerror}); check its name and permissions"


def walk(folder: Path, *, with_hidden: bool = False) -> Iterator[Entry]:
    """Every file, in an order that is the same on every system. Links are reported and never followed."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as cause:
        yield Entry(folder, _cannot_read(cause))
        return
    for entry in entries:
        path = Path(entry.path)
        if entry.name.startswith(("._", ".#")):  # macOS metadata and editors' locks
            continue
        if entry.is_symlink():
            yield Entry(path, "it is a symbolic link, and links are not followed; put the real thing here")
        elif not entry.is_dir():
            yield Entry(path)
        elif (with_hidden or not entry.name.startswith(".")) and not (entry.name in _NEVER_SOURCES or is_site(path)):
            yield from walk(path, with_hidden=with_hidden)


def is_site(folder: Path) -> bool:
    return os.path.lexists(folder / SITE_MARKER)


def passes_through_link(path: Path, root: Path) -> bool:
    return any(step.is_symlink() for step in (path, *path.parents) if step != root and step.is_relative_to(root))


def fingerprint(paths: Iterable[Path]) -> frozenset[tuple[Path, int, int]]:
    """Differs once any file at or under these paths is changed, added or removed."""
    marks = set()
    for top in paths:
        for entry in walk(top) if top.is_dir() else [Entry(top)]:
            try:
                status = entry.path.stat()
            except OSError:
                continue
            marks.add((entry.path, status.st_mtime_ns, status.st_size))
    return frozenset(marks)


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a crash, finds the old file or the new one and never half of one."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".bankbook-") as scratch:
        draft = Path(scratch, "draft")
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    for parent in {name.rpartition("/")[0] for name in files}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
