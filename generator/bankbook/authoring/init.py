"""Scaffolds a Bank, or a portal for what a repo has."""

from dataclasses import dataclass, field
from pathlib import Path

from bankbook.authoring.hosting_notes import next_steps
from bankbook.authoring.survey.find import FoundKind, FoundSource, setting_path
from bankbook.authoring.survey.notes import on_kept_settings, on_new_settings
from bankbook.authoring.survey.search import search
from bankbook.authoring.survey.trial import try_out
from bankbook.authoring.workflows import (
    Host,
    accept_label,
    default_branch,
    install_notes,
    render,
    request_files,
    requirement_for,
    workflows,
)
from bankbook.model.finding import UsageError
from bankbook.settings.azure import WHERE_THE_TENANT_IS, tenant_id
from bankbook.settings.config_file import CONFIG_NAMES, Config, read_config
from bankbook.settings.source_specs import BANK_FILE
from bankbook.sources.bank.config import DEFAULT_FOLDERS
from bankbook.system import git
from bankbook.system.files import relative_name, shown
from bankbook.text.printable import one_line, printable_name
from bankbook.text.words import slug

_BUILT = ("site/", ".site.bankbook/")
_BESIDE_OTHERS = "Beside a Bank, an ADR folder binds only its own repo, unless you give it `facets: []`."
_IN_PLACE_OF_OTHERS = "A Bank was started, so that there is a Source to build."
_FOR_REQUESTS = (
    'For requests for Exceptions, switch on "Allow GitHub Actions to create and approve pull requests", under '
    "Settings, Actions, General. The first request makes the label `{}`, which accepts a pull request's Proposals. "
    "On the main branch, require the status `bankbook/accept`, and a review, since the status judges no edit to an "
    "accepted Record or to the settings. If it is public, allow `pull_request_target` under Actions, Policies."
)


@dataclass
class Scaffold:
    """The files that `init` would write, by their paths, and what to tell the user."""

    files: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def scaffold(
    folder: Path,
    name: str | None,
    install_from: str | None,
    bank: Path | None = None,
    host: Host | None = None,
    tenant: str | None = None,
) -> Scaffold:
    """The files that a portal needs, whether or not they exist already.

    With no `host`, it is Azure if the settings have that, and otherwise Pages.
    """
    tenant = _given_tenant(host, tenant)
    name = one_line(name or "") or printable_name(folder.name)
    config = read_config(folder)
    finds = search(folder)
    for find in finds:
        # By default it is named after the checkout's folder, so a clone under another name would get other ids.
        if find.path == "." and find.sort is not FoundKind.BANK:
            find.name = printable_name(folder.name)
    if not host and config.settings.azure:
        tenant = config.settings.azure.tenant
    bank_root = (folder / bank).resolve() if bank else None
    if config.file:
        made = _beside_settings(config, finds, folder, name, bank_root)
    else:
        made = _from_finds(finds, folder, name, bank_root, tenant)
    requirement = requirement_for(install_from)
    branch = default_branch(folder)
    made.files |= workflows(requirement, branch, "azure" if tenant else "pages")
    if _has_own_bank(made, finds, config, folder):
        made.files |= request_files(requirement, branch)
        made.notes.append(_FOR_REQUESTS.format(accept_label(folder)))
    top = git.repository_root(folder)
    if top and top != folder:
        made.notes.append(
            f"GitHub runs only the workflows at a repository's root; run `bankbook init` in {shown(top)} too."
        )
    made.files[".gitignore"] = "".join(f"/{path}\n" for path in _BUILT)
    if (folder / ".gitignore").exists() and git.repository_root(folder):
        unignored = [path for path in _BUILT if not git.ask(folder, "check-ignore", path)]
        made.notes += [f"Add /{path} to .gitignore." for path in unignored]
    made.notes += install_notes(requirement, "each workflow")
    made.notes += next_steps(folder, config, tenant)
    return made


