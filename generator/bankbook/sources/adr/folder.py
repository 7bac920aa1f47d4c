"""Reads the files of a folder of ADRs or policies, and applies its settings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from bankbook.model import limits
from bankbook.model.body import ParsedBody
from bankbook.model.finding import Problem, error, warning
from bankbook.model.record import Record, RecordType, Status, derive_id
from bankbook.model.source import CONVERTED_SUFFIXES, MARKDOWN_SUFFIXES, WORD_SUFFIX, Claim, SourceRecord, UnreadFile
from bankbook.settings.project import Project
from bankbook.settings.source_specs import BANK_FILE, SourceSpec
from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.adr_text import ParsedAdr
from bankbook.sources.adr.attachments import MarkdownAdrs, why_not_converted
from bankbook.sources.adr.converted import in_its_original
from bankbook.sources.adr.header.fields import naming
from bankbook.sources.adr.header.fields.particulars import with_particulars
from bankbook.sources.adr.header.reader import AdrHeader
from bankbook.sources.adr.unread import both_ends_of, possible_claims
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.sources.memory.systems import NOTE_MARKS
from bankbook.sources.reading import Reading, boundary_of
from bankbook.system.files import SourceFile, UnreadableError, relative_name, shown
from bankbook.system.workers import Workers
from bankbook.text.words import did_you_mean

# A numbered file in one of these may be an ADR that supersedes another.
_OTHER_MARKUP = (".adoc", ".asciidoc", ".rst", ".txt", ".org", ".docx", ".pdf", "")
# These findings guard neither privacy nor a standing.
_MERE_ADVICE = ("adr-date", "encoding", "conversion", "pandoc")


def may_open(name: str) -> bool:
    """Whether reading a folder could open a file of this name."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in (*MARKDOWN_SUFFIXES, *CONVERTED_SUFFIXES) or name in (BANK_FILE, *NOTE_MARKS):
        return True
    return suffix in _OTHER_MARKUP and bool(naming.split_number(name).number)


