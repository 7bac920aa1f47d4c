"""An ADR's body as sections of lines and tables, with their text as written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bankbook.markup.markdown import comments_blanked, without_comments
from bankbook.markup.tree import Node, Tree
from bankbook.sources.adr.header.find.mail_header import mail_header
from bankbook.sources.adr.words.vocabulary import Label, Vocabulary
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold

FRONT_MATTER = range(0)  # the span of what is not in the body; test for it with `is`, as all empty ranges are equal
LINK_TO_A_SECTION = lazy_pattern(r"\[[^\[\]]*\]\(#[^()]*\)")  # as a table of contents has them
_CONTAINERS = {"BlockQuote", "List", "Item", "FootnoteDefinition"}
_TAG = lazy_pattern(
    r"</?(?:b|strong|em|i|p|div|span|sub|sup|small|font|center|mark|code|details|summary)\b[^<>]*>", re.IGNORECASE
)
_BREAK_TAG = lazy_pattern(r"<br\s*/?>", re.IGNORECASE)
_LABEL = lazy_pattern(r"[\W_]*+\w[\w -]{0,30}[*_]*[:：](?!//)")
_WORDS_AS_LABEL = lazy_pattern(r"[\W_]*+[^\W\d][\w ]{0,30}[*_]*[:：](?!//)")
NUMBER_OR_LINK = lazy_pattern(r"\d|\]\(")
_UNFINISHED = lazy_pattern(r"(?:,|\b(?:is|are|was|were|be|been|has|have|not|now|the|an?|and|or|by|of|that|which))$")
_ALERT = lazy_pattern(r"^\[![A-Za-z]+\]")
_NAMED_NUMBER = lazy_pattern(r"^(?i:article|section|part|chapter) (?:[\d.]+|[IVX]+\.?) (?=\w)")
_HTML_TITLE = lazy_pattern(r"<h1\b[^<>]*>(.*)</h1>", re.IGNORECASE)
_HTML_ROW = lazy_pattern(r"<tr\b.*?(?:</tr>|\Z)", re.DOTALL | re.IGNORECASE)
_HTML_CELL = lazy_pattern(r"<t[hd]\b[^<>]*>(.*?)(?=</?t[hdr]\b|\Z)", re.DOTALL | re.IGNORECASE)
_HTML_CODE = lazy_pattern(r"<(?:pre|code|script|style)\b", re.IGNORECASE)


class TextLine(NamedTuple):
    """One line of a paragraph, a list item or a cell."""

    text: str  # inline Markdown
    span: range  # the body's lines, from 0
    starts_block: bool = True
    depth: int = 0  # how many lists it is in

    @property
    def is_contents_entry(self) -> bool:
        """Whether it is a line of a table of contents."""
        return self.depth > 0 and bool(LINK_TO_A_SECTION.fullmatch(self.text))


class TextTable(NamedTuple):
    """A table in Markdown or in HTML, with each cell as inline Markdown."""

    rows: list[list[str]]
    span: range


class Paragraph(NamedTuple):
    """A whole paragraph, as inline Markdown."""

    text: str
    is_item: bool


@dataclass(eq=False)
class Section:
    """A heading, and all that stands between it and the next. What comes before the first has no heading."""

    heading: str
    level: int
    span: range  # of the heading
    name: str = ""  # the heading's words alone, folded
    label: Label | None = None  # what the heading announces
    lines: list[TextLine] = field(default_factory=list)
    tables: list[TextTable] = field(default_factory=list)
    paragraphs: list[Paragraph] = field(default_factory=list)

    @cached_property
    def folded(self) -> str:
        """All its lines as one text. Looking here for a keyword first spares most sections a closer reading."""
        return searchable("\n".join([line.text for line in self.lines])).replace("\n", " ")

    @cached_property
    def said(self) -> str:
        """The words alone of all its lines, folded."""
        return bare(" ".join([line.text for line in self.lines]))

    @cached_property
    def word_set(self) -> frozenset[str]:
        """The distinct words of its lines."""
        return frozenset(self.said.split())


def searchable(markdown: str) -> str:
    """Inline Markdown, folded and without the marks for emphasis."""
    return fold(markdown).replace("*", "").replace("_", "")


def sections_of(tree: Tree, words: Vocabulary) -> list[Section]:
    """Cuts a body at its headings. Code is no part of any section, so a sample is never read as a statement."""
    sections = [Section("", 0, FRONT_MATTER)]
    header_node, header_fields = mail_header(tree, words)
    for node, depth, box in _blocks(tree.root):
        section = sections[-1]
        span = tree.lines_of(node)
        heading = _as_heading(node, tree, words) if node.kind in ("Heading", "HtmlBlock") else None
        if node is header_node:
            section.tables.append(TextTable([["", ""], *header_fields], span))
        elif heading:
            text, level = heading
            name = _NAMED_NUMBER.sub("", text)
            sections.append(Section(text, level, span, bare(name), words.label(name)))
        elif node.kind == "Table":
            rows = [[_cell(tree.written(cell).replace("\\|", "|")) for cell in row.children] for row in node.children]
            section.tables.append(TextTable(rows, span))
        elif node.kind == "HtmlBlock":
            _add_html(comments_blanked(node.value), span, section)
        elif node.kind != "CodeBlock":
            text = _heading_text(node, tree) if node.kind == "Heading" else tree.written(node)
            if section.label == "status":  # "2.1 Accepted" under "2 Status"
                text = re.sub(rf"^{re.escape(section.heading.partition(' ')[0].rstrip('.'))}\.\d\d?\.? ", "", text)
            section.lines += lines_of(text, span, depth, box)
            text = _without_alert(text)
            if text:
                section.paragraphs.append(Paragraph(text, depth > 0))
    return sections


def _blocks(parent: Node, depth: int = 0) -> Iterator[tuple[Node, int, str]]:
    """Each block that holds no other, with the number of lists that it is in, and its task list's box."""
    box = ""
    if parent.kind == "Item" and parent.value is not None:
        box = "[x] " if parent.value else "[ ] "
    for node in parent.children:
        if node.kind in _CONTAINERS:
            yield from _blocks(node, depth + (node.kind == "Item"))
        elif node.kind != "Rule":
            yield node, depth, box
        box = ""


