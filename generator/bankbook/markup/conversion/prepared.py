"""What passes between the steps of a conversion."""

from dataclasses import dataclass, field

from bankbook.model.finding import Problem, warning
from bankbook.model.secret import Secret

# Stands where a part was taken out, so that nobody takes the rest for the whole.
GAP = "(A part of the original is left out here.)"


class ConversionError(Exception):
    """A document can't be converted. The message says why and what to do, as a clause."""


@dataclass
class Prepared:
    """A document as pandoc may see it, with all that was learnt while making it so."""

    data: bytes = b""
    text: str = ""  # all of the original's, unscrubbed
    fields: dict[str, list[str]] = field(default_factory=dict)  # for the front matter
    problems: list[Problem] = field(default_factory=list)  # with the lines of the original
    secrets: list[Secret] = field(default_factory=list)
    unpublished: list[str] = field(default_factory=list)  # text that is left out, though some readers would see it
    margins: list[str] = field(default_factory=list)  # the lines of the pages' headers, footers and watermarks
    pending: list[str] = field(default_factory=list)  # paragraphs and rows that have a tracked change
    lacks_part_of_header: bool = False
    image_folder: str = ""
    pictures: int = 0  # that are embedded, and left out

    def leave_out_include(self, line: int, *, is_in_header: bool) -> None:
        """Reports a place where the document takes in another file."""
        message = "an included file is never read, so this part is left out; put its text here, or link to it"
        self.problems.append(warning(line, "include", message))
        self.lacks_part_of_header |= is_in_header

    def leave_out_conditional(self, line: int, text: str) -> None:
        """Reports text that is shown in some builds of the document and not in others."""
        message = "this text is shown only under a condition that the file doesn't settle, so it is left out"
        self.problems.append(warning(line, "conditional", f"{message}; remove the condition to publish it"))
        self.unpublished.append(text)
