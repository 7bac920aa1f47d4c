"""One Markdown file, scrubbed and parsed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bankbook.markup import frontmatter, markdown
from bankbook.markup.frontmatter import Field
from bankbook.markup.scrubbing.scrub import Scrubbed, scrub
from bankbook.model.body import Outline, Reference
from bankbook.model.finding import Problem, error, warning
from bankbook.model.secret import Secret

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: \S|$)", re.MULTILINE)
CONFLICT_MESSAGE = "this is a merge-conflict marker; keep one side of the conflict and delete the markers"


@dataclass(frozen=True)
class Document:
    """A file's front matter and body, scrubbed."""

    fields: list[Field]
    body: str
    outline: Outline
    split: frontmatter.Split
    scrubbed: Scrubbed
    secrets: tuple[Secret, ...]

    def line_in_file(self, body_line: int) -> int:
        return self.split.body_line + self.scrubbed.original_line(body_line)


def parse_document(text: str, problems: list[Problem]) -> Document:
    """Raises TooComplexError, with a line counted from the top of the file."""
    markdown.check_limits(text)
    split = frontmatter.split(text)
    fields, header_problems = frontmatter.parse_fields(split.header or "", split.header_line)
    scrubbed = scrub(split.body, is_record=True)
    problems += [*header_problems, *scrubbed.problems(split.body_line)]
    secrets = list(scrubbed.secrets(split.body_line))
    # One pass, by the stricter rules for Memories, shows that there is nothing to scrub in the front matter.
    written = "\n".join([split.header or "", *(f"{one.key}: {value}" for one in fields for value in one.values)])
    if scrub(written).edits:
        fields = [_scrubbed_field(one, problems, secrets) for one in fields]
    file = Document(fields, scrubbed.text, Outline(), split, scrubbed, tuple(secrets))
    try:
        headings, references = markdown.outline(file.body)
    except markdown.TooComplexError as complexity:
        raise markdown.TooComplexError(file.line_in_file(complexity.line) - 1, complexity.message) from None
    placed = tuple(Reference(href, file.line_in_file(line), words) for href, line, words in references)
    return replace(file, outline=Outline(headings, placed))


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


def conflict_lines(text: str) -> Iterator[tuple[int, bool]]:
    """Each marker's line, and whether it is in a code block, where it may be an example."""
    markers = list(_CONFLICT_MARKER.finditer(text)) if "<<<<<<<" in text or ">>>>>>>" in text else []
    code = markdown.code_lines(text) if markers else set()
    for marker in markers[:10]:
        line = text.count("\n", 0, marker.start())
        yield line + 1, line in code