def _as_heading(node: Node, tree: Tree, words: Vocabulary) -> tuple[str, int] | None:
    """The text and the level of a block that is a heading."""
    if node.kind == "HtmlBlock":
        title = _HTML_TITLE.fullmatch(node.value.strip())
        return (title[1].strip(), 1) if title else None
    text = _heading_text(node, tree)
    level = int(node.value["level"][1])
    # A rule under `Status: accepted` makes it a heading by accident.
    is_underlined = level == 2 and len(tree.lines_of(node)) > 1
    if is_underlined and any(label_of(line) != line and words.label(label_of(line)) for line in text.split("\n")):
        return None
    return without_comments(text).strip(), level


def _heading_text(heading: Node, tree: Tree) -> str:
    """A heading's text, without its # marks or the line under it."""
    above_line, _, last = tree.written(heading).rpartition("\n")
    if above_line:
        return above_line.strip()
    unclosed = last.lstrip("#").rstrip("#")
    return (unclosed if unclosed[-1:].isspace() else last.lstrip("#")).strip()


def _cell(written: str) -> str:
    if "<" in written:
        written = _TAG.sub("", without_comments(written))
    return written.strip()


def _without_alert(text: str) -> str:
    return (_ALERT.sub("", text) if text.startswith("[!") else text).strip()


def _add_html(html: str, span: range, section: Section) -> None:
    """Adds a block of raw HTML to a section, as a table or as lines.

    The parser leaves raw HTML as text. Its cells are wanted as written, since they may hold Markdown.
    """
    rows = [list(map(_cell, _HTML_CELL.findall(row))) for row in _HTML_ROW.findall(html)]
    if rows:
        section.tables.append(TextTable([row for row in rows if row], span))
    elif not _HTML_CODE.search(html):
        section.lines += lines_of(html, span)
    if html.rstrip().endswith("</summary>"):  # a fold's title heads what follows, and may be "Don't"
        section.paragraphs.append(Paragraph(_TAG.sub("", html).strip(), is_item=False))


def lines_of(content: str, span: range, depth: int = 0, box: str = "") -> list[TextLine]:
    """Cuts inline Markdown at its line ends and <br> tags, and drops comments and tags that only style it."""
    has_tags = "<" in content
    if has_tags:
        content = comments_blanked(content)
    lines = []
    for offset, written in enumerate(content.split("\n")):
        parts = _BREAK_TAG.split(_TAG.sub("", written)) if has_tags else [written]
        for part in parts:
            text = _without_alert(part).removesuffix("\\").strip()
            if text:
                lines.append(TextLine(box + text, span[offset : offset + 1], offset == 0, depth))
        box = ""
    return lines


def unwrapped(lines: Iterable[TextLine], words: Vocabulary) -> list[TextLine]:
    """Joins the lines of a sentence that was wrapped, so that the start of a line isn't taken for a statement."""
    joined: list[TextLine] = []
    for line in lines:
        if joined and not line.starts_block and _goes_on(joined[-1].text, line.text, words):
            text, span, starts_block, depth = joined.pop()
            line = TextLine(f"{text} {line.text}", range(span.start, line.span.stop), starts_block, depth)
        joined.append(line)
    return joined


def _goes_on(previous: str, line: str, words: Vocabulary) -> bool:
    """Whether a line continues the sentence of the line before it."""
    is_labelled = _LABEL.match(line)
    if len(previous) >= 2000 or (is_labelled and words.label(label_of(line))):
        return False
    if _UNFINISHED.search(previous[-7:]) or line.startswith(("and ", "or ")):
        return True
    if is_labelled or line[0].isupper() or line[0].isdigit() or previous.endswith((".", "!", "?", "。")):
        return False
    # "Accepted" or "Date: …" is whole without a full stop.
    last_sentence = previous.rpartition(". ")[2]
    if len(last_sentence) < 50 and _LABEL.match(last_sentence):
        return False
    return not words.status_pattern.match(bare(last_sentence[:100]))


def with_their_labels(lines: Iterable[TextLine], words: Vocabulary) -> Iterator[TextLine]:
    """Yields whole sentences. A label that stands alone is put before each item of the list below it."""
    label = ""
    for line in unwrapped(lines, words):
        if _WORDS_AS_LABEL.match(line.text):
            yield line
            label = line.text if line.text.rstrip("*_ ").endswith((":", "：")) else ""
        elif label:
            yield line._replace(text=f"{label} {line.text}")
            if not NUMBER_OR_LINK.search(line.text):
                label = ""
        else:
            yield line


def label_of(text: str) -> str:
    """What comes before the first colon, which may be a full-width one. Without a colon, it is the whole text."""
    return text.partition(":")[0].partition("：")[0]


def is_legend(rows: list[list[str]]) -> bool:
    """Whether a table explains some terms, and so states nothing."""
    if len(rows) <= 2:
        return False
    head = [bare(cell) for cell in rows[0]]
    return "meaning" in head or "definition" in head or head[:2] == ["status", "description"]


def pairs_in_rows(rows: list[list[str]]) -> list[tuple[str, str]]:
    """A table's cells as labels with their values, where each row holds one pair or several side by side."""
    return [(row[at], row[at + 1]) for row in rows for at in range(0, len(row) - 1, 2)]
