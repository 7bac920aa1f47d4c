"""Writes paragraphs and tables as HTML elements."""

from itertools import groupby

from lxml.html import Element, HtmlElement

from bankbook.markup.conversion.flat_lists import INDENT, MARKER
from bankbook.markup.conversion.pdf.layout import PdfLine, Word, text_of_words
from bankbook.markup.conversion.pdf.lines import BULLET
from bankbook.markup.conversion.pdf.paragraphs import PdfParagraph
from bankbook.text.list_markers import read_marker
from bankbook.text.printable import printable

_SAME_INDENT = 5  # points


class ElementWriter:
    """Writes one document's elements in order. It remembers how far the open lists are indented."""

    def __init__(self, *, has_code: bool) -> None:
        self._has_code = has_code  # or else typewriter type is the document's usual one
        self._open_items: list[PdfLine] = []

    def paragraph(self, paragraph: PdfParagraph) -> HtmlElement:
        """A heading, an item, a block of code or a plain paragraph."""
        marker, words = paragraph.marker, paragraph.words
        if paragraph.level:
            self._open_items.clear()
            return _element(f"h{paragraph.level}", text_of_words(words))
        if self._has_code and paragraph.is_code and len(paragraph.lines) > 1:
            return _element("pre", _code(paragraph.lines))
        element = Element("p")
        if BULLET.fullmatch(marker) or read_marker(marker):
            element.set(MARKER, marker if read_marker(marker) else "•")
            element.set(INDENT, str(self._depth(paragraph.lines[0])))
            words = words[next(at for at, word in enumerate(words) if at and word.follows_space) :]
        self._add_words(words, element)
        return element

    def table(self, rows: list[list[list[PdfParagraph]]]) -> HtmlElement:
        """A table, whose cells' paragraphs each have a line."""
        table = Element("table")
        for row in rows:
            table.append(Element("tr"))
            for paragraphs in row:
                cell = Element("td")
                table[-1].append(cell)
                for paragraph in paragraphs:
                    if paragraph is not paragraphs[0]:
                        cell.append(Element("br"))
                    if BULLET.fullmatch(paragraph.marker):
                        paragraph.words[0].text = "•"
                    self._add_words(paragraph.words, cell)
        return table

    def _depth(self, item: PdfLine) -> int:
        """How deep an item is. Markers line up at their left edges or, as "ix." and "x." do, at their right."""
        marker = item.words[0].box
        for depth, other in reversed(list(enumerate(self._open_items))):
            theirs = other.words[0].box
            if min(abs(marker.left - theirs.left), abs(marker.right - theirs.right)) < _SAME_INDENT:
                self._open_items[depth:] = [item]
                return depth
        is_in_next_column = bool(self._open_items) and marker.left > self._open_items[-1].box.right + 100
        outer = [one for one in self._open_items if one.words[0].box.left < marker.left and not is_in_next_column]
        self._open_items = [*outer, item]
        return len(outer)

    def _add_words(self, words: list[Word], parent: HtmlElement) -> None:
        is_first = True
        for (href, tags), group in groupby(words, key=lambda word: (word.href, self._tags(word))):
            same = list(group)
            _add_text(" " if same[0].follows_space and not is_first else "", parent)
            is_first, holder = False, parent
            for tag in tags:
                holder.append(Element(tag, {"href": printable(href)} if tag == "a" else {}))
                holder = holder[-1]
            _add_text(text_of_words(same), holder)

    def _tags(self, word: Word) -> list[str]:
        is_code = self._has_code and word.style.is_monospaced
        wanted = {"a": word.href, "del": word.is_struck_out, "strong": word.style.is_bold, "sup": word.is_raised}
        return [tag for tag, is_wanted in (wanted | {"code": is_code}).items() if is_wanted]


def _element(tag: str, text: str) -> HtmlElement:
    element = Element(tag)
    _add_text(text, element)
    return element


def _add_text(text: str, parent: HtmlElement) -> None:
    text = printable(text)
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def _code(lines: list[PdfLine]) -> str:
    left = min(line.box.left for line in lines)
    return "\n".join(
        " " * round((line.box.left - left) / (0.6 * max(1, line.style.size))) + line.text for line in lines
    )
