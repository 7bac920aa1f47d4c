"""Keeps what `gather` would read up to date as files change, at a cost that depends on the change alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bankbook.corpus.history.relinking import Changed, Place, Relinker, errors_in, place_of
from bankbook.model.finding import Finding
from bankbook.model.formats import MARKDOWN, format_of, is_an_index
from bankbook.model.secret import Secret
from bankbook.model.source import Source, SourceRecord, UnreadFile
from bankbook.settings.project import Catalogue, Project
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.adr.header.fields.naming import split_number, why_not_a_record
from bankbook.sources.adr.kind import AdrFolder
from bankbook.sources.adr.listing import is_switched_on
from bankbook.sources.backstage.consumers import read_catalogue
from bankbook.sources.bank.folder import Bank
from bankbook.sources.kind import Run, SourceKind
from bankbook.sources.memory.systems import NOTE_MARKS
from bankbook.sources.reading import Reading
from bankbook.system.files import SourceFile, is_passed_over, relative_name, shown
from bankbook.system.workers import Workers

_CATALOGUE = Path()  # stands for the Backstage catalogue among the Sources' paths
DOCUMENT_KINDS = (Bank, AdrFolder)  # those whose Markdown files each hold one Record


@dataclass
class _Parsed:
    """What one Source holds before anything is linked."""

    sources: list[Source] = field(default_factory=list)
    files: set[Path] = field(default_factory=set)  # as listed
    indexes: set[Path] = field(default_factory=set)  # of those, each README and index page, and any that has gone
    skipped: set[Path] = field(default_factory=set)  # the folders that the listing left out
    is_all_markdown: bool = False
    entries: dict[Path, dict[Place, SourceRecord]] = field(default_factory=dict)  # by file
    unread: dict[Path, list[UnreadFile]] = field(default_factory=dict)
    errors: dict[str, list[Finding]] = field(default_factory=dict)  # by a file's name in findings


class IncrementalReader:
    """The Records of a project's Sources. Tell it which files changed, and then ask for `changed_records`."""

    def __init__(self, workers: Workers) -> None:
        self.sources: list[Source] = []
        self.secrets: list[Secret] = []  # for the caller to take away
        self._run = Run(Project(()), workers)
        self._parsed: dict[Path, _Parsed] = {}
        self._relinkers: list[Relinker] = []
        self._changed: Changed = {}
        self._read_whole: set[type[SourceKind]] = set()

    def start_again(self, project: Project, kinds: Mapping[Path, type[SourceKind]]) -> None:
        """Drops all that was read, and takes other Sources or settings. Each Source must then be read whole."""
        self._run = run = Run(project, self._run.workers)
        run.readers = {spec.path: kinds[spec.path](spec, run) for spec in project.specs}
        self._parsed = {path: _Parsed() for path in (*run.readers, _CATALOGUE)}
        self._relinkers = [Relinker(kind, run) for kind in run.kinds if kind.link is not SourceKind.link]
        self._changed = {}

    def source_at(self, path: Path) -> Source | None:
        """The Source of Records that was read at a path."""
        return next((one for one in self._parsed[path].sources if one.traits.holds_records), None)

    @property
    def errors(self) -> list[Finding]:
        """What is wrong with single files and rows now."""
        errors = []
        for parsed in self._parsed.values():
            for of_file in parsed.errors.values():
                errors += of_file
        for relinker in self._relinkers:
            errors += relinker.errors
        return errors

    def parse_ahead(self, spec: SourceSpec, versions: Iterable[SourceFile]) -> None:
        """Parses versions of a Source's files before they are read, so that all cores can share the work."""
        reader = self._run.readers[spec.path]
        if isinstance(reader, DOCUMENT_KINDS):
            parsed = self._parsed[spec.path]
            documents = [one for one in versions if _is_markdown(one.path) and not _is_left_out(one.path, parsed)]
            reader.parse(documents, Reading())

    def read_whole(self, spec: SourceSpec, *, is_there: bool) -> None:
        """Lists and parses a Source, or drops it."""
        kind = type(self._run.readers[spec.path])
        self._run.readers[spec.path] = reader = kind(spec, self._run)
        self._read_whole.add(kind)
        reading, parsed = Reading(), _Parsed()
        if is_there:
            files = reader.list_files(reading)
            parsed.files, parsed.skipped = {file.path for file in files}, set(reading.skipped)
            parsed.indexes = {path for path in parsed.files if is_an_index(path.name)}
            parsed.is_all_markdown = not any(_is_converted(path, spec) for path in parsed.files)
            reader.parse(files, reading)
        self._replace(spec.path, parsed, reading)

    def read_files(self, spec: SourceSpec, paths: Sequence[Path]) -> bool:
        """Parses the files that were added, changed or deleted. False says that the Source must be read whole."""
        reader, parsed = self._run.readers[spec.path], self._parsed[spec.path]
        if not (isinstance(reader, DOCUMENT_KINDS) and parsed.sources and parsed.is_all_markdown):
            return False
        if not all(_is_markdown(path) and path.name not in NOTE_MARKS for path in paths):
            return False
        paths = [path for path in paths if not _is_left_out(path, parsed)]
        if any(path not in parsed.files and is_passed_over(path, spec.path) for path in paths):
            return False
        paths += _indexes_above(paths, parsed)
        if isinstance(reader, AdrFolder) and reader.holds_decisions:
            # A file with no number or status is an ADR only if no other has either, so one that has is read too.
            neighbour = _a_clear_adr(parsed, spec, but_for=paths)
            if neighbour is None:
                return False
            if any(_depends_on_neighbours(relative_name(path, spec.path)) for path in paths):
                paths.append(neighbour)
        reading, present = Reading(), [path for path in paths if path.is_file()]
        reader.parse([SourceFile(path) for path in present], reading)
        before: dict[Place, SourceRecord] = {}
        for path in paths:
            before |= parsed.entries.pop(path, {})
            parsed.unread.pop(path, None)
            parsed.errors.pop(shown(path), None)
            parsed.files.discard(path)
        parsed.files.update(present)
        parsed.indexes.update(path for path in present if is_an_index(path.name))
        self._add(parsed, reading, before)
        return True

    def read_catalogue(self, catalogues: tuple[Catalogue, ...]) -> None:
        """Reads the Backstage files."""
        run = Run(replace(self._run.project, catalogues=catalogues), self._run.workers)
        self._replace(_CATALOGUE, _Parsed(), read_catalogue(run))

    def changed_records(self) -> Changed:
        """Links whatever needs it, and gives the Records that may differ since the last call."""
        changed, self._changed = self._changed, {}
        sources, unread = [], []
        for parsed in self._parsed.values():
            sources += [one for one in parsed.sources if one.traits.holds_records or one.consumers]
            for of_file in parsed.unread.values():
                unread += of_file
        noted = {one.line for one in self.secrets} | {one.line for one in self.errors}
        for relinker in self._relinkers:
            is_due = relinker.kind in self._read_whole
            changed = relinker.linked(changed, sources, unread, is_due=is_due, noted=noted)
            sources = relinker.sources
        self.sources = sources
        self._read_whole.clear()
        return changed

    def _replace(self, path: Path, parsed: _Parsed, reading: Reading) -> None:
        before: dict[Place, SourceRecord] = {}
        for of_file in self._parsed[path].entries.values():
            before |= of_file
        parsed.sources = reading.sources
        self._parsed[path] = parsed
        self._add(parsed, reading, before)

    def _add(self, parsed: _Parsed, reading: Reading, before: dict[Place, SourceRecord]) -> None:
        """Takes in what some files hold now, and notes how it differs from the Records that they held `before`."""
        for entry in reading.records:
            place = place_of(entry)
            parsed.entries.setdefault(entry.file, {})[place] = entry
            if before.pop(place, None) != entry:
                self._changed[place] = entry
        self._changed |= dict.fromkeys(before)
        for file in reading.unread:
            parsed.unread.setdefault(file.entry.file, []).append(file)
        for finding in errors_in(reading):
            parsed.errors.setdefault(finding.file, []).append(finding)
        self.secrets += reading.secrets


