"""Makes an Exception of each row, once the other Sources' rules, Facets and repos are known."""

import datetime as dt
import html
import re
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import TypeVar

from bankbook.markup.markings import markings_in_line
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.body import ParsedBody, packed
from bankbook.model.finding import Problem, error, warning
from bankbook.model.record import (
    APPROVED_BY,
    CONDITIONS_LABEL,
    CONSTRAINED_BY,
    RETIRED,
    WITHIN,
    NamedClause,
    Record,
    RecordType,
    Relation,
    Status,
    alias_key,
    derive_id,
)
from bankbook.model.source import Marking, SourceRecord
from bankbook.settings.schema import RegisterColumn, Settings
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.reading import boundary_of
from bankbook.sources.register.dates import DateReader, needs_an_order, orders_shown
from bankbook.sources.register.finding_limits import limits_in
from bankbook.sources.register.heading_words import asks_if_approved
from bankbook.sources.register.headings import DECIDING, Column
from bankbook.sources.register.known_records import KnownRecords, MadeRow, OtherSources, RowsReport
from bankbook.sources.register.rows import CellError, Row, Table, in_cell
from bankbook.sources.register.scopes import ScopeTarget
from bankbook.sources.register.sheet import Sheet
from bankbook.sources.register.side_columns import SideColumns
from bankbook.sources.register.words import (
    NO_END_WORDS,
    NO_WORDS,
    PLACEHOLDERS,
    WHOLE_RULE_WORDS,
    YES_WORDS,
    clause_names_in,
    names_in,
    phrase_key,
    status_words,
)
from bankbook.system.files import shown
from bankbook.text.dates import MONTHS, DateError
from bankbook.text.printable import printable_name
from bankbook.text.words import as_markdown, fold, shorten

# For a row that doesn't bind and whose scope can't be read. With no Facet at all, it would be shown as org-wide.
_UNCLEAR_SCOPE = "scope:unclear"
_LONGEST_SUMMARY, _LONGEST_TITLE, _LONGEST_REFERENCE = 240, 200, 100
_MOST_CLAUSES = 1_000  # of one row; any more give no relief
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")
_BADGE = re.compile("[\u2300-\u27bf\ufe0f\U0001f300-\U0001faff]")
_CROSSES = frozenset("❌❎✖✗✘⛔🚫🔴")
Value = TypeVar("Value")


