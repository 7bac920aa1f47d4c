"""An ADR's body as sections of lines and tables, with their text as written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bankbook.markup.document import Document
from bankbook.markup.markdown import comments_blanked, without_comments
from bankbook.markup.tree import Node, Tree
from bankbook.sources.adr.header.find.mail_header import mail_header
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

FRONT_MATTER = range(0)  # the span of what is not in the body; test for it with `is`, as all empty ranges are equal
LINK_TO_A_SECTION = lazy_pattern(r"\[[^\[\]]*\]\(#[^()]*\)")  # as a table of contents has them
_TAG = lazy_pattern(
    r"</?(?:b|strong|em|i|p|div|span|sub|sup|small|font|center|mark|code|details|summary)\b[^<>]*>", re.IGNORECASE
)
_LABEL = lazy_pattern(r"[\W_]*+\w[\w -]{0,30}[*_]*[:：](?!//)")
_UNFINISHED = lazy_pattern(r"(?:,|\b(?:is|are|was|were|be|been|has|have|not|now|the|an?|and|or|by|of|that|which))$")
_ALERT = lazy_pattern(r"^\[![A-Za-z]+\]")
_HTML_TITLE = lazy_pattern(r"<h1\b[^<>]*>(.*)</h1>", re.IGNORECASE)
_HTML_ROW = lazy_pattern(r"<tr\b.*?(?:</tr>|\Z)", re.DOTALL | re.IGNORECASE)
_HTML_CELL = lazy_pattern(r"<t[hd]\b[^<>]*>(.*?)(?=</?t[hdr]\b|\Z)", re.DOTALL | re.IGNORECASE)


class Line(NamedTuple):
    """One line of a paragraph, a list item or a cell."""

    text: str  # inline Markdown
    span: range  # the body's lines, from 0
    starts_block: bool = True
    depth: int = 0  # how many lists it is in


class Table(NamedTuple):
    """A table in Markdown or in HTML, with each cell as inline Markdown."""

    rows: list[list[str]]
    span: range


class Paragraph(NamedTuple):
    """A whole paragraph, as inline Markdown."""

    text: str
    is_item: bool


@dataclass
class Section:
    """A heading, and all that stands between it and the next. What comes before the first has no heading."""

    heading: str
    level: int
    span: range  # of the heading
    lines: list[Line] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    paragraphs: list[Paragraph] = field(default_factory=list)


class _Block(NamedTuple):
    node: Node
    depth: int
    is_ticked: bool | None  # None without a box


def sections_of(document: Document, words: Vocabulary) -> Iterator[Section]:
    """Cuts a body at its headings. Code is no part of any section, so a sample is never read as a statement."""
    tree, section = document.tree, Section("", 0, FRONT_MATTER)
    header = mail_header(tree, words)
    for node, depth, is_ticked in _blocks(tree.root):
        span = tree.lines_of(node)
        if header and node is header.node:
            section.tables.append(Table([["", ""], *header.fields], span))
        elif heading := _as_heading(node, tree, words):
            yield section
            section = heading
        elif node.kind == "Table":
            rows = [[_cell(tree.written(cell).replace("\\|", "|")) for cell in row.children] for row in node.children]
            section.tables.append(Table(rows, span))
        elif node.kind == "HtmlBlock":
            _read_html(html := comments_blanked(node.value), span, section)
            if html.rstrip().endswith("</summary>"):  # a fold's title heads what follows, and may be "Don't"
                section.paragraphs.append(Paragraph(_TAG.sub("", html).strip(), is_item=False))
        elif node.kind != "CodeBlock":
            text = _heading_text(node, tree) if node.kind == "Heading" else tree.written(node)
            section.lines += (_with_box(line, is_ticked)._replace(depth=depth) for line in lines_of(text, span))
            if words_alone := _ALERT.sub("", text).strip():
                section.paragraphs.append(Paragraph(words_alone, is_item=depth > 0))
    yield section


def _blocks(parent: Node, depth: int = 0) -> Iterator[_Block]:
    for place, node in enumerate(parent.children):
        if node.kind in ("BlockQuote", "List", "Item", "FootnoteDefinition"):
            yield from _blocks(node, depth + (node.kind == "Item"))
        elif node.kind != "Rule":
            yield _Block(node, depth, parent.value if parent.kind == "Item" and place == 0 else None)


def _as_heading(node: Node, tree: Tree, words: Vocabulary) -> Section | None:
    if node.kind == "HtmlBlock" and (title := _HTML_TITLE.fullmatch(node.value.strip())):
        return Section(title[1].strip(), 1, tree.lines_of(node))
    if node.kind != "Heading":
        return None
    text, level, span = _heading_text(node, tree), int(node.value["level"][1]), tree.lines_of(node)
    labels = (label_of(line) for line in text.split("\n") if label_of(line) != line)
    # A rule under `Status: accepted` makes it a heading by accident.
    is_accident = level == 2 and len(span) > 1 and any(map(words.label, labels))
    return None if is_accident else Section(without_comments(text).strip(), level, span)


def _heading_text(heading: Node, tree: Tree) -> str:
    """A heading's text, without its # marks or the line under it."""
    above_line, _, last = tree.written(heading).rpartition("\n")
    if above_line:
        return above_line.strip()
    unclosed = last.lstrip("#").rstrip("#")
    return (unclosed if unclosed[-1:].isspace() else last.lstrip("#")).strip()


