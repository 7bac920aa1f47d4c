"""Finds tables among a page's lines, and tells them from columns of text.

Programs write a table cell by cell, so a line that moves right without moving down starts a row's next cell.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf
from statistics import median

from bankbook.markup.conversion.pdf.layout import Box, PdfLine, text_of_lines
from bankbook.markup.conversion.pdf.lines import BULLET, NUMBER

Cell = list[PdfLine]
_SHORTEST_COLUMN, _NARROWEST_COLUMN = 5, 22  # in lines, and in characters
_RECENT_ROWS = 5


@dataclass
class PdfTable:
    """Rows of cells. A row has only the cells that hold text."""

    rows: list[list[Cell]]

    def grid(self) -> list[list[Cell]]:
        """The rows, with each cell in its column."""
        fullest = max(map(len, self.rows))
        full_rows = [row for row in self.rows if len(row) == fullest]
        columns = [box_of([line for cell in cells for line in cell]) for cells in zip(*full_rows, strict=True)]
        grid = []
        for row in self.rows:
            cells: list[Cell] = [[] for _ in columns]
            first = 0
            for done, cell in enumerate(row):
                free = range(first, len(columns) - (len(row) - done) + 1)
                first = _column_of(box_of(cell), columns, free) + 1
                cells[first - 1] = cell
            grid.append(cells)
        return grid


def box_of(cell: Cell) -> Box:
    """The room that some lines take."""
    return Box.around(line.box for line in cell)


def _column_of(box: Box, columns: list[Box], free: range) -> int:
    touched = [place for place in free if box.shared_width(columns[place]) > 0]
    return touched[0] if touched else max(free, key=lambda place: box.shared_width(columns[place]))


def with_tables(lines: list[PdfLine]) -> list[PdfLine | PdfTable]:
    """A document's lines, with those of each table gathered."""
    items: list[PdfLine | PdfTable] = []
    loose: list[PdfLine] = []  # since the last row
    at = settled = 0  # so many of those are known to be in no cell
    while at < len(lines):
        first = _first_cell(loose[settled:], lines[at])
        if not first:
            loose.append(lines[at])
            at += 1
            continue
        row, at = _row(first, lines, at)
        if _is_in_columns(row):
            loose += (line for cell in row[1:] for line in cell)
            settled = len(loose)
            continue
        del loose[-len(first) :]
        for part in _parted(row):
            if len(part) == 2 and _is_label(*part):
                marker, (item, *more) = part[0][0], part[1]
                loose += [replace(item, words=[*marker.words, *item.words]), *more]
            else:
                _add_row(part, loose, items)
                loose = []
        settled = len(loose)
    items += _after_table(loose, items)
    return items


def _parted(row: list[Cell]) -> list[list[Cell]]:
    """Some programs write all of a column before the next. Labels or markers with text beside each are then rows."""
    tops = []
    for above, line in pairwise(row[0]):
        is_whole = above.text.endswith(":") or bool(NUMBER.fullmatch(above.text)) or line.has_rule_above
        if is_whole and any(line.box.is_level_with(other.box) for other in row[1][1:]):
            tops.append(line.box.top)
    parts = []
    for top, bottom in pairwise([-inf, *tops, inf]):
        cells = ([line for line in cell if top <= line.box.middle < bottom] for cell in row)
        parts.append([cell for cell in cells if cell])
    return [part for part in parts if part]


def _is_label(cell: Cell, beside: Cell) -> bool:
    """Whether a cell is only the number or bullet of what stands beside it."""
    text = cell[0].text
    is_number = text.isdecimal() and len(text) < 3 and cell[0].style.is_bold
    is_marker = is_number or bool(BULLET.fullmatch(text) or NUMBER.fullmatch(text))
    is_near = beside[0].box.left - cell[0].box.right < 6 * cell[0].style.size
    return len(cell) == 1 and is_marker and is_near and not (cell[0].has_rule_before or cell[0].has_rule_above)


def _first_cell(loose: list[PdfLine], line: PdfLine) -> Cell:
    """The last of the loose lines, if `line` stands beside them."""
    cell: Cell = []
    for other in reversed(loose):
        if other.page != line.page or other.box.right > line.box.left or other.is_note or line.is_note:
            break
        is_beside = other.box.bottom > line.box.top - (0.4 * line.box.height if not cell else -1)
        # A cell that is centred in its row may start above its neighbour.
        is_close = bool(cell) and _is_next_line(other, cell[0]) and (cell[0].has_rule_before or len(cell) > 1)
        if not (is_beside or is_close):
            break
        cell.insert(0, other)
    return cell


