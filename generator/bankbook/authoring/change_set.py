"""Edits to a Bank's Records, gathered and checked together before any file is written."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bankbook.authoring.bank import LocalBank, local_banks
from bankbook.authoring.header_edit import NotEditableError, Values, as_texts, values_in, with_values
from bankbook.authoring.review_entry import ReviewEntry
from bankbook.corpus.opening import open_corpus
from bankbook.corpus.validation import validate
from bankbook.model.finding import BankbookError, Finding, blocks, errors_among
from bankbook.model.record import Record
from bankbook.model.source import SourceRecord
from bankbook.settings.project import Project
from bankbook.sources.bank.record_file import ParsedRecord, RecordFile, parse_record
from bankbook.system.files import Replacement, read_bytes, replace_together
from bankbook.system.workers import Workers
from bankbook.text.words import did_you_mean

_LINE_BUDGET = "line-budget"  # only a warning here, but an error in ltm
_SHARED_ID = "unique-id"


class RefusedError(BankbookError):
    """A change is not made. The message gives the cause and the fix, and then any findings behind it."""

    def __init__(self, reason: str, findings: list[Finding] | None = None) -> None:
        super().__init__("\n  ".join([f"nothing was changed: {reason}", *map(str, findings or ())]))


class RecordEdit(NamedTuple):
    """One Record's file, before and after."""

    entry: SourceRecord
    file: RecordFile
    data: bytes

    def changes(self) -> Iterator[tuple[str, str, str]]:
        """Each key that differs, with its old and its new value."""
        old = values_in(self.file.data)
        new = values_in(self.data)
        for key in {**new, **old}:
            if new.get(key, ()) != old.get(key, ()):
                yield key, ", ".join(old.get(key, ())), ", ".join(new.get(key, ()))


