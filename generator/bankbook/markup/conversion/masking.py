"""Scrubs a document before pandoc sees it, since a converter may escape, split or drop what the scrubber looks for."""

import html
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from bankbook.markup.conversion.prepared import Prepared
from bankbook.markup.scrubbing.credentials import credentials_in
from bankbook.markup.scrubbing.home_folders import home_folders_in
from bankbook.markup.scrubbing.private_spans import spans_in_record
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.text.patterns import lazy_pattern

# Stands for a credential until the Markdown is written. It fits any cell of a table, and no markup gives it a meaning.
REDACTION = "\U0010fffd"
_QUOTED_WORD = lazy_pattern(r"(`{1,2})\+?(\w+)\+?\1")
_REST_OF_ROW = lazy_pattern(r"(?=  | \|)|\Z")


class Cut(NamedTuple):
    """A piece of text that must go."""

    start: int
    end: int
    replacement: str


class Line(NamedTuple):
    """A line of a document."""

    number: int  # in the original, from 1
    text: str


def cuts_in(text: str, prepared: Prepared) -> list[Cut]:
    """What the scrubber takes out of a text, in order. Its findings and secrets are added to `prepared`."""
    scrubbed = scrub(text, is_record=True, render=_with_only_quoted_tags_as_code)
    if not scrubbed.edits:
        return []
    prepared.problems += scrubbed.problems(1)
    prepared.secrets += scrubbed.secrets(1)
    found = [
        *(Cut(start, end, "") for start, end, _ in spans_in_record(text, _with_only_quoted_tags_as_code)),
        *(Cut(start, end, REDACTION) for start, end, _ in credentials_in(text, keep_names=True)),
        *(Cut(start, end, "~") for start, end in home_folders_in(text, only_plain=True)),
    ]
    cuts, position = [], 0
    for cut in sorted(found, key=lambda one: (one.start, -one.end)):
        if cut.end > position:
            cuts.append(cut._replace(start=max(cut.start, position)))
            position = cut.end
    return cuts


def _with_only_quoted_tags_as_code(text: str) -> str:
    """Markdown's idea of code, such as an indented line, doesn't hold here. So a tag counts unless quoted alone."""
    return _QUOTED_WORD.sub(r"<code>\2</code>", html.escape(text))


def scrubbed_lines(text: str, prepared: Prepared, *, keep_columns: bool = False) -> list[Line]:
    """The lines that are left of a text. `keep_columns` is for tables that are drawn with characters."""
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    is_gone = [False] * len(lines)
    for start, end, replacement in reversed(cuts_in(text, prepared)):  # from the end, so that places stay true
        first, last = bisect_right(starts, start) - 1, bisect_right(starts, end) - 1
        before, after = lines[first][: start - starts[first]], lines[last][end - starts[last] :]
        if not (replacement or before.strip()):
            after = after.lstrip(" ")  # or the line would be indented, which changes its meaning
        elif keep_columns and first == last:
            after = _REST_OF_ROW.sub(" " * (end - start - len(replacement)), after, count=1)
        lines[first] = before + replacement + after
        is_gone[first + 1 : last + 1] = [True] * (last - first)
    return [Line(at + 1, line.rstrip()) for at, line in enumerate(lines) if not is_gone[at]]
