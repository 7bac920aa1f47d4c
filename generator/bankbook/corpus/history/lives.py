"""Tells which Record of one commit is which Record of the next, and whether it was sound."""

import datetime as dt
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.history.relinking import Changed, Place, place_of
from bankbook.corpus.history.trails import Trail
from bankbook.corpus.validation import first_error_of
from bankbook.model.finding import Finding, error
from bankbook.model.record import Record, alias_key, derive_id
from bankbook.model.source import Source, SourceRecord
from bankbook.system.files import shown
from bankbook.text.words import bare, fold


class Moment(NamedTuple):
    """One commit, among those of all repositories."""

    order: int
    day: dt.date
    commit: str
    committer: str


class State(Enum):
    """What a commit left of a Record."""

    SOUND = auto()
    UNSOUND = auto()
    GONE = auto()


class Version(NamedTuple):
    """A Record as one commit left it. If it is gone or can't be read, the entry is the last that was."""

    moment: Moment
    state: State
    entry: SourceRecord
    trail: Trail


@dataclass(eq=False)
class Life:
    """One Record from its first commit on, under whatever names and ids."""

    entry: SourceRecord  # the latest
    trail: Trail
    file: Path  # where its file is by now, even if that is no longer read
    versions: list[Version] = field(default_factory=list)
    edits: list[Moment] = field(default_factory=list)  # of its file, in the time for which only git's log is read
    is_present: bool = True
    heir: "Life | None" = None  # the Record with another id that took over its file


class Scene(NamedTuple):
    """What stands after a commit, besides its Records."""

    moment: Moment
    moves: Mapping[Path, Path]
    sources: Mapping[str, Source]
    trails: Mapping[str, Trail]  # by the name that each Source has at this commit
    errors: list[Finding]
    is_unreadable: Callable[[Trail], bool]


def name_in_source(record: Record, *, is_row: bool) -> str:
    """What tells a Record from the others of its Source: a row's reference, or a file's path."""
    return alias_key(record.aliases[0]) if is_row and record.aliases else record.path


def names_of(record: Record) -> set[str]:
    """Its title, aliases and number, any of which a file may keep through a move that git doesn't see."""
    number = record.number and f"{record.source}\0{record.number.lstrip('0')}"
    return {fold(record.title), *map(alias_key, record.aliases), number} - {""}


