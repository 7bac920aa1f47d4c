"""The folder of ADRs or policies as a kind of Source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bankbook.model.finding import Finding
from bankbook.model.record import RecordType
from bankbook.model.source import Source, Traits
from bankbook.settings.source_specs import BANK_FILE, SourceSpec
from bankbook.sources.adr.stale_entries import stale_entries
from bankbook.sources.kind import Run, SourceKind
from bankbook.sources.memory.systems import marks_notes
from bankbook.sources.reading import Reading, folder_in_repo
from bankbook.system import git
from bankbook.system.files import SourceFile, UnreadableError, relative_name, walk
from bankbook.text.printable import printable_name

_POLICY_TRAITS = Traits(noun="document", has_upkeep=True, can_be_promoted=True)


class AdrFolder(SourceKind):
    """A folder of ADRs or policies. The reader is imported only when needed, since its patterns are slow to compile."""

    name = "adr"
    traits = Traits(noun="ADR", can_be_promoted=True)

    def __init__(self, spec: SourceSpec, run: Run) -> None:
        super().__init__(spec, run)
        self.holds_decisions = spec.settings.type in (None, RecordType.DECISION)
        self._source_name = ""
        self._names: list[str] = []  # of its files, where the settings name any
        self._facets: tuple[str, ...] = ()

    @staticmethod
    def recognises(path: Path) -> bool:
        """Any folder that no other kind has taken."""
        if not path.is_dir():
            raise UnreadableError(path, "a Source is a folder, not one document; name the folder that holds it")
        return True

    def read(self) -> Reading:
        """Reads the folder as it is today, and so also checks its settings and counts what went unread."""
        reading, settings = super().read(), self.spec.settings
        if settings.type:
            reading.sources = [replace(source, unread_documents=len(reading.missed)) for source in reading.sources]
        if settings.files or settings.statuses:
            reading.findings += self._stale_entries(reading)
        return reading

    def _stale_entries(self, reading: Reading) -> list[Finding]:
        """The folders that one glob matched share their settings, so the last of them checks for all."""
        files = [*(entry.file for entry in reading.records), *(reading.skipped.keys() - reading.twins.keys())]
        self._names = [relative_name(file, self.spec.path) for file in files]
        folders = [one for one in self.run.readers.values() if isinstance(one, AdrFolder)]
        peers = [one for one in folders if one.spec.settings is self.spec.settings]
        if self is not peers[-1] or (self.spec.is_from_glob and self.run.project.unread):
            return []
        return list(stale_entries(self.spec, sorted(name for one in peers for name in one._names)))

    def list_files(self, reading: Reading) -> list[SourceFile]:
        """Lists every file, but for those of a Bank or a memory store within the folder."""
        reading.sources.append(self._source())
        found = list(walk(self.spec.path, passed_over=reading.skipped))
        foreign = {file.path.parent for file in found if file.path.name == BANK_FILE or marks_notes(file.path)}
        if not foreign:
            return found
        files = []
        for file in found:
            holder = next((folder for folder in file.path.parents if folder in foreign), None)
            if holder:
                reading.skip(holder, "a Bank or a memory store, which is a Source of its own")
            else:
                files.append(file)
        return files

    def parse(self, files: Sequence[SourceFile], reading: Reading) -> None:
        """Reads the files that are ADRs or policies."""
        from bankbook.sources.adr.folder import FolderReader

        FolderReader(self.spec, self._source_name, self._facets, self.run.workers, reading, self.run.project).read(
            files
        )

    @staticmethod
    def link(run: Run) -> None:
        """Links both sides of each supersession, which may cross Sources."""
        from bankbook.sources.adr.supersession import link_supersessions

        reading = run.reading
        reading.records, findings = link_supersessions(reading.records, reading.sources, reading.unread)
        reading.findings += findings

    def _source(self) -> Source:
        """Describes the Source, and works out its name and the Facets of its Records."""
        spec, readers = self.spec, self.run.readers.values()
        if not self._source_name:  # the first folder to be read names them all
            folders = [reader for reader in readers if isinstance(reader, AdrFolder)]
            names = _adr_names([folder.spec for folder in folders])
            for folder in folders:
                folder._source_name = names[folder.spec.path]
        source = self.describe(self._source_name)
        if not self.holds_decisions:
            source = replace(source, traits=_POLICY_TRAITS)
        # Among several Sources, one team's decisions must not bind everyone.
        peers = sum(reader.traits.holds_records and not reader.is_dependent for reader in readers)
        if not spec.settings.facets and peers <= 1:
            return source
        root = git.repository_root(spec.path)
        repo = source.repo or spec.checkout or (printable_name(root.name) if root else source.name)
        self._facets = (f"repo:{repo}",) if spec.settings.facets is None else spec.settings.facets
        # A team's decisions are for its own repo. Policies with Facets are for other repos, and not for theirs.
        if self.holds_decisions or spec.settings.facets is None:
            return replace(source, consumers={repo: self._facets})
        return source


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
