"""One Record's bytes to its header, body and problems. Pure, so that it can be shared among cores and remembered."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.markup.complexity import TooComplexError
from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.document import CONFLICT_MESSAGE, Document, conflicts_in, parse_document
from bankbook.markup.markdown import plain
from bankbook.markup.markings import (
    markings_in_line,
    markings_in_sentences,
    markings_in_title,
    markings_in_value,
    may_be_marked,
)
from bankbook.model.body import ParsedBody
from bankbook.model.finding import Problem, blocks, error, warning
from bankbook.model.record import Record, RecordType
from bankbook.model.secret import Secret
from bankbook.model.source import Marking
from bankbook.sources.bank.header import FORM, BankRules, HeaderReader
from bankbook.sources.bank.keys import LINE_BUDGET

_STRAY_KEY = re.compile(r"\n*(applies_to|effective_from|effective_to|superseded_by):")

_ITEM_OR_ROW = re.compile(r"\s*(?:[-*+] |\d+[.)] |\|)")


class RecordFile(NamedTuple):
    """All that reading one Record depends on."""

    data: bytes
    path: str
    type: RecordType
    rules: BankRules


class ParsedRecord(NamedTuple):
    """What one file holds. It has no Record if its problems leave nothing to read."""

    problems: list[Problem]
    record: Record | None = None
    body: ParsedBody = ParsedBody()
    key_lines: tuple[tuple[str, int], ...] = ()
    secrets: tuple[Secret, ...] = ()
    markings: tuple[Marking, ...] = ()

    def may_be_cached(self) -> bool:
        """Whether it holds nothing private."""
        return not self.secrets


def parse_record(file: RecordFile) -> ParsedRecord:
    """Reads one file of a Bank, and finds all that is wrong with it on its own."""
    try:
        decoded = decode(file.data)
    except NotTextError as reason:
        return ParsedRecord([error(1, "walk", f"this is not a text file: {reason}; save it as UTF-8")])
    problems: list[Problem] = []
    text = decoded.text
    try:
        content = parse_document(text, problems)
        body, markers = content.parsed_body(), list(conflicts_in(text))
    except TooComplexError as complexity:
        return ParsedRecord([complexity.problem])
    conflicts = [(warning if in_code else error)(line, "merge-conflict", CONFLICT_MESSAGE) for line, in_code in markers]
    if content.split.header is None or content.split.is_toml:
        return ParsedRecord(conflicts if blocks(conflicts) else [_no_front_matter(text, file.path)])
    problems += decoded.problems
    # Line ends get no warning, since git's core.autocrlf chooses them for a whole checkout.
    if file.data.startswith(codecs.BOM_UTF8):
        problems.append(warning(1, FORM, "it has a byte order mark; run `bankbook fmt`, or save it as UTF-8 without"))
    if content.split.header_line > 2:
        problems.append(warning(1, FORM, "blank lines come before the front matter; start the file with ---"))
    if (closing := content.split.body_line - 1) > LINE_BUDGET:
        message = f"the front matter ends on line {closing}; end it by line {LINE_BUDGET}, with each list on one line"
        problems.append(warning(closing, "line-budget", message))
    if stray := _STRAY_KEY.match(content.body):
        message = f"{stray[1]} is below the front matter, where it has no effect; move it above the closing ---"
        problems.append(error(content.split.body_line, "frontmatter", message))
    header = HeaderReader(content.fields, file.rules, problems)
    record = header.record(file.type, file.path)
    # A conflict's repeated keys and bad YAML go away with its markers.
    problems = conflicts if blocks(conflicts) else [*conflicts, *dict.fromkeys(problems)]
    key_lines = tuple((key, written.line) for key, written in header.fields.items())
    markings = tuple(_markings(content)) if may_be_marked(text) else ()
    return ParsedRecord(problems, record, body, key_lines, content.secrets, markings)


def _markings(content: Document) -> Iterator[Marking]:
    """Looks in the front matter, the lines above the first heading, the last line, and sentences about itself."""
    for field in content.fields:
        yield from markings_in_value(field.key, field.text, field.line)
        if field.name == "title":
            yield from markings_in_title(field.text, field.line)
    lines = content.body.rstrip().split("\n")
    is_opening = True
    for number, line in enumerate(lines):
        is_opening = is_opening and not line.startswith("##")
        is_footer = number == len(lines) - 1 and not _ITEM_OR_ROW.match(line)  # a list may name the levels
        if may_be_marked(line):
            find = markings_in_line if is_opening or is_footer else markings_in_sentences
            yield from find(plain(line), content.line_in_file(number))


def _no_front_matter(text: str, path: str) -> Problem:
    if text.lstrip().startswith("---"):
        return error(1, "frontmatter", "the front matter is never closed; end it with a line of ---")
    if path.rpartition("/")[2].lower() in ("readme.md", "index.md"):
        return warning(1, "frontmatter", "it has no front matter, so it is not read as a Record; move it if it is one")
    return error(1, "frontmatter", "it has no front matter; start it with ---, then title, status and date, then ---")