class RecordMaker:
    """Makes one register's Records."""

    def __init__(self, spec: SourceSpec, name: str, table: Table, others: OtherSources) -> None:
        self._spec, self._name, self._table, self._others = spec, name, table, others
        self._statuses = _status_words(table, others.settings)
        self._side_columns = SideColumns(table, spec.settings, self._statuses, others.scopes)
        self._settled = {_reference_key(ref): status for ref, status in spec.settings.statuses.items()}
        self._dates = _date_reader(spec, table, others.settings)
        self._place = spec.path, shown(spec.path), boundary_of(spec)
        self.markings = tuple(_markings(table.sheet))
        self._found = RowsReport()  # of the row in hand
        self._unknown_repos: list[str] = []  # likewise

    @property
    def inputs(self) -> object:
        """All that a row's Record depends on, besides the row and the meaning of its names."""
        table, others = self._table, self._others
        of_sheet = table.sheet.headings, table.columns, table.sheet.grid.struck_cells, self._side_columns.verdicts
        of_format = table.sheet.grid.notices, table.sheet.grid.fractions
        of_source = self._spec, self._name, self._place, self.markings, self._dates
        # A second column of scopes is judged by every repo's Facets.
        of_others = bool(others.catalog.by_facet), self._side_columns.other_scopes and others.inputs
        return of_source, of_sheet, of_format, of_others, others.settings

    def entries(self, known: KnownRecords) -> tuple[list[SourceRecord], RowsReport]:
        """A Record for each row that has a reference of its own. `known` is used and updated."""
        known.check_against(self._others)
        entries, whole = [], RowsReport()
        rows_by_reference: dict[str, int] = {}
        for row in self._table.rows:
            made = self._made_before(row, known)
            try:
                reference_key = made.reference_key if made else alias_key(_reference(row))
                first = rows_by_reference.setdefault(reference_key, row.number)
                if first != row.number:
                    raise CellError(f"“{_reference(row)}” is also the reference of row {first}; give each row its own")
            except CellError as fault:
                message = in_cell(row.number, self._table.columns.known["ref"], str(fault))
                whole.problems.append(error(row.number, "register", message))
                continue
            if made is None:
                made = known.rows[row.key] = self._make(row)
            entries.append(made.entry)
            whole.add(made.report)
        for ref in () if self._spec.is_from_glob else self._spec.settings.statuses:
            if _reference_key(ref) not in rows_by_reference:
                message = f"the settings give a status to {ref}, and no row has that reference; correct it"
                whole.problems.append(error(1, "settings", message))
        return entries, whole

    def _made_before(self, row: Row, known: KnownRecords) -> MadeRow | None:
        """What was made of a row with the same cells, if that still holds."""
        made = known.rows.get(row.key)
        if made is None:
            return None
        for repo in made.unknown_repos:
            if self._others.scopes.first_spelling(repo) != repo:
                return None
        if made.entry.first_line == row.number:
            return made
        # Struck cells and notices go by a row's number.
        grid = self._table.sheet.grid
        if grid.struck_cells or grid.notices:
            return None
        made = known.rows[row.key] = made.moved_to(row.number)
        return made

    def _make(self, row: Row) -> MadeRow:
        self._found, self._unknown_repos = RowsReport(), []
        reference = _reference(row)
        entry = SourceRecord(
            self._record(row, reference),
            *self._place,
            _body(row),
            first_line=row.number,
            private_cells=row.private,
            markings=self.markings,
        )
        return MadeRow(row, entry, alias_key(reference), self._unknown_repos, self._found)

    def _record(self, row: Row, reference: str) -> Record:
        status, status_text = self._status(row, reference)
        rule_ids: tuple[str, ...] = self._read_cell(row, status, "policy", self._others.rules.ids_in, ())
        facets = self._facets(row, status)
        start = self._read_cell(row, status, "effective_from", self._first_day, None)
        end = self._read_cell(row, status, "effective_to", lambda text: self._last_day(text, start, status), None)
        for column, why in self._doubts(row, reference, facets) if status is Status.ACCEPTED else ():
            self._found.problems.append(error(row.number, "register", in_cell(row.number, column, why)))
        extra: dict[str, tuple[str, ...]]
        extra = {name: (" ".join(text.split()),) for name, text in row.published.items() if text}
        if approvers := names_in(row.text("approved_by")):
            extra[APPROVED_BY] = approvers
        owners = tuple(dict.fromkeys(map(self._others.scopes.owner, names_in(row.text("owners")))))
        limits = limits_in(row, self._table.columns.limits, self._table.sheet.grid)
        return Record(
            id=derive_id(self._name, alias_key(reference)),
            type=RecordType.EXCEPTION,
            # A title of our own never names the rule, which may be withheld.
            title=row.line("title") or _made_title(reference, facets),
            status=status,
            source=self._name,
            path=printable_name(self._spec.path.name),
            summary=shorten(row.line("reason"), _LONGEST_SUMMARY),
            status_text=status_text,
            aliases=(reference,),
            effective_from=start,
            effective_to=end,
            applies_to=facets,
            paths=limits.paths,
            checks=limits.checks,
            checks_left_out=limits.is_left_out,
            clauses=self._clauses(row),
            owners=owners or self._spec.settings.owners,
            related=tuple(Relation(CONSTRAINED_BY, rule_id) for rule_id in rule_ids),
            extra=extra,
        )

    def _clauses(self, row: Row) -> tuple[NamedClause, ...]:
        """The Clauses that a row names. Where several columns are filled, each narrows the others."""
        columns = []
        for column in self._table.columns.parts:
            cell = row.written(column)
            if scrub(cell, is_record=True).text != cell:
                return (NamedClause(""),)
            if cell in self._table.sheet.grid.fractions:
                columns.append([f"{cell} or {cell}0"])  # a spreadsheet stores 4.10 as 4.1
            elif phrase_key(cell) not in WHOLE_RULE_WORDS:
                columns.append(clause_names_in(cell))
        paths = islice(product(*columns), _MOST_CLAUSES) if columns else ()
        return tuple(dict.fromkeys(NamedClause(WITHIN.join(path)) for path in paths))

    def _status(self, row: Row, reference: str) -> tuple[Status | None, str]:
        """The row's status, or else None with the cell's own words."""
        if settled := self._settled.get(alias_key(reference)):
            return settled, ""
        notice = self._table.sheet.grid.notices.get(row.number - 1)
        if notice is None:
            return self._stated_status(row)
        stated = self._status_in(row.cells.get("status", ""))
        if stated in RETIRED or (stated is Status.PROPOSED and notice.status not in RETIRED):
            return stated, ""
        # A row that is moved to "Expired" often keeps the status that it had.
        if notice.status is None or (stated and notice.status not in RETIRED):
            fix = "move the row, reword that, or give the row its status under `statuses`"
            message = f"row {row.number} binds nobody, since {notice.cause}; {fix}"
            self._found.problems.append(warning(row.number, "register", message))
        return notice.status, ""

    def _status_in(self, cell: str) -> Status | None:
        """The status in a cell, which may have a badge such as ✅. A cross beside "Approved" may mean that it isn't."""
        status = self._statuses.get(phrase_key(cell)) or self._statuses.get(phrase_key(_BADGE.sub("", cell)))
        if status is Status.ACCEPTED and not _CROSSES.isdisjoint(cell):
            return None
        return status

    def _stated_status(self, row: Row) -> tuple[Status | None, str]:
        if "status" not in self._table.columns.known:
            return self._spec.settings.default_status, ""
        try:
            written = shorten(row.line("status"), 100)
        except CellError as fault:
            self._report(warning, row, "status", str(fault))
            return None, ""
        if written and (status := self._status_in(written)):
            return status, ""
        cause = f"“{written}” is not a known status" if written else "it is empty"
        fix = "write Approved, Requested, Rejected, Revoked or Closed, or add your word under status_words"
        self._report(warning, row, "status", f"{cause}, so the row binds nobody; {fix}")
        return None, "" if row.is_hidden else written

    def _doubts(self, row: Row, reference: str, facets: tuple[str, ...]) -> Iterator[tuple[Column, str]]:
        """What else in the sheet says that an accepted row grants less than it is read to."""
        is_settled = alias_key(reference) in self._settled
        known = self._table.columns.known
        deciding = (one for one in DECIDING if row.cells.get(one) and not (one == "status" and is_settled))
        for column in (*(known[meaning] for meaning in deciding), *self._table.columns.parts):
            if (row.number - 1, column.place) in self._table.sheet.grid.struck_cells:
                fix = "delete what no longer holds, or end the Exception by its status or under `statuses`"
                yield column, f"it has text that is struck out, which would still count; {fix}"
        yield from self._side_columns.doubts(row, facets)
        if not is_settled:
            yield from self._side_columns.refusals(row)

    def _read_cell(
        self, row: Row, status: Status | None, meaning: RegisterColumn, read: Callable[[str], Value], instead: Value
    ) -> Value:
        """Reads a deciding cell. A fault in it stops the build only if the row is meant to bind."""
        try:
            return read(row.text(meaning))
        except CellError as fault:
            if status in RETIRED:
                self._found.flawed_retired_rows.append(row.number)
            else:
                self._report(error if status is Status.ACCEPTED else warning, row, meaning, str(fault))
            return instead

    def _facets(self, row: Row, status: Status | None) -> tuple[str, ...]:
        if "applies_to" not in self._table.columns.known:
            return self._spec.settings.facets or (_UNCLEAR_SCOPE,)
        unclear = [ScopeTarget(_UNCLEAR_SCOPE)]
        targets = self._read_cell(row, status, "applies_to", self._others.scopes.targets_in, unclear)
        for target in targets:
            if target.repo and not target.is_known:
                self._unknown_repos.append(target.repo)
            # A row that never binds must not make a Consumer repo of a name that nobody else lists.
            if target.repo and (target.is_known or status is Status.ACCEPTED):
                self._found.consumers[target.repo] = (target.facet,)
            if not target.is_known and status is Status.ACCEPTED:
                self._check_unknown(row, target)
        return tuple(dict.fromkeys(target.facet for target in targets))

    def _check_unknown(self, row: Row, target: ScopeTarget) -> None:
        """Warns of a likely misspelling, and of a repo whose page may lack rules because nobody gave it Facets."""
        meant = self._others.scopes.likely_meant(target)
        hint = f" Did you mean {meant}?" if meant else ""
        if target.repo and (meant or self._others.catalog.by_facet):
            message = (
                f"no Bank or catalogue lists {target.repo}, so only org-wide Records are known to bind it; "
                f"correct it, or list the repo with its Facets.{hint}"
            )
            self._report(warning, row, "applies_to", message)
        elif target.repo:
            self._found.unlisted_repos.add(target.repo)
        elif meant:
            self._report(warning, row, "applies_to", f"no repo or Record has the Facet {target.facet}; check it.{hint}")

    def _first_day(self, text: str) -> dt.date | None:
        return self._day(text) if text else None

    def _last_day(self, text: str, start: dt.date | None, status: Status | None) -> dt.date | None:
        if phrase_key(text) in NO_END_WORDS or (not text and status is not Status.ACCEPTED):
            return None
        if not text:
            raise CellError("it is empty, which never means for ever; write the last day, or “permanent”")
        end = self._day(text)
        if start and end < start:
            raise CellError(f"the last day, {end}, is before the first, {start}; correct one of them")
        return end

    def _day(self, text: str) -> dt.date:
        written = " ".join(text.split())
        try:
            return self._dates.read(written)
        except DateError as reason:
            raise CellError(f"“{shorten(written, 100)}” {reason}") from reason

    def _report(self, report: Callable[[int, str, str], Problem], row: Row, meaning: RegisterColumn, why: str) -> None:
        message = in_cell(row.number, self._table.columns.known[meaning], why)
        self._found.problems.append(report(row.number, "register", message))