def _is_next_line(above: PdfLine, line: PdfLine) -> bool:
    is_close = 0 < line.box.middle - above.box.middle < 1.55 * line.style.size
    return is_close and above.style == line.style and not line.has_rule_above


def _row(first: Cell, lines: list[PdfLine], at: int) -> tuple[list[Cell], int]:
    """The row that starts with a cell, and the place of the line after it."""
    row = [first, [lines[at]]]
    before, own = box_of(first), lines[at].box
    bottom = max(before.bottom, own.bottom)
    for place in range(at + 1, len(lines)):
        line, last = lines[place], row[-1][-1]
        if line.page != last.page or line.box.left < before.right or line.is_note:
            return row, place
        if line.box.left >= own.right and line.box.top < bottom and line.box.top < last.box.bottom + line.box.height:
            row.append([line])
            before, own = own, line.box
        elif line.box.top > bottom and (line.has_rule_above or line.box.top - bottom > 2 * line.box.height):
            return row, place
        else:
            row[-1].append(line)
            own = Box.around((own, line.box))
        bottom = max(bottom, line.box.bottom)
    return row, len(lines)


def _add_row(row: list[Cell], loose: list[PdfLine], items: list[PdfLine | PdfTable]) -> None:
    """Adds a row to the table above it, or starts a table."""
    items += _after_table(loose, items)
    table = items[-1] if items else None
    if not (isinstance(table, PdfTable) and _follows(row, table.rows[-1])):
        items.append(PdfTable([row]))
    elif list(map(text_of_lines, row)) != list(map(text_of_lines, table.rows[0])):  # or it is the head, repeated
        table.rows.append(row)


def _follows(row: list[Cell], above: list[Cell]) -> bool:
    """Whether a row is of the same table as the last."""
    ours, theirs = (box_of([line for cell in one for line in cell]) for one in (row, above))
    is_on_next_page = row[0][0].page != above[-1][-1].page
    if not is_on_next_page and ours.top - theirs.bottom < 2 * row[0][0].box.height:
        return True
    shorter, longer = sorted((row, above), key=len)
    if len(shorter) < len(longer) and not is_on_next_page:
        return False
    return all(any(box_of(one).shared_width(box_of(other)) > 0 for other in longer) for one in shorter)


def _after_table(loose: list[PdfLine], items: list[PdfLine | PdfTable]) -> list[PdfLine]:
    """Gives the last table those lines that stand alone in its cells. Returns the others."""
    table = items[-1] if items else None
    for place, line in enumerate(loose):
        if not isinstance(table, PdfTable) or not _is_in_a_cell(line, table):
            return loose[place:]
        above = [cell for cell in table.rows[-1] if box_of(cell).shared_width(line.box) > 0]
        if above and (not line.has_rule_above or line.text[0].islower()):
            above[0].append(line)
        else:
            table.rows.append([[line]])
    return []


def _is_in_a_cell(line: PdfLine, table: PdfTable) -> bool:
    last = [one for cell in table.rows[-1] for one in cell]
    if line.is_note or (line.page == last[0].page and line.box.top - box_of(last).bottom > 3 * line.box.height):
        return False
    later_cells = [cell for row in table.rows[-_RECENT_ROWS:] for cell in row[1:]]
    is_ruled = line.has_rule_before and any(one.has_rule_before and one.has_rule_above for one in last)
    return is_ruled or any(-2 < line.box.left - cell[0].box.left < 2 * line.box.height for cell in later_cells)


def _is_in_columns(cells: list[Cell]) -> bool:
    """Whether what stands side by side is a page's text, in columns of about one width."""
    first = cells[0]
    is_long = len(first) >= _SHORTEST_COLUMN and median(len(line.text) for line in first) >= _NARROWEST_COLUMN
    is_ruled = first[0].has_rule_before and first[0].has_rule_above
    return is_long and not is_ruled and max(box_of(cell).width for cell in cells) < 1.5 * box_of(first).width
