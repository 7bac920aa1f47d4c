"""Everything that a site is built from, and whether any of it has changed since."""

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from bankbook.corpus.assets import ASSET_SUFFIXES
from bankbook.corpus.load import Corpus
from bankbook.outputs.portal.own_pages import named_folders
from bankbook.settings.config_file import inherited_files
from bankbook.settings.project import Project
from bankbook.settings.source_specs import globs_in
from bankbook.sources.backstage.patterns import FilePattern, pattern_of, patterns_of, places_to_watch
from bankbook.sources.gather import inputs_of
from bankbook.sources.locator import SCHEME, linked_path
from bankbook.system.clock import today
from bankbook.system.files import fingerprint
from bankbook.system.watcher import wait_until


class _Input(Protocol):
    def state(self) -> object:
        """A value that differs once the input does."""

    def places(self) -> list[Path]:
        """Where a write may change it."""


@dataclass(frozen=True)
class _Day:
    def state(self) -> object:
        return today()

    def places(self) -> list[Path]:
        return []


@dataclass(frozen=True)
class _File:
    path: Path

    def state(self) -> object:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def places(self) -> list[Path]:
        return [self.path]


@dataclass(frozen=True)
class _Tree:
    """A file, or a folder with all that it holds. An empty folder differs from a missing one."""

    path: Path
    with_hidden: bool = False

    def state(self) -> object:
        marks = fingerprint([self.path], with_hidden=self.with_hidden)
        return marks if marks else os.path.lexists(self.path)

    def places(self) -> list[Path]:
        return [self.path]


@dataclass(frozen=True)
class _CatalogueFiles:
    pattern: FilePattern
    root: Path

    def state(self) -> object:
        return fingerprint(self.pattern.files())

    def places(self) -> list[Path]:
        return places_to_watch([self.pattern], self.root)


@dataclass(frozen=True)
class _SourceGlob:
    """Which Sources a glob matches. Each is an input of its own."""

    pattern: Path
    root: Path

    def state(self) -> object:
        start, steps = pattern_of(str(self.pattern), self.root)
        return set(glob.glob(str(Path(*steps)), root_dir=start, recursive=True))  # noqa: PTH207

    def places(self) -> list[Path]:
        start = pattern_of(str(self.pattern), self.root).start
        return [] if self.root.is_relative_to(start) else [start]  # a whole project is left to the regular look


class Inputs:
    """What a build reads, or would read if it were there.

    A build learns of its inputs as it goes, and notes each one before reading it, so that no edit is missed.
    """

    def __init__(self, folder: Path, settings_files: Iterable[Path]) -> None:
        self._folder, self._settings_files = folder, list(settings_files)
        self._states: dict[_Input, object] = {}
        self._noted: set[_Input] = set()
        self._engine_inputs: list[_Input] = []

    def begin(self) -> None:
        """Starts a build. The previous inputs are watched too, until a build succeeds."""
        self._states, self._noted = {one: one.state() for one in self._states.copy()}, set()
        self._note(_Day())
        self._note_settings(self._settings_files)

    def end(self) -> None:
        """Ends a build that went well, and forgets what it didn't need."""
        self._states = {one: self._states[one] for one in self._noted}

    def note_project(self, project: Project) -> None:
        """Notes the Sources, and the files and folders that the settings name."""
        self._note_settings(project.borrowed)
        self._note(*(_SourceGlob(pattern, project.root) for pattern in globs_in(project.settings, project.root)))
        self._note(*map(_Tree, inputs_of(project.specs)))
        self._note(*(_Tree(folder, with_hidden=True) for folder in named_folders(project)))
        self._note(*(_CatalogueFiles(pattern, self._folder) for pattern in patterns_of(project.catalogues)))
        self._engine_inputs = [_Tree(path) for path in _named_for_the_engine(project)]
        self._note(*self._engine_inputs)

    def note_corpus(self, corpus: Corpus) -> None:
        """Notes the files that the Sources led to, which may lie outside them."""
        self._note(*(_CatalogueFiles(pattern, self._folder) for pattern in corpus.catalogue_patterns))
        for entry in corpus.entries.values():
            for href, *_ in entry.body.references:
                if not SCHEME.match(href) and (path := linked_path(entry, href)).suffix.lower() in ASSET_SUFFIXES:
                    self.note_file(path)

    def note_file(self, path: Path) -> None:
        """Notes one file, which need not exist."""
        if "\0" not in str(path):
            self._note(_File(path.absolute()))

    def engine_state(self) -> object:
        """A value that differs once a file does that only MkDocs reads, such as a hook."""
        return [self._states[one] for one in self._engine_inputs]

    def has_changed(self) -> bool:
        """Whether anything differs from when the last build noted it."""
        return any(one.state() != state for one, state in self._states.copy().items())

    def places(self) -> set[Path]:
        """The few files and folders to watch. The system allows only so many."""
        places = {place for one in self._states.copy() for place in one.places()}
        return {place for place in places if places.isdisjoint(place.parents)}

    def wait_for_change(self) -> None:
        """Returns once the files or the day differ from those of the last build."""
        wait_until(self.has_changed, self.places())

    def _note(self, *inputs: _Input) -> None:
        self._noted.update(inputs)
        self._states.update({one: one.state() for one in inputs if one not in self._states})

    def _note_settings(self, files: Iterable[Path]) -> None:
        for file in files:
            self._note(_File(file))
            self._note(*map(_File, inherited_files(file)))


def _named_for_the_engine(project: Project) -> Iterator[Path]:
    for key in ("hooks", "watch"):
        if isinstance(paths := project.mkdocs.get(key), list):
            yield from (Path(os.path.normpath(project.root / str(path))) for path in paths)
