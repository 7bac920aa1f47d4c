"""Reads a CSV or TSV file, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from bankbook.model.limits import REGISTER_CELLS
from bankbook.sources.register.grid import DELIMITERS, Grid
from bankbook.sources.register.headings import ROWS_SEARCHED
from bankbook.system.files import UnreadableError

# Excel takes this line as an instruction, and doesn't show it as a row.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
# How exports keep Excel from dropping the zeros of 007.
_QUOTED_FORMULA = re.compile(r'="([^"]*)"')


def read_delimited(path: Path, text: str, count_headings: Callable[[list[str]], int]) -> Grid:
    """Splits a file's text at whichever delimiter gives the most known headings. Raises UnreadableError."""
    if stated := _SEPARATOR_LINE.match(text):
        delimiter, text = stated[1], text[stated.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda one: max(map(count_headings, _first_rows(text, one)), default=0))
    _check_cells(path, text.count(delimiter) + text.count("\n"))  # before any cell is made
    rows: list[list[str]] = []
    try:
        # Strictly, since a quote that is never closed would draw later rows, private cells and all, into one cell.
        for row in _rows(text, delimiter, strict=True):
            rows.append(list(map(str.strip, row)))
    except csv.Error as cause:
        reason = (
            f"row {len(rows) + 1} can't be split into cells ({cause}); "
            "check its quotation marks, or save the file again from the spreadsheet"
        )
        raise UnreadableError(path, reason, "register") from cause
    _check_cells(path, len(rows) * max(map(len, rows), default=0))  # as in a workbook, all rows are as wide
    if '="' in text:
        rows = [list(map(_unwrapped, row)) for row in rows]
    return Grid(rows)


def _check_cells(path: Path, count: int) -> None:
    if count > REGISTER_CELLS:
        reason = f"it is over the limit of {REGISTER_CELLS:,} cells; delete its empty rows and columns, or split it"
        raise UnreadableError(path, reason, "limit")


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _first_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    with suppress(csv.Error):  # reading the whole file reports it
        yield from islice(filter(any, _rows(text, delimiter, strict=False)), ROWS_SEARCHED)


def _unwrapped(cell: str) -> str:
    formula = _QUOTED_FORMULA.fullmatch(cell)
    return formula[1] if formula else cell