class FolderReader:
    """Reads files of one folder of documents into a Reading."""

    def __init__(
        self, spec: SourceSpec, name: str, facets: tuple[str, ...], workers: Workers, reading: Reading, project: Project
    ) -> None:
        self.spec, self.name, self.facets = spec, name, facets
        self.workers, self.reading = workers, reading
        self.boundary = boundary_of(spec)
        self.vocabulary = Vocabulary.of(project.settings)
        # A policy needs no number, status or decision, so one without them doesn't stand out from its neighbours.
        self.holds_decisions = spec.settings.type in (None, RecordType.DECISION)
        # Among ADRs in Markdown, a file in another format is often an attachment, and must not stop a strict build.
        self.markdown_adrs: MarkdownAdrs | None = None
        self.unconverted: dict[Path, str] = {}  # files in other formats that can't be opened, with the reason

    def read(self, files: Sequence[SourceFile]) -> None:
        """Reads the Markdown files, and then those in other formats."""
        markdown, others = [], {}
        for path, file in self._candidates(files):
            if path.suffix.lower() in CONVERTED_SUFFIXES:
                others[path] = file
            else:
                markdown.append((path, file))
        self._read_files(markdown)
        if others or self.unconverted:
            self._read_other_formats(others)
        self._check_settings()

    def _candidates(self, files: Sequence[SourceFile]) -> Iterator[tuple[Path, AdrFile]]:
        """The files to parse. Every other is noted as skipped."""
        settings, present = self.spec.settings, {file.path for file in files}
        for file in files:
            path, trouble = file.path, file.trouble
            name, suffix = relative_name(path, self.spec.path), path.suffix.lower()
            is_read = suffix in MARKDOWN_SUFFIXES or (suffix in CONVERTED_SUFFIXES and not trouble)
            is_numbered_text = suffix in _OTHER_MARKUP and bool(naming.split_number(name).number)
            if any(fnmatchcase(name, pattern) for pattern in settings.exclude):
                self.reading.skip(path, "excluded by the settings")
            elif reason := why_not_converted(path, present, word_files=settings.word_files):
                self._leave_unopened(path, reason, may_be_an_adr=is_numbered_text and path.is_file())
            elif is_numbered_text and not is_read:
                self._leave_unopened(path, "not Markdown", may_be_an_adr=path.is_file())
            elif not (trouble or is_read):
                self.reading.skip(path, "not Markdown")
            elif not trouble and name not in settings.statuses and (reason := naming.why_not_a_record(name)):
                self.reading.skip(path, reason)
            else:
                try:
                    data = file.read(limits.WORD_FILE_BYTES if suffix == WORD_SUFFIX else limits.FILE_BYTES)
                    yield path, AdrFile(data, name, self.name, self.vocabulary, not self.holds_decisions)
                except UnreadableError as cause:
                    if is_read and suffix in CONVERTED_SUFFIXES:
                        self.unconverted[path] = cause.reason
                        continue
                    self.reading.findings.append(warning(1, cause.rule, cause.reason).at(shown(path)))
                    self._leave_unopened(path, "unreadable", may_be_an_adr=is_read)

    def _read_files(self, files: Sequence[tuple[Path, AdrFile]]) -> None:
        """Parses files that are Markdown, or have been converted to it, and takes those that are Records."""
        results = self.workers.cached_map(parse_adr, [file for _, file in files], may_store=ParsedAdr.may_be_cached)
        headers = [parsed.header for parsed in results if parsed.header]
        has_clear_records = self.holds_decisions and any(one.record.number or one.states_status for one in headers)
        for (path, file), parsed in zip(files, results, strict=True):
            reason = None
            if file.path not in self.spec.settings.statuses:
                if self.markdown_adrs and parsed.header:
                    reason = self.markdown_adrs.why_an_attachment(path, parsed.header)
                if reason:
                    self._leave_unopened(path, reason, may_be_an_adr=bool(naming.split_number(file.path).number))
                    continue
                reason = _why_not_an_adr(file.path, parsed.header, has_clear_records)
            if reason:
                self.reading.skip(path, reason)
            else:
                self._take(path, file, parsed)

    def _read_other_formats(self, files: dict[Path, AdrFile]) -> None:
        """Converts and reads the files that are not Markdown. It is called once those that are have been read."""
        from bankbook.sources.adr.other_formats import convert_all  # most folders have none

        if self.holds_decisions and self.reading.records:
            self.markdown_adrs = MarkdownAdrs(self.reading.records, files)
        conversions = convert_all(files, self.boundary, self.workers, keep_broken_links=not self.markdown_adrs)
        self._read_files(list(conversions.files.items()))
        for path, reason in (self.unconverted | conversions.failures).items():
            self._report(path, warning(1, "conversion", f"it is left out, since {reason}"))
            self._leave_unconverted(path, "unreadable", conversions.unread.get(path) or both_ends_of(path))
        if conversions.need_pandoc:
            self._report(self.spec.path, warning(1, "pandoc", conversions.pandoc_message))
        for path in conversions.need_pandoc:
            self._leave_unconverted(path, "it needs pandoc", conversions.unread[path])
        taken = {one.file for one in self.reading.records}
        self.reading.notes += [f"{shown(path)}: {note}" for path, note in conversions.notes if path in taken]
        self.reading.records.sort(key=lambda one: one.file.parts)

    def _report(self, path: Path, problem: Problem) -> None:
        """Adds a finding, or only a note if it is mere advice about what may be an attachment."""
        if self.markdown_adrs and problem.rule in _MERE_ADVICE:
            self.reading.notes.append(f"{shown(path)}: {problem.message}")
        else:
            self.reading.findings.append(problem.at(shown(path)))

    def _leave_unconverted(self, path: Path, reason: str, words: bytes | None) -> None:
        """Skips a file that couldn't be converted. If it may be an ADR, notes what its `words` may supersede."""
        self.reading.skip(path, reason)
        is_numbered = naming.split_number(relative_name(path, self.spec.path)).number
        if is_numbered or not self.markdown_adrs or b"status" in (words or b"").lower():
            self._note_unread(path, None if words is None else possible_claims(words))

    def _take(self, path: Path, file: AdrFile, parsed: ParsedAdr) -> None:
        """Adds one file's findings and its Record."""
        parsed, line_in_file = in_its_original(parsed, file)
        header, settings, name = parsed.header, self.spec.settings, shown(path)
        is_settled = file.path in settings.statuses
        for problem in parsed.problems:
            if not (is_settled and problem.rule == "adr-status"):
                self._report(path, problem)
        self.reading.secrets += [secret.at(name) for secret in parsed.secrets]
        if parsed.possible_claims and not (header and header.record.status in (Status.PROPOSED, Status.REJECTED)):
            self._note_unread(path, parsed.possible_claims)
        if header is None:
            self.reading.skip(path, "unreadable")
            return
        record = replace(header.record, applies_to=self.facets, owners=settings.owners)
        if is_settled:
            record = replace(record, status=settings.statuses[record.path], status_text="")
        elif header.draft_words and not header.states_status:
            record = replace(record, status_text=header.draft_words)
        elif not (header.states_status or header.may_state_status):
            record = replace(record, status=settings.default_status)
        # After the settings, since no status of theirs makes an unclear last day clear.
        record, doubts = with_particulars(record, header.particulars, settings)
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
        )
        self.reading.records.append(entry)

    def _check_settings(self) -> None:
        """Reports a status that the settings give to a missing file. Settings for a glob serve many folders."""
        spec, paths = self.spec, [one.record.path for one in self.reading.records]
        for path in () if spec.is_from_glob else spec.settings.statuses:
            if path not in paths and spec.path / path not in self.reading.skipped:
                message = f"the settings give a status to {path}, which is not in this folder; correct the path."
                problem = error(1, "settings", message + did_you_mean(path, paths))
                self.reading.findings.append(problem.at(shown(spec.path)))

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


def _why_not_an_adr(name: str, header: AdrHeader | None, has_clear_records: bool) -> str | None:
    """Says why a file's content shows it to be no ADR.

    That is asked only where its name left doubt, or where the folder's other files are plainly ADRs.
    """
    is_plainly_one = header and header.record.status and header.has_sections and header.has_title
    if not is_plainly_one and (doubt := naming.why_doubtful(name)):
        return doubt
    if header and has_clear_records and not (header.record.number or header.states_status or header.has_sections):
        return "no number, status or decision"
    return None
