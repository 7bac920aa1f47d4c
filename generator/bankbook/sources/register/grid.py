"""A sheet's cells as text, whichever format they came from."""

import datetime as dt
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

from bankbook.model.finding import Problem
from bankbook.model.limits import REGISTER_CELLS
from bankbook.model.record import Status
from bankbook.model.secret import Secret
from bankbook.model.source import Marking

TEXT_SUFFIXES = (".csv", ".tsv")
DELIMITERS = ",;\t|"  # between the cells of a text file
REGISTER_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MARKDOWN_REGISTER_SUFFIXES = (".md", ".markdown")
LOCK_PREFIXES = ("~$", ".~lock.", "._")  # of what Excel, LibreOffice and macOS put beside a file

# Excel stores a date as the number of days since one of these.
EPOCH_1900, EPOCH_1904 = dt.date(1899, 12, 30), dt.date(1904, 1, 1)
NOT_CALCULATED = "#UNCALCULATED!"  # stands for a formula that was saved without its result
LAST_COLUMN = 16_384

Cell = tuple[int, int]  # its row and its column, from 0


class RowNotice(NamedTuple):
    """Something beside a row's cells that keeps it from binding."""

    status: Status | None  # None if its meaning is unclear
    cause: str  # as a clause


@dataclass
class Grid:
    """One sheet, with what a workbook has besides values, none of which python-calamine gives in every format.

    It reads a cell with an error as an empty one, which as a first day would let an Exception start early.
    """

    rows: list[list[str]] = field(default_factory=list)  # `rows[0][0]` is the cell A1
    name: str = ""  # empty for a text file
    epoch: dt.date | None = EPOCH_1900  # None if the format doesn't say
    height: int = 0  # up to the last cell with a value
    width: int = 0
    failed_cells: dict[Cell, str] = field(default_factory=dict)  # each as the spreadsheet shows it
    hidden_rows: set[int] = field(default_factory=set)  # from 0, as are the columns
    hidden_columns: set[int] = field(default_factory=set)
    struck_cells: set[Cell] = field(default_factory=set)  # if any of the text is struck out
    last_merged_rows: dict[Cell, int] = field(default_factory=dict)  # by the top left cell of each merged range
    fractions: set[str] = field(default_factory=set)  # the texts of cells that hold a number with decimals
    # Only a Markdown file has the rest.
    heading_row: int | None = None
    notices: dict[int, RowNotice] = field(default_factory=dict)  # by row
    unread_rows: list[int] = field(default_factory=list)  # the numbers of lines that look like rows, and are not read
    markings: tuple[Marking, ...] = ()
    problems: list[Problem] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)

    @property
    def is_too_large(self) -> bool:
        """Whether it is over the limit of cells, empty ones included."""
        return self.height * self.width > REGISTER_CELLS

    def note_cell(self, cell: Cell, failure: str | None, is_struck: bool) -> None:
        """Notes a cell that has a value or a formula."""
        self.height = max(self.height, cell[0] + 1)
        self.width = max(self.width, cell[1] + 1)
        if failure:
            self.failed_cells[cell] = failure
        if is_struck:
            self.struck_cells.add(cell)


def column_letters(index: int) -> str:
    """A column's name in Excel: A for 0, and AA for 26."""
    before, last = divmod(index, len(ascii_uppercase))
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]
