"""A tree of HTML elements as the tree that pandoc would give, so that one writer makes the Markdown of both."""

import re
from itertools import groupby
from typing import Any, NamedTuple

from lxml.html import HtmlElement

from bankbook.markup.blocks import HEADINGS
from bankbook.markup.complexity import TOO_MANY
from bankbook.markup.conversion.blocks import list_attributes
from bankbook.markup.conversion.element_text import BLOCK_TAGS
from bankbook.markup.conversion.inlines import Element, words_of
from bankbook.markup.conversion.prepared import ConversionError
from bankbook.markup.conversion.references import MARK
from bankbook.model import limits
from bankbook.text.list_markers import ListMarker, style_of

ALERT = "data-alert"  # makes a block an admonition of that kind, such as "warning"
_MARKS = {
    **dict.fromkeys(("del", "s", "strike"), "Strikeout"),
    **dict.fromkeys(("strong", "b"), "Strong"),
    **dict.fromkeys(("em", "i", "cite", "dfn"), "Emph"),
    "sup": "Superscript",
    "sub": "Subscript",
    **dict.fromkeys(("code", "tt", "kbd", "samp"), "Code"),
}
_OUTERMOST_FIRST = tuple(dict.fromkeys(_MARKS.values()))
_NO_ATTRIBUTES: list[Any] = ["", [], []]
_SPACES = re.compile(r"\s+")
_MOST_COLUMNS = 200


class _Look(NamedTuple):
    """What the elements around some text do to it."""

    href: str = ""
    marks: frozenset[str] = frozenset()


class _Run(NamedTuple):
    inline: Element
    look: _Look


def pandoc_blocks(parent: HtmlElement, look: _Look = _Look()) -> list[Element]:  # noqa: B008
    """The content of an element. Tags that it doesn't know leave their text."""
    flow = _Flow()
    flow.add_content(parent, look)
    flow.end_paragraph()
    return flow.blocks


class _Flow:
    """Collects blocks. Text and blocks may be mixed at any depth, as they are in real pages."""

    def __init__(self) -> None:
        self.blocks: list[Element] = []
        self._runs: list[_Run] = []
        self._labels: list[str] = []  # for the next block that has words
        self._is_after_space = True

    def add_content(self, parent: HtmlElement, look: _Look) -> None:
        self._add_text(parent.text, look)
        for child in parent:
            self._add_element(child, look)
            self._add_text(child.tail, look)

    def end_paragraph(self) -> None:
        while self._runs and (self._runs[-1].inline["t"] == "LineBreak" or self._runs[-1].inline["c"] == " "):
            self._runs.pop()
        if self._runs:
            self.blocks.append({"t": "Para", "c": [*self._take_labels(), *_linked(self._runs)]})
        self._runs, self._is_after_space = [], True

    def _take_labels(self) -> list[Element]:
        labels, self._labels = self._labels, []
        return [{"t": "Span", "c": [[label, [], []], []]} for label in labels]

    def _add_text(self, text: str | None, look: _Look) -> None:
        words = _SPACES.sub(" ", text or "").replace(MARK, "")
        if self._is_after_space:
            words = words.lstrip()
        if words:
            self._runs.append(_Run({"t": "Str", "c": words}, look))
            self._is_after_space = words.endswith(" ")

    def _add_element(self, element: HtmlElement, look: _Look) -> None:
        tag = str(element.tag)
        if tag in BLOCK_TAGS:
            self.end_paragraph()
        if label := element.get("id") or element.get("name"):
            self._labels.append(label)
        if tag in BLOCK_TAGS:
            self._add_block(tag, element, look)
        elif tag == "br" and self._runs:
            self._runs.append(_Run({"t": "LineBreak"}, _Look()))
            self._is_after_space = True
        elif tag == "img" and element.get("src"):
            words = [{"t": "Str", "c": element.get("alt", "")}]
            self._runs.append(_Run({"t": "Image", "c": [_NO_ATTRIBUTES, words, [element.get("src"), ""]]}, _Look()))
            self._is_after_space = False
        elif tag in _MARKS:
            self.add_content(element, look._replace(marks=look.marks | {_MARKS[tag]}))
        elif tag == "a":
            self.add_content(element, look._replace(href=element.get("href", "").strip()))
        else:
            self.add_content(element, look)

    def _add_block(self, tag: str, element: HtmlElement, look: _Look) -> None:
        if tag in HEADINGS:
            paragraphs = [one["c"] for one in pandoc_blocks(element, look) if one["t"] == "Para"]
            words = [inline for one in paragraphs for inline in (*one, {"t": "Space"})]
            self.blocks.append({"t": "Header", "c": [int(tag[1]), _NO_ATTRIBUTES, [*self._take_labels(), *words]]})
        elif tag in ("ul", "ol"):
            self.blocks += _lists(element, look)
        elif tag == "table":
            self.blocks += _table(element, look)
        elif tag == "pre":
            self.blocks += _code(element)
        elif tag == "hr":
            self.blocks.append({"t": "HorizontalRule"})
        elif tag == "blockquote":
            self.blocks.append({"t": "BlockQuote", "c": pandoc_blocks(element, look)})
        elif kind := element.get(ALERT):
            self.blocks.append({"t": "Div", "c": [["", [kind], []], pandoc_blocks(element, look)]})
        elif tag == "dl" and (terms := _terms(element, look)):
            self.blocks.append({"t": "DefinitionList", "c": terms})
        else:
            self.add_content(element, look)
            self.end_paragraph()


