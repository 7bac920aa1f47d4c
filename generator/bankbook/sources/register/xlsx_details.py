"""Reads the details of an .xlsx file's sheets from its XML."""

import datetime as dt
import io
import posixpath
import re
import zipfile
from string import ascii_uppercase
from typing import NamedTuple

from lxml import etree

from bankbook.sources.register.grid import EPOCH_1900, EPOCH_1904, LAST_COLUMN, NOT_CALCULATED, Cell, Grid

_WORKBOOK, _PARTS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_STYLES, _TEXTS = "xl/styles.xml", "xl/sharedStrings.xml"
_TRUE = ("1", "true")
_ADDRESS = re.compile(r"([A-Z]{1,7})(\d{1,12})")


class _Struck(NamedTuple):
    """The numbers, as cells give them, of the styles and the shared texts that strike something out."""

    styles: set[str]
    texts: set[str]

    def has(self, cell: etree._Element) -> bool:
        """Whether any of a cell's text is struck out."""
        if cell.get("s", "0") in self.styles:
            return True
        if cell.get("t") == "s":
            return bool(self.texts) and cell.findtext("{*}v") in self.texts
        return cell.get("t") == "inlineStr" and _has_struck_text(cell)


def details_of(archive: zipfile.ZipFile) -> dict[str, Grid]:
    """The details of each visible sheet, by its name. Raises KeyError if a part of the workbook is missing."""
    parser = etree.XMLParser(resolve_entities=False)
    workbook, parts = (etree.fromstring(archive.read(name), parser) for name in (_WORKBOOK, _PARTS))
    is_1904 = any(one.get("date1904") in _TRUE for one in workbook.iter("{*}workbookPr"))
    epoch, struck = EPOCH_1904 if is_1904 else EPOCH_1900, _struck_in(archive, parser)
    return {
        sheet.get("name", ""): _read_sheet(archive.read(_part_of(sheet, parts)), epoch, struck)
        for sheet in workbook.iter("{*}sheet")
        if sheet.get("state", "visible") == "visible"
    }


def _struck_in(archive: zipfile.ZipFile, parser: etree.XMLParser) -> _Struck:
    def elements(part: str, path: str) -> list[etree._Element]:
        xml = archive.read(part) if part in archive.namelist() else b""
        return etree.fromstring(xml, parser).findall(path) if b"strike" in xml else []  # most have none to parse for

    fonts = {str(place) for place, font in enumerate(elements(_STYLES, "{*}fonts/{*}font")) if _strikes(font)}
    styles = enumerate(elements(_STYLES, "{*}cellXfs/{*}xf"))
    texts = enumerate(elements(_TEXTS, "{*}si"))
    return _Struck(
        {str(place) for place, style in styles if style.get("fontId") in fonts},
        {str(place) for place, text in texts if _has_struck_text(text)},
    )


def _strikes(element: etree._Element) -> bool:
    return any(strike.get("val", "1") in _TRUE for strike in element.iter("{*}strike"))


def _has_struck_text(text: etree._Element) -> bool:
    return any(_strikes(run) and (run.findtext("{*}t") or "").strip() for run in text.iter("{*}r"))


def _part_of(sheet: etree._Element, parts: etree._Element) -> str:
    """The name of a sheet's file in the archive."""
    ids = {value for key, value in sheet.items() if key.endswith("}id")}
    target = next((part.get("Target", "") for part in parts if part.get("Id") in ids), "")
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _read_sheet(xml: bytes, epoch: dt.date, struck: _Struck) -> Grid:
    grid, row = Grid(epoch=epoch), -1
    tags = ("{*}row", "{*}col", "{*}mergeCell")
    for _, element in etree.iterparse(io.BytesIO(xml), tag=tags, resolve_entities=False):
        is_hidden = element.get("hidden") in _TRUE or "0" in (element.get("ht"), element.get("width"))
        match etree.QName(element).localname:
            case "row":
                row = _number(element, "r") - 1 if element.get("r") else row + 1
                _read_row(element, row, struck, grid)
                if is_hidden:
                    grid.hidden_rows.add(row)
            case "col" if is_hidden:
                first, last = _number(element, "min"), min(_number(element, "max"), LAST_COLUMN)
                grid.hidden_columns.update(range(first - 1, last))
            case "mergeCell":
                start, _, end = element.get("ref", "").partition(":")
                if (top := _cell_at(start)) and (bottom := _cell_at(end)):
                    grid.last_merged_rows[top] = bottom[0]
        element.clear()
    return grid


def _read_row(element: etree._Element, row: int, struck: _Struck, grid: Grid) -> None:
    column = -1
    for cell in element:
        # A cell without an address follows the one before.
        row, column = place = _cell_at(cell.get("r", "")) or (row, column + 1)
        if len(cell):
            grid.note_cell(place, _failure_in(cell), struck.has(cell))


def _cell_at(written: str) -> Cell | None:
    address = _ADDRESS.fullmatch(written.upper())
    if not address:
        return None
    column = 0
    for letter in address[1]:
        column = column * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return int(address[2]) - 1, column - 1


def _failure_in(cell: etree._Element) -> str | None:
    if cell.get("t") == "e":
        return cell.findtext("{*}v") or NOT_CALCULATED
    has_formula = len(cell) and str(cell[0].tag).endswith("}f")
    # A formula whose result is an empty text has the type "str".
    return NOT_CALCULATED if has_formula and cell.get("t") != "str" and not cell.findtext("{*}v") else None


def _number(element: etree._Element, key: str) -> int:
    written = element.get(key, "")
    return int(written) if written.isdecimal() else 0
