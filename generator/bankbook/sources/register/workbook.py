"""Reads the visible sheets of a workbook."""

import datetime as dt
import io
import zipfile
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bankbook.model.limits import MEGABYTE, REGISTER_CELLS, REGISTER_UNPACKED_BYTES
from bankbook.sources.register import ods_details, xls_details, xlsx_details
from bankbook.sources.register.grid import Grid, column_letters
from bankbook.system.files import UnreadableError
from bankbook.text.printable import one_line, printable

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how an .xls file starts, and an .xlsx file that is encrypted
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(path: Path, data: bytes) -> list[Grid]:
    """Each visible worksheet. Raises UnreadableError."""
    try:
        grids = _details_of(path, data)
        # First, since python-calamine takes memory for every cell up to the last, and aborts if there is none.
        for name, sheet in grids.items():
            _check_cells(path, name, sheet)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            _filled(grids[sheet.name], workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except UnreadableError:
        raise
    except Exception as cause:  # neither zipfile nor xlrd has one error for a damaged file
        reason = (
            f"it can't be read as a workbook ({one_line(str(cause))}); "
            "save it again as .xlsx or .csv, without a password. If it is in Git LFS, check it out"
        )
        raise UnreadableError(path, reason, "register") from cause


def _details_of(path: Path, data: bytes) -> dict[str, Grid]:
    """Tells the format by the content, and refuses one in which hidden and struck-out cells can't be seen."""
    if data.startswith(_COMPOUND_FILE):
        if _ENCRYPTED in data:
            raise UnreadableError(path, "it is encrypted; save a copy without a password or a label", "register")
        return xls_details.details_of(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > REGISTER_UNPACKED_BYTES:
            reason = f"unpacked, it is over the limit of {REGISTER_UNPACKED_BYTES // MEGABYTE} MB"
            raise UnreadableError(path, f"{reason}; save the register's sheet alone", "limit")
        if "xl/workbook.bin" in archive.namelist():
            reason = "hidden and struck-out cells can't be seen in a binary workbook; in Excel, save it as .xlsx"
            raise UnreadableError(path, reason, "register")
        if ods_details.CONTENT in archive.namelist():
            return ods_details.details_of(archive)
        return xlsx_details.details_of(archive)


def _check_cells(path: Path, name: str, grid: Grid) -> None:
    if grid.is_too_large:
        reason = (
            f"the sheet “{one_line(name)}” reaches {column_letters(grid.width - 1)}{grid.height}, which is over "
            f"the limit of {REGISTER_CELLS:,} cells; delete the stray cells, or save the register's sheet alone"
        )
        raise UnreadableError(path, reason, "limit")


def _filled(grid: Grid, sheet: CalamineSheet) -> Grid:
    grid.name = one_line(sheet.name)
    values = sheet.to_python(skip_empty_area=False)
    grid.rows = rows = [list(map(_text_of, row)) for row in values]
    grid.fractions = {_text_of(one) for row in values for one in row if isinstance(one, float) and one % 1}

    def is_on_the_sheet(row: int, column: int) -> bool:
        return row < len(rows) and column < len(rows[row])

    for (row, column), failure in grid.failed_cells.items():
        if is_on_the_sheet(row, column):
            rows[row][column] = failure
    # A cell that is merged down the page speaks for each of its rows.
    for (top, left), bottom in grid.last_merged_rows.items():
        for row in range(top + 1, min(bottom + 1, len(rows))) if is_on_the_sheet(top, left) else ():
            rows[row][left] = rows[top][left]
            if (top, left) in grid.struck_cells:
                grid.struck_cells.add((row, left))
    return grid


def _text_of(value: object) -> str:
    match value:
        case str():
            return printable(value).strip()
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"  # the digits that Excel keeps
        case dt.datetime():
            return value.isoformat(" ", "minutes").removesuffix(" 00:00")
        case _:
            return str(value)
