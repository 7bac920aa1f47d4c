"""The register of Exceptions as a kind of Source."""

from collections.abc import Hashable, Set
from pathlib import Path
from typing import TYPE_CHECKING

from bankbook.model.record import RecordType
from bankbook.model.source import SourceRecord, Traits
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.kind import Run, SourceKind
from bankbook.sources.reading import Reading
from bankbook.sources.register.grid import LOCK_PREFIXES, REGISTER_SUFFIXES
from bankbook.text.printable import printable_name

if TYPE_CHECKING:
    from bankbook.sources.register.reader import OpenRegister


class Register(SourceKind):
    """A workbook or a CSV file with one Exception to a row. The reader is imported only when there is one."""

    name = "register"
    traits = Traits(noun="Exception", has_upkeep=True)
    is_dependent = True

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._open: dict[Path, OpenRegister] = {}

    @staticmethod
    def recognises(path: Path) -> bool:
        """Whether a file has a register's suffix. Reading it then says which headings it lacks."""
        return path.suffix.lower() in REGISTER_SUFFIXES and not path.is_dir()

    def may_be_empty(self, spec: SourceSpec) -> bool:
        """Always, since a new register has no rows, and its Records are only made later by `finish`."""
        return True

    def read(self, spec: SourceSpec) -> Reading:
        """Reads the file's rows, and keeps them for `finish`."""
        from bankbook.sources.register.reader import OpenRegister, read_table

        if spec.checkout and spec.path.name.startswith(LOCK_PREFIXES):  # a glob met it
            return Reading(skipped={spec.path: "macOS metadata or an editor's lock"})
        name = _name_of(spec)
        reading = Reading([self.describe(spec, name)])
        if table := read_table(spec, reading):
            self._open[spec.path] = OpenRegister(spec, name, table)
        return reading

    def finish(self) -> None:
        """Makes the Exceptions, whose rules and scopes are in other Sources."""
        from bankbook.sources.register.reader import add_records

        add_records(list(self._open.values()), self.run.reading, self.run.project.settings)

    def forget(self, spec: SourceSpec) -> None:
        """Drops the register's rows."""
        self._open.pop(spec.path, None)

    def facts_for_finish(self, entry: SourceRecord) -> Set[Hashable]:
        """What a row may name of a Record: the rule itself, its Facets and its owners.

        Which Record has a Facet or an owner doesn't matter, so those facts are shared.
        """
        one = entry.record
        facts: set[Hashable] = {*one.applies_to, *(("owner", owner) for owner in one.owners)}
        if one.type is RecordType.POLICY_RULE:
            facts.add(
                (one.id, one.title, one.aliases, one.promoted_from and (one.status, one.supersedes), one.successors)
            )
        return facts


def _name_of(spec: SourceSpec) -> str:
    """The Source's name. It has no suffix, since ids come from it and must outlast a change of format."""
    stem, given = printable_name(spec.path.stem), spec.settings.name
    if spec.checkout is None or spec.settings.git:
        return given or "/".join(filter(None, (spec.checkout, stem)))
    matched = spec.checkout.removesuffix(printable_name(spec.path.name)).rstrip("/")
    return "/".join(filter(None, (given, matched, stem)))
