"""Takes from a sheet the rows that are Exceptions, with only the cells that may be published, scrubbed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from bankbook.markup.document import CONFLICT_MESSAGE
from bankbook.markup.scrubbing.scrub import Scrubbed, scrub
from bankbook.model.finding import Problem, error, warning
from bankbook.model.secret import Secret
from bankbook.settings.schema import RegisterColumn, SourceSettings
from bankbook.sources.register.dates import holds_a_date
from bankbook.sources.register.grid import DELIMITERS, column_letters
from bankbook.sources.register.heading_words import (
    LIMITING,
    heading_key,
    limit_suggested,
    names_part_of_a_rule,
    suggests_conditions,
)
from bankbook.sources.register.headings import DECIDING, FEWEST_HEADINGS, Column, Columns, filled_columns, meanings_in
from bankbook.sources.register.sheet import Sheet
from bankbook.sources.register.words import BLANK_WORDS, NO_END_WORDS, TOTAL_WORDS, phrase_key, status_words

_FAILED_FORMULA = re.compile(r"#(?:N/A|NAME\?|[A-Z/0_]{3,14}!|#+)")
_CONFLICT_MARKERS = ("<<<<<<<", ">>>>>>>")
_FREE_TEXT = ("title", "reason", "conditions")
_PRIVATE_CONDITIONS = "Some apply that are not published. Its owners can say what they are."
_ONE_TABLE = "give both tables the same headings, or move one to a file of its own"


RowKey = tuple[bool, str]  # whether a row is hidden, and all its cells as one text, whose hash Python keeps
KnownRows = dict[RowKey, "Row"]  # those that were read before, under the same headings, without a finding

_USUAL_STATUSES = status_words({})


class CellError(ValueError):
    """A cell can't be used. The message says why, and what to write."""


@dataclass(slots=True)
class Row:
    """One Exception as its cells state it."""

    number: int  # as Excel shows it
    key: RowKey
    texts: list[str]  # of all its columns
    cells: dict[RegisterColumn, str] = field(default_factory=dict)
    published: dict[str, str] = field(default_factory=dict)
    unusable: dict[RegisterColumn, str] = field(default_factory=dict)  # why, for the reference and deciding cells
    private: tuple[str, ...] = ()  # the cells that are not published
    conditions: list[str] = field(default_factory=list)  # from every column that may hold some
    is_hidden: bool = False

    def text(self, meaning: RegisterColumn) -> str:
        """A cell's text, which is empty if there is no such column. Raises CellError if it is unusable."""
        if meaning in self.unusable:
            raise CellError(self.unusable[meaning])
        return self.cells.get(meaning, "")

    def written(self, column: Column) -> str:
        """Any column's cell, which is not scrubbed and may be private."""
        return self.texts[column.place]

    def line(self, meaning: RegisterColumn) -> str:
        """A cell's text on one line."""
        return " ".join(self.text(meaning).split())


@dataclass
class Table:
    """A sheet's Exceptions, and what was found on the way to them."""

    sheet: Sheet
    columns: Columns
    rows: list[Row] = field(default_factory=list)
    passed_over: list[int] = field(default_factory=list)  # the numbers of rows that hold something else
    problems: list[Problem] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)

    def date_cells(self) -> set[str]:
        """The text of every first and last day."""
        return {row.cells.get(meaning, "") for meaning in ("effective_from", "effective_to") for row in self.rows}

    @cached_property
    def other_columns(self) -> list[Column]:
        """The columns that have no known meaning, whether or not they are published."""
        return [one for one in filled_columns(self.sheet.headings) if one not in self.columns.known.values()]

    @cached_property
    def condition_columns(self) -> list[Column]:
        """The columns that may limit a row's relief."""
        others = [one for one in self.other_columns if suggests_conditions(one.heading)]
        return list(filter(None, [self.columns.known.get("conditions"), *others]))