class Lives:
    """Every Record that any commit so far has had."""

    def __init__(self) -> None:
        self.all: list[Life] = []
        self.faults: dict[Life | Place, Finding] = {}  # why each Record that is left out now is
        self._present: dict[Place, Life] = {}
        self._by_file: dict[Path, dict[str, Life]] = {}  # the same, by file and then by id
        self._entries: dict[str, SourceRecord] = {}  # those present, by id
        self._absent: dict[Hashable, Life] = {}  # by each key that could bring one back
        self._unreadable: dict[Life, None] = {}  # absent, but only because of errors
        self._duplicates: dict[Place, SourceRecord] = {}
        self._named_by: dict[str, set[str]] = {}
        self._errors: list[Finding] = []

    @property
    def places(self) -> list[Place]:
        """Where each Record is now."""
        return [*self._present, *self._duplicates]

    def in_file(self, file: Path) -> list[Life]:
        """The Records that a file holds now."""
        return list(self._by_file.get(file, {}).values())

    def note_edits(self, files: Iterable[Path], moment: Moment) -> None:
        """Notes a commit for the Record in each of these files. Which of a register's rows it changed is not known."""
        for file in files:
            for life in self.in_file(file)[:1]:
                if life.entry.first_line == 1:
                    life.edits.append(moment)

    def take(self, changed: Changed, scene: Scene) -> None:
        """Takes in what one commit changed."""
        left = [self._leave(place) for place, entry in changed.items() if entry is None and place in self._present]
        for old, new in scene.moves.items():
            if life := self._absent.pop(old, None):
                life.file, self._absent[new] = new, life
        waiting, self._duplicates = {**self._duplicates, **changed}, {}
        for place in waiting:
            self.faults.pop(place, None)
        # Those that moved go first, so that none takes the history of a file that another has just replaced.
        arriving = sorted(filter(None, waiting.values()), key=lambda entry: entry.file not in self._absent)
        ids = {life.entry.record.id for life in left} | {one.record.id for one in arriving if self._arrive(one, scene)}
        is_new_error, self._errors = scene.errors != self._errors, scene.errors
        due = self._entries if is_new_error else ids.union(*(self._named_by.get(one, ()) for one in ids))
        in_rows = {(one.file, one.line): one for one in scene.errors}
        for entry in filter(None, map(self._entries.get, sorted(due))):
            self._judge(entry, in_rows, scene)
        for life in [*left, *self._unreadable]:
            self._account_for(life, scene)

    def _leave(self, place: Place) -> Life:
        life = self._present.pop(place)
        del self._by_file[life.entry.file][life.entry.record.id]
        life.is_present = False
        del self._entries[life.entry.record.id]
        self._absent |= dict.fromkeys(_keys_of(life.entry, life.trail), life)
        return life

    def _arrive(self, entry: SourceRecord, scene: Scene) -> bool:
        """Gives a Record its Life, unless another has its id."""
        place, record, trail = place_of(entry), entry.record, scene.trails[entry.record.source]
        if place not in self._present and record.id in self._entries:
            self._duplicates[place] = entry
            self.faults[place] = error(entry.line_of("id"), "unique-id", "").at(entry.shown)
            return False
        life = self._present.get(place) or self._earlier_life(entry, trail)
        life.entry, life.trail, life.file, life.is_present = entry, trail, entry.file, True
        self._present[place], self._entries[record.id] = life, entry
        self._by_file.setdefault(entry.file, {})[record.id] = life
        for other in filter(None, (*record.supersedes, record.superseded_by, *record.rule_ids)):
            self._named_by.setdefault(other, set()).add(record.id)
        return True

    def _earlier_life(self, entry: SourceRecord, trail: Trail) -> Life:
        """The absent Record that this one continues, or else a new Life."""
        candidates = [one for key in _keys_of(entry, trail) if (one := self._absent.get(key))]
        life = next((one for one in candidates if _is_same_record(one.entry, entry)), None)
        if life is None:
            self.all.append(life := Life(entry, trail, entry.file))
            for replaced in candidates:
                replaced.heir = life
        for key in (life.file, *_keys_of(life.entry, life.trail)):
            if self._absent.get(key) is life:
                del self._absent[key]
        return life

    def _judge(self, entry: SourceRecord, errors: Mapping[tuple[str, int], Finding], scene: Scene) -> None:
        """Adds a present Record's Version, as sound or unsound."""
        life = self._present[place_of(entry)]
        fault = errors.get((entry.shown, entry.first_line)) if entry.first_line > 1 else None
        if not entry.is_sound:
            fault = next(one for one in scene.errors if one.file == entry.shown)
        elif not fault and (problem := first_error_of(entry, self._entries, scene.sources)):
            fault = problem.at(entry.shown)
        self._note(life, State.UNSOUND if fault else State.SOUND, fault, scene.moment)

    def _account_for(self, life: Life, scene: Scene) -> None:
        """Notes a Record's absence. One whose file is there and can't be read has not been removed."""
        self._unreadable.pop(life, None)
        if life.is_present:
            return
        fault = next((one for one in scene.errors if one.file == shown(life.file)), None) if scene.errors else None
        if fault and self.in_file(life.file):  # the file's other rows were read
            fault = None
        is_unreadable = fault or scene.is_unreadable(life.trail)
        if is_unreadable:
            self._unreadable[life] = None
        self._note(life, State.UNSOUND if is_unreadable else State.GONE, fault, scene.moment)

    def _note(self, life: Life, state: State, fault: Finding | None, moment: Moment) -> None:
        if fault:
            self.faults[life] = fault
        else:
            self.faults.pop(life, None)
        last = life.versions[-1] if life.versions else None
        if not (last and last.state is state and last.entry is life.entry):
            life.versions.append(Version(moment, state, life.entry, life.trail))


def _keys_of(entry: SourceRecord, trail: Trail) -> Iterator[Hashable]:
    """What a Record is known by, surest first: its file, which git follows, its id, and its name in its Source."""
    if entry.first_line == 1:
        yield entry.file
    yield entry.record.id
    yield trail, name_in_source(entry.record, is_row=entry.first_line > 1)


def _is_same_record(old: SourceRecord, new: SourceRecord) -> bool:
    """Whether a new Record continues an absent one.

    git takes any two short files from one template for a rename, so what the Records say comes first.
    """
    was, now = old.record, new.record
    if was.id == now.id or old.first_line > 1:
        return True
    if was.id != derive_id(was.source, was.path):  # it stated its id
        return False
    old_words, new_words = (set(bare(one.title).split()) for one in (was, now))
    is_retitled = 2 * len(old_words & new_words) <= min(len(old_words), len(new_words)) and was.title != now.title
    return not (is_retitled and was.number and now.number and was.number.lstrip("0") != now.number.lstrip("0"))
