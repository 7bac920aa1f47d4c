"""Searches a repository for Sources and catalogues."""

import re
from pathlib import Path

from bankbook.authoring.survey.catalogues import catalogues_in
from bankbook.authoring.survey.find import Find, Sort
from bankbook.authoring.survey.folders import folders_in
from bankbook.authoring.survey.registers import registers_in
from bankbook.system import git
from bankbook.system.files import walk

_NOT_OURS = {"vendor", "third_party", "third-party", "fixtures", "testdata", "site-packages"}
_NOT_IN_USE = re.compile(r"(?i)tests?|examples?|samples?|demos?|templates?|archived?|old|backups?|drafts?")


def search(folder: Path) -> list[Find]:
    """All that a portal could be made of. A find that may not be the real thing is switched off."""
    files = _own_files(folder) if folder.is_dir() else []
    finds = [*folders_in(folder, files), *registers_in(folder, files)]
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
        for path, trouble in walk(folder)
        if not trouble
        and _NOT_OURS.isdisjoint(path.relative_to(folder).parts)
        and ignored.isdisjoint((path, *path.parents))
    ]


def _folder_set_aside(path: Path) -> str | None:
    return next(filter(_NOT_IN_USE.fullmatch, path.parent.parts), None)


def _doubt_rival_registers(finds: list[Find]) -> None:
    """Switches off every register if there are several, since an old copy would grant revoked Exceptions."""
    registers = [one for one in finds if one.sort is Sort.REGISTER and not one.why_off]
    if len(registers) > 1:
        for one in registers:
            one.why_off = "several files look like registers, and one may be an old copy"
