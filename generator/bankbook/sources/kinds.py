"""The kinds of Source, in the order that they are tried. A new kind is one class and one row."""

from pathlib import Path

from bankbook.sources.adr.kind import AdrFolder
from bankbook.sources.bank.folder import Bank
from bankbook.sources.kind import SourceKind
from bankbook.sources.memory_kinds import RawStore, Snapshots
from bankbook.sources.register.kind import Register

KINDS: list[type[SourceKind]] = [
    Bank,
    Snapshots,
    Register,
    # These two take any file and any folder that is left, so a new row goes above them.
    RawStore,
    AdrFolder,
]


def kind_of(path: Path) -> type[SourceKind]:
    """The first kind that recognises a path. Raises UnreadableError if it can't be a Source."""
    return next(kind for kind in KINDS if kind.recognises(path))


def inputs_at(path: Path) -> list[Path]:
    """What reading a path depends on. It need not exist yet, so it is not first recognised."""
    return next(filter(None, (kind.inputs(path) for kind in KINDS)), [path])
