"""Walks an ADR folder, and applies its settings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from bankbook.model import limits
from bankbook.model.body import ParsedBody
from bankbook.model.finding import Problem, error, warning
from bankbook.model.record import Record, RecordType, Status, derive_id
from bankbook.model.source import CONVERTED_SUFFIXES, MARKDOWN_SUFFIXES, WORD_SUFFIX, Source, SourceRecord
from bankbook.settings.source_specs import BANK_FILE, SourceSpec
from bankbook.sources.adr.adr_file import AdrFile, ParsedAdr, parse_adrs
from bankbook.sources.adr.attachments import MarkdownAdrs, why_not_converted
from bankbook.sources.adr.converted import in_its_original
from bankbook.sources.adr.header.fields import naming
from bankbook.sources.adr.header.fields.particulars import with_particulars
from bankbook.sources.adr.header.read.claims import Claim
from bankbook.sources.adr.header.reader import AdrHeader
from bankbook.sources.adr.supersession import Claimed, Unread
from bankbook.sources.adr.unread import both_ends_of, possible_claims
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.sources.kind import Run
from bankbook.sources.memory.systems import NOTE_MARKS, marks_notes
from bankbook.sources.reading import Reading, boundary_of
from bankbook.system import git
from bankbook.system.files import Entry, UnreadableError, is_passed_over, read_bytes, relative_name, shown, walk
from bankbook.text.printable import printable_name
from bankbook.text.words import did_you_mean

# A numbered file in one of these may be an ADR that supersedes another.
_OTHER_MARKUP = (".adoc", ".asciidoc", ".rst", ".txt", ".org", ".docx", ".pdf", "")
# These findings guard neither privacy nor a standing.
_MERE_ADVICE = ("adr-date", "encoding", "conversion", "pandoc")
_MARKDOWN = "Markdown"


def may_read(name: str) -> bool:
    """Whether reading a folder could open a file of this name."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in (*MARKDOWN_SUFFIXES, *CONVERTED_SUFFIXES) or name in (BANK_FILE, *NOTE_MARKS):
        return True
    return suffix in _OTHER_MARKUP and bool(naming.split_number(name).number)


