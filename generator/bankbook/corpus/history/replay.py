"""Reads the Sources at every commit of their main lines, oldest first, with the readers that read today's files."""

import datetime as dt
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.assets import ASSET_SUFFIXES
from bankbook.corpus.history.lives import Lives, Moment, Scene
from bankbook.corpus.history.mirror import Mirror, is_safe
from bankbook.corpus.history.moves import path_at, within
from bankbook.corpus.history.past import Past
from bankbook.corpus.history.recorder import Recorder
from bankbook.corpus.history.survey import Survey, Today
from bankbook.corpus.history.trails import Repository, Trail
from bankbook.model.finding import DEBUG_VARIABLE, BankbookError, unexpected
from bankbook.settings.project import Catalogue, Project
from bankbook.settings.schema import Settings
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.backstage.patterns import SUFFIXES, files_of
from bankbook.sources.follower import Changed, Follower
from bankbook.sources.kind import SourceKind
from bankbook.sources.kinds import kind_of
from bankbook.system import git
from bankbook.system.files import UnreadableError, fingerprint
from bankbook.system.git import GitError
from bankbook.system.git_log import read_blobs
from bankbook.system.scratch import scratch_folder
from bankbook.system.workers import Workers

# How many versions of files are fetched and parsed together: enough to share among cores, and few enough to hold.
_BATCH = 5_000


def replay(today: Today, workers: Workers) -> Past:
    """All that git knows of these Sources. The workers keep it until a commit is made or the settings change."""
    project = today.project
    places = [*(spec.path for spec in today.specs.values()), *files_of(today.catalogue_patterns), project.root]
    roots = {place: git.repository_root(place) for place in places}
    heads = {
        root: git.ask(root, "rev-parse", "HEAD", "--is-shallow-repository") for root in set(roots.values()) if root
    }
    outside_git = fingerprint(place for place in places[:-1] if not roots[place]) if heads else None
    inputs = heads, outside_git, dict(today.specs), project.settings, project.catalogues
    return workers.unless_done("replay", inputs, lambda: _replay(today, workers.never_forgetting()))


def _replay(today: Today, workers: Workers) -> Past:
    try:
        with git.assuming_no_change(), scratch_folder() as scratch:
            return _Replay(Survey(today), today.project, Mirror(scratch), workers).run()
    except GitError as cause:
        return Past.unknown("git can't read the history; make a full clone, with no --filter.", f"git said: {cause}")
    except (OSError, UnreadableError) as cause:  # such as a name that this system can't hold
        return Past.unknown("The files of earlier commits can't be copied to a temporary folder.", str(cause))
    except Exception as failure:  # nobody can mend a past commit, so none may stop today's files from building
        if isinstance(failure, BankbookError | MemoryError) or os.environ.get(DEBUG_VARIABLE):
            raise
        return Past.unknown("Bankbook failed on an earlier commit.", unexpected(failure))


class _File(NamedTuple):
    """One change to a file in the mirror."""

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


class _Setup(NamedTuple):
    """What the readers are set up with. They start again whenever it changes."""

    specs: dict[Trail, SourceSpec]
    words: Settings


