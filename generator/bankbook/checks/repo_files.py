"""The files of a checkout that Checks see: those that git tracks or would add."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from bankbook.outputs.rules.repo_paths import below
from bankbook.system import git
from bankbook.system.git_changes import changed_since
from bankbook.text.globs import Globs, matcher
from bankbook.text.printable import printable_name

PathTest = Callable[[str], object]
_DELETED = "R"  # the tag under which `git ls-files` lists a file a second time


class RepoFiles:
    """A checkout's files, by their printable paths from its root, and those that a branch touches."""

    def __init__(self, root: Path, base: str | None = None, reports: Iterable[Path] = ()) -> None:
        """Lists the files. With a `base`, only those that differ from it count as touched.

        Scanners' `reports` are left out, since they quote the lines that they are about.
        """
        self.root, self.base = root, base
        self.on_disk: dict[str, list[str]] = {}  # several names may be printed alike
        for name in _listed(root, reports):
            self.on_disk.setdefault(printable_name(name), []).append(name)
        self.all = sorted(self.on_disk)
        self.changed: set[str] | None = None  # with those that were deleted
        self.added: set[str] = set()
        self.touched = self.all
        # A hook compares with HEAD, and the first commit has none.
        if base is not None and (base != "HEAD" or git.commit(root)):
            changes = changed_since(root, base)
            self.changed = set(map(printable_name, changes.all))
            self.added = set(map(printable_name, changes.added))
            self.touched = sorted(self.changed & self.on_disk.keys())

    def is_touched(self, file: str | None) -> bool:
        """Whether something found in a file is to be judged."""
        return self.changed is None or file in self.changed

    def stand_in(self) -> str:
        """A file to name where a format insists on one, for a finding that is about the whole repo."""
        likeliest_first = sorted(self.all, key=lambda name: (name.count("/"), not name.upper().startswith("README")))
        plain = (name for name in likeliest_first if not (self.root / name).is_symlink())
        return next(plain, "README.md")


def _listed(root: Path, reports: Iterable[Path]) -> set[str]:
    listing = git.run_git(root, "ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard")
    entries = list(filter(None, os.fsdecode(listing).split("\0")))
    gone = {entry[2:] for entry in entries if entry.startswith(_DELETED)}
    own_reports = {below(root, report.resolve().as_posix()) for report in reports}
    return {entry[2:] for entry in entries} - gone - own_reports


def path_test(paths: tuple[str, ...], repo: str) -> PathTest:
    """Makes the function that says whether a Record's `paths` cover a file. Having none, they cover all."""
    globs = Globs.limiting_checks(paths, repo)
    is_wanted, is_unwanted = matcher(*globs.wanted), matcher(*globs.unwanted)
    if not globs.unwanted:
        return is_wanted
    return lambda file: is_wanted(file) and not is_unwanted(file)
