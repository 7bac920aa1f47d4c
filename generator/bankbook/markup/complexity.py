"""Refuses Markdown that would take too much time or memory to parse and show."""

import re

from bankbook.model import limits
from bankbook.model.finding import BankbookError, Problem, error

# Word processors export their pictures this way.
EMBEDDED_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
TOO_DEEP = f"lists, quotes or tags are nested over {limits.MARKDOWN_NESTING} deep; flatten them, or close the tags"
TOO_MANY = f"it has over {limits.MARKDOWN_ELEMENTS:,} cells, items and marks; split it"
_TABLE_RULE = re.compile(r"^[ \t>]*+(?=.*\|)[|:-][ \t|:-]*$(?P<rows>(?:\n(?![ \t>]*$).*)*)", re.MULTILINE)


class TooComplexError(BankbookError):
    """A text is past a limit, at a line counted from 0."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line, self.message = line, message

    @property
    def problem(self) -> Problem:
        """This error as a finding in the file whose whole text it is about."""
        return error(self.line + 1, "limit", self.message)


def check_line_lengths(text: str) -> None:
    """Raises TooComplexError at a line that is too long, not counting pictures."""
    for number, line in enumerate(text.split("\n") if len(text) > limits.LINE_CHARACTERS else ()):
        if len(line) > limits.LINE_CHARACTERS and len(EMBEDDED_IMAGE.sub("", line)) > limits.LINE_CHARACTERS:
            message = f"this line is over {limits.LINE_CHARACTERS:,} characters; break it, or move the data out"
            raise TooComplexError(number, message)


def check_tables(text: str) -> None:
    """Raises TooComplexError at too many cells. The parser pads short rows, so a small file can hold a vast table."""
    cells = 0
    for table in _TABLE_RULE.finditer(text) if "|" in text else ():
        cells += max(line.count("|") + 1 for line in table[0].split("\n")) * (table["rows"].count("\n") + 1)
        if cells > limits.MARKDOWN_ELEMENTS:
            raise TooComplexError(text.count("\n", 0, table.start()), TOO_MANY)
