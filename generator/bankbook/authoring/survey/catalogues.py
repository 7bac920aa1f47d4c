"""Finds Backstage's files, and the few patterns that name them all."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from bankbook.authoring.survey.find import FoundKind, FoundSource, setting_path
from bankbook.sources.backstage.entities import read_entities
from bankbook.sources.backstage.patterns import SUFFIXES, USUAL_NAMES, pattern_of
from bankbook.system.files import UnreadableError, read_bytes

_MARK = b"apiVersion: backstage.io/"
_MOST_PATTERNS = 8


def catalogues_in(folder: Path, files: list[Path]) -> list[FoundSource]:
    """A Find for each pattern. A glob is used only if all that it matches was found, so it takes in nothing ignored."""
    found = {path for path in files if path.suffix.lower() in SUFFIXES and _is_of_use(path)}

    @cache
    def fits(glob: str) -> bool:
        matches = pattern_of(glob, folder).files()
        return len(matches) > 1 and found.issuperset(matches)

    def patterns(*, is_deep: bool) -> list[str]:
        chosen = (next(filter(fits, _globs(one, folder, is_deep)), setting_path(one, folder)) for one in found)
        return sorted(set(chosen))

    chosen = patterns(is_deep=False)
    if len(chosen) > _MOST_PATTERNS:
        chosen = patterns(is_deep=True)
    return [FoundSource(FoundKind.CATALOGUE, one) for one in chosen]


def _is_of_use(path: Path) -> bool:
    """Whether it has a Component, a System, a Domain or a Location, or would have but for a fault."""
    try:
        data = read_bytes(path)
    except UnreadableError:
        return path.name in USUAL_NAMES
    if path.name not in USUAL_NAMES and _MARK not in data:
        return False
    held = read_entities(data)
    return bool(held.entities or held.targets or (held.problems and path.name in USUAL_NAMES))


def _globs(path: Path, folder: Path, is_deep: bool) -> Iterator[str]:
    """The globs that match a file, widest first."""
    above = [one for one in reversed(path.parents) if one.is_relative_to(folder)]
    globs = [one / "**" / path.name for one in above] if is_deep else []
    if path.name not in USUAL_NAMES:
        globs.append(path.parent / f"*{path.suffix}")
    if path.parent != folder:
        globs.append(path.parent.parent / "*" / path.name)
    return (setting_path(one, folder) for one in globs)
