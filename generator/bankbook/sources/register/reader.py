"""Reads a register in two steps: its file at once, and its Records when all other Sources have been read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from bankbook.model.catalog import Catalog
from bankbook.model.finding import Problem, error, warning
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.kind import Run
from bankbook.sources.reading import Reading
from bankbook.sources.register.dates import may_have_been_swapped
from bankbook.sources.register.grid import column_letters
from bankbook.sources.register.headings import Columns, columns_of, filled_columns, meanings_in
from bankbook.sources.register.known_records import KnownRecords, OtherSources
from bankbook.sources.register.records import RecordMaker
from bankbook.sources.register.rows import KnownRows, Table, table_of
from bankbook.sources.register.rules import Rules
from bankbook.sources.register.scopes import Scopes
from bankbook.sources.register.sheet import RegisterFile, names_sheet, open_register
from bankbook.system.files import UnreadableError, shown
from bankbook.system.workers import Workers
from bankbook.text.words import first_few

_MOST_LISTED = 12


def read_table(spec: SourceSpec, reading: Reading, workers: Workers) -> Table | None:
    """Reads a register's rows, and adds to `reading` what there is to say. None if the file can't be used."""
    file = shown(spec.path)
    try:
        opened = open_register(spec.path, spec.settings)
    except UnreadableError as cause:
        reading.findings.append(error(1, cause.rule, cause.reason).at(file))
        return None
    sheet, line = opened.sheet, opened.sheet.heading_row + 1
    columns = columns_of(sheet.headings, spec.settings, sheet.grid.hidden_columns)
    faults = [*columns.faults, *_unusable_settings(spec, opened, columns)]
    reading.findings += (error(line, "register", fault).at(file) for fault in faults)
    if faults:
        return None
    # From one version of a register to the next, nearly every row stays as it was.
    known_rows: KnownRows = workers.memoize_last(f"rows of {spec.path}", (sheet.headings, columns, spec.settings), dict)
    table = table_of(sheet, columns, spec.settings, known_rows)
    reading.findings += (one.at(file) for one in (*opened.problems, *table.problems, *_doubts(spec, table)))
    reading.secrets += (secret.at(file) for secret in table.secrets)
    reading.notes += (f"{file}: {note}." for note in (*opened.notes, *_notes(table)) if note)
    return table


def add_records(registers: list[tuple[SourceSpec, str, Table]], run: Run) -> None:
    """Adds the Exceptions of each register, given with its name, and gives the repos that they name their Facets."""
    reading, settings = run.reading, run.project.settings
    catalog = Catalog((entry.record for entry in reading.records), reading.sources)
    others = OtherSources(settings, catalog, Rules(reading.records), Scopes(catalog))
    for spec, name, table in registers:
        maker, file = RecordMaker(spec, name, table, others), shown(spec.path)
        known = run.workers.memoize_last(f"Records of {spec.path}", maker.inputs, KnownRecords)
        entries, found = maker.entries(known)
        reading.records += entries
        reading.findings += (problem.at(file) for problem in found.problems)
        consumers = dict(sorted(found.consumers.items()))
        markings = tuple(dict.fromkeys(marking.name for marking in maker.markings))
        facts = partial(replace, consumers=consumers, markings=markings, hidden_columns=_hidden_meanings(table, spec))
        reading.sources = [facts(one) if one.name == name else one for one in reading.sources]
        flawed = _note("retired rows whose rule, scope or dates can't be read", found.flawed_retired_rows)
        unlisted = _note("Consumer repos that no other Source lists", sorted(found.unlisted_repos))
        rows = [entry.first_line for entry in entries if entry.record.checks_left_out]
        left_out = _note("rows that excuse no finding, since their paths or Checks are private or no plain list", rows)
        reading.notes += (f"{file}: {note}." for note in (flawed, unlisted, left_out) if note)


def _hidden_meanings(table: Table, spec: SourceSpec) -> tuple[str, ...]:
    """The columns, such as `reason`, that would be published if they were not hidden."""
    sheet = table.sheet
    headings = [one.heading for one in filled_columns(sheet.headings) if one.place in sheet.grid.hidden_columns]
    meanings = meanings_in(headings, spec.settings)
    meanings.update(one.meaning for one in table.columns.limits if one.column.heading in headings)
    return tuple(sorted(meanings - table.columns.known.keys()))


def _unusable_settings(spec: SourceSpec, opened: RegisterFile, columns: Columns) -> Iterator[str]:
    """Yields a message for each setting that can't apply to this register.

    A setting that has no effect would leave its author believing that it does.
    """
    settings = spec.settings
    if settings.type:
        yield "each row of a register is an Exception; remove `type` from the Source's settings"
    if settings.files:
        yield "`files` is for a folder of documents; remove it, and state these things in the register's rows"
    if settings.facets and "applies_to" in columns.known:
        yield f"{columns.known['applies_to']} gives each row's scope; remove `facets` from the Source's settings"
    for pattern in () if spec.is_from_glob else settings.exclude:
        if not any(names_sheet(pattern, name) for name in opened.sheet_names):
            yield f"exclude names “{pattern}”, and no visible sheet has that name; to hold a row back, use withhold"


def _doubts(spec: SourceSpec, table: Table) -> Iterator[Problem]:
    line, known = table.sheet.heading_row + 1, table.columns.known
    if "status" not in known and not spec.settings.default_status and table.rows:
        message = (
            "no column has a heading such as “Status”, so no row binds; in the Source's settings, name yours as in "
            "`columns: {status: Your heading}`, or write `default_status: accepted` if every row is approved"
        )
        yield warning(line, "register", message)
    if table.sheet.grid.name and may_have_been_swapped(table.date_cells()):
        message = (
            "some dates are text, and all that Excel took for dates could have day and month either way round. "
            "That happens when it expects the other order; check them, and enter the text ones as dates"
        )
        yield warning(line, "register", message)


def _notes(table: Table) -> Iterator[str]:
    unread = [one for one in filled_columns(table.sheet.headings) if one.place not in table.columns.places]
    private = [column_letters(one.place) for one in unread]
    hidden = [row.number for row in table.rows if row.is_hidden]
    grid = table.sheet.grid
    ended = [row.number for row in table.rows if row.number - 1 in grid.notices]
    yield _note("hidden or unknown columns, which stay private unless a setting names them", private)
    yield _note("rows that were passed over, as notes, totals or blanks", table.passed_over)
    yield _note("lines in other tables, code, comments or private spans, which were not read", grid.unread_rows)
    yield _note("rows that are struck out or under a heading such as “Expired”, and bind nobody", ended)
    yield _note("rows that are hidden or filtered out, which count, though their free text is not published", hidden)


def _note(heading: str, items: Sequence[object]) -> str:
    return f"{heading}: {first_few(dict.fromkeys(items), _MOST_LISTED)}" if items else ""