class Folder:
    """Reads one folder of documents. What they claim of each other is added to `claimed`."""

    def __init__(self, spec: SourceSpec, source: Source, run: Run, claimed: Claimed) -> None:
        self.spec, self.name, self.claimed, self.boundary = spec, source.name, claimed, boundary_of(spec)
        self.workers, self.vocabulary = run.workers, Vocabulary.of(run.project.settings)
        self.present: set[Path] = set()
        self.foreign: set[Path] = set()  # folders that are Sources of another kind
        self.clear_records: set[Path] = set()  # the Markdown files that have a number or state a status
        self.is_all_markdown = True
        # A policy needs no number, status or decision, so one without them doesn't stand out from its neighbours.
        self.holds_decisions = spec.settings.type in (None, RecordType.DECISION)
        # Among ADRs in Markdown, a file in another format is often an attachment, and must not stop a strict build.
        self.markdown_adrs: MarkdownAdrs | None = None
        self.unconverted: dict[Path, str] = {}  # files in other formats that can't be opened, with the reason
        self.facets: tuple[str, ...] = ()
        # Among several Sources, one team's decisions must not bind everyone.
        peers = sum(kind.traits.holds_records and not kind.is_dependent for kind in run.kinds.values())
        if spec.settings.facets or peers > 1:
            root = git.repository_root(spec.path)
            repo = source.repo or spec.checkout or (printable_name(root.name) if root else source.name)
            self.facets = (f"repo:{repo}",) if spec.settings.facets is None else spec.settings.facets
            # A team's decisions are for its own repo. Policies with Facets are for other repos, and not for theirs.
            if self.holds_decisions or spec.settings.facets is None:
                source = replace(source, consumers={repo: self.facets})
        self.reading = Reading([source])

    def read_whole(self) -> Reading:
        """Reads every file."""
        entries = list(walk(self.spec.path, passed_over=self.reading.skipped))
        self.foreign = {path.parent for path, _ in entries if path.name == BANK_FILE or marks_notes(path)}
        self.present = {path for path, _ in entries}
        self.is_all_markdown = not any(map(self._may_be_converted, self.present))
        files = dict(self._candidates(entries, read_bytes))
        others = {path: file for path, file in files.items() if path.suffix.lower() in CONVERTED_SUFFIXES}
        self._read_files({path: file for path, file in files.items() if path not in others}, _MARKDOWN)
        if others or self.unconverted:
            self._read_other_formats(others)
        self._check_settings()
        return self.reading

    def parse_ahead(self, files: Iterable[tuple[Path, bytes]]) -> None:
        """Parses versions of the folder's Markdown files, for the workers to remember."""
        ahead = [self._file(path, data) for path, data in files if path.suffix.lower() in MARKDOWN_SUFFIXES]
        self.workers.map_batches(parse_adrs, ahead, f"{self.name}\0{_MARKDOWN}")

    def read_again(self, path: Path, data: bytes | None) -> Reading | None:
        """Reads one file with these bytes, or as deleted. None if that may change how the others are read."""
        self.reading = Reading()
        if path.name in (BANK_FILE, *NOTE_MARKS) or self._may_be_converted(path):
            return None
        if is_passed_over(path, self.spec.path):
            return self.reading
        if path.suffix.lower() not in MARKDOWN_SUFFIXES:
            return None if may_read(path.name) else self.reading
        if not self.is_all_markdown or len(data or b"") > limits.FILE_BYTES:
            return None
        had_clear_records = bool(self.clear_records)
        self.clear_records.discard(path)
        self.claimed.unread = [one for one in self.claimed.unread if one.entry.file != path]
        if data is not None:
            self._read_files(dict(self._candidates([Entry(path)], lambda *_: data)), _MARKDOWN)
        return self.reading if bool(self.clear_records) == had_clear_records else None

    def _may_be_converted(self, path: Path) -> bool:
        suffix = path.suffix.lower()
        return suffix in CONVERTED_SUFFIXES and (suffix != WORD_SUFFIX or self.spec.settings.word_files)

    def _file(self, path: Path, data: bytes) -> AdrFile:
        return AdrFile(data, relative_name(path, self.spec.path), self.name, self.vocabulary)

    def _candidates(self, entries: list[Entry], read: Callable[[Path, int], bytes]) -> Iterator[tuple[Path, AdrFile]]:
        """The files to parse. Every other is noted as skipped."""
        for path, trouble in entries:
            name, suffix = relative_name(path, self.spec.path), path.suffix.lower()
            is_read = suffix in MARKDOWN_SUFFIXES or (suffix in CONVERTED_SUFFIXES and not trouble)
            is_numbered_text = suffix in _OTHER_MARKUP and bool(naming.split_number(name).number)
            if holder := next((folder for folder in path.parents if folder in self.foreign), None):
                self.reading.skip(holder, "a Bank or a memory store, which is a Source of its own")
            elif any(fnmatchcase(name, pattern) for pattern in self.spec.settings.exclude):
                self.reading.skip(path, "excluded by the settings")
            elif reason := why_not_converted(path, self.present, word_files=self.spec.settings.word_files):
                self._leave_unopened(path, reason, may_be_an_adr=is_numbered_text and path.is_file())
            elif is_numbered_text and not is_read:
                self._leave_unopened(path, "not Markdown", may_be_an_adr=path.is_file())
            elif not (trouble or is_read):
                self.reading.skip(path, "not Markdown")
            elif not trouble and name not in self.spec.settings.statuses and (reason := naming.why_not_a_record(name)):
                self.reading.skip(path, reason)
            else:
                try:
                    if trouble:
                        raise UnreadableError(path, trouble)
                    limit = limits.WORD_FILE_BYTES if suffix == WORD_SUFFIX else limits.FILE_BYTES
                    yield path, self._file(path, read(path, limit))
                except UnreadableError as cause:
                    if is_read and suffix in CONVERTED_SUFFIXES:
                        self.unconverted[path] = cause.reason
                        continue
                    self.reading.findings.append(warning(1, cause.rule, cause.reason).at(shown(path)))
                    self._leave_unopened(path, "unreadable", may_be_an_adr=is_read)

    def _read_files(self, files: dict[Path, AdrFile], group: str) -> None:
        """Parses files that are Markdown, or have been converted to it, and takes those that are Records."""
        results = self.workers.map_batches(parse_adrs, list(files.values()), f"{self.name}\0{group}")
        headers = (one.header for one in results)
        clear = {
            path for path, one in zip(files, headers, strict=True) if one and (one.record.number or one.states_status)
        }
        if group == _MARKDOWN and self.holds_decisions:
            self.clear_records |= clear
            clear = self.clear_records
        has_clear_records = self.holds_decisions and bool(clear)
        for (path, file), parsed in zip(files.items(), results, strict=True):
            is_settled = file.path in self.spec.settings.statuses
            beside = None if is_settled else self.markdown_adrs
            if beside and parsed.header and (reason := beside.why_an_attachment(path, parsed.header)):
                self._leave_unopened(path, reason, may_be_an_adr=bool(naming.split_number(file.path).number))
            elif reason := None if is_settled else _why_not_an_adr(file.path, parsed.header, has_clear_records):
                self.reading.skip(path, reason)
            else:
                self._take(path, in_its_original(parsed, file), is_settled=is_settled)

    def _read_other_formats(self, files: dict[Path, AdrFile]) -> None:
        """Converts and reads the files that are not Markdown. It is called once those that are have been read."""
        from bankbook.sources.adr.other_formats import convert_all  # most folders have none

        if self.holds_decisions and self.reading.records:
            self.markdown_adrs = MarkdownAdrs(self.reading.records, files)
        conversions = convert_all(files, self.boundary, self.workers, keep_broken_links=not self.markdown_adrs)
        self._read_files(conversions.files, "converted")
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

    def _take(self, path: Path, parsed: ParsedAdr, *, is_settled: bool) -> None:
        """Adds one file's findings and its Record. `is_settled` says that the settings give its status."""
        header, settings, name = parsed.header, self.spec.settings, shown(path)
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
        self.reading.findings += [doubt._replace(line=parsed.line_in_file(doubt.line)).at(name) for doubt in doubts]
        lines = {"status": header.status_line}
        entry = SourceRecord(record, path, name, self.boundary, parsed.body, lines, markings=header.markings)
        self.reading.records.append(entry)
        self.claimed.claims[record.id], self.claimed.serials[record.id] = header.claims, header.serials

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
        self.claimed.unread.append(Unread(place, claims))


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
