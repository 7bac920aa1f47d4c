"""Reads a repository's main line: its commits, what each changed, and the files' bytes. It writes nothing.

Only plumbing commands are used, so that a user's git settings can't change an answer.
"""

import datetime as dt
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bankbook.system.git import GitError, run_git

LITERAL = ":(literal)"  # how a pathspec starts that is no pattern
_ORDINARY_FILE = b"100"  # how the mode starts for what is neither a link nor a submodule
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n")
# A git host commits a merge, a squash or an edit in the browser under such an address, and names a person as author.
_HOSTS_ADDRESS = re.compile(r"(?i)(?:commits-)?no-?reply@")
_MOST_RENAME_CANDIDATES = 10_000
_LAST_SECOND = 253_402_300_799  # of the year 9999


class Commit(NamedTuple):
    """One commit of the first-parent line."""

    name: str
    # From when it counts: its own time, or that of a later commit whose clock was behind. The last commit that counts
    # at any moment is then the one that `git rev-list -1 --first-parent --before` gives.
    time: int
    committer: str

    @property
    def day(self) -> dt.date:
        """The day in UTC from which it counts."""
        return dt.date(1970, 1, 1) + dt.timedelta(seconds=self.time)


class FileChange(NamedTuple):
    """What one commit did to one file. Paths are within the repository."""

    path: str
    blob: str | None  # None if no ordinary file is there afterwards
    moved_from: str | None = None
    is_edit: bool = False  # whether the file was there before, with other content


class MainLine(NamedTuple):
    """The first-parent line of the branch that is checked out."""

    root: Path
    commits: list[Commit]  # oldest first
    is_shallow: bool  # whether the first of them has parents that this clone lacks


def main_line(root: Path) -> MainLine:
    """Lists the commits. Raises GitError if there are none."""
    form = "--format=%H%x00%ct%x00%ce%x00%cn%x00%an"
    rows = run_git(root, "rev-list", "--first-parent", form, "HEAD", "--").split(b"\n")[1::2]
    commits: list[Commit] = []
    time = _LAST_SECOND
    for row in rows:
        name, stamp, email, committer, author = row.decode("utf-8", "replace").split("\0")
        time = min(time, max(0, int(stamp or 0)))
        commits.append(Commit(name, time, author if _HOSTS_ADDRESS.match(email) else committer))
    header = run_git(root, "cat-file", "commit", commits[-1].name).partition(b"\n\n")[0]
    return MainLine(root, commits[::-1], b"\nparent " in header)


def commits_touching(line: MainLine, pathspecs: Sequence[str]) -> set[int]:
    """The numbers of the commits that changed any of these paths."""
    listed = run_git(line.root, "rev-list", "--first-parent", "--full-history", line.commits[-1].name, "--", *pathspecs)
    names = set(listed.decode().split())
    return {number for number, commit in enumerate(line.commits) if commit.name in names}


def changes_in(line: MainLine, numbers: Sequence[int], pathspecs: Sequence[str] = ()) -> dict[int, list[FileChange]]:
    """What the commits with these numbers changed, each against its first parent. It takes one process for all."""
    names = [commit.name for commit in line.commits]
    asked = "".join(f"{names[number]} {names[number - 1]}\n" if number else f"{names[0]}\n" for number in numbers)
    options = ("--stdin", "-r", "-z", "--root", "--raw", "--no-abbrev", "-M", f"-l{_MOST_RENAME_CANDIDATES}")
    words = iter(run_git(line.root, "diff-tree", *options, "--", *pathspecs, given=asked.encode()).split(b"\0")[:-1])
    number_of = {names[number]: number for number in numbers}
    changes: dict[int, list[FileChange]] = {}
    of_commit: list[FileChange] = []
    for word in words:
        if not word.startswith(b":"):
            of_commit = changes.setdefault(number_of[word.decode()], [])
            continue
        _, mode, old_blob, blob, status = word.split()
        moved_from = os.fsdecode(next(words)) if status.startswith(b"R") else None
        path = os.fsdecode(next(words))
        is_file = mode.startswith(_ORDINARY_FILE)
        is_edit = is_file and status != b"A" and blob != old_blob
        of_commit.append(FileChange(path, blob.decode() if is_file else None, moved_from, is_edit))
    return changes


def files_in(line: MainLine, number: int, folder: str) -> list[str]:
    """The paths of all the files at or under a path, in one commit."""
    within = [literal(folder)] if folder else []
    listing = run_git(line.root, "ls-tree", "-r", "-z", "--name-only", line.commits[number].name, "--", *within)
    return list(map(os.fsdecode, listing.split(b"\0")[:-1]))


def literal(path: str) -> str:
    """The pathspec for a file or a folder, whatever marks its name holds. An empty path is the whole repository."""
    return LITERAL + path if path else "."


def read_blobs(root: Path, names: Sequence[str]) -> Iterator[bytes]:
    """The bytes of each blob. A file in Git LFS is taken from the clone's own store, if it is there."""
    output, position = run_git(root, "cat-file", "--batch", given="".join(f"{one}\n" for one in names).encode()), 0
    for _ in names:
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        if not size.isdigit():
            raise GitError("some files of earlier commits are not in this clone")
        position = start + int(size) + 1
        data = output[start : position - 1]
        if pointer := _LFS_POINTER.match(data):
            data = _from_lfs(root, pointer[1].decode()) or data
        yield data


def _from_lfs(root: Path, digest: str) -> bytes | None:
    store = root / os.fsdecode(run_git(root, "rev-parse", "--git-common-dir").strip()) / "lfs/objects"
    file = store / digest[:2] / digest[2:4] / digest
    return file.read_bytes() if file.is_file() else None
