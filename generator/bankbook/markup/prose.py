"""Sanitised HTML to blocks of prose. Going through HTML means that raw tags and Markdown come out alike."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml.html import HtmlElement

from bankbook.model.body import RECORD_SCHEME, SECTION_LINK, TABLE_ROW, Block, BlockKind, Span, text_block
from bankbook.text.words import shorten

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTAINERS = {"p", "div", "blockquote", "section", "details", "summary", "figure", "figcaption", "dl", "dt", "dd"}
_BLOCKS = {*HEADINGS, *_CONTAINERS, "ul", "ol", "li", "pre", "table", "hr"}
_STRUCK = {"del", "s", "strike"}
_KEPT_LINKS = ("http", "mailto:", RECORD_SCHEME)
_MOST_SPANNED = 50
_LONGEST_REPEATED = 200
_EXPONENT = re.compile(r"[-+−]?\d[\d.]*|[a-z]")


class _TallCell(NamedTuple):
    words: list[Span]
    width: int
    last_row: int


def blocks_of(parent: HtmlElement, depth: int = 0) -> Iterator[Block]:
    """The prose of an element's content. `depth` is the number of lists around it."""
    if not len(parent):  # most paragraphs and items, so worth a short cut
        if words := " ".join((parent.text or "").split()):
            yield text_block(BlockKind.PARAGRAPH, words, depth)
        return
    run = _opening_words(parent.text)
    for child in parent:
        if child.tag in _BLOCKS:
            if run:
                yield from _block(BlockKind.PARAGRAPH, run, depth)
            yield from _blocks_of_element(child, depth)
            run = _opening_words(child.tail)
        else:
            run += [*_spans(child), Span(child.tail or "")]
    yield from _block(BlockKind.PARAGRAPH, run, depth)


def _opening_words(text: str | None) -> list[Span]:
    return [Span(text)] if text and not text.isspace() else []


def _blocks_of_element(element: HtmlElement, depth: int) -> Iterator[Block]:
    tag = str(element.tag)
    if tag in HEADINGS:
        yield from _block(BlockKind.HEADING, _spans(element), int(tag[1]))
    elif tag == "pre":
        if code := element.text_content().strip("\n"):
            yield text_block(BlockKind.CODE, code)
    elif tag in ("ul", "ol"):
        yield from _list(element, depth)
    elif tag == "table":
        yield from _labelled_lines(element, depth)
    else:
        yield from blocks_of(element, depth)


def _list(element: HtmlElement, depth: int) -> Iterator[Block]:
    kind = BlockKind.NUMBERED if element.tag == "ol" else BlockKind.BULLET
    start = element.get("start", "")
    for number, item in enumerate(element, int(start) if re.fullmatch("[0-9]{1,9}", start) else 1):
        blocks = list(blocks_of(item, depth + 1))
        if blocks and blocks[0].kind is BlockKind.PARAGRAPH:
            mark = SECTION_LINK if is_link_to_a_section(item, blocks[0].text) else 0
            blocks[0] = Block(kind, blocks[0].spans, depth, number if kind is BlockKind.NUMBERED else mark)
        yield from blocks


def is_link_to_a_section(item: HtmlElement, words: str) -> bool:
    """Whether a list's item, which has these words, is just a link within the page. A full stop may follow it."""
    link = item.find(".//a") if len(item) else None
    if link is None or not link.get("href", "").startswith("#"):
        return False
    return " ".join(link.text_content().split()) in (words, words.removesuffix("."))


def _labelled_lines(table: HtmlElement, depth: int) -> Iterator[Block]:
    """Each row names its columns, since a passage is read without the table's head."""
    for caption in table.findall("caption"):
        yield from blocks_of(caption, depth)
    rows = [*table.findall("tr"), *table.findall("*/tr")]
    labels: list[list[Span]] = []
    if len(rows) > 1 and all(cell.tag == "th" for cell in rows[0]):
        labels = [_brief(_tidied(_spans(cell))) for cell in rows.pop(0) for _ in range(_extent(cell, "colspan"))]
    for cells in _grid(rows):
        line: list[Span] = []
        separator = "; " if any(labels) or len(cells) > 2 else ": "
        for column, value in cells:
            if value:
                label = labels[column] if column < len(labels) else []
                line += [Span(separator if line else ""), *label, Span(": " if label else ""), *value]
        yield from (row._replace(number=TABLE_ROW) for row in _block(BlockKind.BULLET, line, depth))


