"""A finished body as passages, in which each item stays under the words that lead into it."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree
from lxml.html import HtmlElement

from bankbook.markup.blocks import HEADINGS, blocks_of, is_link_to_a_section, start_of
from bankbook.text.list_markers import DECIMAL, ListMarker, style_of

# A paragraph that its author numbered by hand, as "(a)", "b)" or "4.2".
LETTERED = re.compile(r"(?:\(?(?:[a-zA-Z]|[ivx]{1,5}|\d{1,2})\)|[a-z]\.|\d{1,2}(?:\.\d{1,2})+\.?) ")
STRUCK_OUT = re.compile(r"\[struck out: [^\]]*\]?")  # as prose has it
_LABEL = re.compile(r"[^\s\d.!?;:,。]+(?: [^\s\d.!?;:,。]+){0,3}")
_LISTS = ("ul", "ol")
_APART_FROM_AN_ITEM = (*_LISTS, "pre", "table")  # they are passages of their own
_LONGEST_HEADING, _LONGEST_CODE = 300, 200


@dataclass
class Passage:
    """A heading, a paragraph, an item or a table's row, with the items that belong to it."""

    element: HtmlElement
    text: str
    parts: list["Passage"] = field(default_factory=list)

    @property
    def is_heading(self) -> bool:
        """Whether it is a heading."""
        return self.element.tag in HEADINGS

    @property
    def is_code(self) -> bool:
        """Whether it is a block of code. That asks nothing itself, and is kept only under words that lead into it."""
        return self.element.tag == "pre"

    @property
    def is_item(self) -> bool:
        """Whether it is in a list, or lettered by hand."""
        return self.element.tag == "li" or (self.element.tag == "p" and bool(LETTERED.match(self.text)))

    @property
    def marker(self) -> str:
        """The letter or numeral of an item, with a space after it. Other text may refer to the item by that."""
        holder = self.element.getparent()
        if holder is None or holder.tag != "ol" or style_of(dict(holder.attrib)) == DECIMAL:
            return ""
        return f"{ListMarker(style_of(dict(holder.attrib)), start_of(holder) + holder.index(self.element))} "

    @property
    def is_label(self) -> bool:
        """Whether it is a few words that stand for a heading, as a bold "Don't" or a callout's title does."""
        return self.element.tag == "p" and bool(_LABEL.fullmatch(self.text))

    @property
    def goes_on(self) -> bool:
        """Whether it ends a sentence that began before it, as "unless the board agrees." does after a list."""
        return self.element.tag == "p" and self.text[0].islower() and not self.is_item

    def with_parts(self) -> Iterator["Passage"]:
        """Itself and all that is under it, but for code."""
        yield self
        for part in self.parts:
            yield from () if part.is_code else part.with_parts()


def passages_of(root: HtmlElement) -> Iterator[tuple[Passage, list[str]]]:
    """Each passage that belongs to no other, with the headings that it stands under, the outermost first."""
    above: list[Passage] = []
    for passage in _under_lead_ins(_passages(root)):
        if passage.is_heading:
            above = [heading for heading in above if str(heading.element.tag) < str(passage.element.tag)]
        yield passage, [heading.text[:_LONGEST_HEADING] for heading in above]
        if passage.is_heading:
            above.append(passage)


def _passages(parent: HtmlElement) -> Iterator[Passage]:
    """A list of links to the page's own headings is left out."""
    for element in parent:
        if element.tag == "table":
            yield from _rows(element)
        elif element.tag in (*HEADINGS, "p", "dd", "li"):
            parts = [item for inner in element if inner.tag in _LISTS for item in _passages(inner)]
            text = _own_words(element)
            parts[:0] = map(_code, element.findall("pre")[:1] if text.endswith(":") else ())
            is_in_contents = element.tag == "li" and is_link_to_a_section(element, text)
            if STRUCK_OUT.sub("", text).strip(" .") and not is_in_contents:
                yield Passage(element, text, parts)
        elif element.tag == "pre":
            yield _code(element)
        elif element.tag not in ("del", "s", "strike"):
            yield from _passages(element)


def _code(element: HtmlElement) -> Passage:
    """A passage is one line, and joining lines of code could change what they mean."""
    code = element.text_content().strip()
    is_short = 0 < len(code) <= _LONGEST_CODE and "\n" not in code
    return Passage(element, code if is_short else "[code in the full text]")


def _rows(table: HtmlElement) -> Iterator[Passage]:
    """Each cell follows its column's heading, since "Must not" alone says nothing."""
    labels = [_own_words(cell) for cell in table.findall("thead/tr/th")]
    for row in (*table.findall("tr"), *table.findall("tbody/tr")):
        own_labels = labels if len(labels) == len(row) else [""] * len(row)
        cells = zip(own_labels, map(_own_words, row), strict=True)
        if text := " · ".join(f"{label}: {words}" if label else words for label, words in cells if words):
            yield Passage(row, text)


def _own_words(element: HtmlElement) -> str:
    if not len(element):
        return " ".join((element.text or "").split())
    if element.tag == "li" and next(element.iterdescendants(*_APART_FROM_AN_ITEM), None) is not None:
        element = copy.deepcopy(element)
        etree.strip_elements(element, *_APART_FROM_AN_ITEM, with_tail=False)
    return " ".join(block.text for block in blocks_of(element))


def _under_lead_ins(passages: Iterator[Passage]) -> list[Passage]:
    """A list belongs to the paragraph before it, which may be what makes it a list of prohibitions."""
    top: list[Passage] = []
    # The paragraphs that what comes next may belong to.
    lead_in: Passage | None = None
    lettered: Passage | None = None
    for passage in passages:
        if passage.is_code:
            if lead_in and lead_in.text.endswith(":") and not lead_in.parts:
                lead_in.parts.append(passage)
            continue
        if passage.element.tag == "li":
            owner = lettered or lead_in
        else:
            owner = lead_in if lead_in and _is_led_into(passage, lead_in) else None
            lettered = passage if passage.is_item else None
            if not owner:
                lead_in = passage if passage.element.tag == "p" and not passage.is_item else None
        (owner.parts if owner else top).append(passage)
    return top


def _is_led_into(passage: Passage, lead_in: Passage) -> bool:
    if passage.is_heading:
        return False
    if passage.element.tag == "tr":
        return lead_in.text.endswith(":") and all(part.element.tag == "tr" for part in lead_in.parts[:1])
    if lead_in.is_label and all(part.element.tag != "li" for part in lead_in.parts[:1]):
        return not passage.is_label and not passage.text.endswith(":")
    if not lead_in.parts:
        return lead_in.text.endswith(":") and (passage.is_item or not passage.text.endswith(":"))
    return passage.goes_on or (passage.is_item and lead_in.parts[0].element.tag == "p")
