"""Finds the settings and the Sources for one run."""

import glob
import hashlib
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from bankbook.model.finding import VALIDATE_COMMAND, BankbookError, Finding
from bankbook.model.record import RETIRED
from bankbook.settings.config_file import CONFIG_NAMES, read_config
from bankbook.settings.schema import Settings, SourceSettings
from bankbook.system.files import relative_name, shown
from bankbook.text.words import slug

BANK_FILE = "memory-bank.yaml"
CHECKOUTS = ".bankbook/checkouts"


class NothingToReadError(BankbookError):
    """No Sources are named, and none are around the working folder."""


@dataclass(frozen=True)
class SourceSpec:
    """Where one Source is, and the settings that it is read with."""

    path: Path
    settings: SourceSettings = field(default_factory=lambda: SourceSettings(path="."))
    configured: bool = False
    checkout: str | None = None  # the folder that a glob matched, or that `fetch` makes
    accepted_only: bool = False  # by the settings of its own portal

    @property
    def is_from_glob(self) -> bool:
        """Whether a glob matched it. Its settings then serve other folders or files too."""
        return self.checkout is not None and not self.settings.git

    @property
    def is_lost(self) -> bool:
        """Whether its folder is missing, though it is not one that `fetch` makes."""
        return not (self.settings.git or self.path.exists())


class Catalogue(NamedTuple):
    """What one settings file has under `backstage`: paths and globs that are relative to that file."""

    settings_file: Path
    patterns: tuple[str, ...]


@dataclass(frozen=True)
class PortalSettings:
    """A settings file, with the Sources that it names."""

    file: Path
    settings: Settings
    specs: tuple[SourceSpec, ...]
    findings: tuple[Finding, ...] = ()

    @property
    def catalogue(self) -> Catalogue:
        """The Backstage files that it names."""
        return Catalogue(self.file, self.settings.backstage)


@dataclass(frozen=True)
class Project:
    """The Sources and the settings of one run."""

    specs: tuple[SourceSpec, ...]
    settings: Settings = field(default_factory=Settings)
    config_file: Path | None = None
    mkdocs: Mapping[str, Any] = field(default_factory=dict)
    unread: tuple[SourceSpec, ...] = ()  # configured Sources that the command line left out
    borrowed: tuple[Path, ...] = ()  # settings elsewhere that name these Sources
    portals: tuple[PortalSettings, ...] = ()  # those and the working folder's: all that may withhold a Record
    findings: tuple[Finding, ...] = ()  # warnings about the settings files
    catalogues: tuple[Catalogue, ...] = ()  # one for each settings file whose `backstage` counts in this run
    validate_command: str | None = None  # what a user types to have these Sources' findings listed, if anything does

    @property
    def root(self) -> Path:
        """The folder that the settings' paths are relative to."""
        return self.config_file.parent if self.config_file else Path.cwd()

    def overridden(self, *, site_url: str | None = None, accepted_only: bool = False) -> "Project":
        """The project with the command line's options applied over its settings."""
        settings = self.settings.model_copy(update={"accepted_only": True}) if accepted_only else self.settings
        return replace(self, settings=settings, mkdocs={**self.mkdocs, **({"site_url": site_url} if site_url else {})})


def find_project(paths: Sequence[Path] = ()) -> Project:
    """The project for the Sources at `paths`, or else for those that the working folder's settings name."""
    folder = Path.cwd().resolve()
    findings: list[Finding] = []
    config_file, mkdocs, settings = read_config(folder, findings=findings)
    command = " ".join([VALIDATE_COMMAND, *(shlex.quote(shown(path)) for path in paths)])
    project = Project((), settings, config_file, mkdocs, findings=tuple(findings), validate_command=command)
    if not paths:
        return _with_own_settings(replace(project, specs=configured_specs(settings, folder)), folder)
    known = [spec for source in settings.sources for spec in _expand(source, folder)]
    wanted = dict.fromkeys(path.resolve().parent if path.name == BANK_FILE else path.resolve() for path in paths)
    specs = tuple(next((spec for spec in known if spec.path == path), SourceSpec(path)) for path in wanted)
    project = replace(project, specs=specs, unread=tuple(spec for spec in known if spec.path not in wanted))
    if known and not any(spec.configured for spec in specs):
        # Another project's Sources don't get this portal's name and pages. What it withholds stays withheld.
        project = replace(_with_own_settings(project, folder), config_file=None, mkdocs={})
        if any(spec.path.is_relative_to(folder) for spec in specs):
            return project
        # Nor do they get its catalogue, which lists an organisation's repos and teams.
        return replace(project, catalogues=tuple(one for one in project.catalogues if one.settings_file != config_file))
    return _with_own_settings(project, folder)


