"""The one scrubber. All text passes it before anything is derived from that text. It needs no network."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.markup.scrubbing.credentials import REDACTED, credentials_in
from bankbook.markup.scrubbing.home_folders import home_folders_in
from bankbook.markup.scrubbing.private_spans import (
    PrivateSpan,
    Renderer,
    SpanFlaw,
    as_a_record,
    has_private_tag,
    spans_in_memory,
    spans_in_record,
)
from bankbook.model.finding import Problem, warning
from bankbook.model.secret import Secret, SecretKind

_FLAWS = {
    SpanFlaw.UNCLOSED: "<private> is never closed, so the rest of its text is left out; end the span with </private>",
    SpanFlaw.UNOPENED: "a </private> has no clear opening, so the text from here to it is left out; mend its <private>",
    SpanFlaw.IN_CODE: (
        "this <private> span is inside code, and is left out; put the tags around the whole code, or mend a stray `. "
        "To show a tag, quote it alone"
    ),
    SpanFlaw.HALF_IN_CODE: (
        "this private tag is inside code and has no partner, so it hides nothing; put both tags around the whole code. "
        "To show a tag, quote it alone"
    ),
}


class Cut(NamedTuple):
    """One change to a text. Unless it says otherwise, a private span was removed."""

    start: int  # in the original text
    end: int
    replacement: str = ""
    credential: str = ""  # its kind, such as "a GitHub token"
    flaw: SpanFlaw | None = None
    is_home_folder: bool = False
    line: int = 0  # from 0, in the original text
    removed: str = ""


class Scrubbed(NamedTuple):
    """A scrubbed text, with what was done to it."""

    text: str
    edits: tuple[Cut, ...] = ()
    removed_lines: tuple[int, ...] = ()  # for each line that is gone, in order, the line of the result that it followed

    @property
    def has_unclosed_span(self) -> bool:
        """Whether the end of the text went because a <private> was never closed."""
        return any(edit.flaw is SpanFlaw.UNCLOSED for edit in self.edits)

    def original_line(self, line: int) -> int:
        """Where a line of the result stood before the text was scrubbed."""
        return line + bisect_left(self.removed_lines, line)

    def with_every_line(self) -> str:
        """The text with an empty line for each that was removed, so that lines keep their numbers."""
        lines = self.text.split("\n")
        for after, count in Counter(self.removed_lines).items():
            lines[after] += "\n" * count
        return "\n".join(lines)

    def problems(self, first_line: int) -> Iterator[Problem]:
        """A warning for each change that the author didn't plainly ask for."""
        for edit in self.edits:
            if edit.credential:
                mend = "revoke it, and take it out of the file and its history"
                message = f"{edit.credential} was redacted from every output; {mend}"
                yield warning(first_line + edit.line, "credential", message)
            elif edit.is_home_folder:
                message = "a person's home folder was shortened to ~ in every output; write ~ or a placeholder instead"
                yield warning(first_line + edit.line, "home-folder", message)
            elif edit.flaw:
                yield warning(first_line + edit.line, "private-span", _FLAWS[edit.flaw])

    def secrets(self, first_line: int) -> Iterator[Secret]:
        """What was taken out, so that the finished site can be searched for it."""
        for edit in self.edits:
            if edit.removed and not edit.is_home_folder:
                kind = SecretKind.CREDENTIAL if edit.credential else SecretKind.PRIVATE_SPAN
                yield Secret(kind, edit.removed, first_line + edit.line)


def scrub(text: str, *, is_record: bool = False, render: Renderer = as_a_record) -> Scrubbed:
    """Takes out private spans, credentials and home folders.

    In a Record only what is plainly private goes, since its words are its author's. In a Memory, what may be goes too.
    """
    if not text or (text.isalpha() and text.islower()):  # most of a Memory's labels
        return Scrubbed(text)
    spans = _private_spans(text, is_record, render)
    cuts = [Cut(start, end, flaw=flaw) for start, end, flaw in spans]
    for start, end, what in credentials_in(text, keep_names=is_record):
        cuts.append(Cut(start, end, REDACTED, credential=what))
    for start, end in home_folders_in(text, only_plain=is_record):
        cuts.append(Cut(start, end, "~", is_home_folder=True))
    return _applied(text, cuts) if cuts else Scrubbed(text)


def may_hold_secrets(text: str) -> bool:
    """Whether a text, or any piece of a Record, has a private tag or a credential. It parses nothing."""
    return has_private_tag(text) or any(credentials_in(text, keep_names=True))


def without_private_spans(text: str) -> str:
    """A Memory's text without its private spans, for a reader that must cut it up before it is scrubbed."""
    edges = [0, *(edge for span in spans_in_memory(text) for edge in (span.start, span.end)), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _private_spans(text: str, is_record: bool, render: Renderer) -> list[PrivateSpan]:
    if "<" not in text:
        return []
    return list(spans_in_record(text, render)) if is_record else spans_in_memory(text)


def _applied(text: str, cuts: list[Cut]) -> Scrubbed:
    pieces, edits = [], []
    removed: list[int] = []
    position = line = 0
    for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end)):
        if cut.start < position and cut.end <= position:  # inside the last cut
            continue
        start, end = max(cut.start, position), cut.end
        line += text.count("\n", position, start)
        blank_lines = text.count("\n", start, end - len(text[start:end].lstrip()))
        edits.append(cut._replace(start=start, line=line + blank_lines, removed=text[start:end]))
        lines = text.count("\n", start, end)
        removed += [line - len(removed)] * lines
        line += lines
        pieces += [text[position:start], cut.replacement]
        position = end
    return Scrubbed("".join([*pieces, text[position:]]), tuple(edits), tuple(removed))
