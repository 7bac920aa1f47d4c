"""Finds the catalogue's files, from the paths and globs that name them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from bankbook.settings.project import Catalogue
from bankbook.settings.source_specs import is_wild
from bankbook.system.files import is_site

USUAL_NAMES = ("catalog-info.yaml", "catalog-info.yml")
SUFFIXES = (".yaml", ".yml")
_ANY_FOLDERS = "**"


class FilePattern(NamedTuple):
    """A path or a glob, cut before its first wildcard."""

    start: Path
    steps: tuple[str, ...] = ()

    def files(self) -> list[Path]:
        """The files that it names now. A folder stands for every catalog-info.yaml in or below it."""
        if not self.steps and not self.start.is_dir():
            return [self.start] if os.path.lexists(self.start) else []
        found: set[Path] = set()
        for path in _matches(self.start, self.steps):
            if path.is_dir():
                found.update(_matches(path, (_ANY_FOLDERS, "catalog-info.y*ml")))
            else:
                found.add(path)
        return sorted(path for path in found if path.suffix.lower() in SUFFIXES)

    def moved(self, folder: Path, copy: Path) -> Iterator["FilePattern"]:
        """The patterns that name, in a copy of a folder, what this one names in the folder itself."""
        if self.start.is_relative_to(folder):
            yield FilePattern(copy / self.start.relative_to(folder), self.steps)
        elif self.steps and folder.is_relative_to(self.start):
            below = self.start / folder.relative_to(self.start).parts[0]
            if self.steps[0] == _ANY_FOLDERS:
                yield from FilePattern(below, self.steps).moved(folder, copy)
                yield from FilePattern(self.start, self.steps[1:]).moved(folder, copy)
            elif fnmatchcase(below.name, self.steps[0]):
                yield from FilePattern(below, self.steps[1:]).moved(folder, copy)


def pattern_of(written: str, folder: Path) -> FilePattern:
    """The pattern for a path or a glob that is relative to a folder."""
    path = Path(os.path.expanduser(written.replace("\\", "/")))  # noqa: PTH111
    is_literal = os.path.lexists(folder / path)  # a real name may hold a bracket
    fixed = next((at for at, step in enumerate(path.parts) if is_wild(step) and not is_literal), len(path.parts))
    return FilePattern(Path(os.path.realpath(folder.joinpath(*path.parts[:fixed]))), path.parts[fixed:])


def patterns_of(catalogues: Iterable[Catalogue]) -> list[FilePattern]:
    """The patterns under `backstage`, in each of these settings files."""
    return [pattern_of(written, one.settings_file.parent) for one in catalogues for written in one.patterns]


def files_of(patterns: Iterable[FilePattern]) -> list[Path]:
    """All the files that the patterns name now."""
    return [file for pattern in patterns for file in pattern.files()]


def places_to_watch(patterns: Iterable[FilePattern], project_root: Path) -> list[Path]:
    """The few files and folders in which the catalogue can change.

    A glob's folder is watched whole, so that a new file is seen. If that is the whole project, only its files are.
    """
    places: set[Path] = set()
    for pattern in patterns:
        places.update(pattern.files() if project_root.is_relative_to(pattern.start) else [pattern.start])
    return sorted(place for place in places if places.isdisjoint(place.parents))


def _matches(path: Path, steps: Sequence[str]) -> Iterator[Path]:
    """As glob.glob, but a wildcard never enters node_modules or a built site, and ** follows no link."""
    if not steps:
        yield path
    elif steps[0] == _ANY_FOLDERS:
        yield from _matches(path, steps[1:] or ("*.y*ml",))
        for entry in _listing(path):
            if entry.is_dir(follow_symlinks=False):
                yield from _matches(path / entry.name, steps)
    elif is_wild(steps[0]):
        for entry in _listing(path):
            if fnmatchcase(entry.name, steps[0]):
                yield from _matches(path / entry.name, steps[1:])
    elif os.path.lexists(path / steps[0]):
        yield from _matches(path / steps[0], steps[1:])


def _listing(folder: Path) -> list[os.DirEntry[str]]:
    if not folder.is_dir() or is_site(folder):
        return []
    with os.scandir(folder) as entries:
        return [entry for entry in entries if not entry.name.startswith(".") and entry.name != "node_modules"]