class _Replay:
    """Applies each commit to the mirror, has the readers follow it, and passes what changed to Lives and Recorder."""

    def __init__(self, survey: Survey, project: Project, mirror: Mirror, workers: Workers) -> None:
        self._survey, self._project, self._mirror, self._workers = survey, project, mirror, workers
        self._copies = {one: mirror.add_repository(one.line.root) for one in survey.repositories}
        self._reached = dict.fromkeys(survey.repositories, -1)  # the number of each one's latest commit
        self._trails_in = {one: [trail for trail in survey.trails if trail.repository is one] for one in self._copies}
        self._setup: _Setup | None = None
        self._specs: dict[Trail, SourceSpec] = {}  # with their paths in the mirror
        self._kinds: dict[Trail, type[SourceKind]] = {one: one.kind for one in survey.trails if one.kind}
        self._follower: Follower | None = None
        self._names: dict[str, Trail] = {}
        self._unreadable: set[Trail] = set()
        self._parsed_ahead: set[Trail] = set()
        self._lives = Lives()
        self._recorder = Recorder(survey, self._lives, {copy: one for one, copy in self._copies.items()})

    def run(self) -> Past:
        """Takes the commits of all repositories in order of time."""
        steps = sorted((step for one in self._copies for step in self._steps_in(one)), key=lambda step: step.time)
        order = 0
        for batch in _in_batches(steps):
            blobs = self._blobs_for(batch)
            self._parsed_ahead.clear()
            for at, step in enumerate(batch):
                order += 1
                self._take(step, blobs, order)
                self._parse_ahead(batch, at + 1, blobs)
        return self._recorder.finish()

    def _steps_in(self, repository: Repository) -> Iterator[_Step]:
        line, copy = repository.line, self._copies[repository]
        for number, changes in repository.changes.items():
            # What a shallow clone starts with had been there for longer, and other repositories may depend on it.
            step = _Step(repository, number, -1 if line.is_shallow and not number else line.commits[number].time)
            for change in (one for one in changes if is_safe(one.path) and is_safe(one.moved_from or one.path)):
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
        trails = self._trails_in[repository]
        holders = (one for one in trails if any(within(path, place.path) is not None for place in one.places))
        return any(one.kind is None or one.kind.may_read(name) for one in holders)

    def _blobs_for(self, batch: Sequence[_Step]) -> dict[str, bytes]:
        blobs = {"": b""}
        for repository in dict.fromkeys(step.repository for step in batch):
            files = (file for step in batch if step.repository is repository for file in step.files)
            names = list(dict.fromkeys(file.blob for file in files if file.blob))
            blobs.update(zip(names, read_blobs(repository.line.root, names), strict=True))
        return blobs

    def _parse_ahead(self, batch: Sequence[_Step], start: int, blobs: dict[str, bytes]) -> None:
        """Once a Source has been read, has the rest of the batch's versions of its files parsed on all cores."""
        for trail in [one for one in self._names.values() if one not in self._parsed_ahead and one.places]:
            self._parsed_ahead.add(trail)
            place, steps = self._place_of(trail), (one for one in batch[start:] if one.repository is trail.repository)
            files = (one for step in steps for one in step.files if within(one.name, place) is not None)
            assert self._follower
            self._follower.parse_ahead(self._specs[trail], ((one.path, blobs[one.blob]) for one in files if one.blob))

    def _take(self, step: _Step, blobs: dict[str, bytes], order: int) -> None:
        """Applies one commit."""
        repository = step.repository
        self._reached[repository] = step.number
        files = {file: None if file.blob is None else blobs[file.blob] for file in step.files}
        for file, data in files.items():
            self._mirror.put(file.path, data)
        if None in files.values():  # linking asks the disk whether a promoted Record's original is still in place
            self._mirror.flush()
        changed: Changed = {}
        if self._is_turning_point(repository, step.number) and (setup := self._setup_now()) != self._setup:
            changed = dict.fromkeys(self._lives.places)
            self._start_again(setup)
        else:
            self._read_changes(repository, files)
        assert self._follower
        changed |= self._follower.settle()
        commit = repository.line.commits[step.number]
        moment = Moment(order, commit.day if step.time >= 0 else dt.date.min, commit.name, commit.committer)
        sources = {source.name: source for source in self._follower.sources}
        scene = Scene(moment, step.moves, sources, self._names, self._follower.errors, self._unreadable.__contains__)
        self._lives.take(changed, scene)
        self._recorder.take(scene, self._follower.secrets)

    def _is_turning_point(self, repository: Repository, number: int) -> bool:
        """Whether a commit is the first, changed the settings, or brought, moved or deleted a Source."""
        if self._setup is None or self._survey.listings.changed_in(repository, number):
            return True
        trails = self._trails_in[repository]
        return any(number in (trail.deleted_in, *(one.since for one in trail.places)) for trail in trails)

    def _setup_now(self) -> _Setup:
        listings = self._survey.listings
        then = listings.settings_at(self._reached)
        words = Settings(status_words=then.status_words, month_names=then.month_names, labels=then.labels)
        return _Setup(listings.specs_at(self._reached), words)

    def _place_of(self, trail: Trail) -> str:
        assert trail.repository
        return trail.repository.name_of(trail.path_after(self._reached[trail.repository]))

    def _start_again(self, setup: _Setup) -> None:
        """Reads everything anew. Files that were parsed before are remembered."""
        self._setup = setup
        specs = {
            trail: replace(spec, path=self._mirror.path_of(spec.path)) if trail.repository else spec
            for trail, spec in setup.specs.items()
        }
        self._mirror.flush()
        for trail in (one for one in specs if one not in self._kinds):
            if kind := _kind_at(specs[trail].path):
                self._kinds[trail] = kind
        self._specs = specs = {trail: spec for trail, spec in specs.items() if trail in self._kinds}
        project = Project(tuple(specs.values()), setup.words)
        self._follower = Follower(project, {spec.path: self._kinds[one] for one, spec in specs.items()}, self._workers)
        self._names, self._unreadable = {}, set()
        self._parsed_ahead.clear()
        for trail in specs:
            self._read_whole(trail)
        self._read_catalogue()

    def _read_changes(self, repository: Repository, files: dict[_File, bytes | None]) -> None:
        """Reads a commit's changed files one by one, or a whole Source where that is not enough."""
        assert self._follower
        for trail in (one for one in self._trails_in[repository] if one in self._specs):
            spec, place = self._specs[trail], self._place_of(trail)
            own = [(file.path, data) for file, data in files.items() if within(file.name, place) is not None]
            is_new = any(one.since == self._reached[repository] for one in trail.places)
            if is_new or not all(self._follower.read_file(spec, path, data) for path, data in own):
                self._read_whole(trail)
        if repository.has_catalogue and any(file.name.lower().endswith(SUFFIXES) for file in files):
            self._read_catalogue()

    def _read_whole(self, trail: Trail) -> None:
        """Reads a Source from the mirror, if it is there and of today's kind.

        Otherwise every page of a repository, from before it became a Bank, would be taken for an ADR.
        """
        assert self._follower
        spec, is_there = self._specs[trail], False
        if not trail.repository or trail.is_there_after(self._reached[trail.repository]):
            self._mirror.flush()
            is_there = _kind_at(spec.path) is self._kinds[trail]
        self._follower.read_whole(spec, is_there=is_there)
        source = self._follower.source_at(spec.path)
        self._names = {name: one for name, one in self._names.items() if one is not trail}
        self._unreadable.discard(trail)
        if source:
            self._names[source.name] = trail
        elif is_there:
            self._unreadable.add(trail)

    def _read_catalogue(self) -> None:
        if not any(one.patterns for one in self._project.catalogues):
            return
        self._mirror.flush()
        files = list(self._survey.unfollowed_catalogue)
        for pattern, repository, places in self._survey.catalogue_places:
            start = repository.line.root / path_at(places, self._reached[repository]) if places else pattern.start
            files += pattern._replace(start=self._mirror.path_of(start)).files()
        assert self._follower
        self._follower.read_catalogue((Catalogue(self._project.catalogues[0].settings_file, tuple(map(str, files))),))
        self._recorder.has_catalogue = bool(files)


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
        if (size := size + len(step.files)) >= _BATCH:
            yield batch
            batch, size = [], 0
    yield batch
