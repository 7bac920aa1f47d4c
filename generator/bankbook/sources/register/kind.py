"""The register of Exceptions as a kind of Source."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bankbook.model.formats import is_an_index
from bankbook.model.source import Traits
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.kind import Run, SourceKind
from bankbook.sources.memory.working_memory_kit import DECISION_LOG
from bankbook.sources.reading import Reading
from bankbook.sources.register.grid import LOCK_PREFIXES, MARKDOWN_REGISTER_SUFFIXES, REGISTER_SUFFIXES
from bankbook.system.files import SourceFile
from bankbook.text.printable import printable_name
from bankbook.text.words import bare

if TYPE_CHECKING:
    from bankbook.sources.register.rows import Table

_LIKELY_NAMES = ("exception", "exemption", "waiver", "derogation", "dispensation", "deviation")
# A policy on exceptions may show a table of them.
_ABOUT_EXCEPTIONS = ("policy", "process", "procedure", "standard", "management", "handling", "form")


class Register(SourceKind):
    """A sheet or a Markdown table with one Exception to a row. The reader is imported only when there is one."""

    name = "register"
    traits = Traits(noun="Exception", has_upkeep=True)
    is_dependent = True

    def __init__(self, spec: SourceSpec, run: Run) -> None:
        super().__init__(spec, run)
        self.table: Table | None = None  # its rows, once they have been read

    @staticmethod
    def recognises(path: Path) -> bool:
        """Whether a file has a register's suffix. Reading it then says which headings it lacks."""
        has_suffix = path.suffix.lower() in (*REGISTER_SUFFIXES, *MARKDOWN_REGISTER_SUFFIXES)
        return has_suffix and path.name != DECISION_LOG and not path.is_dir()

    def may_be_empty(self) -> bool:
        """Always, since a new register has no rows, and its Records are only made later by `link`."""
        return True

    def list_files(self, reading: Reading) -> list[SourceFile]:
        """Gives its one file, unless a glob has met an editor's lock."""
        spec = self.spec
        if spec.checkout and spec.path.name.startswith(LOCK_PREFIXES):
            reading.skip(spec.path, "macOS metadata or an editor's lock")
            return []
        reading.sources.append(self.describe(_name_of(spec)))
        return [SourceFile(spec.path)]

    def parse(self, files: Sequence[SourceFile], reading: Reading) -> None:
        """Reads the file's rows, and keeps them for `link`."""
        from bankbook.sources.register.reader import read_table

        if files:
            self.table = read_table(self.spec, reading, self.run.workers)

    @staticmethod
    def link(run: Run) -> None:
        """Makes the Exceptions, whose rules and scopes are in other Sources."""
        from bankbook.sources.register.reader import add_records

        registers = [reader for reader in run.readers.values() if isinstance(reader, Register)]
        add_records([(one.spec, _name_of(one.spec), one.table) for one in registers if one.table], run)


def is_named_for_exceptions(path: Path) -> bool:
    """Whether a file's name, or an index's folder's, has a word such as "waivers"."""
    name = _words_of_name(path)
    return any(word in name for word in _LIKELY_NAMES)


def is_a_markdown_register(path: Path) -> bool:
    """Whether a Markdown file is named as a register is, and has a table of Exceptions. It never raises."""
    if path.suffix.lower() not in MARKDOWN_REGISTER_SUFFIXES or not is_named_for_exceptions(path):
        return False
    from bankbook.sources.register.sheet import has_a_table_of_exceptions

    return not _words_of_name(path).endswith(_ABOUT_EXCEPTIONS) and has_a_table_of_exceptions(path)


def _words_of_name(path: Path) -> str:
    return bare(path.parent.name if is_an_index(path.name) else path.stem)


def _name_of(spec: SourceSpec) -> str:
    """The Source's name. It has no suffix, since ids come from it and must outlast a change of format."""
    stem, given = printable_name(spec.path.stem), spec.settings.name
    if spec.checkout is None or spec.settings.git:
        return given or "/".join(filter(None, (spec.checkout, stem)))
    matched = spec.checkout.removesuffix(printable_name(spec.path.name)).rstrip("/")
    return "/".join(filter(None, (given, matched, stem)))
