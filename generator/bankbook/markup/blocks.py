"""Sanitised HTML to blocks of text. Going through HTML means that raw tags and Markdown come out alike."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml.html import HtmlElement

from bankbook.markup.lead_ins import Outline
from bankbook.model.body import BOLD, RECORD_SCHEME, Block, BlockKind, Span, text_block
from bankbook.text.clause_numbers import DOTTED
from bankbook.text.list_markers import style_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import shorten

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTAINERS = {"p", "div", "blockquote", "section", "details", "summary", "figure", "figcaption", "dl", "dt", "dd"}
_SET_APART = {"blockquote", "details", "figure", "dl"}
_BLOCKS = {*HEADINGS, *_CONTAINERS, "ul", "ol", "li", "pre", "table", "hr"}
_SPACED = {*_BLOCKS, "br", "td", "th"}
_TITLES = {"summary", "dt", "caption", "tr"}
_EMPHASIS = {"strong", "b", "em", "i", "u"}
_STARTS_WITH_A_NUMBER = lazy_pattern(rf"{DOTTED}\.? ")
_BEFORE_A_NUMBER = lazy_pattern(rf"(?<=[a-z)][.;:]) (?={DOTTED}\.? [A-Z])")
_STRUCK = {"del", "s", "strike"}
_KEPT_LINKS = ("http", "mailto:", RECORD_SCHEME)
_MOST_SPANNED = 50
_LONGEST_REPEATED = 200
_EXPONENT = re.compile(r"[-+−]?\d[\d.]*|[a-z]")

# Words as they are collected, before they are tidied. Only a link is a Span yet, since plain text is quicker to make.
_Run = list[str | Span]


class _TallCell(NamedTuple):
    words: _Run
    width: int
    last_row: int


def blocks_of(parent: HtmlElement) -> list[Block]:
    """The blocks of an element's content, less the names of empty columns."""
    outliner = Outliner()
    blocks = _flattened([outliner.outline(parent), outliner.footnotes])
    return [block for block in blocks if block.kind is not BlockKind.FACT]


def _flattened(outline: Outline) -> Iterator[Block]:
    for item in outline:
        yield from [item] if isinstance(item, Block) else _flattened(item)


