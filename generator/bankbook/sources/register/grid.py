"""A sheet's cells as text, whichever format they came from."""

import datetime as dt
from string import ascii_uppercase
from typing import NamedTuple

TEXT_SUFFIXES = (".csv", ".tsv")
DELIMITERS = ",;\t|"  # between the cells of a text file
REGISTER_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
LOCK_PREFIXES = ("~$", ".~lock.", "._")  # of what Excel, LibreOffice and macOS put beside a file

# Excel stores a date as the number of days since one of these.
EPOCH_1900, EPOCH_1904 = dt.date(1899, 12, 30), dt.date(1904, 1, 1)


class Grid(NamedTuple):
    """One sheet. `rows[0][0]` is the cell A1."""

    rows: list[list[str]]
    name: str = ""  # empty for a text file
    epoch: dt.date | None = EPOCH_1900  # None if the format doesn't say
    hidden_rows: frozenset[int] = frozenset()  # from 0, as are the columns
    hidden_columns: frozenset[int] = frozenset()
    struck_cells: frozenset[tuple[int, int]] = frozenset()  # by row and column, if any of the text is struck out


def column_letters(index: int) -> str:
    """A column's name in Excel: A for 0, and AA for 26."""
    before, last = divmod(index, len(ascii_uppercase))
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]
