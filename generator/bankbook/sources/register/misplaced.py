"""Finds cells that stand under a heading that is not theirs, where a private one would be published."""

from bankbook.settings.schema import SourceSettings
from bankbook.sources.register.dates import holds_a_date
from bankbook.sources.register.grid import DELIMITERS
from bankbook.sources.register.heading_words import heading_key
from bankbook.sources.register.headings import DECIDING, FEWEST_HEADINGS, Column, Columns, meanings_in
from bankbook.sources.register.words import NO_END_WORDS, phrase_key, status_words

_USUAL_STATUSES = status_words({})


def is_heading_row(cells: list[str], columns: Columns, settings: SourceSettings) -> bool:
    """Whether a row holds headings, the same as the register's or not."""
    if holds_a_date(cells[columns.known["effective_to"].place]):
        return False
    meanings = meanings_in(cells, settings)
    return len(meanings) >= FEWEST_HEADINGS and not meanings.isdisjoint(DECIDING)


def changed_heading(cells: list[str], headings: list[str], columns: Columns, settings: SourceSettings) -> int | None:
    """The place of the first column that a later row of headings renames, if either name would be read."""
    read = columns.places
    for place, (later, first) in enumerate(zip(cells, headings, strict=False)):
        would_decide = not meanings_in([later], settings).isdisjoint(DECIDING)
        if heading_key(later) != heading_key(first) and (place in read or would_decide):
            return place
    return None


def swallowing_cell(cells: list[str], width: int, columns: Columns) -> int | None:
    """The place of a cell that holds the end of its own row and some of another, as after a stray quotation mark."""
    for place, cell in enumerate(cells):
        first, *later = cell.split("\n")
        for delimiter in (one for one in DELIMITERS if later and one in cell):
            # Split as they were typed, the lines before and after the break would each be a row.
            typed = [line.split(delimiter) for line in later]
            rests = [*([] for _ in later[1:]), cells[place + 1 :]]
            if _is_row([*cells[:place], *first.split(delimiter)], [], width, columns) and any(
                _is_row(line, rest, width, columns) for line, rest in zip(typed, rests, strict=True)
            ):
                return place
    return None


def _is_row(typed: list[str], rest: list[str], width: int, columns: Columns) -> bool:
    """Whether a line's pieces, with the cells that follow them, are a row rather than a sentence with commas."""
    is_about_as_wide = abs(len(typed) + len(rest) - width) <= 1
    if is_about_as_wide and not any(piece.startswith(" ") for piece in typed):
        return True
    pieces = [*typed, *rest] if is_about_as_wide else typed
    last_day, status = (_under(columns.known.get(meaning), pieces) for meaning in ("effective_to", "status"))
    is_a_day = len(last_day.split()) <= 3 and (holds_a_date(last_day) or last_day in NO_END_WORDS)
    if is_about_as_wide:
        return is_a_day or status in _USUAL_STATUSES
    return is_a_day and (status in _USUAL_STATUSES or "status" not in columns.known)


def _under(column: Column | None, pieces: list[str]) -> str:
    """The piece that stands in a column, as a date or else as its `phrase_key`."""
    piece = pieces[column.place].strip() if column and column.place < len(pieces) else ""
    return piece if holds_a_date(piece) else phrase_key(piece)
