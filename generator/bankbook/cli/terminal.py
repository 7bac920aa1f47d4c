"""Results go to stdout; progress, notes and errors to stderr."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import typer

from bankbook.model.finding import BankbookError, InvalidSourcesError, UsageError

_CLEAR_LINE = "\r\x1b[K"


def note(*lines: object) -> None:
    for line in lines:
        print(f"{_CLEAR_LINE * sys.stderr.isatty()}{line}", file=sys.stderr, flush=True)


def progress(step: str) -> None:
    """One line that the next overwrites, on a terminal only."""
    if sys.stderr.isatty():
        print(f"{_CLEAR_LINE}{step}{'…' * bool(step)}", end="", file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_rows(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    """A table on a terminal, and tab-separated lines in a pipe."""
    if not sys.stdout.isatty():
        for row in rows:
            print("\t".join(cell.replace("\t", " ") for cell in row))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    colours = {"in_force": "green", "upcoming": "blue", "proposed": "yellow", "expired": "red", "unknown": "magenta"}
    table = Table(box=None, header_style="bold", pad_edge=False)
    for heading in headings:
        table.add_column(heading, no_wrap=heading in ("Id", "Type", "Standing"), overflow="fold")
    for row in rows:
        styles = (
            colours.get(cell, "dim") if name == "Standing" else "dim" * (name == "Id")
            for name, cell in zip(headings, row, strict=True)
        )
        table.add_row(*map(Text, row, styles))
    if table.row_count:
        Console().print(table)


@contextmanager
def handling_errors() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # as under `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except BankbookError as trouble:
        note(*(trouble.findings if isinstance(trouble, InvalidSourcesError) else ()), f"Error: {trouble}")
        raise typer.Exit(2 if isinstance(trouble, UsageError) else 1) from None
    except OSError as trouble:
        place = f"{trouble.filename}: " if trouble.filename else ""
        note(f"Error: {place}{trouble.strerror or trouble}; check the path, its permissions and the free disk space")
        raise typer.Exit(1) from None