class Outliner:
    """Reads elements as blocks, and notes the element that each block came from."""

    def __init__(self) -> None:
        self.holders: list[HtmlElement] = []  # in the blocks' order
        self.footnotes: Outline = ()  # they come last, and are not in the outline

    def outline(self, parent: HtmlElement, depth: int = 0) -> list[Block | Outline]:
        """The blocks of an element's content. `depth` is the number of lists around it."""
        found: list[Block | Outline] = []
        run = _opening_words(parent.text)
        for child in parent if len(parent) else ():  # most have no child, and lxml's iterator is slow to make
            if child.tag in _BLOCKS:
                if run:
                    found += self._block(parent, BlockKind.PARAGRAPH, run, depth)
                found += self._of_element(child, depth)
                run = _opening_words(child.tail)
            else:
                run += _words(child)
                run.append(child.tail or "")
        if run:
            found += self._block(parent, BlockKind.PARAGRAPH, run, depth)
        return found

    def _of_element(self, element: HtmlElement, depth: int) -> Outline:
        tag = str(element.tag)
        if tag in HEADINGS:
            return self._block(element, BlockKind.HEADING, _words(element), int(tag[1]))
        if tag == "pre":
            code = element.text_content().strip("\n")
            self.holders += [element] if code else []
            return [text_block(BlockKind.CODE, code, depth)] if code else []
        if tag in ("ul", "ol"):
            return self._list(element, depth)
        if tag == "table":
            return self._table(element, depth)
        inner = self.outline(element, depth)
        if tag == "p":
            return inner
        if element.get("class") == "footnotes" and _is_last(element):
            self.footnotes = inner
            return ()
        is_set_apart = tag in _SET_APART or element.get("class", "").startswith("markdown-alert ")
        # Within a list, the depth already shows what belongs together.
        return [inner] if is_set_apart and not depth else inner

    def _list(self, element: HtmlElement, depth: int) -> Outline:
        style = style_of(dict(element.attrib))
        found: list[Block | Outline] = []
        for number, item in enumerate(element, start_of(element)):
            own = self.outline(item, depth + 1)
            first = own[0] if own else None
            if isinstance(first, Block) and first.kind is BlockKind.PARAGRAPH:
                if element.tag == "ol":
                    own[0] = Block(BlockKind.NUMBERED, first.spans, depth, number, style)
                elif len(item) and _is_link_to_a_section(item, first.text):
                    own[0] = Block(BlockKind.SECTION_LINK, first.spans, depth)
                else:
                    own[0] = Block(BlockKind.BULLET, first.spans, depth)
            found += own
        return found

    def _table(self, table: HtmlElement, depth: int) -> Outline:
        """Each row names its columns, since it is read without the table's head."""
        found = [block for caption in table.findall("caption") for block in self.outline(caption, depth)]
        rows = [*table.findall("tr"), *table.findall("*/tr")]
        labels: list[_Run] = []
        if len(rows) > 1 and all(cell.tag == "th" for cell in rows[0]):
            labels = [_brief(_cell(cell)) for cell in rows.pop(0) for _ in range(_extent(cell, "colspan"))]
        empty = set(range(len(labels)))  # the columns
        for row, cells in zip(rows, _grid(rows), strict=True):
            line: _Run = []
            separator = "; " if any(labels) or len(cells) > 2 else ": "
            for column, value in cells:
                if value:
                    label = labels[column] if column < len(labels) else []
                    line += [separator if line else "", *label, ": " if label else "", *value]
            # A row with nothing but a bold first cell heads those below it.
            is_a_band = len(labels) > 1 and not any(value for _, value in cells[1:]) and all(map(is_bold, row[:1]))
            found += self._block(row, BlockKind.PARAGRAPH if is_a_band else BlockKind.ROW, line, depth)
            empty -= {column for column, value in cells if value}
        # No row has named these, and every word of a body is in some block.
        unnamed = dict.fromkeys(_text_of(labels[column]) for column in sorted(empty) if labels[column])
        return found + self._block(table, BlockKind.FACT, ["; ".join(unnamed)], depth)

    def _block(self, holder: HtmlElement, kind: BlockKind, run: _Run, level: int) -> list[Block]:
        spans = _tidied(run)
        if not spans:
            return []
        if kind is not BlockKind.PARAGRAPH:
            blocks = [Block(kind, spans, level)]
        elif _is_a_title(holder):
            blocks = [Block(kind, spans, level, style=BOLD)]
        else:
            blocks = [Block(kind, part, level) for part in _cut_at_numbers(spans)]
        self.holders += [holder] * len(blocks)
        return blocks


def _is_a_title(element: HtmlElement) -> bool:
    return element.tag in _TITLES or element.get("class") == "markdown-alert-title" or is_bold(element)


def is_bold(element: HtmlElement) -> bool:
    """Whether all of an element's words are emphasised."""
    if len(element) != 1 or (element.text or "").strip() or (element[0].tail or "").strip(" \n:"):
        return False
    return element[0].tag in _EMPHASIS or (element[0].tag == "p" and is_bold(element[0]))


def _is_last(element: HtmlElement) -> bool:
    return not any(one.getnext() is not None or (one.tail or "").strip() for one in (element, *element.iterancestors()))


def _cut_at_numbers(spans: tuple[Span, ...]) -> list[tuple[Span, ...]]:
    """Markdown joins the lines "4.1 …" and "4.2 …" into one paragraph, unless a blank line parts them."""
    if not _STARTS_WITH_A_NUMBER.match(spans[0].text):
        return [spans]
    parts: list[list[Span]] = [[]]
    for span in spans:
        first, *others = [span.text] if span.href else _BEFORE_A_NUMBER.split(span.text)
        parts[-1].append(Span(first, span.href))
        parts += ([Span(text)] for text in others)
    return list(map(tuple, parts))


def _opening_words(text: str | None) -> _Run:
    return [text] if text and not text.isspace() else []


