"""The folder of ADRs or policies as a kind of Source."""

from collections import Counter
from collections.abc import Hashable, Iterable, Set
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bankbook.model.record import RecordType
from bankbook.model.source import SourceRecord, Traits
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.kind import Run, SourceKind
from bankbook.sources.reading import Reading, folder_in_repo
from bankbook.system import git
from bankbook.system.files import UnreadableError
from bankbook.text.printable import printable_name

if TYPE_CHECKING:
    from bankbook.sources.adr.folder import Folder

_POLICY_TRAITS = Traits(noun="document", has_upkeep=True, can_be_promoted=True)


class AdrFolder(SourceKind):
    """A folder of ADRs or policies. The reader is imported only when needed, since its patterns are slow to compile."""

    traits = Traits(noun="ADR", can_be_promoted=True)
    name = "adr"

    def __init__(self, run: Run) -> None:
        from bankbook.sources.adr.reach import Reach
        from bankbook.sources.adr.supersession import Claimed

        super().__init__(run)
        self._claimed = Claimed()
        self._reach = Reach(self._claimed)
        self._folders: dict[Path, Folder] = {}
        self._names = _adr_names([spec for spec in run.project.specs if run.kinds.get(spec.path) is type(self)])

    @staticmethod
    def recognises(path: Path) -> bool:
        """Any folder that no other kind has taken."""
        if not path.is_dir():
            raise UnreadableError(path, "a Source is a folder, not one document; name the folder that holds it")
        return True

    def read(self, spec: SourceSpec) -> Reading:
        """Reads the folder's ADRs, and keeps what they say of each other for `finish`."""
        from bankbook.sources.adr.folder import Folder

        source = self.describe(spec, self._names[spec.path])
        if spec.settings.type not in (None, RecordType.DECISION):
            source = replace(source, traits=_POLICY_TRAITS)
        self._folders[spec.path] = Folder(spec, source, self.run, self._claimed)
        return self._folders[spec.path].read_whole()

    @staticmethod
    def may_read(name: str) -> bool:
        """Whether a name is that of a document, or of a file that marks a folder as another Source."""
        from bankbook.sources.adr.folder import may_read

        return may_read(name)

    def parse_ahead(self, spec: SourceSpec, files: Iterable[tuple[Path, bytes]]) -> None:
        """Parses the Markdown files among these, if the folder has been read."""
        if folder := self._folders.get(spec.path):
            folder.parse_ahead(files)

    def read_again(self, spec: SourceSpec, path: Path, data: bytes | None) -> Reading | None:
        """Reads one changed file. That is enough for most changes to a Markdown file."""
        folder = self._folders.get(spec.path)
        return folder.read_again(path, data) if folder else None

    def forget(self, spec: SourceSpec) -> None:
        """Drops the folder, and what its unreadable files may have said."""
        if folder := self._folders.pop(spec.path, None):
            self._claimed.unread = [one for one in self._claimed.unread if one.entry.record.source != folder.name]

    def state_for_finish(self, changed: Iterable[SourceRecord]) -> object:
        """The files that can't be read, and the names that any Record has given."""
        return self._reach.widen(changed), list(self._claimed.unread)

    def facts_for_finish(self, entry: SourceRecord) -> Set[Hashable]:
        """What linking reads of a Record.

        Only a Record that names another, or that some name may fit, takes part in a supersession.
        """
        return self._reach.facts_of(entry)

    def finish(self) -> None:
        """Links both sides of each supersession, which may cross Sources."""
        from bankbook.sources.adr.supersession import link_supersessions

        reading = self.run.reading
        reading.records, findings = link_supersessions(reading.records, reading.sources, self._claimed)
        reading.findings += findings


def _adr_names(specs: list[SourceSpec]) -> dict[Path, str]:
    """The name of each folder. Most repos keep theirs in docs/adr, so names that would clash are given their repo's."""

    def plain(spec: SourceSpec) -> str:
        if spec.checkout and not spec.settings.git:
            return "/".join(filter(None, (spec.settings.name, spec.checkout)))
        return spec.settings.name or spec.checkout or folder_in_repo(spec.path) or printable_name(spec.path.name)

    def qualified(spec: SourceSpec, depth: int) -> str:
        root = git.repository_root(spec.path)
        inside = len(spec.path.relative_to(root).parts) if root else 1
        return printable_name("/".join(spec.path.parts[1:][-inside - depth :]))

    names = {spec.path: plain(spec) for spec in specs}
    for depth in range(1, 10):
        uses = Counter(names.values())
        names |= {
            one.path: qualified(one, depth) for one in specs if uses[names[one.path]] > 1 and not one.settings.name
        }
    return names
