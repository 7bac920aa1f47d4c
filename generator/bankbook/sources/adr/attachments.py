"""Tells which files in other formats are attachments of ADRs, and not Records of their own."""

from collections.abc import Iterable
from pathlib import Path

from bankbook.model.source import SourceRecord
from bankbook.sources.adr.header.reader import AdrHeader


class MarkdownAdrs:
    """A folder's ADRs in Markdown, against which files in other formats are judged.

    A copy of such an ADR must not be read, or it would stay in force after the ADR itself is retired.
    """

    def __init__(self, adrs: list[SourceRecord], others: Iterable[Path]) -> None:
        """`others` are the folder's files in other formats."""
        self._numbers = {(one.file.parent, int(one.record.number)) for one in adrs if one.record.number.isdecimal()}
        names = {one.file.stem for one in adrs}
        self._folders_with_originals = {path.parent for path in others if path.stem not in names}

    def why_an_attachment(self, path: Path, header: AdrHeader) -> str | None:
        """Says why a converted file is an attachment, or gives None if it is an ADR of its own."""
        number = header.record.number
        if path.parent not in self._folders_with_originals:
            return "in a folder of files that are all named after ADRs in Markdown"
        if number.isdecimal() and (path.parent, int(number)) in self._numbers:
            return "it has the number of an ADR in Markdown"
        if not (header.states_status or (header.has_sections and number)):
            return "it states no status, and the ADRs beside it are Markdown"
        return None
