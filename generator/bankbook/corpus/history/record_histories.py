"""Tells which Record of one commit is which Record of the next, and whether it was sound."""

import datetime as dt
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.history.relinking import Changed, Place, place_of
from bankbook.corpus.history.source_paths import SourcePathHistory
from bankbook.corpus.validation import first_error_of
from bankbook.model.finding import Finding, error
from bankbook.model.record import Record, alias_key, derive_id
from bankbook.model.source import Source, SourceRecord
from bankbook.sources.adr.header.fields.naming import only_gains_a_number
from bankbook.system.files import shown
from bankbook.text.words import bare, fold


class ReplayedCommit(NamedTuple):
    """One commit, among those of all repositories."""

    order: int
    day: dt.date
    name: str
    committer: str


class VersionState(Enum):
    """What a commit left of a Record."""

    SOUND = auto()
    UNSOUND = auto()
    GONE = auto()


class RecordVersion(NamedTuple):
    """A Record as one commit left it. If it is gone or can't be read, the entry is the last that was."""

    commit: ReplayedCommit
    state: VersionState
    entry: SourceRecord
    source: SourcePathHistory


@dataclass(eq=False)
class RecordHistory:
    """One Record from its first commit on, under whatever names and ids."""

    entry: SourceRecord  # the latest
    source: SourcePathHistory
    file: Path  # where its file is by now, even if that is no longer read
    versions: list[RecordVersion] = field(default_factory=list)
    edits: list[ReplayedCommit] = field(default_factory=list)  # of its file, as far as only git's log is read
    is_present: bool = True
    replacement: "RecordHistory | None" = None  # the Record with another id that took over its file


class CommitState(NamedTuple):
    """What stands after a commit, besides its Records."""

    commit: ReplayedCommit
    moves: Mapping[Path, Path]
    sources: Mapping[str, Source]
    source_histories: Mapping[str, SourcePathHistory]  # by the name that each Source has at this commit
    errors: list[Finding]
    unreadable: Set[SourcePathHistory]  # the Sources that are there, and gave nothing


def name_in_source(record: Record, *, is_row: bool) -> str:
    """What tells a Record from the others of its Source: a row's reference, or a file's path."""
    return alias_key(record.aliases[0]) if is_row and record.aliases else record.path


def names_of(record: Record) -> set[str]:
    """Its title, aliases and number, any of which a file may keep through a move that git doesn't see."""
    number = record.number and f"{record.source}\0{record.number.lstrip('0')}"
    return {fold(record.title), *map(alias_key, record.aliases), number} - {""}


