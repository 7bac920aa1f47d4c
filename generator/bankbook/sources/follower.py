"""Keeps what `gather` would read up to date as files change, at a cost that depends on the change alone."""

from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from bankbook.model.finding import Finding, Severity
from bankbook.model.record import Record
from bankbook.model.secret import Secret
from bankbook.model.source import Source, SourceRecord
from bankbook.settings.project import Catalogue, Project
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.backstage.consumers import read_catalogue
from bankbook.sources.kind import RawStores, Run, SourceKind
from bankbook.sources.reading import Reading
from bankbook.system.files import shown
from bankbook.system.workers import Workers

Place = tuple[Path, str]  # a Record's file, and its id
Changed = dict[Place, SourceRecord | None]  # None for a Record that is gone
_CATALOGUE = Path()  # stands for the Backstage catalogue among the Sources' paths
_RECORD_FIELDS = [one.name for one in fields(Record)]


def place_of(entry: SourceRecord) -> Place:
    """A Record's file and id, which tell it from all others even if its id is used twice."""
    return entry.file, entry.record.id


@dataclass
class _Part:
    """What one Source holds before any kind has finished."""

    sources: list[Source] = field(default_factory=list)
    places: dict[Path, list[Place]] = field(default_factory=dict)  # by file
    errors: dict[str, list[Finding]] = field(default_factory=dict)  # by a file's name in findings


class Follower:
    """The Records of a project's Sources. Tell it what changed, and `settle` says which Records that affects."""

    def __init__(self, project: Project, kinds: Mapping[Path, type[SourceKind]], workers: Workers) -> None:
        self._run = Run(project, workers, RawStores.REFUSE, dict(kinds))
        self._readers = {kind: kind(self._run) for kind in dict.fromkeys(kinds.values())}
        self._parts = {path: _Part() for path in (*kinds, _CATALOGUE)}
        self._stages = [_Stage(one) for one in sorted(self._readers.values(), key=lambda one: one.is_dependent)]
        self._changed: Changed = {}
        self._read_whole: set[SourceKind] = set()
        self.sources: list[Source] = []
        self.secrets: list[Secret] = []  # for the caller to take away

    def source_at(self, path: Path) -> Source | None:
        """The Source of Records that was read at a path."""
        return next((one for one in self._parts[path].sources if one.traits.holds_records), None)

    @property
    def errors(self) -> list[Finding]:
        """What is wrong with single files and rows now."""
        in_files = (one for part in self._parts.values() for same in part.errors.values() for one in same)
        return [*in_files, *(one for stage in self._stages for one in stage.errors)]

    def parse_ahead(self, spec: SourceSpec, files: Iterable[tuple[Path, bytes]]) -> None:
        """Parses versions of a Source's files before they are read."""
        self._reader(spec).parse_ahead(spec, files)

    def read_whole(self, spec: SourceSpec, *, is_there: bool) -> None:
        """Reads a Source from disk, or drops it."""
        reader = self._reader(spec)
        reader.forget(spec)
        self._run.reading = Reading()
        self._replace_part(spec.path, reader.read(spec) if is_there else Reading())
        self._read_whole.add(reader)

    def read_file(self, spec: SourceSpec, path: Path, data: bytes | None) -> bool:
        """Takes one file's new bytes, or its deletion. False says that the Source must be read whole instead."""
        reading, part = self._reader(spec).read_again(spec, path, data), self._parts[spec.path]
        if reading is None:
            return False
        self._changed |= dict.fromkeys(part.places.pop(path, ()))
        if part.errors:
            part.errors.pop(shown(path), None)
        self._add(part, reading)
        return True

    def read_catalogue(self, catalogues: tuple[Catalogue, ...]) -> None:
        """Reads the Backstage files from disk."""
        run = Run(replace(self._run.project, catalogues=catalogues), self._run.workers, RawStores.REFUSE)
        self._replace_part(_CATALOGUE, read_catalogue(run))

    def settle(self) -> Changed:
        """Lets each kind finish if it needs to, and gives the Records that may differ since the last call."""
        changed, self._changed = self._changed, {}
        sources = [source for part in self._parts.values() for source in part.sources if _is_followed(source)]
        for stage in self._stages:
            changed = stage.pass_on(changed, sources, is_due=stage.reader in self._read_whole)
            sources = stage.sources
        self.sources = sources
        self._read_whole.clear()
        return changed

    def _reader(self, spec: SourceSpec) -> SourceKind:
        return self._readers[self._run.kinds[spec.path]]

    def _replace_part(self, path: Path, reading: Reading) -> None:
        self._changed |= {place: None for places in self._parts[path].places.values() for place in places}
        self._parts[path] = part = _Part(reading.sources)
        self._add(part, reading)

    def _add(self, part: _Part, reading: Reading) -> None:
        for entry in reading.records:
            part.places.setdefault(entry.file, []).append(place_of(entry))
            self._changed[place_of(entry)] = entry
        for finding in _errors_in(reading):
            part.errors.setdefault(finding.file, []).append(finding)
        self.secrets += reading.secrets


