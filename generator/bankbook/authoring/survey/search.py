"""Searches a repository for Sources and catalogues."""

import re
from collections.abc import Iterator
from pathlib import Path

from bankbook.authoring.survey.catalogues import catalogues_in
from bankbook.authoring.survey.find import FoundKind, FoundSource, setting_path
from bankbook.authoring.survey.folders import folders_in
from bankbook.model.limits import MEGABYTE
from bankbook.sources.register.grid import LOCK_PREFIXES, REGISTER_SUFFIXES
from bankbook.sources.register.sheet import looks_like_register
from bankbook.system import git
from bankbook.system.files import walk
from bankbook.text.words import bare

_NOT_OURS = {"vendor", "third_party", "third-party", "fixtures", "testdata", "site-packages"}
_NOT_IN_USE = re.compile(r"(?i)tests?|examples?|samples?|demos?|templates?|archived?|old|backups?|drafts?")
_LIKELY_NAMES = ("exception", "exemption", "waiver", "derogation", "dispensation", "deviation")
_WORDS_OF_A_COPY = {"template", "example", "sample", "copy", "old", "backup", "draft", "archive"}
# A larger file is most likely data and is slow to open, so only its name makes it worth a look.
_LARGEST_OPENED = MEGABYTE
_ONLY_BY_NAME = "only its name suggests a register; if it is one, name its headings under `columns`"


def search(folder: Path) -> list[FoundSource]:
    """All that a portal could be made of. A find that may not be the real thing is switched off."""
    files = _own_files(folder) if folder.is_dir() else []
    finds = [*folders_in(folder, files), *_registers_in(folder, files)]
    for find in finds:
        if not find.holds_decisions and (aside := _folder_set_aside(Path(find.path))):
            find.why_off = f"it is under {aside}/, so it may not be in use"
    _doubt_rival_registers(finds)
    return [*finds, *catalogues_in(folder, [one for one in files if not _folder_set_aside(one.relative_to(folder))])]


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
    return next(filter(_NOT_IN_USE.fullmatch, path.parent.parts), None)


def _doubt_rival_registers(finds: list[FoundSource]) -> None:
    """Switches off every register if there are several, since an old copy would grant revoked Exceptions."""
    registers = [one for one in finds if one.sort is FoundKind.REGISTER and not one.why_off]
    if len(registers) > 1:
        for one in registers:
            one.why_off = "several files look like registers, and one may be an old copy"


def _registers_in(folder: Path, files: list[Path]) -> Iterator[FoundSource]:
    """The spreadsheets that have a register's headings, and, switched off, those that only have a likely name."""
    for path in files:
        if path.suffix.lower() not in REGISTER_SUFFIXES or path.name.startswith(LOCK_PREFIXES):
            continue
        name = bare(path.stem)
        is_likely = any(word in name for word in _LIKELY_NAMES)
        if (is_likely or path.stat().st_size <= _LARGEST_OPENED) and looks_like_register(path):
            why_off = (
                "" if _WORDS_OF_A_COPY.isdisjoint(name.split()) else "its name suggests that it is not the one in use"
            )
            yield FoundSource(FoundKind.REGISTER, setting_path(path, folder), why_off=why_off)
        elif is_likely:
            yield FoundSource(FoundKind.REGISTER, setting_path(path, folder), why_off=_ONLY_BY_NAME)
