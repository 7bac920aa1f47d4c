"""Searches a repository for Sources and catalogues."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from bankbook.authoring.survey.find import FoundKind, FoundSource, setting_path
from bankbook.authoring.survey.folders import folders_in
from bankbook.model.limits import MEGABYTE
from bankbook.sources.backstage.entities import read_entities
from bankbook.sources.backstage.patterns import SUFFIXES, USUAL_NAMES, pattern_of
from bankbook.sources.register.grid import LOCK_PREFIXES, REGISTER_SUFFIXES
from bankbook.sources.register.kind import is_a_markdown_register, is_named_for_exceptions
from bankbook.sources.register.sheet import looks_like_register
from bankbook.system import git
from bankbook.system.files import UnreadableError, read_bytes, walk
from bankbook.text.words import bare

_NOT_OURS = {"vendor", "third_party", "third-party", "fixtures", "testdata", "site-packages"}
_NOT_IN_USE = re.compile(
    r"(?i)tests?|examples?|samples?|demos?|templates?|archived?|old|backups?|drafts?|versioned_docs"
)
_DOWNLOADS = {"static", "assets", "public", "downloads", "export", "exports", "output", "pdf", "pdfs"}
_WORDS_OF_A_COPY = {"template", "example", "sample", "copy", "old", "backup", "draft", "archive"}
# A larger file is most likely data and is slow to open, so only its name makes it worth a look.
_LARGEST_OPENED = MEGABYTE
_ONLY_BY_NAME = "only its name suggests a register; if it is one, name its headings under `columns`"
_MARK = b"apiVersion: backstage.io/"
_MOST_PATTERNS = 8


def search(folder: Path) -> list[FoundSource]:
    """All that a portal could be made of. A find that may not be the real thing is switched off."""
    files = _own_files(folder) if folder.is_dir() else []
    registers = list(_registers_in(folder, files))
    finds = [*folders_in(folder, files, {folder / one.path for one in registers}), *registers]
    _doubt_what_is_set_aside(finds)
    _doubt_rival_registers(finds)
    _doubt_downloads(finds)
    return [
        *finds,
        *catalogues_in(folder, [one for one in files if not _folder_set_aside(one.parent.relative_to(folder))]),
    ]


def _own_files(folder: Path) -> list[Path]:
    """A folder's files, without vendored ones and those that git ignores, which may be private."""
    listed = git.ask(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory") or ""
    ignored = {folder / name for name in listed.split("\0") if name}
    return [
        path
        for path, trouble, _ in walk(folder)
        if not trouble
        and _NOT_OURS.isdisjoint(path.relative_to(folder).parts)
        and ignored.isdisjoint((path, *path.parents))
    ]


def _folder_set_aside(path: Path) -> str | None:
    return next(filter(_NOT_IN_USE.fullmatch, path.parts), None)


def _doubt_what_is_set_aside(finds: list[FoundSource]) -> None:
    """Switches off what is in a folder such as archive/. Where templates are all that there is, they are the set."""
    asides = [_folder_set_aside(Path(one.path)) for one in finds]
    for find, aside in zip(finds, asides, strict=True):
        is_the_set = find.sort is FoundKind.POLICIES and aside == "templates" and all(asides)
        if aside and not (find.holds_decisions or is_the_set):
            find.why_off = f"it is under {aside}/, so it may not be in use"


def _doubt_rival_registers(finds: list[FoundSource]) -> None:
    """Switches off every register if there are several, since an old copy would grant revoked Exceptions."""
    registers = [one for one in finds if one.sort is FoundKind.REGISTER and not one.why_off]
    if len(registers) > 1:
        for one in registers:
            one.why_off = "several files look like registers, and one may be an old copy"


def _doubt_downloads(finds: list[FoundSource]) -> None:
    """Switches off a site's folder of files to download, if there are other policies, which those may repeat."""
    folders = [one for one in finds if one.sort is FoundKind.POLICIES and not one.why_off]
    downloads = [one for one in folders if one.formats and not _DOWNLOADS.isdisjoint(one.path.lower().split("/"))]
    if len(downloads) < len(folders):
        for one in downloads:
            one.why_off = "its files may be copies of the other policies"


def _registers_in(folder: Path, files: list[Path]) -> Iterator[FoundSource]:
    """The files that have a register's headings, and, switched off, those that only have a likely name."""
    for path in files:
        is_a_sheet = path.suffix.lower() in REGISTER_SUFFIXES and not path.name.startswith(LOCK_PREFIXES)
        if not (is_a_sheet or is_a_markdown_register(path)):
            continue
        is_likely = is_named_for_exceptions(path)
        if (is_likely or path.stat().st_size <= _LARGEST_OPENED) and looks_like_register(path):
            find = FoundSource(FoundKind.REGISTER, setting_path(path, folder))
            if _WORDS_OF_A_COPY.intersection(bare(path.stem).split()):
                find.why_off = "its name suggests that it is not the one in use"
            yield find
        elif is_likely:
            yield FoundSource(FoundKind.REGISTER, setting_path(path, folder), why_off=_ONLY_BY_NAME)


def catalogues_in(folder: Path, files: list[Path]) -> list[FoundSource]:
    """Backstage's files, as patterns. A glob is used only if all its matches were found, so none is ignored by git."""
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