def _with_own_settings(project: Project, folder: Path) -> Project:
    """Applies the settings of each Source's own portal, so that it publishes no more here than it does there."""
    specs, settings, homes = [], project.settings, {}
    findings = list(project.findings)
    catalogues = [Catalogue(project.config_file, settings.backstage)] if project.config_file else []
    for spec in project.specs:
        if home := _home_of(spec, folder):
            findings += home.findings
            homes[home.file], own = home, home.settings
            there = next((one for one in home.specs if one.path == spec.path), None)
            if spec.configured:
                spec = replace(_held_back_as(there, spec) if there else spec, accepted_only=own.accepted_only)
            else:
                spec = replace(there, configured=False) if there else spec
                catalogues.append(home.catalogue)
                keys = ("status_words", "month_names", "labels")
                words = {key: getattr(own, key) | getattr(settings, key) for key in keys}
                accepted_only = settings.accepted_only or own.accepted_only
                settings = settings.model_copy(update={"accepted_only": accepted_only, **words})
        specs.append(spec)
    portals = list(homes.values())
    if project.config_file:
        portals.append(PortalSettings(project.config_file, project.settings, _specs_if_any(project.settings, folder)))
    return replace(
        project,
        specs=tuple(specs),
        settings=settings,
        borrowed=tuple(homes),
        portals=tuple(portals),
        findings=tuple(dict.fromkeys(findings)),
        catalogues=tuple(dict.fromkeys(catalogues)),
    )


def _held_back_as(there: SourceSpec, here: SourceSpec) -> SourceSpec:
    """This portal's entry for a Source, with the files that its own portal excludes or retires."""
    retired = {path: status for path, status in there.settings.statuses.items() if status in RETIRED}
    held = {"exclude": (*here.settings.exclude, *there.settings.exclude), "statuses": retired | here.settings.statuses}
    return replace(here, settings=here.settings.model_copy(update=held))


def _home_of(spec: SourceSpec, working_folder: Path) -> PortalSettings | None:
    """The nearest settings at or above a Source that name it, a part of it or a folder that holds it."""
    for folder in (spec.path, *spec.path.parents):
        if folder == working_folder and spec.configured:
            return None
        findings: list[Finding] = []
        file, _, settings = read_config(folder, is_trusted=folder == working_folder, findings=findings)
        named = _specs_if_any(settings, folder) if file else ()
        # A Source that its settings have lost may be this one under a new name.
        if file and any(overlap(one.path, spec.path) or (settings.withhold and one.is_lost) for one in named):
            return None if folder == working_folder else PortalSettings(file, settings, named, tuple(findings))
    return None


def _specs_if_any(settings: Settings, folder: Path) -> tuple[SourceSpec, ...]:
    return configured_specs(settings, folder) if settings.sources or bank_around(folder) else ()


def overlap(first: Path, second: Path) -> bool:
    """Whether either path is the other or lies inside it."""
    return first.is_relative_to(second) or second.is_relative_to(first)


def project_of(config_file: Path) -> Project:
    """The project that one settings file describes, whatever the file's name."""
    findings: list[Finding] = []
    _, mkdocs, settings = read_config(config_file.parent, (config_file.name,), findings=findings)
    specs = configured_specs(settings, config_file.parent)
    # `validate` has no option for a settings file, so it can't report on one that `mkdocs -f` names.
    is_the_usual_file = config_file.parent == Path.cwd().resolve() and config_file.name in CONFIG_NAMES
    command = VALIDATE_COMMAND if is_the_usual_file else None
    project = Project(specs, settings, config_file, mkdocs, findings=tuple(findings), validate_command=command)
    return _with_own_settings(project, config_file.parent)


def configured_specs(settings: Settings, folder: Path) -> tuple[SourceSpec, ...]:
    """The Sources that the settings name, or else the Bank that holds the folder."""
    if settings.sources:
        # The first entry to name a folder wins, so one checkout of a glob can have settings of its own.
        specs: dict[Path, SourceSpec] = {}
        for source in sorted(settings.sources, key=lambda source: _is_glob(source, folder)):
            for spec in _expand(source, folder):
                specs.setdefault(spec.path, spec)
        return tuple(specs.values())
    if bank := bank_around(folder):
        return (SourceSpec(bank),)
    raise NothingToReadError(
        f"there is nothing to read: no Sources in {CONFIG_NAMES[0]} here, and no {BANK_FILE} here or above. "
        "Name a Bank or an ADR folder, or start one with `bankbook init`"
    )