class _Stage:
    """Runs one kind's `finish`, but only when a fact that it reads has changed.

    Between runs, the edits that it last made are applied again to each Record that passes through.
    """

    def __init__(self, reader: SourceKind) -> None:
        self.reader = reader
        self.sources: list[Source] = []
        self.errors: list[Finding] = []
        self._given: dict[Place, SourceRecord] = {}
        self._facts: dict[Place, Set[Hashable]] = {}
        self._holders: dict[Hashable, set[Place]] = {}
        self._state: object = None
        self._edits: dict[Place, dict[str, Any]] = {}
        self._made: dict[Place, SourceRecord] = {}

    def pass_on(self, changed: Changed, sources: list[Source], *, is_due: bool) -> Changed:
        """Takes the Records that changed before this stage, and gives those that did after it."""
        state = sources, self.reader.state_for_finish(filter(None, changed.values()))
        for place, entry in changed.items():
            if entry:
                self._given[place] = entry
            else:
                self._given.pop(place, None)
        is_new_state, self._state = state != self._state, state
        has_new_facts = self._note_facts([*self._given, *changed] if is_new_state else list(changed))
        affected = self._finish(sources) if is_due or is_new_state or has_new_facts else []
        return {place: self._result(place) for place in (*changed, *affected)}

    def _note_facts(self, places: list[Place]) -> bool:
        """Updates the facts of the Records at these places, and says whether any fact has appeared or gone."""
        was_known: dict[Hashable, bool] = {}
        for place in places:
            old = self._facts.pop(place, set())
            new = self.reader.facts_for_finish(self._given[place]) if place in self._given else set()
            if new:
                self._facts[place] = new
            for fact in old ^ new:
                was_known.setdefault(fact, fact in self._holders)
                holders = self._holders.setdefault(fact, set())
                holders ^= {place}
                if not holders:
                    del self._holders[fact]
        return any(was != (fact in self._holders) for fact, was in was_known.items())

    def _finish(self, sources: list[Source]) -> list[Place]:
        """Runs `finish` on one holder of each fact, and lists the Records whose result may differ from last time."""
        rank = {source.name: place for place, source in enumerate(sources)}
        given = [self._given[place] for place in {next(iter(holders)) for holders in self._holders.values()}]
        given.sort(key=lambda one: (rank.get(one.record.source, 0), one.file.parts))
        self.reader.run.reading = reading = Reading(list(sources), given)
        self.reader.finish()
        edits, made = {}, {}
        for entry in reading.records:
            if (before := self._given.get(place := place_of(entry))) is None:
                made[place] = entry
            elif entry.record is not before.record:
                edits[place] = _differences(before.record, entry.record)
        affected = [*_differing(self._edits, edits), *_differing(self._made, made)]
        self._edits, self._made, self.sources, self.errors = edits, made, reading.sources, _errors_in(reading)
        return affected

    def _result(self, place: Place) -> SourceRecord | None:
        entry = self._given.get(place)
        if entry and (edits := self._edits.get(place)):
            return replace(entry, record=replace(entry.record, **edits))
        return entry or self._made.get(place)


def _is_followed(source: Source) -> bool:
    return source.traits.holds_records or bool(source.consumers)


def _errors_in(reading: Reading) -> list[Finding]:
    """A reading's errors, less those about settings: today's may name a file that didn't exist yet."""
    return [one for one in reading.findings if one.severity is Severity.ERROR and one.rule != "settings"]


def _differences(old: Record, new: Record) -> dict[str, Any]:
    return {name: getattr(new, name) for name in _RECORD_FIELDS if getattr(new, name) != getattr(old, name)}


def _differing(old: Mapping[Place, object], new: Mapping[Place, object]) -> list[Place]:
    return [place for place in {**old, **new} if old.get(place) != new.get(place)]
