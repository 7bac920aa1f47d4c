"""Replaces a site whole, or not at all."""

import ctypes
import hashlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bankbook.model.finding import BankbookError
from bankbook.system.files import is_site, shown

_WAIT_SECONDS = 600
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2  # Linux
_RENAME_SWAP = 2  # macOS


def check_replaceable(out: Path, protected: Iterable[Path]) -> None:
    """Refuses an output folder that holds a protected path, or files that Bankbook didn't make."""
    out = out.resolve()
    advice = "choose a new or empty folder with --out"
    for path in (*protected, Path.cwd()):
        if path.resolve().is_relative_to(out):
            raise BankbookError(f"{shown(out)} holds {shown(path)}, and a build replaces the whole folder; {advice}")
    if out.exists() and not out.is_dir():
        raise BankbookError(f"{shown(out)} is a file; {advice}")
    if os.path.lexists(out / ".git"):
        raise BankbookError(f"{shown(out)} is a git checkout, and a build replaces the whole folder; {advice}")
    if out.exists() and any(out.iterdir()) and not is_site(out):
        raise BankbookError(f"{shown(out)} holds files that Bankbook didn't make, so it is left alone; {advice}")


@contextmanager
def replacing(out: Path) -> Iterator[tuple[Path, Path]]:
    """Gives a folder for the new site and one for scratch. The site is swapped in if the block ends well."""
    out = out.resolve()
    # Beside the site, since a rename is atomic only within one file system.
    work = out.with_name(f".{out.name}.bankbook")
    new, old, scratch = work / "new", work / "old", work / "scratch"
    with _locked(out):
        _tidy(work, old, out)
        try:
            new.mkdir(parents=True)
            scratch.mkdir()
            yield new, scratch
            if not (out.exists() and _exchange(new, out)):
                if out.exists():
                    out.rename(old)
                new.rename(out)
        finally:
            _tidy(work, old, out)


def _tidy(work: Path, old: Path, out: Path) -> None:
    if old.exists() and not out.exists():  # a swap stopped between its two renames
        old.rename(out)
    if sys.platform == "win32":  # it won't delete a read-only file, which each object in a fetched checkout is
        for file in work.glob("*/.git/objects/*/*"):
            file.chmod(stat.S_IWRITE)
    shutil.rmtree(work, ignore_errors=True)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    """Holds a lock on the site; the system frees it when its holder dies, so a killed build blocks nothing."""
    name = hashlib.sha256(os.fsencode(out) + os.fsencode(os.path.expanduser("~"))).hexdigest()[:20]  # noqa: PTH111
    try:
        with FileLock(Path(tempfile.gettempdir(), f"bankbook-{name}.lock"), timeout=_WAIT_SECONDS):
            yield
    except Timeout as cause:
        raise BankbookError(f"another build is still writing {shown(out)}; wait for it, or stop it") from cause


def _exchange(first: Path, second: Path) -> bool:
    """Swaps two folders in one step, where the system can."""
    if os.name != "posix":
        return False
    libc = ctypes.CDLL(None)
    one, other = os.fsencode(first), os.fsencode(second)
    if sys.platform == "darwin":
        return bool(libc.renamex_np(one, other, _RENAME_SWAP) == 0)
    return hasattr(libc, "renameat2") and libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _RENAME_EXCHANGE) == 0