def bank_around(path: Path) -> Path | None:
    """The root of the nearest Bank at or above a path."""
    return next((step for step in (path, *path.parents) if (step / BANK_FILE).is_file()), None)


def checkout_folder(source: SourceSettings, root: Path) -> Path:
    """Where `fetch` keeps its checkout of a git Source."""
    address = f"{source.git}\0{source.branch}"
    return root / CHECKOUTS / f"{_checkout_name(source)}-{hashlib.sha256(address.encode()).hexdigest()[:8]}"


def _checkout_name(source: SourceSettings) -> str:
    return slug(str(source.git).rstrip("/").rpartition("/")[2].removesuffix(".git"))


def _is_glob(source: SourceSettings, root: Path) -> bool:
    return is_wild(source.path) and not (root / source.path).exists()


def is_wild(path: str) -> bool:
    """Whether a path, or one step of it, holds a glob's wildcard."""
    return any(mark in path for mark in "*?[")


def _base_of(source: SourceSettings, root: Path) -> Path:
    return checkout_folder(source, root) if source.git else root


def _expand(source: SourceSettings, root: Path) -> Iterator[SourceSpec]:
    """The Sources that one entry of the settings names: several if it is a glob, and otherwise one."""
    base = _base_of(source, root)
    matches = sorted(glob.glob(source.path, root_dir=base, recursive=True)) if _is_glob(source, base) else []  # noqa: PTH207
    if not matches:
        checkout = _checkout_name(source) if source.git else None
        # Path.expanduser would fail on a folder whose own name starts with ~.
        yield SourceSpec((base / os.path.expanduser(source.path)).resolve(), source, True, checkout)  # noqa: PTH111
        return
    parts = Path(source.path).parts
    last_wild = max(place for place, part in enumerate(parts) if is_wild(part))
    suffixes = {".jsonl", Path(source.path).suffix} - {""}
    found = [base / match for match in matches if (base / match).is_dir() or Path(match).suffix in suffixes]
    # A repository without the folder may be a failed checkout, so it is reported rather than passed over.
    tail = parts[last_wild + 1 :]
    for repository in glob.glob(str(Path(*parts[: last_wild + 1], ".git")), root_dir=base) if tail else []:  # noqa: PTH207
        if (expected := (base / repository).parent.joinpath(*tail)) not in found:
            found.append(expected)
    yield from filter(None, (_matched(source, base, path) for path in sorted(found) or [base / source.path]))


def _matched(source: SourceSettings, base: Path, path: Path) -> SourceSpec | None:
    """The Source at a path that its glob matches, unless its entry excludes that checkout."""
    parts = Path(source.path).parts
    wild = [place for place, part in enumerate(parts) if is_wild(part)]
    fixed, tail = base.joinpath(*parts[: wild[0]]), parts[wild[-1] + 1 :]
    matched = path.parents[len(tail) - 1] if tail else path
    checkout = relative_name(Path(os.path.normpath(matched)), Path(os.path.normpath(fixed)))
    return None if checkout in source.exclude else SourceSpec(path.resolve(), source, True, checkout)


def globs_in(settings: Settings, folder: Path) -> dict[Path, SourceSettings]:
    """The entries whose path is a glob, by that glob as an absolute path."""
    bases = ((source, _base_of(source, folder)) for source in reversed(settings.sources))  # the first one wins
    return {Path(os.path.normpath(base / source.path)): source for source, base in bases if _is_glob(source, base)}


def matching_glob(settings: Settings, folder: Path, path: Path) -> SourceSpec | None:
    """The Source that a glob in the settings would make of a path, whether or not anything is there."""
    fitting = (source for pattern, source in globs_in(settings, folder).items() if _fits(path.parts, pattern.parts))
    return next(filter(None, (_matched(source, _base_of(source, folder), path) for source in fitting)), None)


def _fits(steps: tuple[str, ...], pattern: tuple[str, ...]) -> bool:
    """Whether the parts of a path match those of a glob. It doesn't look at the disk."""
    if pattern[:1] == ("**",):
        return any(_fits(steps[skipped:], pattern[1:]) for skipped in range(len(steps) + 1))
    if not (steps and pattern):
        return steps == pattern
    is_hidden = steps[0].startswith(".") and not pattern[0].startswith(".")
    first_fits = steps[0] == pattern[0] or (fnmatch(steps[0], pattern[0]) and not is_hidden)
    return first_fits and _fits(steps[1:], pattern[1:])
