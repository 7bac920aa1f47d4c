"""Adds a review to the log, in whatever way a spreadsheet last saved that."""

import csv
import io
import os
from itertools import product
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.review_log import COLUMNS, FORMULA_MARKS, NO_HEADINGS, are_headings, columns_in
from bankbook.model.record import Record
from bankbook.model.reviews import Review
from bankbook.sources.reading import decode_file
from bankbook.sources.register.grid import DELIMITERS
from bankbook.system.files import UnreadableError, read_bytes, write_atomically


class ReviewEntry(NamedTuple):
    """One line that is to be added to the log."""

    file: Path
    cells: dict[str, str]  # by column
    addition: bytes
    widened: bytes  # the whole log with more headings, if it lacks a column that the line needs

    def write(self) -> None:
        """Appends it in one write, so that two commands at once lose nothing. A failed write is taken back."""
        if self.widened:
            write_atomically(self.file, self.widened)
        with self.file.open("ab", buffering=0) as stream:
            written = stream.write(self.addition)
            if written != len(self.addition):
                stream.truncate(stream.tell() - written)
                raise UnreadableError(self.file, "the disk is full; make room, and run the command again")


def review_entry(file: Path, record: Record, review: Review) -> ReviewEntry:
    """The line for a review. Raises UnreadableError if the log can't take it."""
    values = (review.day, record.source, record.path, record.title, "; ".join(review.reviewers), review.next_review)
    cells = {column: str(value) for column, value in zip(COLUMNS, values, strict=True) if value}
    if file.is_symlink():
        raise UnreadableError(file, "it is a symbolic link, and links are not followed; put the real thing here")
    data = read_bytes(file) if os.path.lexists(file) else b""
    decoded = decode_file(file, data, "save it as CSV UTF-8")
    headings, delimiter = _headings_of(file, decoded.text)
    columns = columns_in(next(csv.reader([headings], delimiter=delimiter)))
    missing = [column for column in cells if column not in columns and column != "title"]
    lines = io.StringIO()
    writer = csv.writer(lines, delimiter=delimiter, lineterminator="\r\n" if b"\r\n" in data else "\n")
    if decoded.text and not decoded.text.endswith("\n"):
        writer.writerow([])
    if not decoded.text.strip():
        writer.writerow(columns)
    writer.writerow(_guarded(cells.get(column, "")) for column in (*columns, *missing))
    addition = lines.getvalue()
    if b"\0" in data or not (decoded.encoding == "UTF-8" or addition.isascii()):
        raise UnreadableError(file, "it is not UTF-8, so the line can't be added; save it as CSV UTF-8")
    widened = b""
    if missing:
        wider = delimiter.join([headings, *missing])
        widened = data.replace(headings.encode(decoded.encoding), wider.encode(decoded.encoding))
    # Without a byte order mark, Excel garbles accented names.
    return ReviewEntry(file, cells, addition.encode("utf-8" if data else "utf-8-sig"), widened)


def _headings_of(file: Path, text: str) -> tuple[str, str]:
    """A log's line of headings and its delimiter, or those of a new log."""
    if not text.strip():
        return ",".join(COLUMNS), ","
    for line, delimiter in product(text.splitlines(), DELIMITERS):
        if are_headings(line.split(delimiter)):
            return line, delimiter
    raise UnreadableError(file, NO_HEADINGS)


def _guarded(cell: str) -> str:
    return f"'{cell}" if cell.startswith(FORMULA_MARKS) else cell