def table_of(sheet: Sheet, columns: Columns, settings: SourceSettings, known: KnownRows) -> Table:
    """Reads each row below the headings, whether or not a filter hides it. `known` is used and updated."""
    table = Table(sheet, columns, problems=list(sheet.grid.problems), secrets=list(sheet.grid.secrets))
    headings = sheet.headings
    table.problems += _tables_above(sheet, settings)
    changed = None  # a column that the latest row of headings has renamed
    for number, cells in _filled_rows(sheet):
        key = number - 1 in sheet.grid.hidden_rows, "\0".join(cells)
        row = known.get(key)
        if row and changed is None:
            if row.number != number:
                row = known[key] = replace(row, number=number)
            table.rows.append(row)
        elif cells[0].startswith(_CONFLICT_MARKERS):
            table.problems.append(error(number, "merge-conflict", CONFLICT_MESSAGE))
        elif (place := _cell_holding_a_row(cells, len(headings), columns)) is not None:
            message = (
                f"row {number}, column {column_letters(place)}: it seems to hold another row, as when a quotation mark "
                "is left open; close the quote, or reword the cell's later lines"
            )
            table.problems.append(error(number, "register", message))
        elif _is_heading_row(cells, columns, settings):
            if (changed := _changed_heading(cells, headings, columns, settings)) is None:
                table.passed_over.append(number)
            else:
                message = (
                    f"row {number} starts another table, whose column {column_letters(changed)} is not headed as in "
                    f"row {sheet.heading_row + 1}, so its rows were not read; {_ONE_TABLE}"
                )
                table.problems.append(error(number, "register", message))
        elif changed is not None:
            continue
        elif not _is_exception(cells, columns):
            table.passed_over.append(number)
        elif any(cells[len(headings) :]):
            # Its cells have moved along, so a private one may now be under a heading that is published.
            fix = "put a cell that holds a delimiter in quotes"
            if sheet.grid.heading_row is not None:
                fix = "write a | within a cell as \\|"
            message = f"row {number} has more cells than there are headings; {fix}"
            table.problems.append(error(number, "register", message))
        else:
            reported = len(table.problems) + len(table.secrets)
            table.rows.append(_row(number, key, cells, table))
            if len(table.problems) + len(table.secrets) == reported:
                known[key] = table.rows[-1]
    return table


def in_cell(number: int, column: Column, message: str) -> str:
    """A message with the row and the column that it is about."""
    return f"row {number}, {column}: {message}"


def _tables_above(sheet: Sheet, settings: SourceSettings) -> Iterator[Problem]:
    """Reports each table above the register's headings, whose rows are not read.

    The row with the most headings is taken for the register's, and it may be that of a second table.
    """
    above = [(place, cells) for place, cells in enumerate(sheet.grid.rows[: sheet.heading_row]) if any(cells)]
    for place, cells in above[:-1]:  # the last has no rows of its own
        if Sheet(sheet.grid, place, meanings_in(cells, settings)).is_register:
            message = (
                f"row {place + 1} starts a table with other headings than row {sheet.heading_row + 1}, "
                f"so its rows were not read; {_ONE_TABLE}"
            )
            yield error(place + 1, "register", message)


def _filled_rows(sheet: Sheet) -> Iterator[tuple[int, list[str]]]:
    width = len(sheet.headings)
    for number, cells in enumerate(sheet.grid.rows[sheet.heading_row + 1 :], sheet.heading_row + 2):
        if any(cells):
            yield number, cells if len(cells) >= width else cells + [""] * (width - len(cells))


def _is_exception(cells: list[str], columns: Columns) -> bool:
    """Whether a row is an Exception, and not a note, a section's title, totals or the headings again."""
    deciding = [columns.known[meaning] for meaning in DECIDING if meaning in columns.known]
    stated = [column for column in deciding if cells[column.place]]
    if all(" ".join(cells[column.place].split()) == column.heading for column in stated):
        return False
    first, *others = filter(None, cells)
    is_note = not others and bool(cells[min(column.place for column in columns.known.values())])
    has_only_figures = all(cells[column.place].isdecimal() or cells[column.place] == first for column in stated)
    is_total = has_only_figures and any(phrase_key(word.rstrip(":")) in TOTAL_WORDS for word in first.split()[:2])
    return not (is_note or is_total)


def _row(number: int, key: RowKey, cells: list[str], table: Table) -> Row:
    # Paths and Checks count as private until they prove to be plain lists.
    known = {meaning: column for meaning, column in table.columns.known.items() if meaning not in LIMITING}
    published = table.columns.published
    is_hidden, _ = key
    if is_hidden:  # it still counts, since a filter hides rows too, but it may have been hidden for what it says
        known = {meaning: column for meaning, column in known.items() if meaning not in _FREE_TEXT}
        published = {}
    read = {column.place for column in (*known.values(), *published.values())}
    private = tuple(cell for place, cell in enumerate(cells) if cell and place not in read)
    row = Row(number, key, cells, private=private, is_hidden=is_hidden)
    for meaning, column in known.items():
        written = cells[column.place]
        if meaning not in ("ref", *DECIDING):
            row.cells[meaning] = _prose(written, number, column, table)
        elif _FAILED_FORMULA.fullmatch(written):
            row.unusable[meaning] = _failed(written)
        elif _scrubbed(written, number, column, table) != written:
            row.unusable[meaning] = "none of this cell can be private; state it openly, and use the withhold setting"
        else:
            row.cells[meaning] = written
    for name, column in published.items():
        row.published[name] = _prose(cells[column.place], number, column, table)
    shown = {column: row.published[name] for name, column in published.items()}
    shown |= {column: row.cells.get(meaning, "") for meaning, column in known.items()}
    for column in table.condition_columns:
        if cells[column.place] and phrase_key(cells[column.place]) not in BLANK_WORDS:
            row.conditions.append(shown.get(column) or _PRIVATE_CONDITIONS)
    return row


