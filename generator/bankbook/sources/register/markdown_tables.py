"""Finds the tables of a Markdown file, each with its cells as plain text and with what the headings above it say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import NamedTuple

from bankbook.markup.markdown import parse, plain
from bankbook.markup.tree import Node
from bankbook.sources.register.grid import RowNotice
from bankbook.sources.register.markdown_text import CELL_BORDER
from bankbook.sources.register.sections import (
    is_about_examples,
    is_about_the_register,
    leads_into_an_example,
    notice_in,
    notice_in_sentences,
    strongest,
)
from bankbook.text.patterns import lazy_pattern

_CONTAINERS = ("BlockQuote", "List", "Item")
_LINE_BREAK = lazy_pattern(r"(?i)<br\s*/?>")
_CODE_LINK_OR_BREAK = lazy_pattern(
    r"(?i)(?<![^\s,;>])(?:`(?P<code>[^`]+)`|\[`?(?P<words>[^\[\]`]+)`?\]\([^()\s]*\))(?![^\s,;<])|<br\s*/?>"
)
_STRIKING_TAG = lazy_pattern(r"(?i)<(?P<closes>/?)(?:del|s|strike)[\s>]")
_FOLD_TAG = lazy_pattern(r"(?i)</?(?:details|summary|h\d)\b[^<>]*>")
_ITEM = lazy_pattern(r"[\s>]*(?:[-*+]|\d+[.)])\s")
_LABEL_LEVEL = 7  # a line of its own above a table is the lowest of headings
_LONGEST_LABEL = 80


class MarkdownCell(NamedTuple):
    """A cell's words. Those that are struck out are left out, unless they are all that it has."""

    text: str
    is_struck: bool = False
    source: str = ""  # its Markdown
    has_struck_words: bool = False

    def as_typed(self) -> "MarkdownCell":
        """The cell with the stars and backslashes that Markdown would take, and each code span on a line of its own."""
        text = _CODE_LINK_OR_BREAK.sub(_without_marks, self.source.replace("\\|", "|"))
        return MarkdownCell(text.strip(), is_struck=self.has_struck_words)


class MarkdownRow(NamedTuple):
    """One row of a table."""

    place: int  # its line in the file, from 0
    cells: list[MarkdownCell]


class MarkdownTable(NamedTuple):
    """A table, whose first row is its headings."""

    rows: list[MarkdownRow]
    notice: RowNotice | None
    is_example: bool

    @property
    def headings(self) -> list[str]:
        """The text of its first row."""
        return [cell.text for cell in self.rows[0].cells]


@dataclass
class MarkdownPage:
    """A file's tables, and the lines around them by their places."""

    tables: list[MarkdownTable] = field(default_factory=list)
    prose: dict[int, str] = field(default_factory=dict)  # as written, and without code
    notice: RowNotice | None = None  # about the whole file


class _Heading(NamedTuple):
    """What a heading or a line says of the tables below it."""

    notice: RowNotice | None
    is_example: bool


def page_of(lines: dict[int, str]) -> MarkdownPage:
    """Parses some lines of a file, given by their places. Raises TooComplexError."""
    places = list(lines)
    tree = parse("\n".join(lines.values()))
    page = MarkdownPage()
    above: dict[int, _Heading] = {}  # those in effect, by level
    for node in _blocks(tree.root):
        if node.kind == "Table":
            rows = [_row(row, places[tree.line_of(row)], lines) for row in node.children]
            notice = strongest(one.notice for one in above.values())
            page.tables.append(MarkdownTable(rows, notice, any(one.is_example for one in above.values())))
            above.pop(_LABEL_LEVEL, None)
            continue
        own_lines = {places[line]: lines[places[line]] for line in tree.lines_of(node)}
        page.prose |= own_lines
        text = plain(_FOLD_TAG.sub(" ", tree.written(node))).strip("#=- ")
        if node.kind == "Heading":
            level = int(node.value["level"][1])
            above = {higher: heading for higher, heading in above.items() if higher < level}
            # A title may have such words for other reasons, as in "Exceptions to the deprecated TLS policy".
            above[level] = _Heading(notice_in(text, may_be_unclear=level > 1), is_about_examples(text))
            continue
        first_line = next(iter(own_lines.values()), "")
        label = _as_a_heading(text, is_item=bool(_ITEM.match(first_line)))
        if any(label):
            above[_LABEL_LEVEL] = label
        is_banner = first_line.startswith(">") and not page.tables and above.keys() <= {1, _LABEL_LEVEL}
        if is_banner or is_about_the_register(text):
            page.notice = page.notice or label.notice
    return page


def _as_a_heading(paragraph: str, *, is_item: bool) -> _Heading:
    """What a paragraph says of the next table. A list's item is more often a link, or the meaning of a status."""
    notice, is_example = notice_in_sentences(paragraph), leads_into_an_example(paragraph)
    if is_item or len(paragraph) > _LONGEST_LABEL:
        return _Heading(notice, is_example)
    return _Heading(notice or notice_in(paragraph, may_be_unclear=False), is_example or is_about_examples(paragraph))


def _blocks(parent: Node) -> Iterator[Node]:
    for node in parent.children:
        if node.kind in _CONTAINERS:
            yield from _blocks(node)
        elif node.kind != "CodeBlock":
            yield node


def _row(row: Node, place: int, lines: dict[int, str]) -> MarkdownRow:
    """A row with any cells beyond its headings, which the parser drops. They show that the others have moved."""
    written = CELL_BORDER.split(lines[place].lstrip(" \t>").removeprefix("|"))
    beyond = [MarkdownCell(text.strip()) for text in written[len(row.children) :] if text.strip()]
    sources = chain(written, repeat(""))  # a row may end early
    return MarkdownRow(place, [*map(_cell, row.children, sources), *beyond])


def _cell(cell: Node, source: str) -> MarkdownCell:
    whole, left = _tidy(_words(cell, keep_struck=True)), _tidy(_words(cell, keep_struck=False))
    if whole != left and not any(map(str.isalnum, left)):
        return MarkdownCell(whole, is_struck=True, source=source, has_struck_words=True)
    return MarkdownCell(left, source=source, has_struck_words=whole != left)


def _without_marks(found: re.Match[str]) -> str:
    return f"\n{found['code'] or found['words'] or ''}\n"


def _tidy(words: Iterator[str]) -> str:
    return "\n".join(" ".join(line.split()) for line in "".join(words).split("\n")).strip()


def _words(parent: Node, *, keep_struck: bool) -> Iterator[str]:
    is_between_tags = False
    for node in parent.children:
        tag = _STRIKING_TAG.match(node.value) if node.kind == "InlineHtml" else None
        if tag:
            is_between_tags = not tag["closes"]
        elif not keep_struck and (is_between_tags or node.kind == "Strikethrough"):
            continue
        elif node.kind == "InlineHtml":
            yield "\n" if _LINE_BREAK.fullmatch(node.value) else plain(node.value)
        elif node.kind in ("Text", "Code"):
            yield node.value
        elif node.kind != "Image":
            yield from _words(node, keep_struck=keep_struck)
