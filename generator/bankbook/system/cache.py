"""The cache folder: private to its user, bounded in size, and never needed. docs/cache.md describes it.

No failure here reaches a caller. What can't be read is missing, and what can't be written is not kept.
"""

import hashlib
import os
import shutil
import stat
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote, unquote

from bankbook.model.limits import MEGABYTE

CACHE_VARIABLE = "BANKBOOK_CACHE"
MOST_BYTES = 500 * MEGABYTE
_OFF = "off"
# The user may name a folder that holds other things, so we keep to one of our own within it.
_OWN_FOLDER = "bankbook-kept"
# It grows by a byte for each block written, so that a run learns whether the cache is full without measuring it.
_TALLY = "tally"
_BLOCK = 4096  # the least room that a file or a folder takes
_CHECKSUM_BYTES = 32
# A download can't be made again while its site is down, so it counts as used this much later than it was.
_DOWNLOADS_GRACE_SECONDS = 30 * 86_400
_HAS_OWNERS = hasattr(os, "geteuid")  # on Windows, a folder takes its permissions from the one that holds it


class Kind(StrEnum):
    """What a Shelf holds."""

    CONVERSION = "conversion"
    DOWNLOAD = "download"
    SOURCES = "sources"


class Shelf:
    """A folder of named entries about one subject. When the cache is full, the least recently used go whole."""

    def __init__(self, kind: Kind, subject: bytes) -> None:
        self._subject = hashlib.sha256(subject).hexdigest()
        root = _root()
        self._folder = root and root / _OWN_FOLDER / f"{kind}-{self._subject[:32]}"

    def read(self, name: str) -> bytes | None:
        """An entry as it was written, or None if it is missing, damaged or another user's."""
        with suppress(OSError):
            if self._folder and _is_private(self._folder):
                file = self._folder / quote(name, safe="")
                content = file.read_bytes() if _is_ours(file, stat.S_ISREG) else b""
                checksum, packed = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
                if checksum == self._checksum(name, packed):
                    with suppress(OSError):  # a read-only cache is still of use
                        os.utime(self._folder)
                    return zlib.decompress(packed)
        return None

    def write(self, name: str, data: bytes) -> bool:
        """Keeps an entry, and says whether it could. Another run finds the old one or the new, never half of one."""
        with suppress(OSError):
            if self._folder and _make_private(self._folder):
                packed = zlib.compress(data, level=1)
                try:
                    _write_privately(self._folder / quote(name, safe=""), self._checksum(name, packed) + packed)
                finally:
                    _keep_within_bound(self._folder.parent, added=_blocks(_CHECKSUM_BYTES + len(packed)) + 1)
                return True
        return False

    def keep_only(self, *prefixes: str) -> None:
        """Removes every entry whose name starts with none of these."""
        with suppress(OSError):
            if self._folder and _is_private(self._folder):
                for file in self._folder.iterdir():
                    if not unquote(file.name).startswith(prefixes):
                        _remove(file)

    def take_over_released_download(self) -> None:
        """Moves in the copy of a site that the first release kept, since the site may be down just now."""
        if not self._folder:
            return
        old = self._folder.parents[1] / self._subject[:20]
        with suppress(OSError):
            if _is_ours(old, stat.S_ISDIR):
                files = [file for file in old.rglob("*.json") if _is_ours(file, stat.S_ISREG)]
                if all(self.write(file.relative_to(old).as_posix(), file.read_bytes()) for file in files):
                    _remove(old)

    def _checksum(self, name: str, packed: bytes) -> bytes:
        """It covers the entry's place too, so that a file in the wrong place counts as damaged."""
        return hashlib.sha256(f"{self._subject} {name}\0".encode() + packed).digest()


def is_on() -> bool:
    """Whether the user has left the cache switched on."""
    return os.environ.get(CACHE_VARIABLE) != _OFF


def _root() -> Path | None:
    from platformdirs import user_cache_path

    with suppress(OSError, RuntimeError):  # there is no working folder, or no home
        if is_on():
            return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("bankbook")).absolute()
    return None


def _is_ours(path: Path, is_right_kind: Callable[[int], bool]) -> bool:
    """Whether it is this user's, and of the right kind. A symbolic link is neither a file nor a folder."""
    status = path.lstat()
    return is_right_kind(status.st_mode) and (not _HAS_OWNERS or status.st_uid == os.geteuid())


def _is_closed_to_others(folder: Path) -> bool:
    """Whether a folder is ours alone. One of ours that has been opened to others is closed again."""
    if not _is_ours(folder, stat.S_ISDIR):
        return False
    if _HAS_OWNERS and folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
        return not folder.stat().st_mode & 0o077  # some file systems ignore modes
    return True


def _is_private(shelf: Path) -> bool:
    return _is_closed_to_others(shelf.parent) and _is_closed_to_others(shelf)


def _make_private(shelf: Path) -> bool:
    _make_folder(shelf.parent)
    if not _is_closed_to_others(shelf.parent):
        return False
    with suppress(FileNotFoundError):
        if not _is_ours(shelf, stat.S_ISDIR):
            _remove(shelf)
    _make_folder(shelf)
    return _is_closed_to_others(shelf)


def _make_folder(folder: Path) -> None:
    """Makes a folder and any that are missing above it, each for this user alone whatever the umask."""
    if not os.path.lexists(folder) and folder != folder.parent:
        _make_folder(folder.parent)
        with suppress(FileExistsError):  # another run has just made it
            folder.mkdir(mode=0o700)
            folder.chmod(0o700)


def _write_privately(file: Path, data: bytes) -> None:
    handle, draft_name = tempfile.mkstemp(dir=file.parent)
    draft = Path(draft_name)
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(data)
        draft.chmod(0o600)
        if file.is_dir():
            _remove(file)
        draft.replace(file)
    except BaseException:
        _remove(draft)
        raise


def _remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError:
        shutil.rmtree(path, ignore_errors=True)


def _blocks(size: int) -> int:
    return size // _BLOCK + 1


def _keep_within_bound(home: Path, added: int) -> None:
    """Adds blocks to the tally. If that is lost or passes the bound, the cache is measured and room is made."""
    tally = home / _TALLY
    with suppress(FileNotFoundError):
        if _is_ours(tally, stat.S_ISREG) and tally.stat().st_size:
            with tally.open("ab") as stream:
                stream.write(b"." * added)
            if tally.stat().st_size * _BLOCK <= MOST_BYTES:
                return
    _write_privately(tally, b"." * _make_room(home))


def _make_room(home: Path) -> int:
    """Removes the least recently used shelves until a quarter of the cache is free. Gives the blocks still in use."""
    shelves = []
    for folder in (folder for kind in Kind for folder in home.glob(f"{kind}-*")):
        with suppress(OSError):  # another run may be removing it
            grace = _DOWNLOADS_GRACE_SECONDS if folder.name.startswith(Kind.DOWNLOAD) else 0
            shelves.append((folder.lstat().st_mtime + grace, _blocks_in(folder), folder))
    used = sum(blocks for _, blocks, _ in shelves)
    for _, blocks, folder in sorted(shelves):
        if used * _BLOCK <= MOST_BYTES * 3 // 4:
            break
        _remove(folder)
        used -= blocks
    return used


def _blocks_in(folder: Path) -> int:
    blocks = 1
    for file in folder.iterdir():
        with suppress(FileNotFoundError):  # another run's draft
            blocks += _blocks(file.lstat().st_size)
    return blocks
