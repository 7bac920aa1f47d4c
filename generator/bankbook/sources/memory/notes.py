"""Reads one Markdown note of a memory store."""

from pathlib import Path
from typing import NamedTuple

from bankbook.markup import frontmatter
from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.frontmatter import Field
from bankbook.markup.scrubbing.scrub import without_private_spans
from bankbook.sources.memory.draft import BadRowError, StoreContents
from bankbook.system.files import UnreadableError, read_bytes
from bankbook.text.printable import printable_name


class Note(NamedTuple):
    """A Markdown note's front matter by key, and its body."""

    fields: dict[str, Field]
    body: str

    @property
    def texts(self) -> dict[str, str]:
        """The text of each field that has any."""
        return {key: written.text for key, written in self.fields.items() if written.text}


def read_note(path: Path, contents: StoreContents | None = None) -> Note:
    """Reads a Markdown note, and adds any warning about its encoding to `contents`. Raises BadRowError.

    The body's private spans are removed here, since a reader that cut it up first could separate a tag from its text.
    """
    try:
        decoded = decode(read_bytes(path))
    except (UnreadableError, NotTextError) as cause:
        raise BadRowError(getattr(cause, "reason", str(cause))) from cause
    if contents:
        contents.warnings += (f"{printable_name(path.name)}: {problem.message}" for problem in decoded.problems)
    split = frontmatter.split(decoded.text)
    fields, problems = frontmatter.parse_fields(split.header or "", split.header_line)
    is_unclosed = split.header is None and split.body.lstrip().startswith("---")
    # What couldn't be read may be the very key that marks the note as private.
    if split.is_toml and problems:
        raise BadRowError("its front matter is not valid TOML")
    if is_unclosed or any(problem.rule != "canonical-form" for problem in problems):
        fields = _split_at_colons(split.header)
    return Note({written.key: written for written in fields}, without_private_spans(split.body))


def _split_at_colons(header: str | None) -> list[Field]:
    """Reads front matter that is not valid YAML as plain `key: value` lines."""
    if header is None:
        raise BadRowError("its front matter is never closed")
    pairs = (line.partition(":") for line in header.split("\n"))
    return [Field(key.strip(), 1, 1, (value.strip().strip("\"'"),)) for key, colon, value in pairs if colon]
