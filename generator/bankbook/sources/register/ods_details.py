"""Reads the details of an .ods file's sheets from its XML."""

import zipfile
from collections.abc import Iterable
from itertools import product

from lxml import etree

from bankbook.sources.register.grid import LAST_COLUMN, NOT_CALCULATED, Grid

CONTENT, _STYLES = "content.xml", "styles.xml"
_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_KIND_OF_VALUE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_DEFAULT_STYLE = f"{_TABLE}default-cell-style-name"
_MOST_PARENTS = 20

Element = etree._Element


def details_of(archive: zipfile.ZipFile) -> dict[str, Grid]:
    """The details of each sheet, by its name. Hidden ones count too, since python-calamine loads them all."""
    parser = etree.XMLParser(resolve_entities=False)
    parts = [etree.fromstring(archive.read(name), parser) for name in (_STYLES, CONTENT) if name in archive.namelist()]
    struck = _striking_styles(parts)
    return {table.get(f"{_TABLE}name", ""): _read_sheet(table, struck) for table in parts[-1].iter(f"{_TABLE}table")}


def _striking_styles(parts: Iterable[Element]) -> set[str | None]:
    """The names of the styles that strike text out, themselves or through a parent."""
    styles = {style.get(f"{_STYLE}name"): style for part in parts for style in part.iter(f"{_STYLE}style")}

    def strikes(name: str | None) -> bool:
        for _ in range(_MOST_PARENTS):
            if name not in styles:
                break
            for properties in styles[name].iter(f"{_STYLE}text-properties"):
                if line := properties.get(f"{_STYLE}text-line-through-style"):
                    return line != "none"
            name = styles[name].get(f"{_STYLE}parent-style-name")
        return False

    return set(filter(strikes, styles))


def _read_sheet(table: Element, struck: set[str | None]) -> Grid:
    grid = Grid(epoch=None)
    column_styles: dict[int, str | None] = {}
    for element in table.iter(f"{_TABLE}table-column"):
        first = len(column_styles)
        for column in range(first, min(first + _count(element, "columns-repeated"), LAST_COLUMN)):
            column_styles[column] = element.get(_DEFAULT_STYLE)
            if _is_hidden(element):
                grid.hidden_columns.add(column)
    rows = range(0)
    for element in table.iter(f"{_TABLE}table-row"):
        rows = range(rows.stop, rows.stop + _count(element, "rows-repeated"))
        columns = range(0)
        for cell in element:
            columns = range(columns.stop, columns.stop + _count(cell, "columns-repeated"))
            if not (len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula")):
                continue
            grid.note_cell((rows[-1], columns[-1]), None, is_struck=False)
            if grid.is_too_large:
                return grid
            if _is_hidden(element):
                grid.hidden_rows.update(rows)
            own_style = cell.get(f"{_TABLE}style-name") or element.get(_DEFAULT_STYLE)
            has_struck_words = any(one.get(f"{_TEXT}style-name") in struck for one in cell.iterfind(f"{_TEXT}p//*"))
            for row, column in product(rows, columns):
                is_struck = has_struck_words or (own_style or column_styles.get(column)) in struck
                grid.note_cell((row, column), _failure_in(cell), is_struck)
                if (height := _count(cell, "rows-spanned")) > 1:
                    grid.last_merged_rows[row, column] = row + height - 1
    return grid


def _is_hidden(row_or_column: Element) -> bool:
    """Whether it is hidden, filtered out, or in a group that is folded away."""
    is_folded = any(group.get(f"{_TABLE}display") == "false" for group in row_or_column.iterancestors())
    return is_folded or row_or_column.get(f"{_TABLE}visibility", "visible") != "visible"


def _failure_in(cell: Element) -> str | None:
    if cell.get(_KIND_OF_VALUE) == "error":
        shown = cell.findtext(f"{_TEXT}p") or ""
        return shown if shown.startswith("#") else "#ERROR!"
    has_result = len(cell) or cell.get(f"{_OFFICE}value-type")
    return None if has_result else NOT_CALCULATED


def _count(element: Element, name: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{name}", "1")))
