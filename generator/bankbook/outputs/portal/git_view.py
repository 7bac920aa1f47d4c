"""Lets a plugin ask git about a staged page as if it were the real one.

A plugin must never get the real file, which is not scrubbed. Instead the staged copies lie at their paths in the
repository, in a folder that git takes for one more work tree. It has its own HEAD and no index, and the repository
isn't told of it, so nothing there changes.
"""

import os
from pathlib import Path
from typing import NamedTuple

from bankbook.system import git
from bankbook.system.files import relative_name

DOCS = "docs"
_GIT_DIR = "git"


class GitView(NamedTuple):
    """Where in a staged folder the pages go, and the files that lead git from there to their repository."""

    docs: str
    files: dict[str, bytes]


def git_view(pages_folder: Path | None) -> GitView:
    """The view for a folder of pages. Without a folder or a repository, it is a plain folder."""
    asked = ("--absolute-git-dir", "--git-common-dir", "--show-toplevel")
    if not pages_folder or not (answer := git.ask(pages_folder, "rev-parse", *asked)):
        return GitView(DOCS, {})
    git_dir, shared_dir, top = ((pages_folder / line).resolve() for line in answer.split("\n"))
    if not (git_dir.is_dir() and pages_folder.is_relative_to(top)):  # git spells a name otherwise than the system does
        return GitView(DOCS, {})
    head = [git_dir / "HEAD", *git_dir.glob("reftable/*")]  # newer repositories keep it in a table
    files = {
        f"{DOCS}/.git": f"gitdir: ../{_GIT_DIR}\n".encode(),
        f"{_GIT_DIR}/commondir": os.fsencode(shared_dir) + b"\n",
        **{f"{_GIT_DIR}/{relative_name(file, git_dir)}": file.read_bytes() for file in head},
    }
    return GitView(Path(DOCS, pages_folder.relative_to(top)).as_posix(), files)
