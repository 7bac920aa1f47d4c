"""Works out what a replay must follow: which repositories, which places in them, and under which settings."""

import glob
import posixpath
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.history.listings import Listings
from bankbook.corpus.history.moves import Whereabouts, follow
from bankbook.corpus.history.trails import Repository, Trail, follow_trails
from bankbook.corpus.load import Corpus
from bankbook.settings.project import Project
from bankbook.sources.backstage.patterns import SUFFIXES, FilePattern, files_of, patterns_of
from bankbook.sources.kinds import kind_of
from bankbook.system import git
from bankbook.system.git import GitError
from bankbook.system.git_log import literal, main_line

CATALOGUE = "the Backstage catalogue"


class Trouble(NamedTuple):
    """Why something has no history."""

    why: str
    detail: str = ""  # git's own words, which may name a path


_NO_GIT = Trouble("it is not in a git repository; commit it to one, or leave it out of the settings")
_IGNORED = Trouble("git ignores it; commit it, or leave it out of the settings")


class CataloguePlace(NamedTuple):
    """Where one pattern under `backstage` starts in one repository."""

    pattern: FilePattern
    repository: Repository
    places: list[Whereabouts]  # empty if it starts above the repository


class Survey:
    """All that a replay follows, and why anything can't be followed."""

    def __init__(self, project: Project, corpus: Corpus) -> None:
        self.troubles: dict[str, Trouble] = {}  # by a Source's name
        self.trails: list[Trail] = []
        self.catalogue_places: list[CataloguePlace] = []
        self.unfollowed_catalogue: list[Path] = []
        self._opened: dict[Path, Repository | Trouble] = {}
        for source in (one for one in corpus.catalog.sources.values() if one.traits.holds_records):
            spec = corpus.specs[source.name]
            self.trails.append(Trail(source.name, spec, kind_of(spec.path)))
        for trail in self.trails:
            trail.repository = self._repository_of(trail.spec.path, trail.name)
        follow_trails(self.trails)
        file = project.config_file
        self.listings = Listings(project, self._repository_of(file, None) if file else None, self.trails)
        self.trails += self.listings.deleted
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
                self._opened[root] = Trouble(
                    "git can't list its commits; commit it, or mend the repository", f"git said: {cause}"
                )
        opened = self._opened[root] if root else _NO_GIT
        if root and root != path and git.ask(root, "check-ignore", "--", str(path)):
            opened = _IGNORED
        if isinstance(opened, Trouble) and name:
            self.troubles[name] = opened
        return None if isinstance(opened, Trouble) else opened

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
        places: list[Whereabouts] = []
        if pattern.start.is_relative_to(repository.line.root):
            start = repository.name_of(pattern.start)
            repository.watch([_pathspec_of(pattern, start)])
            places = follow(repository.line, start, repository.changes, lambda path: path.endswith(SUFFIXES))
        repository.watch([_pathspec_of(pattern, one.path) for one in places] or [_pathspec_of(pattern, "")])
        self.catalogue_places.append(CataloguePlace(pattern, repository, places))


def _pathspec_of(pattern: FilePattern, start: str) -> str:
    """A pathspec for every file that a pattern may name, and few others, if the pattern starts at `start`."""
    if start and not pattern.steps and not pattern.start.is_dir():
        return literal(start)
    last = pattern.steps[-1] if pattern.steps else ""
    name = last if last.endswith("ml") else "*.y*ml" if start and "*" in last else "catalog-info.y*ml"
    return ":(glob)" + posixpath.join(glob.escape(start), "**", name)
