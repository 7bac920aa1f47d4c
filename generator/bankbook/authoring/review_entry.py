"""Adds a review to the log, in whatever way a spreadsheet last saved that."""

import csv
import io
import os
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.review_log import COLUMNS, FORMULA_MARKS, columns_in
from bankbook.model.record import Record
from bankbook.model.reviews import Review
from bankbook.sources.reading import decode_file
from bankbook.sources.register.grid import DELIMITERS
from bankbook.system.files import UnreadableError, read_bytes


class ReviewEntry(NamedTuple):
    """One line that is to be added to the log."""

    file: Path
    cells: dict[str, str]  # by column
    addition: bytes

    def write(self) -> None:
        """Appends it in one write, so that two commands at once lose nothing. A failed write is taken back."""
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
    text = decoded.text
    ending = "\r\n" if b"\r\n" in data else "\n"
    lines = io.StringIO()
    if text and not text.endswith("\n"):
        lines.write(ending)
    if not text.strip():
        text = ",".join(COLUMNS)
        lines.write(text + ending)
    delimiter, columns = _layout_of(text)
    missing = [column for column in cells if column not in columns and column != "title"]
    if missing:
        raise UnreadableError(file, f"it has no column headed {missing[0]}; add one")
    writer = csv.writer(lines, delimiter=delimiter, lineterminator=ending)
    writer.writerow(_guarded(cells.get(column, "")) for column in columns)
    addition = lines.getvalue()
    if b"\0" in data or not (decoded.encoding == "UTF-8" or addition.isascii()):
        raise UnreadableError(file, "it is not UTF-8, so the line can't be added; save it as CSV UTF-8")
    # Without a byte order mark, Excel garbles accented names.
    return ReviewEntry(file, cells, addition.encode("utf-8" if data else "utf-8-sig"))


def _layout_of(text: str) -> tuple[str, list[str]]:
    """The delimiter and the columns of a log's row of headings."""
    headings = next((line for line in text.split("\n") if "document" in line.lower()), "")
    delimiter = max(DELIMITERS, key=headings.count)
    return delimiter, columns_in(next(csv.reader([headings], delimiter=delimiter), []))


def _guarded(cell: str) -> str:
    return f"'{cell}" if cell.startswith(FORMULA_MARKS) else cell