def _linked(runs: list[_Run]) -> list[Element]:
    inlines: list[Element] = []
    for href, same in groupby(runs, lambda run: run.look.href):
        words = _marked(list(same), _OUTERMOST_FIRST)
        if not href:
            inlines += words
            continue
        inlines += _spaces_at(words[:1], str.startswith)
        inlines.append({"t": "Link", "c": [_NO_ATTRIBUTES, words, [href, ""]]})
        inlines += _spaces_at(words[-1:], str.endswith)
    return inlines


def _spaces_at(edge: list[Element], has: Any) -> list[Element]:
    """The space at one end of a link's words, which the link itself drops."""
    return [{"t": "Space"}] if has(words_of(edge), " ") else []


def _marked(runs: list[_Run], marks: tuple[str, ...]) -> list[Element]:
    """The runs, with one element around each stretch that has a mark."""
    if not marks or not any(run.look.marks for run in runs):
        return [run.inline for run in runs]
    inlines: list[Element] = []
    for has_mark, same in groupby(runs, lambda run: marks[0] in run.look.marks):
        inner = _marked(list(same), marks[1:])
        if not has_mark:
            inlines += inner
        elif marks[0] == "Code":
            inlines.append({"t": "Code", "c": [_NO_ATTRIBUTES, words_of(inner)]})
        else:
            inlines.append({"t": marks[0], "c": inner})
    return inlines


def _code(element: HtmlElement) -> list[Element]:
    for line_break in element.iter("br"):
        line_break.text = "\n"
    code = element.text_content().replace("\N{NO-BREAK SPACE}", " ").strip("\n")
    classes = " ".join(one.get("class", "") for one in element.iter("pre", "code"))
    languages = re.findall(r"\blanguage-(\S+)", classes)
    return [{"t": "CodeBlock", "c": [["", languages, []], code]}] if code.strip() else []


def _lists(element: HtmlElement, look: _Look) -> list[Element]:
    """A list, which is cut in two wherever its numbers jump. So an item that was left out renumbers no other."""
    blocks = _stray_text(element.text)
    items: list[list[Element]] = []
    number, last = _number(element.get("start"), 1), None
    for child in element:
        if child.tag != "li":  # editors put a nested list beside its item
            wrapper = _Flow()
            wrapper._add_element(child, look)
            wrapper.end_paragraph()
            (items[-1] if items else blocks).extend(wrapper.blocks)
        else:
            number = _number(child.get("value"), number)
            if content := pandoc_blocks(child, look):
                if not items or (element.tag == "ol" and number - 1 != last):
                    items = []
                    blocks.append(_list(element, number, items))
                items.append(content)
                last = number
            number += 1
        (items[-1] if items else blocks).extend(_stray_text(child.tail))
    return blocks


def _list(element: HtmlElement, start: int, items: list[list[Element]]) -> Element:
    if element.tag == "ul":
        return {"t": "BulletList", "c": items}
    return {"t": "OrderedList", "c": [list_attributes(ListMarker(style_of(dict(element.attrib)), start)), items]}


def _stray_text(text: str | None) -> list[Element]:
    words = " ".join((text or "").split())
    return [{"t": "Para", "c": [{"t": "Str", "c": words}]}] if words else []


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch("[0-9]{1,8}", written) else default


def _terms(element: HtmlElement, look: _Look) -> list[Any]:
    """Each term with its definitions, or nothing if the list holds anything else."""
    terms: list[Any] = []
    for child in element:
        blocks = pandoc_blocks(child, look) if child.tag in ("dt", "dd") else []
        if child.tag == "dt" and [one["t"] for one in blocks] == ["Para"]:
            terms.append([blocks[0]["c"], []])
        elif child.tag == "dd" and terms:
            terms[-1][1].append(blocks)
        else:
            return []
    return terms


def _table(table: HtmlElement, look: _Look) -> list[Element]:
    rows = [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]
    written, width = [], 0
    ends_below: list[int] = []  # for each column that a tall cell fills, the row after that cell's last
    for place, row in enumerate(rows):
        ends_below = [end for end in ends_below if end > place]
        columns, cells = len(ends_below), []
        for cell in row.iterchildren("td", "th"):
            height = max(_number(cell.get("rowspan"), 1), 1)
            breadth = min(max(_number(cell.get("colspan"), 1), 1), _MOST_COLUMNS // 10)
            cells.append([_NO_ATTRIBUTES, None, height, breadth, pandoc_blocks(cell, look)])
            columns += breadth
            ends_below += [place + height] * breadth
        width = max(width, columns)
        if width > _MOST_COLUMNS or width * len(rows) > limits.MARKDOWN_ELEMENTS:
            raise ConversionError(TOO_MANY)
        written.append([_NO_ATTRIBUTES, cells])
    heads = 1 if rows and all(cell.tag == "th" for cell in rows[0]) else 0
    caption = [block for one in table.iterchildren("caption") for block in pandoc_blocks(one, look)]
    head, body = [_NO_ATTRIBUTES, written[:heads]], [_NO_ATTRIBUTES, 0, [], written[heads:]]
    return [{"t": "Table", "c": [_NO_ATTRIBUTES, [None, caption], [None] * width, head, [body], [_NO_ATTRIBUTES, []]]}]
