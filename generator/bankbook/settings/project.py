"""Finds the settings of one run, with those that its Sources' own portals add."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from bankbook.model.finding import VALIDATE_COMMAND, Finding, error
from bankbook.model.record import RETIRED
from bankbook.settings.config_file import CONFIG_NAMES, read_config
from bankbook.settings.schema import FileSettings, Settings, SourceSettings
from bankbook.settings.source_specs import BANK_FILE, SourceSpec, bank_around, configured_specs, overlap, specs_named_by
from bankbook.system.files import shown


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
    known = [spec for source in settings.sources for spec in specs_named_by(source, folder)]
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
                spec = replace(_with_exclusions_of(there, spec) if there else spec, accepted_only=own.accepted_only)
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
    for portal in portals:
        findings += _repeated_sources(portal)
    return replace(
        project,
        specs=tuple(specs),
        settings=settings,
        borrowed=tuple(homes),
        portals=tuple(portals),
        findings=tuple(dict.fromkeys(findings)),
        catalogues=tuple(dict.fromkeys(catalogues)),
    )


def _repeated_sources(portal: PortalSettings) -> Iterator[Finding]:
    """An error for each entry whose path an earlier one has with other settings, since only that one would be read."""
    first: dict[object, SourceSettings] = {}
    for source in portal.settings.sources:
        place = source.git, source.branch, os.path.realpath(portal.file.parent / source.path)
        if first.setdefault(place, source).model_copy(update={"path": source.path}) != source:
            message = (
                f"{source.path} is listed twice under `sources`, and can be read only once; keep one entry. To give "
                "some documents other Facets, name them under `files`"
            )
            yield error(1, "settings", message).at(shown(portal.file))


def _with_exclusions_of(there: SourceSpec, here: SourceSpec) -> SourceSpec:
    """This portal's entry for a Source, with the files that its own portal excludes or retires."""
    retired = {path: status for path, status in there.settings.statuses.items() if status in RETIRED}
    held = {"exclude": (*here.settings.exclude, *there.settings.exclude), "statuses": retired | here.settings.statuses}
    files = dict(here.settings.files)
    for pattern, entry in there.settings.files.items():
        if entry.status in RETIRED:  # last, so that it wins over this portal's globs
            files[pattern] = files.pop(pattern, FileSettings()).model_copy(update={"status": entry.status})
    held["files"] = files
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
