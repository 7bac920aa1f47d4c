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
from bankbook.sources.kinds import kind_named
from bankbook.system import git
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

    def __init__(self, project: Project, corpus: Corpus) -> None:
        self.without_history: dict[str, NoHistory] = {}  # by a Source's name
        self.sources: list[SourcePathHistory] = []
        self.catalogue_places: list[CataloguePlace] = []
        self.unfollowed_catalogue: list[Path] = []
        self._opened: dict[Path, Repository | NoHistory] = {}
        for name, described in corpus.catalog.sources.items():
            if described.traits.holds_records:
                spec = corpus.specs[name]
                self.sources.append(SourcePathHistory(name, spec, kind_named(described.kind)))
        for source in self.sources:
            source.repository = self._repository_of(source.spec.path, source.name)
        follow_sources(self.sources)
        file = project.config_file
        self.settings = SettingsHistory(project, self._repository_of(file, None) if file else None, self.sources)
        self.sources += self.settings.deleted
        self._add_catalogue(project, corpus)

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
                self._opened[root] = NoHistory(
                    "git can't list its commits; commit it, or mend the repository", f"git said: {cause}"
                )
        opened = self._opened[root] if root else _NO_GIT
        if root and root != path and git.ask(root, "check-ignore", "--", str(path)):
            opened = _IGNORED
        if isinstance(opened, NoHistory) and name:
            self.without_history[name] = opened
        return None if isinstance(opened, NoHistory) else opened

    def _add_catalogue(self, project: Project, corpus: Corpus) -> None:
        named = patterns_of(project.catalogues)
        for pattern in named:
            holders = {file: self._repository_of(file, CATALOGUE) for file in pattern.files()}
            self.unfollowed_catalogue += (file for file, repository in holders.items() if not repository)
            for repository in dict.fromkeys(filter(None, holders.values())):
                self._follow_pattern(pattern, repository)
        # A Location can name any YAML file of its repository.
        located = {git.repository_root(file) for file in files_of(set(corpus.catalogue_patterns) - set(named))}
        for repository in (one for one in self.repositories if one.line.root in located):
            repository.watch([":(glob)**/*.y*ml"])

    def _follow_pattern(self, pattern: FilePattern, repository: Repository) -> None:
        repository.has_catalogue = True
        places: list[PathSince] = []
        if pattern.start.is_relative_to(repository.line.root):
            start = repository.name_of(pattern.start)
            repository.watch([_pathspec_of(pattern, start)])
            places = earlier_paths(repository, start, repository.changes, lambda path: path.endswith(SUFFIXES))
        repository.watch([_pathspec_of(pattern, one.path) for one in places] or [_pathspec_of(pattern, "")])
        self.catalogue_places.append(CataloguePlace(pattern, repository, places))


def _pathspec_of(pattern: FilePattern, start: str) -> str:
    """A pathspec for every file that a pattern may name, and few others, if the pattern starts at `start`."""
    if start and not pattern.steps and not pattern.start.is_dir():
        return literal(start)
    last = pattern.steps[-1] if pattern.steps else ""
    name = last if last.endswith("ml") else "*.y*ml" if start and "*" in last else "catalog-info.y*ml"
    return ":(glob)" + posixpath.join(glob.escape(start), "**", name)