def _with_box(line: Line, is_ticked: bool | None) -> Line:
    if is_ticked is None or not line.starts_block:
        return line
    return line._replace(text=f"[{'x' if is_ticked else ' '}] {line.text}")


def is_legend(rows: list[list[str]]) -> bool:
    """Whether a table explains some terms, and so states nothing."""
    return len(rows) > 2 and any(bare(cell) in ("meaning", "definition") for cell in rows[0])


def pairs_in_rows(rows: list[list[str]]) -> list[tuple[str, str]]:
    """A table's cells as labels with their values, where each row holds one pair or several side by side."""
    return [(row[at], row[at + 1]) for row in rows for at in range(0, len(row) - 1, 2)]


def version_in(cell: str) -> list[int]:
    """The numbers in a version such as "v1.10", which sort as versions do."""
    return [int(part) for part in re.findall(r"\d{1,9}", cell)]


def label_of(text: str) -> str:
    """What comes before the first colon, which may be a full-width one. Without a colon, it is the whole text."""
    return text.partition(":")[0].partition("：")[0]


def lines_of(content: str, span: range) -> Iterator[Line]:
    """Cuts inline Markdown at its line ends and <br> tags, and drops comments and tags that only style it."""
    content = comments_blanked(content)
    for offset, written in enumerate(content.split("\n")):
        for part in re.split(r"<br\s*/?>", _TAG.sub("", written), flags=re.IGNORECASE):
            if text := _ALERT.sub("", part).strip().removesuffix("\\").strip():
                yield Line(text, span[offset : offset + 1], offset == 0)


def unwrapped(lines: Iterable[Line], words: Vocabulary) -> list[Line]:
    """Joins the lines of a sentence that was wrapped, so that the start of a line isn't taken for a statement."""
    joined: list[Line] = []
    for line in lines:
        if (
            joined
            and not line.starts_block
            and len(joined[-1].text) < 2000
            and _goes_on(joined[-1].text, line.text, words)
        ):
            last = joined[-1]
            joined[-1] = last._replace(text=f"{last.text} {line.text}", span=range(last.span.start, line.span.stop))
        else:
            joined.append(line)
    return joined


def _goes_on(previous: str, line: str, words: Vocabulary) -> bool:
    """Whether a line continues the sentence of the line before it."""
    if _LABEL.match(line) and words.label(label_of(line)):
        return False
    if _UNFINISHED.search(previous[-20:]) or line.startswith(("and ", "or ")):
        return True
    # "Accepted" or "Date: …" is whole without a full stop.
    last_sentence = previous.rpartition(". ")[2]
    is_entry = (_LABEL.match(last_sentence) and len(last_sentence) < 50) or words.status_pattern.match(
        bare(last_sentence)
    )
    return not (
        is_entry
        or line[0].isupper()
        or line[0].isdigit()
        or _LABEL.match(line)
        or previous.endswith((".", "!", "?", "。"))
    )


def _cell(written: str) -> str:
    return _TAG.sub("", without_comments(written)).strip()


def _read_html(html: str, span: range, section: Section) -> None:
    """Adds a block of raw HTML to a section, as a table or as lines.

    The parser leaves raw HTML as text. Its cells are wanted as written, since they may hold Markdown.
    """
    if rows := [list(map(_cell, _HTML_CELL.findall(row))) for row in _HTML_ROW.findall(html)]:
        section.tables.append(Table([row for row in rows if row], span))
    elif not re.search(r"<(?:pre|code|script|style)\b", html, re.IGNORECASE):
        section.lines += lines_of(html, span)