def _is_markdown(path: Path) -> bool:
    return format_of(path.name) is MARKDOWN


def _is_converted(path: Path, spec: SourceSpec) -> bool:
    """Whether a file is in another format that is read. Such files refer to each other, and give way to Markdown."""
    return not _is_markdown(path) and is_switched_on(format_of(path.name), spec.settings)


def _is_left_out(path: Path, parsed: _Parsed) -> bool:
    return bool(parsed.skipped) and not parsed.skipped.isdisjoint(path.parents)


def _indexes_above(paths: Sequence[Path], parsed: _Parsed) -> list[Path]:
    """The READMEs and index pages above files that came or went. One that is alone in its folder may be a policy."""
    if not parsed.indexes:
        return []
    folders = {folder for path in paths if (path in parsed.files) != path.is_file() for folder in path.parents}
    indexes = (file for file in parsed.indexes if file.parent in folders)
    return sorted(file for file in indexes if file not in paths)


def _depends_on_neighbours(name: str) -> bool:
    """Whether its neighbours may decide if a file is an ADR, since its name neither numbers it nor rules it out."""
    return not (split_number(name).number or why_not_a_record(name))


def _a_clear_adr(parsed: _Parsed, spec: SourceSpec, but_for: Sequence[Path]) -> Path | None:
    """The file of an ADR that has a number, or a status that the settings didn't give it."""
    settings = spec.settings
    for file, entries in parsed.entries.items():
        for record in (entry.record for entry in entries.values()):
            may_be_given = record.status in (None, settings.default_status) or record.path in settings.statuses
            if (record.number or not may_be_given) and file not in but_for:
                return file
    return None
