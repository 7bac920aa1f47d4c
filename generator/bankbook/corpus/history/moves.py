"""Follows a Source's folder or file back through the places that it has had."""

import posixpath
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bankbook.system.git_log import FileChange, MainLine, changes_in, files_in, literal

# Given a file's path within a place, it says whether that file shows the Source to be there.
MarkerTest = Callable[[str], bool]


class PathSince(NamedTuple):
    """Where a Source was in its repository, from one commit on."""

    since: int  # the commit's number
    path: str


def within(path: str, place: str) -> str | None:
    """A path relative to a place: empty for the place itself, and None if it lies elsewhere."""
    if not place or path == place:
        return path[len(place) :]
    return path[len(place) + 1 :] if path.startswith(f"{place}/") else None


def path_at(places: Sequence[PathSince], number: int) -> str:
    """Where something was after a commit. Before it arrived, that is its first place."""
    return places[max(0, bisect_right(places, number, key=lambda one: one.since) - 1)].path


def follow(
    line: MainLine, place: str, changes: Mapping[int, list[FileChange]], is_marker: MarkerTest
) -> list[PathSince]:
    """The places that a Source has had, oldest first, or none if git never had it. `changes` must cover `place`."""
    found: list[PathSince] = []
    while arrivals := list(_arrivals(changes, place, is_marker)):
        moves = ((number, _came_from(line, number, place, is_marker)) for number in reversed(arrivals) if number)
        number, earlier = next((move for move in moves if move[1] is not None), (arrivals[0], None))
        found.insert(0, PathSince(number, place))
        if earlier is None:
            break
        place, changes = earlier, changes_in(line, range(number), [literal(earlier)])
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


def _came_from(line: MainLine, number: int, place: str, is_marker: MarkerTest) -> str | None:
    """The place that a commit emptied to fill this one.

    A folder that only gave up some files is not it, or the rest of its files would be taken for Records.
    """
    changes = changes_in(line, [number]).get(number, [])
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
