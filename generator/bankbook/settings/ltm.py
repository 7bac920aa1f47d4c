"""Finds the Banks that a Consumer repo names in .ltm.yaml, through the user's config for the `ltm` tool."""

import os
import sys
from pathlib import Path

from bankbook.model.finding import BankbookError
from bankbook.settings.config_file import read_config, read_keys
from bankbook.settings.project import Project, find_project
from bankbook.settings.source_specs import BANK_FILE, NothingToReadError
from bankbook.system.files import shown
from bankbook.system.git import repository_root


def project_for_questions() -> Project:
    """The working folder's Sources, or else its repo's Banks. Those are other checkouts: never publish or edit them."""
    try:
        return find_project()
    except NothingToReadError as cause:
        file = ltm_file(Path.cwd())
        if not os.path.lexists(file):
            raise NothingToReadError(f"{cause}. In a Consumer repo, give the portal's address with --site") from None
    names = read_keys(file).get("banks")
    if not names or not isinstance(names, list):
        raise BankbookError(f"{shown(file)}: it must list the names of Banks; write it as `banks: [acme]`")
    project = find_project([_checkout_of(str(name), file) for name in names])
    for portal in project.portals:  # links can lead to a portal only if it has all of the Banks
        if {spec.path for spec in project.specs} <= {spec.path for spec in portal.specs}:
            return project.overridden(site_url=read_config(portal.file.parent, is_trusted=False).mkdocs.get("site_url"))
    return project


def ltm_file(folder: Path) -> Path:
    """Where the repo that holds a folder would name its Banks."""
    return (repository_root(folder) or folder) / ".ltm.yaml"


def _checkout_of(name: str, named_in: Path) -> Path:
    folder = Path(os.environ.get("APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME", ""))
    if not folder.is_absolute():
        folder = Path("~/.config")
    config = Path(os.path.expanduser(os.environ.get("LTM_CONFIG") or folder / "ltm/config.yaml"))  # noqa: PTH111
    lead = f"{shown(named_in)} names the Bank {name}, but {shown(config)}"
    fix = f"clone the Bank and write `banks: {{{name}: {{path: FOLDER}}}}` there, or give its portal with --site"
    if not os.path.lexists(config):
        raise BankbookError(f"{lead} does not exist; {fix}")
    written = _value_of(_value_of(read_keys(config).get("banks"), name), "path")
    if not written:
        raise BankbookError(f"{lead} gives no path for it; {fix}")
    path = Path(os.path.normpath(config.parent / os.path.expanduser(str(written))))  # noqa: PTH111
    if not os.path.lexists(path / BANK_FILE):
        raise BankbookError(f"{lead} puts it in {shown(path)}, where there is no {BANK_FILE}; {fix}")
    return path


def _value_of(mapping: object, key: str) -> object:
    return {str(name): value for name, value in mapping.items()}.get(key) if isinstance(mapping, dict) else None