def _status_words(table: Table, settings: Settings) -> dict[str, Status]:
    """The status that each phrase means in this register.

    Yes and No are statuses only under a heading such as "Approved?".
    """
    words, column = status_words(settings.status_words), table.columns.known.get("status")
    if column and asks_if_approved(column.heading):
        return dict.fromkeys(YES_WORDS, Status.ACCEPTED) | dict.fromkeys(NO_WORDS, Status.REJECTED) | words
    return words


def _markings(sheet: Sheet) -> Iterator[Marking]:
    """Those in the rows above the headings, or around a Markdown file's tables, which hold for every Exception."""
    yield from sheet.grid.markings
    for number, cells in enumerate(sheet.grid.rows[: sheet.heading_row], 1):
        for cell in filter(None, cells):
            yield from markings_in_line(cell, number)


def _date_reader(spec: SourceSpec, table: Table, settings: Settings) -> DateReader:
    grid, date_cells = table.sheet.grid, table.date_cells()
    orders = orders_shown(date_cells)
    if not orders and any(map(needs_an_order, date_cells)):
        orders = orders_shown(cell for row in table.rows for cell in grid.rows[row.number - 1])
    months = MONTHS | {fold(name): number for name, number in settings.month_names.items()}
    return DateReader(spec.settings.date_order, orders, grid.epoch, months)


