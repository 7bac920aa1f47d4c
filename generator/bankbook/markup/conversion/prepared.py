"""A document as pandoc may see it, with all that was learnt while making it so.

It is scrubbed first, since a converter may escape, split or drop what the scrubber looks for.
"""

import html
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from bankbook.markup.scrubbing.scrub import Cut, scrub
from bankbook.model.finding import Problem, warning
from bankbook.model.secret import Secret
from bankbook.text.patterns import lazy_pattern

# Stands where a part was taken out, so that nobody takes the rest for the whole.
GAP = "(A part of the original is left out here.)"
PICTURE = "(A picture is left out here.)"
_MOST_WORDS_IN_A_MARK = 12
DISGUISED = "(…)"  # so that nobody takes the rest of a sentence for the whole

# Stands for a credential until the Markdown is written. It fits any cell of a table, and no markup gives it a meaning.
REDACTION = "\U0010fffd"
_QUOTED_WORD = lazy_pattern(r"(`{1,2})\+?(\w+)\+?\1")
_REST_OF_ROW = lazy_pattern(r"(?=  | \|)|\Z")


class ConversionError(Exception):
    """A document can't be converted. The message says why and what to do, as a clause."""


@dataclass
class Prepared:
    """What passes between the steps of a conversion."""

    data: bytes = b""
    text: str = ""  # all of the original's, unscrubbed
    fields: dict[str, list[str]] = field(default_factory=dict)  # for the front matter
    problems: list[Problem] = field(default_factory=list)  # with the lines of the original
    secrets: list[Secret] = field(default_factory=list)
    unpublished: list[str] = field(default_factory=list)  # text that is left out, though some readers would see it
    margins: list[str] = field(default_factory=list)  # the lines of the pages' headers, footers and watermarks
    pending: list[str] = field(default_factory=list)  # paragraphs and rows that have a tracked change
    lacks_part_of_header: bool = False
    lacks_pages: bool = False  # that are scanned, or that follow a template's unclosed tag
    has_unread_watermark: bool = False
    hides_text: bool = False  # the file has comments or text that can't be seen
    has_lines: bool = True  # whether the lines of `text` are those of the file
    image_folder: str = ""
    pictures: int = 0  # that are embedded, and left out

    def drop_lines(self) -> None:
        """Puts each finding at line 1, and gives it once. It is for a format whose lines mean nothing to its author."""
        self.problems = list(dict.fromkeys(problem._replace(line=1) for problem in self.problems))
        self.secrets = [secret._replace(line=1) for secret in self.secrets]
        self.has_lines = False

    def add_margins(self, lines: list[str]) -> None:
        """Keeps the lines of the pages' headers, footers and watermarks."""
        self.margins += lines
        self.unpublished += filter(_may_be_a_stamp, lines)

    def leave_out_include(self, line: int, *, is_in_header: bool) -> None:
        """Reports a place where the document takes in another file."""
        message = "an included file is never read, so this part is left out; put its text here, or link to it"
        self.problems.append(warning(line, "include", message))
        self.lacks_part_of_header |= is_in_header

    def leave_out_invisible(self, text: str) -> None:
        """Reports text that is there, but can't be read."""
        message = "hidden, white, blacked-out or tiny text is left out; delete it, or make it readable to publish it"
        self.problems.append(warning(1, "invisible-text", message))
        self.unpublished.append(text)

    def note_tracked_change(self, rejected: str, accepted: str) -> None:
        """Reports a changed paragraph or row, given how it would read either way."""
        message = "it has tracked changes, and is read as if all were accepted; accept or reject them in Word"
        self.problems.append(warning(1, "tracked-changes", message))
        self.pending += (text.strip().replace("\n", ": ") for text in (rejected, accepted))

    def leave_out_conditional(self, line: int, text: str) -> None:
        """Reports text that is shown in some builds of the document and not in others."""
        message = "this text is shown only under a condition that the file doesn't settle, so it is left out"
        self.problems.append(warning(line, "conditional", f"{message}; remove the condition to publish it"))
        self.unpublished.append(text)


def _may_be_a_stamp(line: str) -> bool:
    """Whether a line in a margin is one such as "DRAFT" or "This policy is withdrawn", and no standard notice."""
    words = line.split()
    is_a_stamp = len(words) <= _MOST_WORDS_IN_A_MARK or words[0] == "This" or words[0].isupper()
    return is_a_stamp and "print" not in line.lower()


class NumberedLine(NamedTuple):
    """A line of a document."""

    number: int  # in the original, from 1
    text: str


def cuts_in(text: str, prepared: Prepared) -> list[Cut]:
    """What the scrubber takes out of a text, in order. Its findings and secrets are added to `prepared`."""
    scrubbed = scrub(text, is_record=True, render=_with_only_quoted_tags_as_code)
    prepared.problems += scrubbed.problems(1)
    prepared.secrets += scrubbed.secrets(1)
    return [cut._replace(replacement=REDACTION) if cut.credential else cut for cut in scrubbed.edits if cut.removed]


def pieces_without(cuts: list[Cut], pieces: Sequence[str]) -> Iterator[tuple[int, str]]:
    """For a text that is in pieces, the place of each piece that a cut touches, and what is left of it.

    A cut's replacement goes into the piece where the cut starts.
    """
    ends, offset = [cut.end for cut in cuts], 0
    for place, text in enumerate(pieces if cuts else ()):
        end = offset + len(text)
        near = cuts[bisect_right(ends, offset) : bisect_right(ends, end) + 1]
        overlapping = [cut for cut in near if cut.start < end]
        for cut in reversed(overlapping):
            replacement = cut.replacement if cut.start >= offset else ""
            text = text[: max(cut.start - offset, 0)] + replacement + text[cut.end - offset :]
        if overlapping:
            yield place, text
        offset = end


def _with_only_quoted_tags_as_code(text: str) -> str:
    """Markdown's idea of code, such as an indented line, doesn't hold here. So a tag counts unless quoted alone."""
    return _QUOTED_WORD.sub(r"<code>\2</code>", html.escape(text))


def scrubbed_lines(text: str, prepared: Prepared, *, keep_columns: bool = False) -> list[NumberedLine]:
    """The lines that are left of a text. `keep_columns` is for tables that are drawn with characters."""
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    is_gone = [False] * len(lines)
    for start, end, replacement, *_ in reversed(cuts_in(text, prepared)):  # from the end, so that places stay true
        first, last = bisect_right(starts, start) - 1, bisect_right(starts, end) - 1
        before, after = lines[first][: start - starts[first]], lines[last][end - starts[last] :]
        if not (replacement or before.strip()):
            after = after.lstrip(" ")  # or the line would be indented, which changes its meaning
        elif keep_columns and first == last:
            after = _REST_OF_ROW.sub(" " * (end - start - len(replacement)), after, count=1)
        lines[first] = before + replacement + after
        is_gone[first + 1 : last + 1] = [True] * (last - first)
    return [NumberedLine(at + 1, line.rstrip()) for at, line in enumerate(lines) if not is_gone[at]]
