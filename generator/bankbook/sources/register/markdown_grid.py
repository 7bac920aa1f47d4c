"""Reads a register that is kept as tables in a Markdown file. Each row of its Grid is that line of the file."""

from collections.abc import Iterator
from pathlib import Path

from bankbook.markup import frontmatter
from bankbook.markup.complexity import TooComplexError, check_line_lengths
from bankbook.markup.document import CONFLICT_MESSAGE, conflicts_in
from bankbook.markup.frontmatter import Field
from bankbook.markup.markdown import plain
from bankbook.markup.markings import markings_in_line, markings_in_title, markings_in_value, may_be_marked
from bankbook.model.finding import error
from bankbook.model.record import Status
from bankbook.model.source import Marking
from bankbook.settings.schema import SourceSettings
from bankbook.sources.register.grid import Grid, RowNotice
from bankbook.sources.register.heading_words import heading_key
from bankbook.sources.register.headings import DECIDING, FEWEST_HEADINGS, columns_of, meanings_in
from bankbook.sources.register.markdown_tables import MarkdownCell, MarkdownPage, MarkdownRow, MarkdownTable, page_of
from bankbook.sources.register.markdown_text import visible_text
from bankbook.sources.register.sections import notice_in, strongest
from bankbook.system.files import UnreadableError

_STRUCK = RowNotice(Status.DEPRECATED, "it is struck out")
_OUTSIDE_A_TABLE = (
    "this row is outside any table, so it was not read; take out the empty line or the words above it, or give its "
    "table a row of headings and a line such as |---|---| with as many cells"
)


def read_markdown(path: Path, text: str, settings: SourceSettings) -> Grid:
    """Puts the rows of a file's tables of Exceptions under one row of headings. Raises UnreadableError."""
    split, (fields, _) = frontmatter.read(text)
    body = "\n" * (split.body_line - 1) + split.body
    visible = visible_text(body)
    try:
        check_line_lengths(text)
        page = page_of(visible.lines)
        conflicts = [marker.line for marker in conflicts_in(text) if not marker.is_in_code]
    except TooComplexError as complexity:
        raise UnreadableError(path, f"{complexity.message}, or keep it as CSV", "limit") from complexity
    grid = Grid([[] for _ in body.split("\n")], markings=tuple(_markings(fields, page, settings)))
    grid.secrets += visible.spans.secrets(1)
    grid.problems += visible.spans.problems(1)
    grid.problems += (error(line, "merge-conflict", CONFLICT_MESSAGE) for line in conflicts)
    tables = [table for table in page.tables if _lists_exceptions(table, settings) and not table.is_example]
    if not tables:
        return grid
    status = next((one.text for one in fields if one.name == "status"), "")
    _fill(grid, tables, notice_in(f"status: {status}", may_be_unclear=False) or page.notice, settings)
    for place, line in enumerate(body.split("\n")):
        if line.count("|") < FEWEST_HEADINGS or grid.rows[place] or not any(map(str.isalnum, line)):
            continue
        if page.prose.get(place, "").lstrip(" \t>").startswith(("|", "~~|")) and not conflicts:
            grid.problems.append(error(place + 1, "register", _OUTSIDE_A_TABLE))
        else:
            grid.unread_rows.append(place + 1)
    return grid


def _lists_exceptions(table: MarkdownTable, settings: SourceSettings) -> bool:
    """Whether a table is a part of the register, and not a key to its statuses or a list of approvers."""
    meanings = meanings_in(table.headings, settings)
    is_telling = "policy" in meanings or ("ref" in meanings and not meanings.isdisjoint(DECIDING))
    return len(meanings) >= FEWEST_HEADINGS and is_telling


def _fill(grid: Grid, tables: list[MarkdownTable], of_file: RowNotice | None, settings: SourceSettings) -> None:
    headings = next((table for table in tables if not table.notice), tables[0]).headings
    grid.heading_row = tables[0].rows[0].place
    limits = {one.column.place for one in columns_of(headings, settings, set()).limits}
    for table in tables:
        places = _places_of(headings, table, settings)
        head, *rows = table.rows
        # A table that doesn't fit keeps its own headings, and is then reported as in any register.
        grid.rows[head.place] = headings if places else table.headings
        divider = None
        for row in rows:
            cells = _rearranged(row.cells, places, len(head.cells)) if places else row.cells
            cells = [cell.as_typed() if place in limits else cell for place, cell in enumerate(cells)]
            texts = [cell.text for cell in cells]
            grid.rows[row.place] = texts
            if sum(map(bool, texts)) == 1:  # it may head the rows below it
                divider = notice_in("".join(texts), may_be_unclear=False)
            grid.struck_cells.update((row.place, column) for column, cell in enumerate(cells) if cell.is_struck)
            notice = strongest([of_file, table.notice, divider, _STRUCK if _is_struck(row, head, settings) else None])
            if notice:
                grid.notices[row.place] = notice
    grid.rows[grid.heading_row] = headings


def _places_of(headings: list[str], table: MarkdownTable, settings: SourceSettings) -> list[int | None]:
    """Where a table has each of the register's columns. It is empty if the table's rows can't be put under those.

    A table of rows that bind nobody often has other columns, and nothing is lost without them.
    """
    keys, own = list(map(heading_key, headings)), list(map(heading_key, table.headings))
    if keys == own:
        return list(range(len(keys)))
    if not table.notice and (sorted(keys) != sorted(own) or len(set(keys)) < len(keys)):
        return []
    meanings = [meanings_in([heading], settings) for heading in table.headings]
    places: list[int | None] = []
    for key, heading in zip(keys, headings, strict=True):
        meaning = meanings_in([heading], settings)
        if key in own:
            places.append(own.index(key))
        elif meaning & {"ref", *DECIDING} and meaning in meanings:
            places.append(meanings.index(meaning))
        else:
            places.append(None)
    return places


def _rearranged(cells: list[MarkdownCell], places: list[int | None], width: int) -> list[MarkdownCell]:
    return [*(MarkdownCell("") if place is None else cells[place] for place in places), *cells[width:]]


def _is_struck(row: MarkdownRow, head: MarkdownRow, settings: SourceSettings) -> bool:
    """Whether a row's reference or title is struck out, or its author tried to strike several cells at once."""
    for heading, cell in zip(head.cells, row.cells, strict=False):
        if cell.text.startswith("~~") or (cell.is_struck and meanings_in([heading.text], settings) & {"ref", "title"}):
            return True
    return False


def _markings(fields: list[Field], page: MarkdownPage, settings: SourceSettings) -> Iterator[Marking]:
    """Those in the front matter, in the words around the tables, and in a table of the document's own details."""
    for one in fields:
        yield from markings_in_value(one.key, one.text, one.line)
    for place, line in page.prose.items():
        if may_be_marked(line):
            words = plain(line.lstrip("#>-* \t"))
            yield from markings_in_title(words, place + 1)
            yield from markings_in_line(words, place + 1)
    for table in page.tables:
        if _lists_exceptions(table, settings):
            continue
        for place, cells in table.rows:
            if len(cells) > 1:
                yield from markings_in_value(cells[0].text, cells[1].text, place + 1)
