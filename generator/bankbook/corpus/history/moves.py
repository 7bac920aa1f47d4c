"""Follows a Source's folder or file back through the places that it has had."""

import glob
import posixpath
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.system.git_log import LITERAL, FileChange, MainLine, changes_in, commits_touching, files_in, literal

# Given a file's path within a place, it says whether that file shows the Source to be there.
MarkerTest = Callable[[str], bool]


@dataclass(eq=False)
class Repository:
    """A repository that holds something to follow."""

    line: MainLine
    pathspecs: dict[str, None] = field(default_factory=dict)
    changes: dict[int, list[FileChange]] = field(default_factory=dict)  # by a commit's number
    has_catalogue: bool = False
    _searched: set[str] = field(default_factory=set)  # the pathspecs for which every commit has been looked at
    _touching: set[int] = field(default_factory=set)  # the commits that changed any of those

    def watch(self, pathspecs: Sequence[str]) -> None:
        """Has `changes` cover these paths too. All are read together, so that a move between two is seen as one."""
        if not self.pathspecs.keys() >= set(pathspecs):
            self.pathspecs |= dict.fromkeys(pathspecs)
            self.changes = self.changes_to(list(self.pathspecs))

    def changes_to(self, pathspecs: Sequence[str]) -> dict[int, list[FileChange]]:
        """Asks git what each commit of the main line did to these paths."""
        if not self._searched.issuperset(pathspecs):
            # Going through every commit is slow, so the settings files that will be asked for next are found too.
            wanted = {*pathspecs, *_settings_files_above(pathspecs)}
            self._touching |= commits_touching(self.line, sorted(wanted - self._searched))
            self._searched |= wanted
        return changes_in(self.line, sorted(self._touching), pathspecs)

    def name_of(self, path: Path) -> str:
        """A path as git writes it."""
        return "" if path == self.line.root else path.relative_to(self.line.root).as_posix()


class PathSince(NamedTuple):
    """Where a Source was in its repository, from one commit on."""

    since: int  # the commit's number
    path: str


def _settings_files_above(pathspecs: Sequence[str]) -> Iterator[str]:
    for pathspec in pathspecs:
        path = PurePosixPath(pathspec.removeprefix(LITERAL) if pathspec.startswith(LITERAL) else "")
        for folder in (path, *path.parents):
            yield from (literal(str(folder / name)) for name in CONFIG_NAMES)


def within(path: str, place: str) -> str | None:
    """A path relative to a place: empty for the place itself, and None if it lies elsewhere."""
    if not place or path == place:
        return path[len(place) :]
    return path[len(place) + 1 :] if path.startswith(f"{place}/") else None


def path_at(places: Sequence[PathSince], number: int) -> str:
    """Where something was after a commit. Before it arrived, that is its first place."""
    return places[max(0, bisect_right(places, number, key=lambda one: one.since) - 1)].path


def earlier_paths(
    repository: Repository, place: str, changes: Mapping[int, list[FileChange]], is_marker: MarkerTest
) -> list[PathSince]:
    """The places that a Source has had, oldest first, or none if git never had it. `changes` must cover `place`."""
    found: list[PathSince] = []
    while arrivals := list(_arrivals(changes, place, is_marker)):
        for number in reversed(arrivals):
            earlier = _came_from(repository.line, number, place, changes[number], is_marker) if number else None
            if earlier is not None:
                break
        found.insert(0, PathSince(number, place))
        if earlier is None:
            break
        place = earlier
        changes = {at: same for at, same in repository.changes_to([literal(place)]).items() if at < number}
    return found


def _shows(path: str, place: str, is_marker: MarkerTest) -> bool:
    """Whether a file shows that the Source is at a place."""
    inner = within(path, place)
    return inner is not None and (not inner or is_marker(inner))


def _arrivals(changes: Mapping[int, list[FileChange]], place: str, is_marker: MarkerTest) -> Iterator[int]:
    """The commits after which the Source is at a place, and before which it was not."""
    markers: set[str] = set()
    for number, of_commit in changes.items():
        was_there = bool(markers)
        markers -= {one.moved_from for one in of_commit} | {one.path for one in of_commit if not one.blob}
        markers |= {one.path for one in of_commit if one.blob and _shows(one.path, place, is_marker)}
        if markers and not was_there:
            yield number


def _came_from(line: MainLine, number: int, place: str, arrived: list[FileChange], is_marker: MarkerTest) -> str | None:
    """The place that a commit emptied to fill this one.

    A folder that only gave up some files is not it, or the rest of its files would be taken for Records.
    """
    # To find moves, git compares each new file with each deleted one, so it is given only files like these.
    suffixes = {posixpath.splitext(one.path)[1] for one in arrived if _shows(one.path, place, is_marker)}
    is_a_folder = all(one.path != place for one in arrived)
    pathspecs = [f":(glob)**/*{glob.escape(suffix)}" for suffix in sorted(suffixes) if is_a_folder]
    changes = changes_in(line, [number], pathspecs).get(number, [])
    origins: Counter[str] = Counter()
    for change in changes:
        inner = within(change.path, place)
        if change.moved_from and inner is not None:
            steps = change.moved_from.split("/")
            origins["/".join(steps[: max(0, len(steps) - len(inner.split("/")))]) if inner else change.moved_from] += 1
        elif not change.blob and posixpath.splitext(change.path)[0] == posixpath.splitext(place)[0]:
            origins[change.path] += 1  # as when a register is saved in another format
    for origin, _ in origins.most_common(3):
        before, after = (files_in(line, at, origin) for at in (number - 1, number))
        left = (path for path in after if not place or within(path, place) is None)
        was_there = any(_shows(path, origin, is_marker) for path in before)
        if was_there and not any(_shows(path, origin, is_marker) for path in left):
            return origin
    return None
