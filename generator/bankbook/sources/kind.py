"""What every kind of Source can do. The kinds themselves are listed in `kinds`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import ClassVar

from bankbook.model.source import Source, Traits
from bankbook.settings.project import Project
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.reading import Reading, describe
from bankbook.system.files import SourceFile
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
    raw_stores: RawStores = RawStores.REFUSE
    readers: dict[Path, "SourceKind"] = field(default_factory=dict)  # of each Source that was recognised
    reading: Reading = field(default_factory=Reading)  # all that has been read so far

    @property
    def kinds(self) -> list[type["SourceKind"]]:
        """The kinds of its Sources, in the order in which they link."""
        return sorted(dict.fromkeys(map(type, self.readers.values())), key=lambda kind: kind.is_dependent)


class SourceKind(ABC):
    """A kind of Source, which lists its files, parses them, and links what was parsed. An instance reads one Source."""

    name: ClassVar[str]  # a Source's `kind` in the index
    traits: ClassVar[Traits] = Traits()
    # Whether its Records only qualify those of other Sources. It then links last, and changes no other's scope.
    is_dependent: ClassVar[bool] = False

    def __init__(self, spec: SourceSpec, run: Run) -> None:
        self.spec = spec
        self.run = run

    @staticmethod
    @abstractmethod
    def recognises(path: Path) -> bool:
        """Whether a file or folder is of this kind. It may raise UnreadableError to say what to name instead."""

    @abstractmethod
    def list_files(self, reading: Reading) -> list[SourceFile]:
        """Adds the Source itself to `reading`, and gives the files to parse."""

    @abstractmethod
    def parse(self, files: Sequence[SourceFile], reading: Reading) -> None:
        """Adds what these files hold to `reading`. Each must be read, or be named in a finding or as skipped."""

    @staticmethod
    def link(run: Run) -> None:
        """Runs once for the kind, when every Source has been parsed, and may change `run.reading`."""
        return

    def read(self) -> Reading:
        """Lists and parses the Source's files."""
        reading = Reading()
        self.parse(self.list_files(reading), reading)
        return reading

    @staticmethod
    def inputs(path: Path) -> list[Path]:
        """The files and folders to watch for a Source at `path`. Empty if that is just `path`, or for another kind."""
        return []

    def may_be_empty(self) -> bool:
        """Whether the Source may hold no Records. Most may not, as that means a failed checkout or a wrong folder."""
        return not self.traits.holds_records

    def describe(self, name: str) -> Source:
        """The Source, with what its settings and git say of it."""
        return describe(self.spec, Source(name, self.name, self.traits))
