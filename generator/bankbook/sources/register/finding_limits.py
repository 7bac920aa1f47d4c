"""Reads a row's Paths and Checks, which limit the findings that it excuses.

A column with such a heading may hold prose or a file share's path, so only a plain list is published.
"""

import re
from typing import NamedTuple

from bankbook.markup.scrubbing.scrub import scrub
from bankbook.sources.register.grid import Grid
from bankbook.sources.register.headings import LimitColumn
from bankbook.sources.register.rows import Row
from bankbook.sources.register.words import NO_LIMIT_WORDS, phrase_key
from bankbook.text.checks import CheckKind, on_one_line, parse_check, split_checks
from bankbook.text.globs import parse_glob, split_globs

_BULLET = re.compile(r"^\s*[-•]\s+")
_ESCAPED_FOR_MARKDOWN = re.compile(r"\\(?=[*_])")
_GLOB_LETTERS = re.compile(r"[\w./\\*?{},\[\]()!@$+:=-]+")
_SIGN_OF_A_PATH = re.compile(r"[/*]|\.[A-Za-z]|^[A-Z][a-z]+file$")
_BOLD_WORDS = re.compile(r"\*\*\w.*\w\*\*")
_ATTACHMENT = re.compile(r"(?i)[/\\][^*]*|[^*]*\.(?:pdf|docx?|xls[xm]?|pptx?|od[tsp]|msg|eml)")
_START_OF_A_CHECK = re.compile(r"[A-Za-z][^:]+:(?!\s|//)")  # unlike "Owner: Li", a link or a drive


class FindingLimits(NamedTuple):
    """What a row's Record gets as `paths`, `checks` and `checks_left_out`."""

    paths: tuple[str, ...]
    checks: tuple[str, ...]
    is_left_out: bool


def limits_in(row: Row, columns: list[LimitColumn], grid: Grid) -> FindingLimits:
    """A row's limits. If one is private or can't be read, the row is marked, so that it is never taken for wider."""
    found: dict[str, list[str]] = {}
    is_left_out = False
    for meaning, column, is_public in columns:
        cell = row.written(column)
        is_struck = (row.number - 1, column.place) in grid.struck_cells
        if not cell or (phrase_key(cell) in NO_LIMIT_WORDS and not is_struck):
            continue
        is_private = row.is_hidden or not is_public or scrub(cell, is_record=True).text != cell
        items = _globs_in(cell) if meaning == "paths" else _checks_in(cell)
        if is_private or is_struck or not items or meaning in found:
            is_left_out = True
        else:
            found[meaning] = list(dict.fromkeys(items))
    # Under any heading, such as Location, a cell like legacy/** is meant as a limit.
    others = (cell for cell in (*row.private, *row.published.values()) if "/*" in cell or "*/" in cell)
    if "paths" not in found and any(map(_globs_in, others)):
        is_left_out = True
    return FindingLimits(tuple(found.get("paths", ())), tuple(found.get("checks", ())), is_left_out)


def _globs_in(cell: str) -> list[str]:
    """The globs that a cell lists, or none if it holds anything else."""
    globs = [item for line in _lines(cell) for item in _items(line)]
    return globs if all(map(_is_a_glob, globs)) else []


def _checks_in(cell: str) -> list[str]:
    """The Checks that a cell lists, or none if it holds anything else."""
    checks = []
    for line in _lines(cell):
        for written in split_checks(on_one_line(line)):
            if parse_check(written).kind is CheckKind.NO_TEXT:  # whose pattern may hold a comma or a semicolon
                checks.append(written)
            else:
                checks += _items(written)
    return checks if all(map(_is_a_check, checks)) else []


def _lines(cell: str) -> list[str]:
    return [_BULLET.sub("", line).strip() for line in cell.split("\n")]


def _items(line: str) -> list[str]:
    """Cuts a line at its commas and semicolons, and takes Markdown's marks off each item."""
    items = []
    for item in split_globs(line.replace(";", ",")):
        if "/" in item:  # so a backslash doesn't part its folders
            item = _ESCAPED_FOR_MARKDOWN.sub("", item)
        items.append(item.strip("`"))
    return items


def _is_a_glob(text: str) -> bool:
    if not _GLOB_LETTERS.fullmatch(text) or parse_glob(text).flaw:
        return False
    return bool(_SIGN_OF_A_PATH.search(text)) and not (_ATTACHMENT.fullmatch(text) or _BOLD_WORDS.fullmatch(text))


def _is_a_check(text: str) -> bool:
    return bool(_START_OF_A_CHECK.match(text)) and not parse_check(text).flaw
