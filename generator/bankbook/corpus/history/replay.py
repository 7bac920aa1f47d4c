"""Reads the Sources at every commit of their main lines, oldest first, with the readers that read today's files."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.history.incremental import IncrementalReader
from bankbook.corpus.history.moved_entries import with_moved_entries
from bankbook.corpus.history.moves import Repository, path_at, within
from bankbook.corpus.history.plan import ReplayPlan, kind_at
from bankbook.corpus.history.raw_history import RawHistory
from bankbook.corpus.history.raw_history_writer import RawHistoryWriter
from bankbook.corpus.history.record_histories import CommitState, RecordTracker, ReplayedCommit
from bankbook.corpus.history.relinking import Changed
from bankbook.corpus.history.scratch_tree import ScratchTree
from bankbook.corpus.history.selection import Selection
from bankbook.corpus.history.source_paths import SourcePathHistory
from bankbook.corpus.history.steps import ReplayStep, StepFinder, kind_may_open, with_blobs
from bankbook.settings.project import Catalogue, Project
from bankbook.settings.schema import Settings
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.backstage.patterns import SUFFIXES
from bankbook.sources.kind import SourceKind
from bankbook.system.files import SourceFile
from bankbook.system.scratch import scratch_folder
from bankbook.system.workers import Workers


def replay(
    plan: ReplayPlan, project: Project, selection: Selection | None, since: dt.date, workers: Workers
) -> RawHistory:
    """Replays the versions that are selected, or else all. Before the day `since`, it notes which files were edited."""
    with scratch_folder() as scratch:
        return _Replay(plan, project, ScratchTree(scratch), workers).run(selection, since)


class _Setup(NamedTuple):
    """What the readers are set up with. They start again whenever it changes."""

    specs: dict[SourcePathHistory, SourceSpec]
    words: Settings


class _Replay:
    """Applies each commit to a scratch copy of the files, reads what it changed, and records the result."""

    def __init__(self, plan: ReplayPlan, project: Project, tree: ScratchTree, workers: Workers) -> None:
        self._plan, self._project, self._tree, self._workers = plan, project, tree, workers
        self._copies = {one: tree.add_repository(one.line.root) for one in plan.repositories}
        self._reached = dict.fromkeys(plan.repositories, -1)  # the number of each one's latest commit
        self._sources_in = {
            one: [source for source in plan.sources if source.repository is one] for one in self._copies
        }
        self._setup: _Setup | None = None
        self._specs: dict[SourcePathHistory, SourceSpec] = {}  # with their paths in the scratch copy
        self._kinds: dict[SourcePathHistory, type[SourceKind]] = {one: one.kind for one in plan.sources if one.kind}
        self._reader = IncrementalReader(workers)
        self._names: dict[str, SourcePathHistory] = {}
        self._unreadable: set[SourcePathHistory] = set()
        self._parsed_ahead: set[SourcePathHistory] = set()
        self._moves: dict[Path, Path] = {}  # where each file that has moved is now
        self._tracker = RecordTracker()
        self._writer = RawHistoryWriter(plan, self._tracker, {copy: one for one, copy in self._copies.items()})

    def run(self, selection: Selection | None, since: dt.date) -> RawHistory:
        """Takes the commits of all repositories in order of time."""
        steps: list[ReplayStep] = []
        for repository, copy in self._copies.items():
            finder = StepFinder(repository, self._sources_in[repository], copy)
            steps += finder.steps(selection, since, self._workers)
        steps.sort(key=lambda step: step.time)
        order = 0
        for batch, blobs in with_blobs(steps):
            self._parsed_ahead.clear()
            for at, step in enumerate(batch):
                order += 1
                self._take(step, blobs, order)
                self._parse_ahead(batch, at + 1, blobs)
        return self._writer.finish()

    def _parse_ahead(self, batch: Sequence[ReplayStep], start: int, blobs: dict[str, bytes]) -> None:
        """Once a Source has been read, has the rest of the batch's versions of its files parsed on all cores."""
        for source in self._names.values():
            if source in self._parsed_ahead or not source.places:
                continue
            self._parsed_ahead.add(source)
            place = self._place_of(source)
            files = [file for step in batch[start:] if step.repository is source.repository for file in step.files]
            own = [file for file in files if within(file.name, place) is not None]
            versions = [SourceFile(file.path, data=blobs[file.blob]) for file in own if file.blob]
            self._reader.parse_ahead(self._specs[source], versions)

    def _take(self, step: ReplayStep, blobs: dict[str, bytes], order: int) -> None:
        """Applies one commit."""
        repository = step.repository
        self._reached[repository] = step.number
        logged = repository.line.commits[step.number]
        commit = ReplayedCommit(order, logged.day if step.time >= 0 else dt.date.min, logged.name, logged.committer)
        may_change_setup = self._may_change_setup(repository, step.number)
        if step.files or may_change_setup:
            self._tree.update({file.path: None if file.blob is None else blobs[file.blob] for file in step.files})
            if step.moves:
                self._moves = {old: step.moves.get(new, new) for old, new in self._moves.items()} | step.moves
            changed: Changed = {}
            if may_change_setup and (setup := self._setup_now()) != self._setup:
                changed = dict.fromkeys(self._tracker.places)
                self._start_again(setup)
            else:
                self._read_changes(step)
            changed |= self._reader.changed_records()
            sources = {source.name: source for source in self._reader.sources}
            state = CommitState(commit, step.moves, sources, self._names, self._reader.errors, self._unreadable)
            self._tracker.take(changed, state)
            self._writer.take(state, self._reader.secrets)
        self._tracker.note_edits(step.edited, commit)

    def _may_change_setup(self, repository: Repository, number: int) -> bool:
        """Whether a commit is the first, changed the settings, or brought, moved or deleted a Source."""
        if self._setup is None or self._plan.settings.changed_in(repository, number):
            return True
        sources = self._sources_in[repository]
        return any(number in (source.deleted_in, *(one.since for one in source.places)) for source in sources)

    def _setup_now(self) -> _Setup:
        settings = self._plan.settings
        then = settings.settings_at(self._reached)
        words = Settings(status_words=then.status_words, month_names=then.month_names, labels=then.labels)
        return _Setup(settings.specs_at(self._reached), words)

    def _place_of(self, source: SourcePathHistory) -> str:
        assert source.repository
        return source.repository.name_of(source.path_after(self._reached[source.repository]))

    def _start_again(self, setup: _Setup) -> None:
        """Reads everything anew. Files that were parsed before are remembered."""
        self._setup = setup
        specs = {
            source: replace(spec, path=self._tree.path_of(spec.path)) if source.repository else spec
            for source, spec in setup.specs.items()
        }
        for source in (one for one in specs if one not in self._kinds):
            if kind := kind_at(specs[source].path):
                self._kinds[source] = kind
        self._specs = specs = {source: spec for source, spec in specs.items() if source in self._kinds}
        project = Project(tuple(specs.values()), setup.words)
        self._reader.start_again(project, {spec.path: self._kinds[one] for one, spec in specs.items()})
        self._names, self._unreadable = {}, set()
        self._parsed_ahead.clear()
        for source in specs:
            self._read_whole(source)
        self._read_catalogue()

    def _read_changes(self, step: ReplayStep) -> None:
        """Reads a commit's changed files, or a whole Source where that is not enough."""
        repository, files = step.repository, step.files
        for source in self._sources_in[repository]:
            if source not in self._specs:
                continue
            place = self._place_of(source)
            own = [file.path for file in files if within(file.name, place) is not None]
            kind = self._kinds[source]
            paths = [path for path in dict.fromkeys(own) if kind_may_open(kind, path.name, source.spec)]
            is_new = any(one.since == self._reached[repository] for one in source.places)
            spec = self._specs[source]
            may_move_an_entry = paths and step.moves and (spec.settings.files or spec.settings.statuses)
            if is_new or may_move_an_entry or (paths and not self._reader.read_files(spec, paths)):
                self._read_whole(source)
        if repository.has_catalogue and any(file.name.lower().endswith(SUFFIXES) for file in files):
            self._read_catalogue()

    def _read_whole(self, source: SourcePathHistory) -> None:
        """Reads a Source from the scratch copy, if it is there and of today's kind.

        Otherwise every page of a repository, from before it became a Bank, would be taken for an ADR.
        """
        spec, is_there = self._specs[source], False
        if not source.repository or source.is_there_after(self._reached[source.repository]):
            is_there = kind_at(spec.path) is self._kinds[source]
        self._reader.read_whole(with_moved_entries(spec, self._moves), is_there=is_there)
        found = self._reader.source_at(spec.path)
        self._names = {name: one for name, one in self._names.items() if one is not source}
        self._unreadable.discard(source)
        if found:
            self._names[found.name] = source
        elif is_there:
            self._unreadable.add(source)

    def _read_catalogue(self) -> None:
        if not any(one.patterns for one in self._project.catalogues):
            return
        files = list(self._plan.unfollowed_catalogue)
        for pattern, repository, places in self._plan.catalogue_places:
            start = repository.line.root / path_at(places, self._reached[repository]) if places else pattern.start
            files += pattern._replace(start=self._tree.path_of(start)).files()
        self._reader.read_catalogue((Catalogue(self._project.catalogues[0].settings_file, tuple(map(str, files))),))
        self._writer.has_catalogue = bool(files)
