"""Reads the files of a folder of ADRs or policies, and applies its settings."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bankbook.model.body import ParsedBody
from bankbook.model.finding import Problem, warning
from bankbook.model.formats import MARKDOWN, PDF, format_of, is_an_index
from bankbook.model.record import Record, RecordType, Status, derive_id
from bankbook.model.source import Claim, SourceRecord, UnreadFile
from bankbook.settings.file_entries import FileFacts, facts_about
from bankbook.settings.project import Project
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.adr_text import ParsedAdr
from bankbook.sources.adr.attachments import MarkdownAdrs
from bankbook.sources.adr.converted import in_its_original
from bankbook.sources.adr.copies import drop_copies
from bankbook.sources.adr.file_settings import record_of, settled_rules
from bankbook.sources.adr.header.fields import naming
from bankbook.sources.adr.indexes import is_a_policy
from bankbook.sources.adr.left_out import why_not_offered
from bankbook.sources.adr.listing import (
    EXCLUDED,
    NOT_A_DOCUMENT,
    OWN_SOURCE,
    FolderListing,
    Skip,
    another_form_of,
    is_switched_on,
    may_be_an_adr,
)
from bankbook.sources.adr.unread import both_ends_of, possible_claims
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.sources.reading import Reading, boundary_of
from bankbook.system.files import SourceFile, UnreadableError, relative_name, shown
from bankbook.system.workers import Workers

# These findings guard neither privacy nor a standing.
_MERE_ADVICE = ("adr-date", "encoding", "conversion", "pandoc")


class FolderReader:
    """Reads files of one folder of documents into a Reading."""

    def __init__(
        self, spec: SourceSpec, name: str, facets: tuple[str, ...], workers: Workers, reading: Reading, project: Project
    ) -> None:
        self.spec, self.name, self.facets = spec, name, facets
        self.workers, self.reading = workers, reading
        self.boundary = boundary_of(spec)
        self.vocabulary = Vocabulary.of(project.settings)
        self.other_sources = {one.path for one in project.specs}
        self.other_sources.update(one.path for portal in project.portals for one in portal.specs)
        self.facts: dict[Path, FileFacts] = {}
        self.namesakes: dict[Path, Path | None] = {}  # each opened file's twin in a better format
        # A policy needs no number, status or decision, so one without them doesn't stand out from its neighbours.
        self.holds_decisions = spec.settings.type in (None, RecordType.DECISION)
        # Among ADRs in Markdown, a file in another format is often an attachment, and must not stop a strict build.
        self.markdown_adrs: MarkdownAdrs | None = None
        self.unconverted: dict[Path, str] = {}  # files in other formats that can't be opened, with the reason

    def read(self, files: Sequence[SourceFile]) -> None:
        """Reads the Markdown files, and then those in other formats."""
        markdown, others = [], {}
        for path, file in self._candidates(files):
            if format_of(path.name) is MARKDOWN:
                markdown.append((path, file))
            else:
                others[path] = file
        self._read_files(markdown)
        if others or self.unconverted:
            self._read_other_formats(others)
            named = {path for path, facts in self.facts.items() if facts.is_named}
            drop_copies(self.reading, self.namesakes, kept=named)

    def _candidates(self, files: Sequence[SourceFile]) -> Iterator[tuple[Path, AdrFile]]:
        """The files to parse. Every other is noted as skipped."""
        settings = self.spec.settings
        listing = FolderListing([file.path for file in files], settings, self.other_sources)
        for file in files:
            path, name = file.path, relative_name(file.path, self.spec.path)
            self.facts[path] = facts = facts_about(name, settings)
            document_format = format_of(name)
            is_policy = facts.given.get("type", settings.type) not in (None, RecordType.DECISION)
            may_be_a_policy = is_policy and is_an_index(name) and is_switched_on(document_format, settings)
            skip = listing.why_not_opened(path, name, despite_its_name=facts.is_named or may_be_a_policy)
            # A link may stand for a whole folder of documents, whatever its name.
            if skip and not (file.trouble and skip.reason == NOT_A_DOCUMENT):
                self._skip(path, name, skip)
                continue
            self.namesakes[path] = listing.twin_of(path)
            try:
                data = file.read(document_format.most_bytes if document_format else 0)
            except UnreadableError as cause:
                if document_format not in (None, MARKDOWN) and not file.trouble:
                    self.unconverted[path] = cause.reason
                    continue
                self.reading.findings.append(warning(1, cause.rule, cause.reason).at(shown(path)))
                self._leave_unopened(path, "unreadable", may_be_an_adr=document_format is MARKDOWN)
                self.reading.missed.add(path)
                continue
            yield path, AdrFile(data, name, self.name, self.vocabulary, is_policy)

    def _skip(self, path: Path, name: str, skip: Skip) -> None:
        """Passes over a file for its name. In a folder that has a `type`, a document must not go unread unnoticed."""
        may_supersede = skip.reason not in (EXCLUDED, OWN_SOURCE) and may_be_an_adr(name) and path.is_file()
        self._leave_unopened(path, skip.reason, may_be_an_adr=may_supersede)
        if skip.twin:
            self.reading.twins[path] = skip.twin
        if skip.is_missed and self.spec.settings.type:
            message = f"it is not read, since it is {skip.reason}, or else list it under `exclude`"
            self.reading.findings.append(warning(1, "unread-document", message).at(shown(path)))
            self.reading.missed.add(path)

    def _read_files(self, files: Sequence[tuple[Path, AdrFile]]) -> None:
        """Parses files that are Markdown, or have been converted to it, and takes those that are Records."""
        results = self.workers.cached_map(parse_adr, [file for _, file in files], may_store=ParsedAdr.may_be_cached)
        headers = [parsed.header for parsed in results if parsed.header]
        has_clear_records = self.holds_decisions and any(one.record.number or one.states_status for one in headers)
        for (path, file), parsed in zip(files, results, strict=True):
            if self.facts[path].is_named:
                self._take(path, file, parsed)
            elif reason := self._why_an_attachment(path, parsed):
                self._leave_unopened(path, reason, may_be_an_adr=bool(naming.split_number(file.path).number))
            elif reason := _why_not_a_record(path, file, parsed, has_clear_records):
                self.reading.skip(path, reason)
            else:
                self._take(path, file, parsed)

    def _why_an_attachment(self, path: Path, parsed: ParsedAdr) -> str | None:
        if self.markdown_adrs and parsed.header:
            return self.markdown_adrs.why_an_attachment(path, parsed.header)
        return None

    def _read_other_formats(self, files: dict[Path, AdrFile]) -> None:
        """Converts and reads the files that are not Markdown. It is called once those that are have been read."""
        from bankbook.sources.adr.other_formats import convert_all  # most folders have none

        if self.holds_decisions and self.reading.records:
            self.markdown_adrs = MarkdownAdrs(self.reading.records, files)
        conversions = convert_all(files, self.boundary, self.workers, keep_broken_links=not self.markdown_adrs)
        self._read_files(list(conversions.files.items()))
        need_pandoc = [path for path in conversions.need_pandoc if not self._skip_as_a_twin(path)]
        for path, reason in (self.unconverted | conversions.failures).items():
            if not self._skip_as_a_twin(path):
                self._report(path, warning(1, "conversion", f"it is left out, since {reason}"))
                self._leave_unconverted(path, "unreadable", conversions.unread.get(path) or both_ends_of(path))
        if need_pandoc:
            self._report(self.spec.path, warning(1, "pandoc", conversions.pandoc_message))
        for path in need_pandoc:
            self._leave_unconverted(path, "it needs pandoc", conversions.unread[path])
        taken = {one.file for one in self.reading.records}
        self.reading.notes += [f"{shown(path)}: {note}" for path, note in conversions.notes if path in taken]
        self.reading.records.sort(key=lambda one: one.file.parts)

    def _skip_as_a_twin(self, path: Path) -> bool:
        """Passes over a file that couldn't be converted, if it is only a copy, such as a signed scan."""
        twin = self.namesakes[path]
        if twin:
            self._skip(path, relative_name(path, self.spec.path), Skip(another_form_of(twin), twin=twin))
        return bool(twin)

    def _report(self, path: Path, problem: Problem) -> None:
        """Adds a finding, or only a note if it is mere advice about what may be an attachment."""
        if self.markdown_adrs and problem.rule in _MERE_ADVICE:
            self.reading.notes.append(f"{shown(path)}: {problem.message}")
        else:
            self.reading.findings.append(problem.at(shown(path)))

    def _leave_unconverted(self, path: Path, reason: str, words: bytes | None) -> None:
        """Skips a file that couldn't be converted. If it may be an ADR, notes what its `words` may supersede."""
        self.reading.skip(path, reason)
        self.reading.missed.add(path)
        is_numbered = naming.split_number(relative_name(path, self.spec.path)).number
        if is_numbered or not self.markdown_adrs or b"status" in (words or b"").lower():
            self._note_unread(path, None if words is None else possible_claims(words))

    def _take(self, path: Path, file: AdrFile, parsed: ParsedAdr) -> None:
        """Adds one file's findings and its Record."""
        parsed, line_in_file = in_its_original(parsed, file)
        header, settings, facts, name = parsed.header, self.spec.settings, self.facts[path], shown(path)
        settled = settled_rules(header, facts, settings) if header else set()
        for problem in parsed.problems:
            if problem.rule not in settled:
                self._report(path, problem)
        self.reading.secrets += [secret.at(name) for secret in parsed.secrets]
        if parsed.possible_claims and not (header and header.record.status in (Status.PROPOSED, Status.REJECTED)):
            self._note_unread(path, parsed.possible_claims)
        if header is None:
            self.reading.skip(path, "unreadable")
            self.reading.missed.add(path)
            return
        record, doubts = record_of(header, facts, settings, self.facets)
        self.reading.findings += [doubt._replace(line=line_in_file(doubt.line)).at(name) for doubt in doubts]
        lines = {"status": header.status_line}
        entry = SourceRecord(
            record,
            path,
            name,
            self.boundary,
            parsed.body,
            lines,
            markings=header.markings,
            claims=header.claims,
            serials=header.serials,
            offers_original=self._offers_original(path, file, parsed),
        )
        self.reading.records.append(entry)

    def _offers_original(self, path: Path, file: AdrFile, parsed: ParsedAdr) -> bool:
        if not (self.spec.settings.publish_originals and file.original and format_of(file.path) is PDF):
            return False
        if reason := why_not_offered(parsed, file.original):
            self.reading.notes.append(f"{shown(path)}: the original is not offered, since {reason}.")
        return not reason

    def _leave_unopened(self, path: Path, reason: str, *, may_be_an_adr: bool) -> None:
        """Skips a file. If it may be an ADR, notes what it may supersede."""
        self.reading.skip(path, reason)
        if may_be_an_adr and not naming.why_not_a_record(relative_name(path, self.spec.path)):
            self._note_unread(path, None if (data := both_ends_of(path)) is None else possible_claims(data))

    def _note_unread(self, path: Path, claims: tuple[Claim, ...] | None) -> None:
        """Keeps a skipped file's possible claims, so that the ADRs that it may replace are put in doubt."""
        name = relative_name(path, self.spec.path)
        number = naming.split_number(name).number
        stand_in = Record(derive_id(self.name, name), RecordType.DECISION, "", None, self.name, name, number=number)
        place = SourceRecord(stand_in, path, shown(path), self.boundary, ParsedBody())
        self.reading.unread.append(UnreadFile(place, claims))


def _why_not_a_record(path: Path, file: AdrFile, parsed: ParsedAdr, has_clear_records: bool) -> str | None:
    """Says why a file's content shows it to be no Record.

    That is asked only where its name left doubt, or where the folder's other files are plainly ADRs.
    """
    header = parsed.header
    if file.is_policy and is_an_index(file.path):
        return None if is_a_policy(path, parsed, is_at_the_top="/" not in file.path) else "a README or an index"
    is_plainly_one = header and header.record.status and header.has_sections and header.has_title
    if not is_plainly_one and (doubt := naming.why_doubtful(file.path)):
        return doubt
    if header and has_clear_records and not (header.record.number or header.states_status or header.has_sections):
        return "no number, status or decision"
    return None
