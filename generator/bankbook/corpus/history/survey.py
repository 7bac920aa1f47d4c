"""Works out what a replay must follow: which repositories, which places in them, and under which settings."""

import glob
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.history.moves import Sign, Whereabouts, follow
from bankbook.corpus.history.old_settings import OldSettings, old_settings, publishing_no_more
from bankbook.model.source import CONVERTED_SUFFIXES, MARKDOWN_SUFFIXES, Source
from bankbook.settings.project import BANK_FILE, Project, SourceSpec
from bankbook.sources.backstage.patterns import SUFFIXES, FilePattern, files_of, patterns_of
from bankbook.sources.kind import SourceKind
from bankbook.sources.kinds import kind_of
from bankbook.system import git
from bankbook.system.git_log import FileChange, GitError, MainLine, changes_in, literal, main_line

CATALOGUE = "the Backstage catalogue"
_NO_GIT = "it is not in a git repository; commit it to one, or leave it out of the settings"
_IGNORED = "git ignores it; commit it, or leave it out of the settings"


class Today(NamedTuple):
    """What was read from the working files, as far as history needs it."""

    project: Project
    sources: Sequence[Source]
    specs: Mapping[str, SourceSpec]  # by a Source's name
    catalogue_patterns: Sequence[FilePattern]


@dataclass(eq=False)
class Repository:
    """A repository that holds something to follow."""

    line: MainLine
    pathspecs: dict[str, None] = field(default_factory=dict)
    changes: dict[int, list[FileChange]] = field(default_factory=dict)  # by a commit's number
    has_catalogue: bool = False

    def watch(self, pathspecs: Sequence[str]) -> None:
        """Has `changes` cover these paths too. All are read together, so that a move between two is seen as one."""
        if not self.pathspecs.keys() >= set(pathspecs):
            self.pathspecs |= dict.fromkeys(pathspecs)
            self.changes = changes_in(self.line, range(len(self.line.commits)), list(self.pathspecs))

    def name_of(self, path: Path) -> str:
        """A path as git writes it."""
        return "" if path == self.line.root else path.relative_to(self.line.root).as_posix()


@dataclass(eq=False)
class Trail:
    """One Source through time. Without a repository, it is taken as it is today."""

    name: str
    spec: SourceSpec
    kind: type[SourceKind] | None  # None for one that has since been deleted
    repository: Repository | None = None
    places: list[Whereabouts] = field(default_factory=list)
    # Its entry in each of the Survey's settings, or None where that didn't list it.
    entries: list[SourceSpec | None] = field(default_factory=list)


class CataloguePlace(NamedTuple):
    """Where one pattern under `backstage` starts in one repository."""

    pattern: FilePattern
    repository: Repository
    places: list[Whereabouts]  # empty if it starts above the repository


