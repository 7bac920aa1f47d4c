"""Reads from an .xlsx file's XML what python-calamine leaves out.

It gives a cell with an error as an empty one, which as a first day would let an Exception start early.
"""

import datetime as dt
import io
import posixpath
import re
import zipfile
from string import ascii_uppercase
from typing import NamedTuple

from lxml import etree

from bankbook.sources.register.grid import EPOCH_1900, EPOCH_1904

_NOT_CALCULATED = "#UNCALCULATED!"  # stands for a formula that was saved without its result
_WORKBOOK, _PARTS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_STYLES, _TEXTS = "xl/styles.xml", "xl/sharedStrings.xml"
_TRUE = ("1", "true")
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_LAST_COLUMN = 16_384


class Details(NamedTuple):
    """What one sheet has besides its values. Rows and columns count from 0."""

    epoch: dt.date | None
    failed_cells: dict[tuple[int, int], str]  # by row and column, each as Excel shows it
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    struck_cells: frozenset[tuple[int, int]] = frozenset()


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


def details_of(data: bytes, sheet_name: str) -> Details:
    """The details of one sheet. For a workbook in another format, none are known."""
    if not data.startswith(b"PK"):
        return Details(None, {})
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not {_WORKBOOK, _PARTS} <= set(archive.namelist()):
            return Details(None, {})
        parser = etree.XMLParser(resolve_entities=False)
        workbook, parts = (etree.fromstring(archive.read(name), parser) for name in (_WORKBOOK, _PARTS))
        is_1904 = any(one.get("date1904") in _TRUE for one in workbook.iter("{*}workbookPr"))
        epoch = EPOCH_1904 if is_1904 else EPOCH_1900
        part = _part_of(sheet_name, workbook, parts)
        if part not in archive.namelist():
            return Details(epoch, {})
        return _read_sheet(archive.read(part), epoch, _struck_in(archive, parser))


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


def _part_of(sheet_name: str, workbook: etree._Element, parts: etree._Element) -> str:
    """The name of a sheet's file in the archive."""
    sheets = (sheet for sheet in workbook.iter("{*}sheet") if sheet.get("name") == sheet_name)
    ids = {value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")}
    target = next((part.get("Target", "") for part in parts if part.get("Id") in ids), "")
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _read_sheet(xml: bytes, epoch: dt.date, struck: _Struck) -> Details:
    struck_cells: set[tuple[int, int]] = set()
    failed: dict[tuple[int, int], str] = {}
    hidden_rows: set[int] = set()
    hidden_columns: set[int] = set()
    for _, element in etree.iterparse(io.BytesIO(xml), tag=("{*}row", "{*}col"), resolve_entities=False):
        if element.get("hidden") in _TRUE and str(element.tag).endswith("row"):
            hidden_rows.add(_number(element, "r") - 1)
        elif element.get("hidden") in _TRUE:
            hidden_columns.update(range(_number(element, "min") - 1, min(_number(element, "max"), _LAST_COLUMN)))
        for cell in element:
            if (failure := _failure_in(cell)) and (place := _row_and_column(cell)):
                failed[place] = failure
            if struck.has(cell) and (place := _row_and_column(cell)):
                struck_cells.add(place)
        element.clear()
    return Details(epoch, failed, frozenset(hidden_rows), frozenset(hidden_columns), frozenset(struck_cells))


def _row_and_column(cell: etree._Element) -> tuple[int, int] | None:
    address = _ADDRESS.fullmatch(cell.get("r", ""))
    return (int(address[2]) - 1, _column_index(address[1])) if address else None


def _failure_in(cell: etree._Element) -> str | None:
    if cell.get("t") == "e":
        return cell.findtext("{*}v") or _NOT_CALCULATED
    has_formula = len(cell) and str(cell[0].tag).endswith("}f")
    # A formula whose result is an empty text has the type "str".
    return _NOT_CALCULATED if has_formula and cell.get("t") != "str" and not cell.findtext("{*}v") else None


def _number(element: etree._Element, key: str) -> int:
    written = element.get(key, "")
    return int(written) if written.isdecimal() else 0


def _column_index(letters: str) -> int:
    before = _column_index(letters[:-1]) + 1 if letters[:-1] else 0
    return before * len(ascii_uppercase) + ascii_uppercase.index(letters[-1])
