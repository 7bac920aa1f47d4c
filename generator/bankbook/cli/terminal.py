"""Results go to stdout; progress, notes and errors to stderr."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import typer

from bankbook.model.finding import BankbookError, InvalidSourcesError, UsageError, without_log_commands

_CLEAR_LINE = "\r\x1b[K"
_COLOURS = {"in_force": "green", "upcoming": "blue", "proposed": "yellow", "expired": "red", "unknown": "magenta"}


def note(*lines: object) -> None:
    """Prints lines to stderr, replacing any progress line."""
    for line in map(without_log_commands, map(str, lines)):
        print(f"{_CLEAR_LINE}{line}" if sys.stderr.isatty() else line, file=sys.stderr, flush=True)


def progress(step: str) -> None:
    """Shows the current step on a line that the next one overwrites, if stderr is a terminal."""
    if sys.stderr.isatty():
        print(f"{_CLEAR_LINE}{step}…" if step else _CLEAR_LINE, end="", file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """Prints a value as indented JSON."""
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_rows(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    """Prints a table on a terminal, and tab-separated lines in a pipe."""
    if not sys.stdout.isatty():
        for row in rows:
            print("\t".join(cell.replace("\t", " ") for cell in row))
        return
    from rich.console import Console  # slow to import, and only a terminal needs it
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, header_style="bold", pad_edge=False)
    for heading in headings:
        table.add_column(heading, no_wrap=heading in ("Id", "Type", "Standing"), overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row, map(_style, headings, row)))
    if table.row_count:
        Console().print(table)


def _style(heading: str, cell: str) -> str:
    if heading == "Standing":
        return _COLOURS.get(cell, "dim")
    return "dim" if heading == "Id" else ""


@contextmanager
def handling_errors() -> Iterator[None]:
    """Turns an expected error in the block into a message and an exit code."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # as under `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except BankbookError as cause:
        note(*(cause.lines if isinstance(cause, InvalidSourcesError) else ()), f"Error: {cause}")
        raise typer.Exit(2 if isinstance(cause, UsageError) else 1) from None
    except OSError as cause:
        place = f"{cause.filename}: " if cause.filename else ""
        note(f"Error: {place}{cause.strerror or cause}; check the path, its permissions and the free disk space")
        raise typer.Exit(1) from None
