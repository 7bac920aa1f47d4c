"""One Markdown file, scrubbed and parsed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from bankbook.markup import frontmatter
from bankbook.markup.complexity import TooComplexError, check_line_lengths
from bankbook.markup.frontmatter import Field
from bankbook.markup.markdown import code_lines, parse
from bankbook.markup.outline import body_of
from bankbook.markup.scrubbing.scrub import Scrubbed, scrub
from bankbook.markup.tree import Tree
from bankbook.model.body import ParsedBody
from bankbook.model.finding import Problem, error, warning
from bankbook.model.secret import Secret
from bankbook.text.patterns import lazy_pattern

_CONFLICT_MARKER = lazy_pattern(r"^(?:<{7}|>{7})(?: \S|$)", re.MULTILINE)
CONFLICT_MESSAGE = "this is a merge-conflict marker; keep one side of the conflict and delete the markers"
_MOST_CONFLICTS = 10


@dataclass(frozen=True)
class Document:
    """One file, scrubbed and parsed once: its front matter's fields, and the tree of its body."""

    fields: list[Field]
    tree: Tree
    split: frontmatter.Split
    scrubbed: Scrubbed
    secrets: tuple[Secret, ...]

    @property
    def body(self) -> str:
        """The body's Markdown."""
        return self.scrubbed.text

    def line_in_file(self, body_line: int) -> int:
        """The file's line, from 1, for a line of the body, from 0."""
        return self.split.body_line + self.scrubbed.original_line(body_line)

    def parsed_body(self) -> ParsedBody:
        """The body as safe HTML with its anchors and links."""
        return body_of(self.tree, self.line_in_file, self.body)


class ConflictMarker(NamedTuple):
    """A marker that git left in a file."""

    line: int
    is_in_code: bool  # where it may be an example


def parse_document(text: str, problems: list[Problem]) -> Document:
    """Parses a file's text, and adds what is wrong with it to `problems`. Raises TooComplexError past the limits."""
    check_line_lengths(text)
    split, (fields, header_problems) = frontmatter.read(text)
    scrubbed = Scrubbed(split.body)
    try:
        scrubbed = scrub(split.body, is_record=True)
        tree = parse(scrubbed.text)
    except TooComplexError as complexity:
        line = split.body_line - 1 + scrubbed.original_line(complexity.line)
        raise TooComplexError(line, complexity.message) from None
    problems += [*header_problems, *scrubbed.problems(split.body_line)]
    secrets = list(scrubbed.secrets(split.body_line))
    # One pass, by the stricter rules for Memories, shows that there is nothing to scrub in the front matter.
    written = "\n".join([split.header or "", *(f"{one.key}: {value}" for one in fields for value in one.values)])
    if scrub(written).edits:
        fields = [_scrubbed_field(one, problems, secrets) for one in fields]
    return Document(fields, tree, split, scrubbed, tuple(secrets))


def _scrubbed_field(written: Field, problems: list[Problem], secrets: list[Secret]) -> Field:
    key = scrub(written.key, is_record=True)
    # After its key, which may say that the value is a password. As one text, since a private span can hold the
    # commas that part a list.
    lead = f"{key.text}: "
    values, raw = (scrub(lead + text, is_record=True) for text in ("\n".join(written.values), written.raw))
    for result in (key, values):
        secrets += (secret._replace(line=written.line) for secret in result.secrets(0))
        for problem in result.problems(0):
            # In front matter an open span can't hide the keys below it, though its author may think so.
            is_fatal = result.has_unclosed_span and problem.rule == "private-span"
            problems.append((error if is_fatal else warning)(written.line, problem.rule, problem.message))
    lines = values.text.removeprefix(lead).split("\n")
    return replace(
        written,
        key=key.text,
        values=tuple(filter(None, (" ".join(line.split()) for line in lines))),
        raw=raw.text.removeprefix(lead).strip(),
        scrubbed=bool(values.edits),
    )


def conflicts_in(text: str) -> Iterator[ConflictMarker]:
    """The first merge-conflict markers in a file's whole text, where one may be in front matter or a private span."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    markers = list(_CONFLICT_MARKER.finditer(text))
    code = code_lines(parse(text)) if markers else set()
    for marker in markers[:_MOST_CONFLICTS]:
        line = text.count("\n", 0, marker.start())
        yield ConflictMarker(line + 1, line in code)