def _has_own_bank(made: Scaffold, finds: list[FoundSource], config: Config, folder: Path) -> bool:
    paths = [source.path for source in config.settings.sources if not source.git]
    if not config.settings.sources:
        paths = [one.path for one in finds if not one.why_off]
    is_new = any(Path(name).name == BANK_FILE for name in made.files)
    return is_new or any((folder / path / BANK_FILE).is_file() for path in paths)


def _given_tenant(host: Host | None, tenant: str | None) -> str | None:
    if host != "azure":
        if tenant is not None:
            raise UsageError("--tenant needs --host azure; GitHub Pages has no Entra sign-in")
        return None
    if tenant is None:
        raise UsageError(f"--host azure needs --tenant, to say whose accounts get in; give {WHERE_THE_TENANT_IS}")
    try:
        return tenant_id(tenant)
    except ValueError as reason:
        raise UsageError(f"--tenant {reason}") from reason


def _from_finds(finds: list[FoundSource], folder: Path, name: str, bank: Path | None, tenant: str | None) -> Scaffold:
    """New settings for what was found, with a new Bank if one is asked for or there is nothing else to read."""
    try_out(finds, folder)
    *mkdocs_names, own_name = CONFIG_NAMES
    has_another_site = any((folder / taken).exists() for taken in mkdocs_names)
    file_name = own_name if has_another_site else mkdocs_names[0]
    made = Scaffold(notes=list(on_new_settings(finds, file_name)))
    sources = [one for one in finds if one.sort is not FoundKind.CATALOGUE]
    in_use = [one.path for one in sources if not one.why_off]
    lacks_bank_file = (folder / "_memory").is_dir() and not any(one.sort is FoundKind.BANK for one in finds)
    if root := bank or (folder if lacks_bank_file or not in_use else None):
        made.files |= _new_bank(root, folder, name, {one.name or one.path for one in sources})
        new = FoundSource(FoundKind.BANK, setting_path(root, folder))
        sources = [new, *(one for one in sources if one.path != new.path)]
        if len(sources) > 1 and new.path not in in_use and not lacks_bank_file:
            made.notes.append(_BESIDE_OTHERS if in_use else _IN_PLACE_OF_OTHERS)
    pages = next((one for one in ("pages", "portal-pages") if not (folder / one).exists()), "bankbook-pages")
    for source in sources:
        if source.sort is FoundKind.POLICIES and source.path == ".":
            source.exclude += (f"{pages}/*",)  # or the portal's own pages would become policies
    catalogue = [one for one in finds if one.sort is FoundKind.CATALOGUE]
    made.files[file_name] = render(
        CONFIG_NAMES[0], name=name, sources=sources, catalogue=catalogue, pages=pages, tenant=tenant
    )
    made.files[f"{pages}/.gitkeep"] = ""
    return made


def _beside_settings(config: Config, finds: list[FoundSource], folder: Path, name: str, bank: Path | None) -> Scaffold:
    """A new Bank if one is needed, and notes on what the existing settings lack. Those are never edited."""
    assert config.file
    made = Scaffold(notes=list(on_kept_settings(finds, config)))
    in_use = [source.path for source in config.settings.sources] or [one.path for one in finds if one.holds_decisions]
    if root := bank or (None if in_use else folder):
        taken = {one.name or (folder / one.path).name for one in config.settings.sources}
        made.files |= _new_bank(root, folder, name, taken)
        if in_use and all((folder / source).resolve() != root for source in in_use):
            made.notes += [_BESIDE_OTHERS, f"Add {relative_name(root, folder)} to `sources` in {shown(config.file)}."]
    return made


def _new_bank(root: Path, folder: Path, name: str, taken: set[str]) -> dict[str, str]:
    """The files of an empty Bank, named after the portal unless another Source has taken that name."""
    if not root.is_relative_to(folder):
        raise UsageError(f"--bank must be a folder inside {shown(folder)}")
    bank_name = slug(name) or "bank"
    if bank_name in taken:
        bank_name += "-bank"
    missing = (root / path for path in DEFAULT_FOLDERS.values() if not (root / path).exists())
    return {
        relative_name(root / BANK_FILE, folder): render(BANK_FILE, name=bank_name),
        **{relative_name(path / ".gitkeep", folder): "" for path in missing},
    }
