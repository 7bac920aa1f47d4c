"""Paths as agents and people give them, turned into paths from the repo's root."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from bankbook.system import git
from bankbook.text.printable import one_line
from bankbook.text.words import first_few, shorten

ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def from_the_root(paths: Iterable[str], root: Path | None, repo: str | None, notes: list[str]) -> list[str]:
    """Gives each path once, from the repo's root and with forward slashes. A folder's path ends in a slash.

    `root` is the checkout, if it is on this machine. A folder there also stands for the files in it.
    Agents tend to give absolute paths. Where the checkout is elsewhere, one is cut at the folder with the repo's name.
    """
    inside, outside = [], []
    for written in filter(str.strip, paths):
        path = posixpath.normpath(one_line(written, collapse=False).strip().replace("\\", "/"))
        if ABSOLUTE.match(path):
            path = _below_the_checkout(path, root, repo)
        if ABSOLUTE.match(path) or path.split("/")[0] in (".", ".."):
            outside.append(shorten(written, 80))
        elif root and os.path.isdir(root / path):  # noqa: PTH112 (Path's own raises for a very long name)
            inside += [f"{path}/", *git.files(root, path)]
        else:
            inside.append(f"{path}/" if written.rstrip().endswith(("/", "\\")) else path)
    if outside:
        notes.append(f"No rule was looked up for {first_few(outside, 3)}: give a file or folder from the repo's root.")
    return list(dict.fromkeys(inside))


def _below_the_checkout(path: str, root: Path | None, repo: str | None) -> str:
    """Cuts the checkout's own folder off an absolute path. If that isn't found in it, the path is given back."""
    if root and (inside := below(root, path)):
        return inside
    _, folder, rest = path.partition(f"/{posixpath.basename(repo)}/") if repo else ("", "", "")
    return rest if folder else path


def below(root: Path, path: str) -> str | None:
    """An absolute path as one from a checkout's root, or None if it is elsewhere."""
    if path.startswith(prefix := f"{root.as_posix()}/"):
        return path.removeprefix(prefix)
    given, real_root = Path(path), os.path.realpath(root)
    # The checkout may be reached through a link, as /tmp is on macOS. A link within it keeps its own name.
    for step in (given, *given.parents) if given.is_absolute() else ():
        if os.path.realpath(step) == real_root:
            return given.relative_to(step).as_posix()
    return None
