"""What every kind of Source can do. The kinds themselves are listed in `kinds`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import ClassVar

from bankbook.model.source import Source, SourceRecord, Traits
from bankbook.settings.project import Project
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.reading import Reading, describe
from bankbook.system.workers import Workers


class RawStores(Enum):
    """What to do with a memory store that nobody has reviewed."""

    REFUSE = auto()
    PREVIEW = auto()
    PREVIEW_RAW_TEXT = auto()


@dataclass
class Run:
    """One reading of a project's Sources."""

    project: Project
    workers: Workers
    raw_stores: RawStores
    kinds: dict[Path, type["SourceKind"]] = field(default_factory=dict)  # of each Source that was recognised
    reading: Reading = field(default_factory=Reading)  # all that has been read so far


class SourceKind(ABC):
    """A kind of Source. One instance reads every Source of its kind in a run."""

    name: ClassVar[str]  # a Source's `kind` in the index
    traits: ClassVar[Traits] = Traits()
    # Whether its Records only qualify those of other Sources. It then finishes last, and changes no other's scope.
    is_dependent: ClassVar[bool] = False

    def __init__(self, run: Run) -> None:
        self.run = run

    @staticmethod
    @abstractmethod
    def recognises(path: Path) -> bool:
        """Whether a file or folder is of this kind. It may raise UnreadableError to say what to name instead."""

    @abstractmethod
    def read(self, spec: SourceSpec) -> Reading:
        """Reads one Source. Each of its files must be read, or be named in a finding or as skipped."""

    def finish(self) -> None:
        """Runs once every Source has been read, and may change `run.reading`."""
        return

    # The next six let history follow a Source from commit to commit. A kind that has none of them is read whole and
    # finished again whenever it changes, which is slower but gives the same result.

    @staticmethod
    def may_read(name: str) -> bool:
        """Whether a file of this name could be opened for its Records. History fetches no others from git."""
        return True

    def parse_ahead(self, spec: SourceSpec, files: Iterable[tuple[Path, bytes]]) -> None:
        """Parses versions of a Source's files that are soon to be read, so that all cores can share the work."""
        return

    def read_again(self, spec: SourceSpec, path: Path, data: bytes | None) -> Reading | None:
        """Reads one file of a Source that was read before, with these bytes or else as deleted.

        None says that the change may alter how other files are read, so the Source must be read whole.
        """
        return None

    def forget(self, spec: SourceSpec) -> None:
        """Drops whatever was kept from reading a Source."""
        return

    def state_for_finish(self, changed: Iterable[SourceRecord]) -> object:
        """A value that changes whenever the kind's own input to `finish` does.

        `changed` are the Records that have been read anew since the last call.
        """
        return None

    def facts_for_finish(self, entry: SourceRecord) -> Set[Hashable]:
        """All that `finish` takes from a Record. It runs again only when a fact appears or goes."""
        return set() if type(self).finish is SourceKind.finish else {(entry.file, repr(entry.record))}

    @staticmethod
    def inputs(path: Path) -> list[Path]:
        """The files and folders to watch for a Source at `path`. Empty if that is just `path`, or for another kind."""
        return []

    def may_be_empty(self, spec: SourceSpec) -> bool:
        """Whether a Source may hold no Records. Most may not, as that means a failed checkout or a wrong folder."""
        return not self.traits.holds_records

    @classmethod
    def describe(cls, spec: SourceSpec, name: str) -> Source:
        """A Source of this kind, with what its settings and git say of it."""
        return describe(spec, Source(name, cls.name, cls.traits))