class RecordTracker:
    """Every Record that any commit so far has had."""

    def __init__(self) -> None:
        self.all: list[RecordHistory] = []
        self.faults: dict[RecordHistory | Place, Finding] = {}  # why each Record that is left out now is
        self._present: dict[Place, RecordHistory] = {}
        self._by_file: dict[Path, dict[str, RecordHistory]] = {}  # the same, by file and then by id
        self._entries: dict[str, SourceRecord] = {}  # those present, by id
        self._absent: dict[Hashable, RecordHistory] = {}  # by each key that could bring one back
        self._unreadable: dict[RecordHistory, None] = {}  # absent, but only because of errors
        self._duplicates: dict[Place, SourceRecord] = {}
        self._named_by: dict[str, set[str]] = {}
        self._errors: list[Finding] = []

    @property
    def places(self) -> list[Place]:
        """Where each Record is now."""
        return [*self._present, *self._duplicates]

    def in_file(self, file: Path) -> list[RecordHistory]:
        """The Records that a file holds now."""
        return list(self._by_file.get(file, {}).values())

    def note_edits(self, files: Iterable[Path], commit: ReplayedCommit) -> None:
        """Notes a commit for the Record in each of these files. Which of a register's rows it changed is not known."""
        for file in files:
            for history in self.in_file(file)[:1]:
                if history.entry.first_line == 1:
                    history.edits.append(commit)

    def take(self, changed: Changed, commit_state: CommitState) -> None:
        """Takes in what one commit changed."""
        left = [self._remove(place) for place, entry in changed.items() if entry is None and place in self._present]
        for old, new in commit_state.moves.items():
            if history := self._absent.pop(old, None):
                history.file, self._absent[new] = new, history
        waiting, self._duplicates = {**self._duplicates, **changed}, {}
        for place in waiting:
            self.faults.pop(place, None)
        # Those that moved go first, so that none takes the history of a file that another has just replaced.
        arriving = sorted(filter(None, waiting.values()), key=lambda entry: entry.file not in self._absent)
        ids = {history.entry.record.id for history in left}
        for entry in arriving:
            if self._add(entry, commit_state):
                ids.add(entry.record.id)
        is_new_error, self._errors = commit_state.errors != self._errors, commit_state.errors
        due = self._entries if is_new_error else ids.union(*(self._named_by.get(one, ()) for one in ids))
        in_rows = {(one.file, one.line): one for one in commit_state.errors}
        for entry in filter(None, map(self._entries.get, sorted(due))):
            self._validate(entry, in_rows, commit_state)
        for history in [*left, *self._unreadable]:
            self._note_absence(history, commit_state)

    def _remove(self, place: Place) -> RecordHistory:
        history = self._present.pop(place)
        del self._by_file[history.entry.file][history.entry.record.id]
        history.is_present = False
        del self._entries[history.entry.record.id]
        self._absent |= dict.fromkeys(_keys_of(history.entry, history.source), history)
        return history

    def _add(self, entry: SourceRecord, commit_state: CommitState) -> bool:
        """Gives a Record its RecordHistory, unless another has its id."""
        place, record, source = place_of(entry), entry.record, commit_state.source_histories[entry.record.source]
        if place not in self._present and record.id in self._entries:
            self._duplicates[place] = entry
            self.faults[place] = error(entry.line_of("id"), "unique-id", "").at(entry.shown)
            return False
        history = self._present.get(place) or self._earlier_history(entry, source)
        history.entry, history.source, history.file, history.is_present = entry, source, entry.file, True
        self._present[place], self._entries[record.id] = history, entry
        self._by_file.setdefault(entry.file, {})[record.id] = history
        for other in filter(None, (*record.supersedes, record.superseded_by, *record.rule_ids)):
            self._named_by.setdefault(other, set()).add(record.id)
        return True

    def _earlier_history(self, entry: SourceRecord, source: SourcePathHistory) -> RecordHistory:
        """The absent Record that this one continues, or else a new RecordHistory."""
        candidates = [one for key in _keys_of(entry, source) if (one := self._absent.get(key))]
        # A broken version may have stood in its file, under an id made from the path.
        same_id = [one for one in candidates if one.entry.record.id == entry.record.id]
        history = next((one for one in same_id or candidates if _is_same_record(one.entry, entry)), None)
        if history is None:
            history = RecordHistory(entry, source, entry.file)
            self.all.append(history)
            for replaced in candidates:
                replaced.replacement = history
        for key in (history.file, *_keys_of(history.entry, history.source)):
            if self._absent.get(key) is history:
                del self._absent[key]
        return history

    def _validate(
        self, entry: SourceRecord, errors: Mapping[tuple[str, int], Finding], commit_state: CommitState
    ) -> None:
        """Adds a present Record's version, as sound or unsound."""
        history = self._present[place_of(entry)]
        fault = errors.get((entry.shown, entry.first_line)) if entry.first_line > 1 else None
        if not entry.is_sound:
            fault = next(one for one in commit_state.errors if one.file == entry.shown)
        elif not fault and (problem := first_error_of(entry, self._entries, commit_state.sources)):
            fault = problem.at(entry.shown)
        self._note(history, VersionState.UNSOUND if fault else VersionState.SOUND, fault, commit_state.commit)

    def _note_absence(self, history: RecordHistory, commit_state: CommitState) -> None:
        """Notes a Record's absence. One whose file is there and can't be read has not been removed."""
        self._unreadable.pop(history, None)
        if history.is_present:
            return
        fault = None
        if commit_state.errors and not self.in_file(history.file):  # or else the file's other rows were read
            fault = next((one for one in commit_state.errors if one.file == shown(history.file)), None)
        is_unreadable = fault or history.source in commit_state.unreadable
        if is_unreadable:
            self._unreadable[history] = None
        self._note(history, VersionState.UNSOUND if is_unreadable else VersionState.GONE, fault, commit_state.commit)

    def _note(self, history: RecordHistory, state: VersionState, fault: Finding | None, commit: ReplayedCommit) -> None:
        if fault:
            self.faults[history] = fault
        else:
            self.faults.pop(history, None)
        last = history.versions[-1] if history.versions else None
        if not (last and last.state is state and last.entry is history.entry):
            history.versions.append(RecordVersion(commit, state, history.entry, history.source))


def _keys_of(entry: SourceRecord, source: SourcePathHistory) -> Iterator[Hashable]:
    """What a Record is known by, surest first: its file, which git follows, its id, and its name in its Source."""
    if entry.first_line == 1:
        yield entry.file
    yield entry.record.id
    yield source, name_in_source(entry.record, is_row=entry.first_line > 1)


def _is_same_record(old: SourceRecord, new: SourceRecord) -> bool:
    """Whether a new Record continues an absent one.

    git takes any two short files from one template for a rename, so what the Records say comes first.
    """
    was, now = old.record, new.record
    if was.id == now.id or old.first_line > 1:
        return True
    if was.id != derive_id(was.source, was.path):  # it stated its id
        return False
    if only_gains_a_number(was.path, now.path):
        return True
    old_words, new_words = (set(bare(one.title).split()) for one in (was, now))
    is_retitled = 2 * len(old_words & new_words) <= min(len(old_words), len(new_words)) and was.title != now.title
    return not (is_retitled and was.number and now.number and was.number.lstrip("0") != now.number.lstrip("0"))