def _grid(rows: list[HtmlElement]) -> Iterator[list[tuple[int, list[Span]]]]:
    """Each row's cells with their columns. A cell that spans rows is in each of them."""
    carried: dict[int, _TallCell] = {}  # by column
    for number, row in enumerate(rows):
        carried = {column: cell for column, cell in carried.items() if cell.last_row >= number}
        cells = [(column, cell.words) for column, cell in carried.items()]
        column = 0
        for cell in row:
            while column in carried:
                column += carried[column].width
            words, width, height = _tidied(_spans(cell)), _extent(cell, "colspan"), _extent(cell, "rowspan")
            cells.append((column, words))
            if height > 1 and len(carried) < _MOST_SPANNED:
                carried[column] = _TallCell(_brief(words), width, number + height - 1)
            column += width
        yield sorted(cells)


def _extent(cell: HtmlElement, name: str) -> int:
    written = cell.get(name, "")
    return min(int(written), _MOST_SPANNED) if written and re.fullmatch("[1-9][0-9]{0,8}", written) else 1


def _brief(spans: list[Span]) -> list[Span]:
    """For words that every row repeats."""
    is_long = sum(len(span.text) + len(span.href) for span in spans) > _LONGEST_REPEATED
    return [Span(shorten("".join(span.text for span in spans), _LONGEST_REPEATED))] if is_long else spans


def _spans(element: HtmlElement) -> list[Span]:
    tag, css_class = element.tag, element.get("class")
    if tag == "img":
        return [Span(f"[Image: {element.get('alt')}]" if element.get("alt") != "Image" else "[Image]")]
    if tag == "input":
        return [Span("[x] " if "checked" in element.attrib else "[ ] ")]
    if css_class == "footnote-backref":
        return []
    spans = [Span(element.text or "")]
    for child in element:
        spans += [*_spans(child), Span(child.tail or "")]
    if tag == "a" and (href := element.get("href", "")).startswith(_KEPT_LINKS):
        address = href.partition("#")[0] if href.startswith(RECORD_SCHEME) else href
        return [Span("".join(span.text for span in spans), address)]
    if css_class == "footnote-ref":
        return [Span("["), *spans, Span("]")]
    if tag == "sup" and _EXPONENT.fullmatch(element.text_content()):
        return [Span("^"), *spans]
    if tag in _STRUCK:
        # Plain text has no strike-through, and a struck rule must not read as a live one.
        return [Span("[struck out: "), *spans, Span("]")]
    if tag in _BLOCKS or tag in ("br", "td", "th"):
        return [Span(" "), *spans, Span(" ")]
    return spans


def _block(kind: BlockKind, spans: Iterable[Span], level: int) -> Iterator[Block]:
    if tidy := _tidied(spans):
        yield Block(kind, tuple(tidy), level)


def _tidied(spans: Iterable[Span]) -> list[Span]:
    """Neighbouring words joined, and white space as a browser shows it."""
    joined: list[Span] = []
    words: list[str] = []
    for span in spans:
        if span.href:
            joined += [Span("".join(words)), span]
            words = []
        else:
            words.append(span.text)
    if not joined:  # most text holds no link
        text = " ".join("".join(words).split())
        return [Span(text)] if text else []
    joined.append(Span("".join(words).rstrip()))
    joined[0] = Span(joined[0].text.lstrip())
    return [Span(_single_spaced(span.text), span.href) for span in joined if span.text]


def _single_spaced(text: str) -> str:
    return " ".join(f".{text}.".split())[1:-1]
