"""Works out what a replay must follow: which repositories, which places in them, and under which settings."""

import glob
import posixpath
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.history.moves import PathSince, Repository, earlier_paths
from bankbook.corpus.history.settings_history import SettingsHistory
from bankbook.corpus.history.source_paths import SourcePathHistory, follow_sources
from bankbook.corpus.load import Corpus
from bankbook.settings.project import Project
from bankbook.sources.backstage.patterns import SUFFIXES, FilePattern, files_of, patterns_of
from bankbook.sources.kind import SourceKind
from bankbook.sources.kinds import kind_of
from bankbook.sources.register.grid import LOCK_PREFIXES
from bankbook.system import git
from bankbook.system.files import UnreadableError
from bankbook.system.git import GitError
from bankbook.system.git_log import literal, main_line

CATALOGUE = "the Backstage catalogue"


class NoHistory(NamedTuple):
    """Why something has no history."""

    why: str
    detail: str = ""  # git's own words, which may name a path


_NO_GIT = NoHistory("it is not in a git repository; commit it to one, or leave it out of the settings")
_IGNORED = NoHistory("git ignores it; commit it, or leave it out of the settings")


class CataloguePlace(NamedTuple):
    """Where one pattern under `backstage` starts in one repository."""

    pattern: FilePattern
    repository: Repository
    places: list[PathSince]  # empty if it starts above the repository


class ReplayPlan:
    """All that a replay follows, and why anything can't be followed."""

    def __init__(self, project: Project) -> None:
        """It needs no Corpus until `complete`, so git can be asked while the Sources are read."""
        self.sources: list[SourcePathHistory] = []
        self.catalogue_places: list[CataloguePlace] = []
        self.unfollowed_catalogue: list[Path] = []
        self._without_history: dict[SourcePathHistory | None, NoHistory] = {}  # None stands for the catalogue
        self._opened: dict[Path, Repository | NoHistory] = {}
        for spec in project.specs:
            kind = kind_at(spec.path)
            if kind and not spec.path.name.startswith(LOCK_PREFIXES):
                source = SourcePathHistory(spec.path.name, spec, kind)
                source.repository = self._repository_for(spec.path, source)
                self.sources.append(source)
        follow_sources(self.sources)
        home = self._open(project.config_file) if project.config_file else None
        self.settings = SettingsHistory(project, home if isinstance(home, Repository) else None, self.sources)
        self.sources += self.settings.deleted
        self._patterns = patterns_of(project.catalogues)
        for pattern in self._patterns:
            holders = {file: self._repository_for(file, None) for file in pattern.files()}
            self.unfollowed_catalogue += (file for file, repository in holders.items() if not repository)
            for repository in dict.fromkeys(filter(None, holders.values())):
                self._follow_pattern(pattern, repository)

    def complete(self, corpus: Corpus) -> None:
        """Takes from the Corpus its Sources' names, and the files that its catalogue's Locations name."""
        names = {
            spec.path: name for name, spec in corpus.specs.items() if corpus.catalog.sources[name].traits.holds_records
        }
        for source in self.sources:
            source.name = names.get(source.spec.path, source.name)
        # A Location can name any YAML file of its repository.
        located = {git.repository_root(file) for file in files_of(set(corpus.catalogue_patterns) - set(self._patterns))}
        for repository in self.repositories:
            if repository.line.root in located:
                repository.watch([":(glob)**/*.y*ml"])

    @property
    def without_history(self) -> dict[str, NoHistory]:
        """Why each Source that has no history has none, by its name."""
        return {source.name if source else CATALOGUE: why for source, why in self._without_history.items()}

    @property
    def repositories(self) -> list[Repository]:
        """Those in which something is followed."""
        return [one for one in self._opened.values() if isinstance(one, Repository) and one.pathspecs]

    def _repository_for(self, path: Path, source: SourcePathHistory | None) -> Repository | None:
        """The repository that holds a Source, or a catalogue's file. If there is none to read, the reason is noted."""
        opened = self._open(path)
        if isinstance(opened, Repository):
            return opened
        self._without_history[source] = opened
        return None

    def _open(self, path: Path) -> Repository | NoHistory:
        root = git.repository_root(path)
        if root is None:
            return _NO_GIT
        if root != path and git.ask(root, "check-ignore", "--", str(path)):
            return _IGNORED
        if root not in self._opened:
            try:
                self._opened[root] = Repository(main_line(root))
            except GitError as cause:
                why = "git can't list its commits; commit it, or mend the repository"
                self._opened[root] = NoHistory(why, f"git said: {cause}")
        return self._opened[root]

    def _follow_pattern(self, pattern: FilePattern, repository: Repository) -> None:
        repository.has_catalogue = True
        places: list[PathSince] = []
        if pattern.start.is_relative_to(repository.line.root):
            start = repository.name_of(pattern.start)
            repository.watch([_pathspec_of(pattern, start)])
            places = earlier_paths(repository, start, repository.changes, lambda path: path.endswith(SUFFIXES))
        repository.watch([_pathspec_of(pattern, one.path) for one in places] or [_pathspec_of(pattern, "")])
        self.catalogue_places.append(CataloguePlace(pattern, repository, places))


def kind_at(path: Path) -> type[SourceKind] | None:
    """The kind of the Source of Records at a path, if there is one."""
    try:
        kind = kind_of(path) if path.exists() else None
    except UnreadableError:
        return None
    return kind if kind and kind.traits.holds_records else None


def _pathspec_of(pattern: FilePattern, start: str) -> str:
    """A pathspec for every file that a pattern may name, and few others, if the pattern starts at `start`."""
    if start and not pattern.steps and not pattern.start.is_dir():
        return literal(start)
    last = pattern.steps[-1] if pattern.steps else ""
    name = last if last.endswith("ml") else "*.y*ml" if start and "*" in last else "catalog-info.y*ml"
    return ":(glob)" + posixpath.join(glob.escape(start), "**", name)
