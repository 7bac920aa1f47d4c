"""Reading, listing and writing files safely."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from bankbook.model import limits
from bankbook.model.finding import BankbookError
from bankbook.system.scratch import draft_beside, scratch_folder
from bankbook.text.printable import printable_name

SITE_MARKER = ".bankbook-site"
_NEVER_SOURCES = {".git", "node_modules", "__pycache__"}
_NOT_CONTENT = ("._", ".#")


class UnreadableError(BankbookError):
    """A file can't be used. `reason` says why and what to do, and `rule` names the finding that it becomes."""

    def __init__(self, path: Path, reason: str, rule: str = "walk") -> None:
        super().__init__(f"{shown(path)}: {reason}")
        self.path, self.reason, self.rule = path, reason, rule


class SourceFile(NamedTuple):
    """A file that `walk` met, and why it can't be read if it can't."""

    path: Path
    trouble: str | None = None
    data: bytes | None = None  # if its content is at hand, and need not be on disk

    def read(self, limit: int = limits.FILE_BYTES) -> bytes:
        """Its content. Raises UnreadableError, also past the limit."""
        if self.trouble:
            raise UnreadableError(self.path, self.trouble)
        if self.data is not None and len(self.data) <= limit:
            return self.data
        return read_bytes(self.path, limit)


class Replacement(NamedTuple):
    """A file, with the bytes that it was read as and those that it is to have."""

    path: Path
    old: bytes
    new: bytes


def shown(path: Path) -> str:
    """A path as a user would type it here."""
    try:
        return _shown_from(os.getcwd(), path)  # noqa: PTH109
    except OSError:  # the working folder has been deleted
        return printable_name(path.as_posix())


@lru_cache(maxsize=20_000)  # history, and a server, name the same files again and again
def _shown_from(folder: str, path: Path) -> str:
    absolute = os.path.join(folder, path)  # noqa: PTH118
    try:
        name = os.path.relpath(absolute, folder)
    except ValueError:  # another drive on Windows
        name = absolute
    if name.startswith("..") and len(absolute) < len(name):
        name = absolute
    return printable_name(name).replace(os.sep, "/")


def return_to(folder: Path) -> None:
    """Enters the working folder again. It may have been deleted and made anew under a server, as by a fresh clone."""
    try:
        os.chdir(folder)
    except OSError as cause:
        raise UnreadableError(folder, "the working folder is gone; put it back") from cause


def relative_name(path: Path, root: Path) -> str:
    """A path below `root`, printable and with forward slashes."""
    return printable_name(path.relative_to(root).as_posix())


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """An ordinary file's content. Raises UnreadableError, also past the limit."""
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


def walk(path: Path, *, with_hidden: bool = False, passed_over: dict[Path, str] | None = None) -> Iterator[SourceFile]:
    """Every file at or under a path, in an order that is the same on every system.

    Links are reported and never followed. What is left out is added to `passed_over`, with the reason.
    """
    try:
        with os.scandir(path) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except NotADirectoryError:
        yield SourceFile(path)
        return
    except OSError as cause:
        yield SourceFile(path, _cannot_read(cause))
        return
    for entry in entries:
        if reason := _why_passed_over(entry, with_hidden):
            if passed_over is not None and entry.name != ".git":
                passed_over[Path(entry.path)] = reason
        elif entry.is_symlink():
            yield SourceFile(
                Path(entry.path), "it is a symbolic link, and links are not followed; put the real thing here"
            )
        elif entry.is_dir():
            yield from walk(Path(entry.path), with_hidden=with_hidden, passed_over=passed_over)
        else:
            yield SourceFile(Path(entry.path))


def _why_passed_over(entry: os.DirEntry[str], with_hidden: bool) -> str | None:
    if entry.name.startswith(_NOT_CONTENT):
        return "macOS metadata or an editor's lock"
    if not entry.is_dir(follow_symlinks=False):
        return None
    if entry.name in _NEVER_SOURCES or is_site(Path(entry.path)):
        return "a folder that a tool made"
    return "a hidden folder" if entry.name.startswith(".") and not with_hidden else None


def is_passed_over(file: Path, top: Path) -> bool:
    """Whether a file's name, or that of a folder between `top` and it, makes `walk` pass over it."""
    folders = file.parts[len(top.parts) : -1]
    return file.name.startswith(_NOT_CONTENT) or any(one.startswith(".") or one in _NEVER_SOURCES for one in folders)


def is_site(folder: Path) -> bool:
    """Whether a build made this folder."""
    return os.path.lexists(folder / SITE_MARKER)


def passes_through_link(path: Path, root: Path) -> bool:
    """Whether any step from `root` down to the path is a symbolic link."""
    return any(step.is_symlink() for step in (path, *path.parents) if step != root and step.is_relative_to(root))


def fingerprint(paths: Iterable[Path], *, with_hidden: bool = False) -> frozenset[tuple[Path, int, int]]:
    """A value that differs once any file at or under these paths is changed, added or removed."""
    marks = set()
    for top in paths:
        for entry in walk(top, with_hidden=with_hidden):
            try:
                status = entry.path.stat()
            except OSError:
                continue
            marks.add((entry.path, status.st_mtime_ns, status.st_size))
    return frozenset(marks)


def write_atomically(path: Path, data: bytes) -> None:
    """Writes a file so that a reader, or a crash, finds the old one or the new one and never half of one."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder() as scratch:
        _draft_of(path, data, scratch).replace(path)


def replace_together(files: Sequence[Replacement]) -> None:
    """Gives every file its new bytes, or leaves them all as they were.

    The new and the old bytes are all on disk before the first rename, so undoing one needs no free space.
    """
    with scratch_folder() as scratch:
        drafts = [_draft_of(file.path, file.new, scratch) for file in files]
        backups = [_draft_of(file.path, file.old, scratch) for file in files]
        for file in files:
            if read_bytes(file.path) != file.old:
                raise UnreadableError(file.path, "it changed while this command ran; run the command again")
        with ExitStack() as undo:
            for file, draft, backup in zip(files, drafts, backups, strict=True):
                draft.replace(file.path)
                undo.callback(backup.replace, file.path)
            undo.pop_all()


def _draft_of(path: Path, data: bytes, scratch: Path) -> Path:
    """A file that can be renamed over `path`, with its mode."""
    draft = draft_beside(path, scratch)
    draft.touch(exist_ok=False)
    mode = stat.S_IMODE((path if path.exists() else draft).stat().st_mode)
    draft.chmod(mode | stat.S_IWUSR)  # before it holds anything, since the mode may keep others out
    draft.write_bytes(data)
    draft.chmod(mode)
    return draft


def write_tree(folder: Path, files: Mapping[str, bytes] | Iterable[tuple[str, bytes]]) -> None:
    """Writes files by their names below a folder."""
    made = set()
    for name, data in files.items() if isinstance(files, Mapping) else files:
        if (parent := name.rpartition("/")[0]) not in made:
            (folder / parent).mkdir(parents=True, exist_ok=True)
            made.add(parent)
        (folder / name).write_bytes(data)