def start_of(ordered_list: HtmlElement) -> int:
    """The number of a list's first item."""
    start = ordered_list.get("start")
    return int(start) if start and re.fullmatch("[0-9]{1,9}", start) else 1


def _is_link_to_a_section(item: HtmlElement, words: str) -> bool:
    """Whether a list's item, which has these words, is just a link within the page. A full stop may follow it."""
    link = next(item.iterdescendants("a"), None)
    if link is None or not link.get("href", "").startswith("#"):
        return False
    return " ".join(link.text_content().split()) in (words, words.removesuffix("."))


def _grid(rows: list[HtmlElement]) -> Iterator[list[tuple[int, _Run]]]:
    """Each row's cells with their columns. A cell that spans rows is in each of them."""
    carried: dict[int, _TallCell] = {}  # by column
    for number, row in enumerate(rows):
        carried = {column: cell for column, cell in carried.items() if cell.last_row >= number}
        cells = [(column, cell.words) for column, cell in carried.items()]
        column = 0
        for cell in row:
            while column in carried:
                column += carried[column].width
            words = _cell(cell)
            width = _extent(cell, "colspan")
            height = _extent(cell, "rowspan")
            cells.append((column, words))
            if height > 1 and len(carried) < _MOST_SPANNED:
                carried[column] = _TallCell(_brief(words), width, number + height - 1)
            column += width
        yield sorted(cells)


def _extent(cell: HtmlElement, name: str) -> int:
    written = cell.get(name, "")
    return min(int(written), _MOST_SPANNED) if written and re.fullmatch("[1-9][0-9]{0,8}", written) else 1


def _cell(cell: HtmlElement) -> _Run:
    return [span if span.href else span.text for span in _tidied(_words(cell))]


def _brief(words: _Run) -> _Run:
    """For words that every row repeats."""
    text = _text_of(words)
    is_long = len(text) + sum(len(link.href) for link in words if isinstance(link, Span)) > _LONGEST_REPEATED
    return [shorten(text, _LONGEST_REPEATED)] if is_long else words


def _words(element: HtmlElement) -> _Run:
    tag = element.tag
    css_class = element.get("class")
    if tag == "img":
        return [f"[Image: {element.get('alt')}]" if element.get("alt") != "Image" else "[Image]"]
    if tag == "input":
        return ["[x] " if "checked" in element.attrib else "[ ] "]
    if css_class == "footnote-backref":
        return []
    run: _Run = [element.text or ""]
    for child in element if len(element) else ():
        run += _words(child)
        run.append(child.tail or "")
    if tag == "a" and (href := element.get("href", "")).startswith(_KEPT_LINKS):
        return [Span(_text_of(run), href.partition("#")[0] if href.startswith(RECORD_SCHEME) else href)]
    if css_class == "footnote-ref":
        return ["[", *run, "]"]
    if tag == "sup" and _EXPONENT.fullmatch(element.text_content()):
        return ["^", *run]
    if tag in _STRUCK:
        # Plain text has no strike-through, and a struck rule must not read as a live one.
        return ["[struck out: ", *run, "]"]
    return [" ", *run, " "] if tag in _SPACED else run


def _text_of(run: _Run) -> str:
    return "".join([words if isinstance(words, str) else words.text for words in run])


def _tidied(run: _Run) -> tuple[Span, ...]:
    """Neighbouring words joined, and white space as a browser shows it."""
    joined: list[tuple[str, str]] = []
    words: list[str] = []
    for piece in run:
        if isinstance(piece, str):
            words.append(piece)
        else:
            joined += ("".join(words), ""), piece
            words = []
    if not joined:  # most text holds no link
        text = " ".join("".join(words).split())
        return (Span(text),) if text else ()
    joined.append(("".join(words).rstrip(), ""))
    joined[0] = joined[0][0].lstrip(), ""
    return tuple([Span(_single_spaced(text), href) for text, href in joined if text])


def _single_spaced(text: str) -> str:
    return " ".join(f".{text}.".split())[1:-1]
