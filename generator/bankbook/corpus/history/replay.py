"""Reads the Sources at every commit of their main lines, oldest first, with the readers that read today's files."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.assets import ASSET_SUFFIXES
from bankbook.corpus.history.incremental import IncrementalReader
from bankbook.corpus.history.moves import Repository, path_at, within
from bankbook.corpus.history.plan import ReplayPlan
from bankbook.corpus.history.raw_history import RawHistory
from bankbook.corpus.history.raw_history_writer import RawHistoryWriter
from bankbook.corpus.history.record_histories import CommitState, RecordTracker, ReplayedCommit
from bankbook.corpus.history.relinking import Changed
from bankbook.corpus.history.scratch_tree import ScratchTree, is_safe
from bankbook.corpus.history.selection import PLACEHOLDER, PLACEHOLDER_BLOB, Changes, Selection, needed_changes
from bankbook.corpus.history.source_paths import SourcePathHistory
from bankbook.model.source import CONVERTED_SUFFIXES, MARKDOWN_SUFFIXES
from bankbook.settings.project import Catalogue, Project
from bankbook.settings.schema import Settings
from bankbook.settings.source_specs import BANK_FILE, SourceSpec
from bankbook.sources.adr.folder import may_open
from bankbook.sources.adr.kind import AdrFolder
from bankbook.sources.backstage.patterns import SUFFIXES
from bankbook.sources.bank.folder import Bank
from bankbook.sources.kind import SourceKind
from bankbook.sources.kinds import kind_of
from bankbook.sources.register.grid import REGISTER_SUFFIXES
from bankbook.system.files import SourceFile, UnreadableError
from bankbook.system.git_log import read_blobs
from bankbook.system.scratch import scratch_folder
from bankbook.system.workers import Workers

# How many versions of files are fetched and parsed together: enough to share among cores, and few enough to hold.
_BATCH = 5_000
_LIKE_A_REGISTER = 50  # so many documents take about as much memory


def replay(
    plan: ReplayPlan, project: Project, selection: Selection | None, since: dt.date, workers: Workers
) -> RawHistory:
    """Replays the versions that are selected, or else all. Before the day `since`, it notes which files were edited."""
    with scratch_folder() as scratch:
        return _Replay(plan, project, ScratchTree(scratch), workers).run(selection, since)


class _File(NamedTuple):
    """One change to a file in the scratch copy."""

    path: Path
    name: str  # within its repository
    blob: str | None  # None if it is deleted, and empty if only its being there matters


@dataclass
class _Step:
    """One commit that changed something that is followed."""

    repository: Repository
    number: int
    time: int
    files: list[_File] = field(default_factory=list)
    moves: dict[Path, Path] = field(default_factory=dict)
    edited: list[Path] = field(default_factory=list)  # only where the edits themselves are not to be described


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
        self._tracker = RecordTracker()
        self._writer = RawHistoryWriter(plan, self._tracker, {copy: one for one, copy in self._copies.items()})

    def run(self, selection: Selection | None, since: dt.date) -> RawHistory:
        """Takes the commits of all repositories in order of time."""
        steps: list[_Step] = []
        for repository in self._copies:
            steps += self._steps_in(repository, self._needed_in(repository, selection), since)
        steps.sort(key=lambda step: step.time)
        order = 0
        for batch in _in_batches(steps):
            blobs = self._blobs_for(batch)
            self._parsed_ahead.clear()
            for at, step in enumerate(batch):
                order += 1
                self._take(step, blobs, order)
                self._parse_ahead(batch, at + 1, blobs)
        return self._writer.finish()

    def _needed_in(self, repository: Repository, selection: Selection | None) -> Changes:
        if selection is None:
            return repository.changes

        def holds_records(path: str) -> bool:
            if path.lower().endswith((*MARKDOWN_SUFFIXES, *CONVERTED_SUFFIXES)):
                return self._may_be_read(path, repository)
            # Only reading a register shows which of its cells were private.
            is_a_source = any(path == place.path for source in self._sources_in[repository] for place in source.places)
            return is_a_source and not selection.request.needs_words

        def may_state_id(path: str) -> bool:
            return any(kind in (Bank, None) for kind in self._kinds_holding(path, repository))

        return needed_changes(
            repository.line,
            repository.changes,
            selection,
            self._workers,
            holds_records=holds_records,
            may_state_id=may_state_id,
        )

    def _steps_in(self, repository: Repository, needed: Changes, since: dt.date) -> Iterator[_Step]:
        line, copy = repository.line, self._copies[repository]
        for number, changes in needed.items():
            commit = line.commits[number]
            # What a shallow clone starts with had been there for longer, and other repositories may depend on it.
            step = _Step(repository, number, -1 if line.is_shallow and not number else commit.time)
            if commit.day < since:
                step.edited = [copy / change.path for change in repository.changes[number] if change.is_edit]
            for change in changes:
                if not (is_safe(change.path) and is_safe(change.moved_from or change.path)):
                    continue
                if change.moved_from:
                    step.moves[copy / change.moved_from] = copy / change.path
                    step.files.append(_File(copy / change.moved_from, change.moved_from, None))
                if self._may_be_read(change.path, repository):
                    step.files.append(_File(copy / change.path, change.path, change.blob))
                elif change.path.lower().endswith(ASSET_SUFFIXES):
                    step.files.append(_File(copy / change.path, change.path, change.blob and ""))
            yield step

    def _may_be_read(self, path: str, repository: Repository) -> bool:
        name = path.rpartition("/")[2]
        if repository.has_catalogue and name.lower().endswith(SUFFIXES):
            return True
        return any(_may_open(kind, name) for kind in self._kinds_holding(path, repository))

    def _kinds_holding(self, path: str, repository: Repository) -> Iterator[type[SourceKind] | None]:
        """The kind of each Source that has ever been at or above a path. That of a deleted Source is not known."""
        for source in self._sources_in[repository]:
            if any(within(path, place.path) is not None for place in source.places):
                yield source.kind

    def _blobs_for(self, batch: Sequence[_Step]) -> dict[str, bytes]:
        blobs = {"": b"", PLACEHOLDER_BLOB: PLACEHOLDER}
        for repository in dict.fromkeys(step.repository for step in batch):
            files = (file for step in batch if step.repository is repository for file in step.files)
            names = list(dict.fromkeys(file.blob for file in files if file.blob and file.blob not in blobs))
            blobs.update(zip(names, read_blobs(repository.line.root, names), strict=True))
        return blobs

    def _parse_ahead(self, batch: Sequence[_Step], start: int, blobs: dict[str, bytes]) -> None:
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

    def _take(self, step: _Step, blobs: dict[str, bytes], order: int) -> None:
        """Applies one commit."""
        repository = step.repository
        self._reached[repository] = step.number
        logged = repository.line.commits[step.number]
        commit = ReplayedCommit(order, logged.day if step.time >= 0 else dt.date.min, logged.name, logged.committer)
        may_change_setup = self._may_change_setup(repository, step.number)
        if step.files or may_change_setup:
            self._tree.update({file.path: None if file.blob is None else blobs[file.blob] for file in step.files})
            changed: Changed = {}
            if may_change_setup and (setup := self._setup_now()) != self._setup:
                changed = dict.fromkeys(self._tracker.places)
                self._start_again(setup)
            else:
                self._read_changes(repository, step.files)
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
        listings = self._plan.settings
        then = listings.settings_at(self._reached)
        words = Settings(status_words=then.status_words, month_names=then.month_names, labels=then.labels)
        return _Setup(listings.specs_at(self._reached), words)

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
            if kind := _kind_at(specs[source].path):
                self._kinds[source] = kind
        self._specs = specs = {source: spec for source, spec in specs.items() if source in self._kinds}
        project = Project(tuple(specs.values()), setup.words)
        self._reader.start_again(project, {spec.path: self._kinds[one] for one, spec in specs.items()})
        self._names, self._unreadable = {}, set()
        self._parsed_ahead.clear()
        for source in specs:
            self._read_whole(source)
        self._read_catalogue()

    def _read_changes(self, repository: Repository, files: Sequence[_File]) -> None:
        """Reads a commit's changed files, or a whole Source where that is not enough."""
        for source in self._sources_in[repository]:
            if source not in self._specs:
                continue
            place = self._place_of(source)
            own = [file.path for file in files if within(file.name, place) is not None]
            paths = [path for path in dict.fromkeys(own) if _may_open(self._kinds[source], path.name)]
            is_new = any(one.since == self._reached[repository] for one in source.places)
            if is_new or (paths and not self._reader.read_files(self._specs[source], paths)):
                self._read_whole(source)
        if repository.has_catalogue and any(file.name.lower().endswith(SUFFIXES) for file in files):
            self._read_catalogue()

    def _read_whole(self, source: SourcePathHistory) -> None:
        """Reads a Source from the scratch copy, if it is there and of today's kind.

        Otherwise every page of a repository, from before it became a Bank, would be taken for an ADR.
        """
        spec, is_there = self._specs[source], False
        if not source.repository or source.is_there_after(self._reached[source.repository]):
            is_there = _kind_at(spec.path) is self._kinds[source]
        self._reader.read_whole(spec, is_there=is_there)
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


def _may_open(kind: type[SourceKind] | None, name: str) -> bool:
    """Whether a kind may open a file of this name. A folder may be a whole repository, so no others are fetched."""
    if kind is Bank:
        return name == BANK_FILE or name.lower().endswith(".md")
    return kind is not AdrFolder or may_open(name)


def _kind_at(path: Path) -> type[SourceKind] | None:
    try:
        kind = kind_of(path) if path.exists() else None
    except UnreadableError:
        return None
    return kind if kind and kind.traits.holds_records else None


def _in_batches(steps: Sequence[_Step]) -> Iterator[list[_Step]]:
    batch: list[_Step] = []
    size = 0
    for step in steps:
        batch.append(step)
        for file in step.files:
            size += _LIKE_A_REGISTER if file.name.lower().endswith(REGISTER_SUFFIXES) else 1
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    yield batch