class ChangeSet:
    """A project's Records, with the edits that one command makes to them."""

    def __init__(self, project: Project, workers: Workers, only_in: Path | None = None) -> None:
        self.project = project
        self.corpus = open_corpus(project, workers)
        self.notes: list[str] = []  # what the person should know, once the edits are made
        self.review_entries: list[ReviewEntry] = []
        self._only_in = only_in
        self._edits: dict[str, RecordEdit] = {}  # by id, in the order of writing

    @property
    def edits(self) -> list[RecordEdit]:
        """The edits that change a file."""
        return [edit for edit in self._edits.values() if edit.data != edit.file.data]

    def named(self, name: str) -> Record:
        """The Record with that id, alias or file, in any Source."""
        catalog = self.corpus.catalog
        matches = catalog.named(name.strip()) or self._in_file(Path(name).resolve())
        if not matches:
            advice = did_you_mean(name, catalog.names) or " `bankbook query --all` lists them."
            if blocks(self.corpus.findings):
                advice += " It may be in a file that can't be read: `bankbook validate` reports errors."
            raise RefusedError(f"no Record has the id, alias or file {name}.{advice}")
        if len(matches) > 1:
            choices = "; ".join(f"{one.id} ({self.file_of(one)})" for one in matches[:10])
            raise RefusedError(f"{name} names {len(matches):,} Records; give the id of one: {choices}")
        return matches[0]

    def _in_file(self, file: Path) -> list[Record]:
        return [entry.record for entry in self.corpus.entries.values() if entry.file == file]

    def find(self, name: str) -> Record:
        """The Record that `named` gives, as its file has it. Refuses one that can't be edited here."""
        record = self.current(self.named(name).id)
        if self._only_in and self.bank_of(record).spec.path != self._only_in:
            raise RefusedError(f"{name} is not in the Bank that --bank names, but in {self.file_of(record)}")
        return record

    def file_of(self, record: Record) -> str:
        """A Record's file, as a user would type it."""
        return self.corpus.entries[record.id].shown

    def is_someone_elses(self, record: Record) -> bool:
        """Whether a Record is a folder's document, or is in a fetched Bank. Bankbook edits neither."""
        traits = self.corpus.catalog.traits_of(record)
        return traits.can_be_promoted or (traits.is_strict and bool(self.corpus.specs[record.source].settings.git))

    def bank_of(self, record: Record) -> LocalBank:
        """The local Bank that holds a Record. For any other Record, the refusal says where to change it."""
        entry, source = self.corpus.entries[record.id], self.corpus.catalog.sources[record.source]
        holders = [spec for spec in self.project.specs if entry.file.is_relative_to(spec.path)]
        if address := next((spec.settings.git for spec in holders if spec.settings.git), None):
            raise RefusedError(
                f"{record.id} is in a fetched copy of {source.repo_url or address}; "
                f"change {source.repo_path(record.path)} in that repository, and then run `bankbook fetch`"
            )
        if not source.traits.is_strict:
            place = f"{entry.shown}:{entry.line_of('status')}"
            how = ", in its row's cells, such as its status (Approved, Rejected or Revoked)"
            if source.traits.can_be_promoted:
                how = ", or take it into a Bank with `bankbook promote`"
            raise RefusedError(f"{record.id} is not in a Bank; change that {source.traits.noun} at {place}{how}")
        banks = local_banks(replace(self.project, specs=tuple(holders)))
        return next(bank for bank in banks if bank.rules.name == record.source)

    def current(self, record_id: str) -> Record:
        """A Bank's Record as its own file has it, with the edits so far."""
        edit = self._edit_of(record_id)
        parsed = _parsed(edit)
        if parsed.record is None or not edit.entry.is_sound:
            errors = [one.at(edit.entry.shown) for one in errors_among(parsed.problems)]
            raise RefusedError(f"{record_id} has errors to mend first:", errors)
        return parsed.record

    def values_of(self, record: Record) -> Values:
        """The keys that a Record's file has, with the edits so far."""
        return values_in(self._edit_of(record.id).data)

    def set(self, record: Record, **values: object) -> None:
        """Sets keys of a Record, each to a value or to a tuple of them. Nothing is written yet."""
        edit = self._edit_of(record.id)
        written = self.values_of(record)
        wanted = {key: as_texts(one) for key, one in values.items()}
        try:
            data = with_values(edit.data, {key: one for key, one in wanted.items() if one != written.get(key, ())})
        except NotEditableError as cause:
            raise RefusedError(f"{edit.entry.shown}: {cause}") from None
        self._edits[record.id] = edit._replace(data=data)

    def set_if_room(self, record: Record, **values: object) -> None:
        """As `set`, but does nothing if the front matter would then have more lines than ltm allows."""
        before = self._edit_of(record.id)
        self.set(record, **values)
        if _outgrows_budget(self._edits[record.id]):
            self._edits[record.id] = before

    def check(self) -> None:
        """Refuses if an edited Record would have an error, or another would gain one. Other errors don't count."""
        edits = self.edits
        if not edits:
            return
        if tall := next(filter(_outgrows_budget, edits), None):
            raise RefusedError(
                f"{_LINE_BUDGET}: the front matter of {tall.entry.shown} would be longer than ltm allows; "
                "put each list on one line with `bankbook fmt`, or move a comment or a key into the body"
            )
        edited = {edit.entry.shown for edit in edits}
        old = {(one.file, one.rule, one.message) for one in self.corpus.findings if one.file not in edited}
        errors = [
            finding
            for finding in errors_among(self._findings_after(edits))
            if (finding.file, finding.rule, finding.message) not in old
        ]
        if errors:
            raise RefusedError("the result would not pass `bankbook validate`:", sorted(set(errors)))

    def write(self) -> None:
        """Writes every edited file, or none."""
        replace_together([Replacement(edit.entry.file, edit.file.data, edit.data) for edit in self.edits])
        for entry in self.review_entries:
            entry.write()

    def _edit_of(self, record_id: str) -> RecordEdit:
        if record_id not in self._edits:
            entry = self.corpus.entries[record_id]
            record, rules = entry.record, self.bank_of(entry.record).rules
            if clashes := [one for one in self.corpus.findings if (one.file, one.rule) == (entry.shown, _SHARED_ID)]:
                raise RefusedError(f"two Records have the id {record_id}:", clashes)
            data = read_bytes(entry.file)
            self._edits[record_id] = RecordEdit(entry, RecordFile(data, record.path, record.type, rules), data)
        return self._edits[record_id]

    def _findings_after(self, edits: list[RecordEdit]) -> Iterator[Finding]:
        entries = dict(self.corpus.entries)
        for edit in edits:
            parsed = _parsed(edit)
            entry = edit.entry
            yield from (problem.at(entry.shown) for problem in parsed.problems)
            # The owners may come from the settings, and no edit changes them.
            record = replace(self.current(entry.record.id), owners=entry.record.owners)
            entries[record.id] = replace(entry, record=record)
        yield from validate(list(entries.values()), list(self.corpus.catalog.sources.values()), self.project)


def _parsed(edit: RecordEdit) -> ParsedRecord:
    return parse_record(edit.file._replace(data=edit.data))


def _outgrows_budget(edit: RecordEdit) -> bool:
    def is_over(parsed: ParsedRecord) -> bool:
        return any(problem.rule == _LINE_BUDGET for problem in parsed.problems)

    return is_over(_parsed(edit)) and not is_over(parse_record(edit.file))
