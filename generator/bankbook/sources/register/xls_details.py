"""Reads the details of an .xls file's sheets, with xlrd."""

import io

import xlrd
from xlrd.sheet import Sheet

from bankbook.sources.register.grid import EPOCH_1900, EPOCH_1904, Grid


def details_of(data: bytes) -> dict[str, Grid]:
    """The details of each sheet, by its name. Hidden ones count too, since python-calamine loads them all."""
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    return {sheet.name: _read_sheet(sheet, book) for sheet in book.sheets()}


def _read_sheet(sheet: Sheet, book: xlrd.Book) -> Grid:
    grid = Grid(epoch=EPOCH_1904 if book.datemode else EPOCH_1900)
    grid.hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
    grid.hidden_columns = {column for column, info in sheet.colinfo_map.items() if info.hidden or not info.width}
    grid.last_merged_rows = {(top, left): below - 1 for top, below, left, _ in sheet.merged_cells}
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                continue
            failure = xlrd.error_text_from_code[int(cell.value)] if cell.ctype == xlrd.XL_CELL_ERROR else None
            fonts = [font for _, font in sheet.rich_text_runlist_map.get((row, column), ())]
            fonts.append(book.xf_list[sheet.cell_xf_index(row, column)].font_index)
            grid.note_cell((row, column), failure, any(book.font_list[font].struck_out for font in fonts))
    return grid
