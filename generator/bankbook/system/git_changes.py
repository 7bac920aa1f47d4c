"""The files that a branch changes, and those that have moved."""

import os
import posixpath
from pathlib import Path
from typing import NamedTuple

from bankbook.model.finding import BankbookError
from bankbook.system import git
from bankbook.system.git import GitError, run_git
from bankbook.system.git_log import literal


class ChangedFiles(NamedTuple):
    """The files that a branch touches, by their paths from the root."""

    all: list[str]
    added: list[str]


def changed_since(root: Path, base: str) -> ChangedFiles:
    """The files that differ from where this branch left `base`, committed or not. A moved file has both its names."""
    advice = "In a shallow clone, fetch more history first; in GitHub Actions, give checkout `fetch-depth: 0`"
    commit = git.commit_named(root, base)
    if not commit:
        raise BankbookError(f"{base} is not a commit of the repository here; give one such as origin/main. {advice}")
    fork = git.ask(root, "merge-base", commit, "HEAD")
    if not fork:
        raise BankbookError(f"{base} and this branch share no commit. {advice}")
    changes = _words(run_git(root, "--no-optional-locks", "diff", "--name-status", "--no-renames", "-z", fork, "--"))
    letters = dict(zip(changes[1::2], changes[::2], strict=True))
    letters |= dict.fromkeys(_words(run_git(root, "ls-files", "--others", "--exclude-standard", "-z")), "A")
    return ChangedFiles(sorted(letters), [name for name, letter in letters.items() if letter == "A"])


def _words(output: bytes) -> list[str]:
    return list(filter(None, output.decode("utf-8", "replace").split("\0")))


def moves_from(folder: Path) -> dict[str, str]:
    """Where each file that once moved is now, counting moves that are only staged. Paths are from the folder."""
    root = git.repository_root(folder)
    if root is None:
        return {}
    options = ("--name-status", "--diff-filter=R", "-M", "-z")
    place = folder.relative_to(root).as_posix()
    # --full-diff, since git sees no move out of a folder if it is shown that folder alone.
    history = ("log", "--first-parent", "-m", "--full-diff", "--reverse", "--format=", *options, "--", literal(place))
    try:
        listed = run_git(root, *history) + run_git(root, "diff-index", "--cached", *options, "HEAD", "--")
    except GitError:  # as before the first commit
        return {}
    words = os.fsdecode(listed).split("\0")
    moves: dict[str, str] = {}
    for old, new in reversed(list(zip(words[1::3], words[2::3], strict=True))):
        moves.setdefault(old, moves.get(new, new))
    return {posixpath.relpath(old, place): posixpath.relpath(new, place) for old, new in moves.items()}
