"""Tells which files in other formats are copies or attachments, and not Records of their own."""

from collections.abc import Collection, Iterable
from pathlib import Path

from bankbook.model.source import CONVERTED_SUFFIXES, MARKDOWN_SUFFIXES, WORD_SUFFIX, SourceRecord
from bankbook.sources.adr.header.reader import AdrHeader


def why_not_converted(path: Path, present: Collection[Path], *, word_files: bool) -> str | None:
    """Says why a document in another format is passed over, whatever it holds. `present` has the Source's files."""
    suffix = path.suffix.lower()
    if suffix in (WORD_SUFFIX, ".doc") and path.name.startswith("~$"):
        return "Word's lock file"
    if suffix == ".doc":
        return "in Word's old format; to have it read, save it as .docx and give its Source `word_files: true`"
    if suffix not in CONVERTED_SUFFIXES:
        return None
    preferred = (*MARKDOWN_SUFFIXES, *CONVERTED_SUFFIXES[: CONVERTED_SUFFIXES.index(suffix)])
    if twin := next((other for other in preferred if path.with_suffix(other) in present), None):
        return f"another form of the {twin} file of the same name"
    if suffix == WORD_SUFFIX and not word_files:
        return "a Word file, which is read only where its Source has `word_files: true`"
    return None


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