def _prose(written: str, number: int, column: Column, table: Table) -> str:
    """The scrubbed text of a cell that decides nothing. A failed formula gives a warning and no text."""
    if _FAILED_FORMULA.fullmatch(written):
        table.problems.append(warning(number, "register", in_cell(number, column, _failed(written))))
        return ""
    return _scrubbed(written, number, column, table)


def _failed(written: str) -> str:
    return f"it shows {written} in place of a value; mend its formula, and save the file from the spreadsheet"


def _scrubbed(written: str, number: int, column: Column, table: Table) -> str:
    """A cell's scrubbed text. What was taken out, and any finding, is added to the table."""
    if not written:
        return ""
    lead = f"{column.heading}: "  # which may say that the value is a password
    result = _scrub_once(lead + written)
    table.secrets += (secret._replace(line=number) for secret in result.secrets(0))
    for problem in result.problems(0):
        # An open span can't hide the cells after it, though its author may think so.
        report = error if result.has_unclosed_span and problem.rule == "private-span" else warning
        table.problems.append(report(number, problem.rule, in_cell(number, column, problem.message)))
    return result.text.removeprefix(lead).strip()


@lru_cache(maxsize=2_000)
def _scrub_once(text: str) -> Scrubbed:
    """Scrubs a text and caches the result, since most of a column's values are repeated."""
    return scrub(text, is_record=True)


# The rest finds cells that stand under a heading that is not theirs, where a private one would be published.


def _is_heading_row(cells: list[str], columns: Columns, settings: SourceSettings) -> bool:
    """Whether a row holds headings, the same as the register's or not."""
    if holds_a_date(cells[columns.known["effective_to"].place]):
        return False
    meanings = meanings_in(cells, settings)
    return len(meanings) >= FEWEST_HEADINGS and not meanings.isdisjoint(DECIDING)


def _changed_heading(cells: list[str], headings: list[str], columns: Columns, settings: SourceSettings) -> int | None:
    """The place of the first column that a later row of headings renames, if either name would be read."""
    read = columns.places
    for place, (later, first) in enumerate(zip(cells, headings, strict=False)):
        would_decide = not meanings_in([later], settings).isdisjoint(DECIDING) or names_part_of_a_rule(later)
        if heading_key(later) != heading_key(first) and (place in read or would_decide or limit_suggested(later)):
            return place
    return None


def _cell_holding_a_row(cells: list[str], width: int, columns: Columns) -> int | None:
    """The place of a cell that holds the end of its own row and some of another, as after a stray quotation mark."""
    for place, cell in enumerate(cells):
        first, *later = cell.split("\n")
        for delimiter in (one for one in DELIMITERS if later and one in cell):
            # Split as they were typed, the lines before and after the break would each be a row.
            typed = [line.split(delimiter) for line in later]
            rests = [*([] for _ in later[1:]), cells[place + 1 :]]
            if _is_row([*cells[:place], *first.split(delimiter)], [], width, columns) and any(
                _is_row(line, rest, width, columns) for line, rest in zip(typed, rests, strict=True)
            ):
                return place
    return None


def _is_row(typed: list[str], rest: list[str], width: int, columns: Columns) -> bool:
    """Whether a line's pieces, with the cells that follow them, are a row rather than a sentence with commas."""
    is_about_as_wide = abs(len(typed) + len(rest) - width) <= 1
    if is_about_as_wide and not any(piece.startswith(" ") for piece in typed):
        return True
    pieces = [*typed, *rest] if is_about_as_wide else typed
    last_day, status = (_under(columns.known.get(meaning), pieces) for meaning in ("effective_to", "status"))
    is_a_day = len(last_day.split()) <= 3 and (holds_a_date(last_day) or last_day in NO_END_WORDS)
    if is_about_as_wide:
        return is_a_day or status in _USUAL_STATUSES
    return is_a_day and (status in _USUAL_STATUSES or "status" not in columns.known)


def _under(column: Column | None, pieces: list[str]) -> str:
    """The piece that stands in a column, as a date or else as its `phrase_key`."""
    piece = pieces[column.place].strip() if column and column.place < len(pieces) else ""
    return piece if holds_a_date(piece) else phrase_key(piece)
