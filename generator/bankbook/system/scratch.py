"""Temporary folders and drafts that the next run clears away, if the run that made them was killed."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_FOLDER_PREFIX, _DRAFT_PREFIX = "bankbook-scratch-", ".bankbook-draft-"
_DRAFTS = "drafts"  # a file in a scratch folder, with the paths of drafts elsewhere


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Gives a folder that only this user can read. A lock beside it shows that its run is alive."""
    from filelock import FileLock  # slow to import, and most questions need no folder

    folder = Path(tempfile.gettempdir(), _FOLDER_PREFIX + secrets.token_hex(8)).resolve()
    try:
        with FileLock(_lock_of(folder)):
            folder.mkdir(mode=0o700)
            try:
                yield folder
            finally:
                _clear(folder)
    finally:
        with suppress(OSError):
            _lock_of(folder).unlink()


def draft_beside(path: Path, scratch: Path) -> Path:
    """Names a file beside `path`, which goes when the scratch folder does.

    It is in no folder of its own, since on Windows it would keep that folder's permissions when it is renamed.
    """
    draft = path.absolute().with_name(_DRAFT_PREFIX + secrets.token_hex(8))
    with (scratch / _DRAFTS).open("ab") as listing:
        listing.write(os.fsencode(draft) + b"\0")
    return draft


def clear_leftovers() -> None:
    """Deletes the scratch folders of runs that have died, and their drafts."""
    with suppress(OSError):  # there is no folder for temporary files
        for folder in Path(tempfile.gettempdir()).glob(_FOLDER_PREFIX + "?" * 16):
            _clear_if_abandoned(folder)


def _clear_if_abandoned(folder: Path) -> None:
    from filelock import FileLock

    with suppress(OSError):  # its lock is held, or it is another user's
        if hasattr(os, "geteuid") and folder.lstat().st_uid != os.geteuid():
            return
        with FileLock(_lock_of(folder), blocking=False):
            _clear(folder)
        _lock_of(folder).unlink()


def _clear(folder: Path) -> None:
    with suppress(FileNotFoundError):
        for name in (folder / _DRAFTS).read_bytes().split(b"\0"):
            if (draft := Path(os.fsdecode(name))).name.startswith(_DRAFT_PREFIX):
                with suppress(OSError):
                    draft.unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _lock_of(folder: Path) -> Path:
    return folder.with_suffix(".lock")
