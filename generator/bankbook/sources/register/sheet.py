"""Finds the register in a file: its sheet, and its row of headings."""

from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bankbook.model.finding import Problem
from bankbook.model.limits import REGISTER_BYTES, REGISTER_ROWS
from bankbook.settings.schema import RegisterColumn, SourceSettings
from bankbook.sources.reading import decode_file
from bankbook.sources.register.delimited import read_delimited
from bankbook.sources.register.grid import (
    LOCK_PREFIXES,
    MARKDOWN_REGISTER_SUFFIXES,
    REGISTER_SUFFIXES,
    TEXT_SUFFIXES,
    Grid,
)
from bankbook.sources.register.headings import FEWEST_HEADINGS, ROWS_SEARCHED, meanings_in
from bankbook.system.files import UnreadableError, read_bytes


class Sheet(NamedTuple):
    """A sheet, with the row that is most like a register's headings."""

    grid: Grid
    heading_row: int  # from 0
    meanings: set[RegisterColumn]

    @property
    def headings(self) -> list[str]:
        """The cells of its row of headings."""
        return self.grid.rows[self.heading_row]

    @property
    def is_register(self) -> bool:
        """Whether its headings tell it from a list of policies, risks or people."""
        says_where_or_when = not self.meanings.isdisjoint({"applies_to", "effective_to"})
        return "policy" in self.meanings and says_where_or_when and len(self.meanings) > FEWEST_HEADINGS


class RegisterFile(NamedTuple):
    """A file's register, and what to say of the rest of the file."""

    sheet: Sheet
    sheet_names: list[str]  # of all that are visible
    problems: list[Problem]
    notes: list[str]


def looks_like_register(path: Path) -> bool:
    """Whether a file is a workbook, a CSV file or a Markdown file with the headings of a register. It never raises."""
    has_suffix = path.suffix.lower() in (*REGISTER_SUFFIXES, *MARKDOWN_REGISTER_SUFFIXES)
    if not has_suffix or path.name.startswith(LOCK_PREFIXES):
        return False
    settings = SourceSettings(path=path.name)
    try:
        return any(_with_headings(grid, settings).is_register for grid in _grids(path, settings, [], []))
    except UnreadableError:
        return False


def has_a_table_of_exceptions(path: Path) -> bool:
    """Whether a Markdown file has a table with some of a register's headings, if not all. It never raises."""
    try:
        (grid,) = _grids(path, SourceSettings(path=path.name), [], [])
    except UnreadableError:
        return False
    return grid.heading_row is not None


def open_register(path: Path, settings: SourceSettings) -> RegisterFile:
    """Reads a file and picks its register's sheet. Raises UnreadableError if there is none, or more than one."""
    problems: list[Problem] = []
    notes: list[str] = []
    grids = _grids(path, settings, problems, notes)
    sheets = [_with_headings(grid, settings) for grid in grids if not _is_excluded(grid, settings)]
    # With a heading or two unknown, it is better to say which are missing than that nothing was found.
    near_misses = [one for one in sheets if len(one.meanings) >= FEWEST_HEADINGS]
    fitting = [one for one in sheets if one.is_register] or near_misses
    if not fitting and _is_markdown(path):
        reason = (
            "a Source is a folder, not one document, unless that has a table with headings such as Ref, Policy, "
            "Applies to and Expiry date; name the folder that holds it, or name its headings under `columns`"
        )
        raise UnreadableError(path, reason, "register")
    if not fitting:
        reason = (
            "no row of headings such as Ref, Policy, Applies to, Status and Expiry date was found"
            f"{'' if path.suffix.lower() in TEXT_SUFFIXES else ' on a visible sheet'}; "
            "name yours in the Source's settings, as in `columns: {ref: Nr, policy: Richtlinie, effective_to: Bis}`"
        )
        raise UnreadableError(path, reason, "register")
    sheet, *rivals = fitting
    if rivals:  # one may be last year's copy, or an example
        reason = (
            f"the sheets {_listed([one.grid for one in fitting])} each look like a register, and only one is read; "
            f"leave the others out in the Source's settings, as in `exclude: [{rivals[0].grid.name}]`"
        )
        raise UnreadableError(path, reason, "register")
    if sum(map(any, sheet.grid.rows[sheet.heading_row + 1 :])) > REGISTER_ROWS:
        reason = f"it is over the limit of {REGISTER_ROWS:,} rows; split it into several files"
        raise UnreadableError(path, reason, "limit")
    if others := [grid for grid in grids if grid is not sheet.grid and grid.rows]:
        notes.append(f"the sheet “{sheet.grid.name}” was read, and not {_listed(others)}")
    return RegisterFile(sheet, [grid.name for grid in grids], problems, notes)


def names_sheet(pattern: str, name: str) -> bool:
    """Whether an entry under `exclude` names a sheet, as a glob or letter for letter."""
    return name == pattern or fnmatchcase(name, pattern)


def _grids(path: Path, settings: SourceSettings, problems: list[Problem], notes: list[str]) -> list[Grid]:
    if _is_markdown(path):
        from bankbook.sources.register.markdown_grid import read_markdown

        decoded = decode_file(path, read_bytes(path))
        problems += decoded.problems
        return [read_markdown(path, decoded.text, settings)]
    data = read_bytes(path, REGISTER_BYTES)
    if path.suffix.lower() not in TEXT_SUFFIXES:
        from bankbook.sources.register.workbook import read_workbook  # only a workbook needs python-calamine

        return read_workbook(path, data)
    decoded = decode_file(path, data, "save it as CSV UTF-8, or give a workbook its own suffix")
    # Excel saves CSV in Windows-1252 unless told otherwise, so that must pass --strict. Other guesses are less sure.
    if decoded.encoding == "Windows-1252":
        notes.append("it is not UTF-8, and was read as Windows-1252")
    elif decoded.codec is None:
        problems += decoded.problems
    return [read_delimited(path, decoded.text, lambda row: len(meanings_in(row, settings)))]


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN_REGISTER_SUFFIXES


def _with_headings(grid: Grid, settings: SourceSettings) -> Sheet:
    if grid.heading_row is not None:
        return Sheet(grid, grid.heading_row, meanings_in(grid.rows[grid.heading_row], settings))
    filled = islice((place for place, row in enumerate(grid.rows) if any(row)), ROWS_SEARCHED)
    readings = (Sheet(grid, place, meanings_in(grid.rows[place], settings)) for place in filled)
    return max(readings, key=lambda one: len(one.meanings), default=Sheet(grid, 0, set()))


def _is_excluded(grid: Grid, settings: SourceSettings) -> bool:
    return bool(grid.name) and any(names_sheet(pattern, grid.name) for pattern in settings.exclude)


def _listed(grids: list[Grid]) -> str:
    return ", ".join(f"“{grid.name}”" for grid in grids)