class Survey:
    """All that a replay follows, and why anything can't be followed."""

    def __init__(self, today: Today) -> None:
        self.troubles: dict[str, str] = {}  # by a Source's name
        self.trails: list[Trail] = []
        self.catalogue_places: list[CataloguePlace] = []
        self.unfollowed_catalogue: list[Path] = []
        self.settings: list[OldSettings] = []
        self.settings_repository: Repository | None = None
        self._opened: dict[Path, Repository | str] = {}
        for source in (one for one in today.sources if one.traits.holds_records):
            spec = today.specs[source.name]
            self.trails.append(Trail(source.name, spec, kind_of(spec.path)))
        for trail in self.trails:
            trail.repository = self._repository_of(trail.spec.path, trail.name)
        self._follow_trails(self.trails)
        self._add_settings(today.project)
        self._add_catalogue(today)

    @property
    def repositories(self) -> list[Repository]:
        """Those in which something is followed."""
        return [one for one in self._opened.values() if isinstance(one, Repository) and one.pathspecs]

    def _repository_of(self, path: Path, name: str | None) -> Repository | None:
        """The repository that holds a path. If there is none to read, the reason is noted under `name`."""
        root = git.repository_root(path)
        if root and root not in self._opened:
            try:
                self._opened[root] = Repository(main_line(root))
            except GitError as cause:
                self._opened[root] = f"git can't list its commits ({cause}); commit it, or mend the repository"
        opened = self._opened[root] if root else _NO_GIT
        if root and root != path and git.ask(root, "check-ignore", "--", str(path)):
            opened = _IGNORED
        if isinstance(opened, str) and name:
            self.troubles[name] = opened
        return None if isinstance(opened, str) else opened

    def _follow_trails(self, trails: list[Trail]) -> None:
        for repository in dict.fromkeys(one.repository for one in trails if one.repository):
            here = [(one, repository.name_of(one.spec.path)) for one in trails if one.repository is repository]
            repository.watch([literal(place) for _, place in here])
            for trail, place in here:
                trail.places = follow(repository.line, place, repository.changes, _sign_of(trail.spec.path))
            repository.watch([literal(one.path) for trail, _ in here for one in trail.places])

    def _add_settings(self, project: Project) -> None:
        file = project.config_file
        repository = self._repository_of(file, None) if file and any(one.configured for one in project.specs) else None
        self.settings = list(old_settings(repository.line, file)) if file and repository else []
        if not (file and repository and self.settings):
            return
        self.settings_repository = repository
        repository.watch([literal(repository.name_of(file))])
        deleted = [] if project.unread else list(self._deleted_sources(repository))
        self._follow_trails(deleted)
        self.trails += (one for one in deleted if one.places)
        for trail in self.trails:
            entries = (next(filter(None, map(one.specs.get, _paths_of(trail))), None) for one in self.settings)
            trail.entries = [
                entry and replace(entry, settings=publishing_no_more(entry.settings, trail.spec.settings))
                for entry in entries
            ]

    def _deleted_sources(self, repository: Repository) -> Iterator[Trail]:
        """Those that earlier settings name and that are gone. One that is still there was taken out on purpose."""
        for spec in self.delisted():
            if git.repository_root(spec.path) == repository.line.root and not (spec.settings.git or spec.path.exists()):
                yield Trail(repository.name_of(spec.path), spec, None, repository)

    def delisted(self) -> list[SourceSpec]:
        """The latest entry of each Source that earlier settings name and that is not followed."""
        followed = {path for trail in self.trails for path in _paths_of(trail)}
        latest = {path: spec for one in self.settings for path, spec in one.specs.items()}
        return [spec for path, spec in latest.items() if path not in followed]

    def _add_catalogue(self, today: Today) -> None:
        named = patterns_of(today.project.catalogues)
        for pattern in named:
            holders = {file: self._repository_of(file, CATALOGUE) for file in pattern.files()}
            self.unfollowed_catalogue += (file for file, repository in holders.items() if not repository)
            for repository in dict.fromkeys(filter(None, holders.values())):
                self._follow_pattern(pattern, repository)
        # A Location can name any YAML file of its repository.
        located = {git.repository_root(file) for file in files_of(set(today.catalogue_patterns) - set(named))}
        for repository in (one for one in self.repositories if one.line.root in located):
            repository.watch([":(glob)**/*.y*ml"])

    def _follow_pattern(self, pattern: FilePattern, repository: Repository) -> None:
        repository.has_catalogue = True
        places: list[Whereabouts] = []
        if pattern.start.is_relative_to(repository.line.root):
            start = repository.name_of(pattern.start)
            repository.watch([_pathspec_of(pattern, start)])
            places = follow(repository.line, start, repository.changes, lambda path: path.endswith(SUFFIXES))
        repository.watch([_pathspec_of(pattern, one.path) for one in places] or [_pathspec_of(pattern, "")])
        self.catalogue_places.append(CataloguePlace(pattern, repository, places))


def _paths_of(trail: Trail) -> list[Path]:
    """Every place that a Source has had, today's first."""
    root = trail.repository.line.root if trail.repository else Path()
    return [trail.spec.path, *(root / one.path for one in reversed(trail.places))]


def _sign_of(place: Path) -> Sign:
    """A Bank is where its settings file is. Any other folder is where its documents are, but for a README."""
    if (place / BANK_FILE).is_file():
        return lambda path: path == BANK_FILE

    def is_document(path: str) -> bool:
        stem, suffix = posixpath.splitext(path.lower())
        return suffix in (*MARKDOWN_SUFFIXES, *CONVERTED_SUFFIXES) and stem not in ("readme", "index")

    return is_document


def _pathspec_of(pattern: FilePattern, start: str) -> str:
    """A pathspec for every file that a pattern may name, and few others, if the pattern starts at `start`."""
    if start and not pattern.steps and not pattern.start.is_dir():
        return literal(start)
    last = pattern.steps[-1] if pattern.steps else ""
    name = last if last.endswith("ml") else "*.y*ml" if start and "*" in last else "catalog-info.y*ml"
    return ":(glob)" + posixpath.join(glob.escape(start), "**", name)
