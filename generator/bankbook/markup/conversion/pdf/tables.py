"""Finds tables among a page's lines, and tells them from columns of text.

Programs write a table cell by cell, so a line that moves right without moving down starts a row's next cell.
"""

from dataclasses import dataclass
from statistics import median

from bankbook.markup.conversion.pdf.layout import Box, Line
from bankbook.markup.conversion.pdf.lines import BULLET, NUMBER

Cell = list[Line]
_SHORTEST_COLUMN, _NARROWEST_COLUMN = 5, 22  # in lines, and in characters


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


def with_tables(lines: list[Line]) -> list[Line | PdfTable]:
    """A document's lines, with those of each table gathered."""
    items: list[Line | PdfTable] = []
    loose: list[Line] = []  # since the last row
    at = 0
    while at < len(lines):
        first = _first_cell(loose, lines[at])
        if not first:
            loose.append(lines[at])
            at += 1
            continue
        row, at = _row(first, lines, at)
        del loose[-len(first) :]
        if len(row) == 2 and _is_label(row[0]):
            row[1][0].words[:0] = row[0][0].words
            row[1][0].box = box_of([row[0][0], row[1][0]])
            loose += row[1]
            continue
        _add_row(row, loose, items)
        loose = []
    return [part for item in [*items, *loose] for part in _unless_columns(item)]


def _is_label(cell: Cell) -> bool:
    """Whether a cell is only the number or bullet of what stands beside it."""
    text = cell[0].text
    is_number = text.isdecimal() and len(text) < 3 and cell[0].style.is_bold
    is_marker = is_number or bool(BULLET.fullmatch(text) or NUMBER.fullmatch(text))
    return len(cell) == 1 and is_marker and not cell[0].has_rule_before and not cell[0].has_rule_above


def _first_cell(loose: list[Line], line: Line) -> Cell:
    """The last of the loose lines, if `line` stands beside them."""
    cell: Cell = []
    for other in reversed(loose):
        if other.page != line.page or other.box.right > line.box.left or other.is_note or line.is_note:
            break
        is_beside = other.box.bottom > line.box.top - (0.4 * line.box.height if not cell else -1)
        # A cell that is centred in its row may start above its neighbour.
        is_close = bool(cell) and _is_next_line(other, cell[0])
        if not (is_beside or is_close):
            break
        cell.insert(0, other)
    return cell


def _is_next_line(above: Line, line: Line) -> bool:
    is_close = 0 < line.box.middle - above.box.middle < 1.55 * line.style.size
    return is_close and above.style == line.style and not line.has_rule_above and line.has_rule_before


def _row(first: Cell, lines: list[Line], at: int) -> tuple[list[Cell], int]:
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


def _add_row(row: list[Cell], loose: list[Line], items: list[Line | PdfTable]) -> None:
    """Adds a row to the table above it, with any rows between them that have only one cell, or starts a table."""
    table = items[-1] if items else None
    if isinstance(table, PdfTable) and _lines_up(table.rows[-1], row):
        columns = [box_of(cell) for cell in row]
        if all(_is_in_a_cell(line, columns) for line in loose):
            for line in loose:
                _add_lone_line(line, table)
            table.rows.append(row)
            return
    items += [*loose, PdfTable([row])]


def _lines_up(above: list[Cell], row: list[Cell]) -> bool:
    if len(above) == len(row) and above[0][0].page != row[0][0].page:
        return all(box_of(one).shared_width(box_of(other)) > 0 for one, other in zip(above, row, strict=True))
    return above[0][0].page == row[0][0].page or row[0][0].has_rule_before


def _is_in_a_cell(line: Line, columns: list[Box]) -> bool:
    return line.has_rule_before or (line.box.left > columns[0].right and not line.style.is_bold)


def _add_lone_line(line: Line, table: PdfTable) -> None:
    """A line with nothing beside it is more of the cell above, unless a rule parts them."""
    above = [cell for cell in table.rows[-1] if box_of(cell).shared_width(line.box) > 0]
    if above and not line.has_rule_above:
        above[0].append(line)
    else:
        table.rows.append([[line]])


def _unless_columns(item: Line | PdfTable) -> list[Line | PdfTable]:
    """Gives a table back, unless it is a page of text in columns. Then it gives their lines in order."""
    if isinstance(item, Line):
        return [item]
    columns = [[line for cell in cells for line in cell] for cells in zip(*item.grid(), strict=True)]
    widths = [box_of(column).width for column in columns]
    is_ruled = any(cell[0].has_rule_before and cell[0].has_rule_above for row in item.rows for cell in row)
    is_long = len(columns[0]) >= _SHORTEST_COLUMN and median(len(line.text) for line in columns[0]) >= _NARROWEST_COLUMN
    is_one_row_a_page = len(item.rows) == len({line.page for line in columns[0]})
    is_line_by_line = len(item.rows) >= 0.8 * len(columns[0]) and _runs_on(columns[0])
    if is_ruled or not is_long or max(widths) > 1.5 * widths[0] or not (is_one_row_a_page or is_line_by_line):
        return [item]
    return sorted((line for column in columns for line in column), key=lambda line: line.page)


def _runs_on(column: list[Line]) -> bool:
    """Whether many lines start in the middle of a sentence."""
    return sum(line.text[0].islower() for line in column) > len(column) / 3