def _reference(row: Row) -> str:
    """A row's reference. Raises CellError if it has none."""
    reference = _tidy_reference(row.line("ref"))
    if phrase_key(reference) in PLACEHOLDERS or len(reference) > _LONGEST_REFERENCE:
        raise CellError("it has no reference; give it a short one of its own, since its address comes from it")
    return reference


def _tidy_reference(written: str) -> str:
    """A reference without a decimal ending. A spreadsheet may save the number 7 as 7.0."""
    number = _WHOLE_NUMBER.fullmatch(written)
    return number[1] if number else written


def _reference_key(written: str) -> str:
    return alias_key(_tidy_reference(written))


def _made_title(reference: str, facets: tuple[str, ...]) -> str:
    scope = "" if _UNCLEAR_SCOPE in facets else f" for {', '.join(facets) or 'everyone'}"
    return shorten(f"Exception {reference}{scope}", _LONGEST_TITLE)


def _body(row: Row) -> ParsedBody:
    """The conditions and then the reason, with a paragraph for each line. A cell is plain text, and is never parsed."""
    texts = [*(CONDITIONS_LABEL + one for one in dict.fromkeys(row.conditions)), row.text("reason")]
    if row.is_hidden:
        texts.append("Its reason is not published, since its row is hidden in the register.")
    lines = [line.strip() for text in texts for line in text.split("\n") if line.strip()]
    paragraphs = "".join(f"<p>{html.escape(line, quote=False)}</p>\n" for line in lines)
    return ParsedBody(packed("\n\n".join(map(as_markdown, lines))), packed(paragraphs))
