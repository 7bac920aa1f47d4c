"""Finds the markers and levels of the lists that word processors write flat, or draw with styles."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from bankbook.markup.blocks import HEADINGS, start_of
from bankbook.markup.conversion.flat_lists import INDENT, MARKER
from bankbook.markup.conversion.web import styles as css
from bankbook.markup.conversion.web.selectors import parent_of
from bankbook.markup.conversion.web.styles import Styles, points
from bankbook.text.list_markers import LIST_STYLE, ListMarker, style_of

_FIRST_OF = {
    **dict.fromkeys(("decimal", "decimal-leading-zero"), "1"),
    **dict.fromkeys(("lower-alpha", "lower-latin"), "a"),
    **dict.fromkeys(("upper-alpha", "upper-latin"), "A"),
    "lower-roman": "i",
    "upper-roman": "I",
}
_GOOGLES_LIST = re.compile(r"\blst-(?P<name>\S+)-(?P<level>\d)\b")
_CONTENT_PART = re.compile(r'"(?P<text>[^"]*)"|counter\((?P<counter>[^,()]+)(?:, *(?P<kind>[\w-]+))?\)')
_WORDS_LEVEL = re.compile(r"\blevel(\d)")
_LONGEST_MARKER = 12
_LEVEL_INDENT = 36  # points


def mark_lists(content: HtmlElement, styles: Styles) -> None:
    """Gives each list its style, and each item of a flat one its marker and indent."""
    counters: dict[str, int] = {}
    for element in list(content.iter("ul", "ol", "p", "li")):
        style = styles.get(element, {})
        googles = _GOOGLES_LIST.search(element.get("class", ""))
        if googles and element.tag in ("ul", "ol"):
            _flatten(element, googles, styles, counters)
        elif element.tag == "ol" and any(_heading_of(item) is not None for item in element):
            _unwrap_sections(element)
        elif element.tag == "ol" and (first := _FIRST_OF.get(style.get("list-style-type", ""))):
            element.set(LIST_STYLE, f"{first}.")
        elif element.tag == "p":
            _mark_words_item(element, styles)
        elif element.tag == "li" and "inline-task-list" in parent_of(element).get("class", ""):  # Confluence's
            element.text = ("☒ " if "checked" in element.get("class", "") else "☐ ") + (element.text or "")


def _heading_of(item: HtmlElement) -> HtmlElement | None:
    """The heading that an item opens with."""
    return item[0] if len(item) and item[0].tag in HEADINGS and not (item.text or "").strip() else None


def _unwrap_sections(holder: HtmlElement) -> None:
    """LibreOffice writes numbered headings as a list's items, in which they would head nothing."""
    style = style_of(dict(holder.attrib))
    for number, item in enumerate(holder.findall("li"), start_of(holder)):
        heading = _heading_of(item)
        first = item if heading is None else heading
        first.text = f"{ListMarker(style, number)} {first.text or ''}"
        item.tag = "div"
    holder.tag = "div"


def _flatten(holder: HtmlElement, found: re.Match[str], styles: Styles, counters: dict[str, int]) -> None:
    """Google Docs writes a list for each run of items at one level, and draws the markers with counters."""
    for number, item in enumerate(holder.findall("li"), start_of(holder)):
        counters[f"lst-ctn-{found['name']}-{found['level']}"] = number
        drawn = _drawn(styles.get(item, {}).get(css.MARKER, ""), counters)
        marker = "•" if holder.tag == "ul" else drawn or f"{number}."
        heading = _heading_of(item)
        if heading is not None:
            heading.text = f"{marker} {heading.text or ''}"
            item.tag = "div"
        else:
            item.attrib.update({MARKER: marker, INDENT: found["level"]})
    holder.drop_tag()


def _drawn(content: str, counters: dict[str, int]) -> str:
    """What a `content` property such as `"(" counter(x, lower-latin) ") "` shows."""
    pieces = []
    for part in _CONTENT_PART.finditer(content):
        if part["counter"]:
            style = f"{_FIRST_OF.get(part['kind'], '1')}."
            pieces.append(str(ListMarker(style, counters.get(part["counter"].strip(), 1))).rstrip("."))
        else:
            pieces.append(part["text"])
    return "".join(pieces).strip()


def _mark_words_item(paragraph: HtmlElement, styles: Styles) -> None:
    """Word writes the marker as text, and then spaces in a small type."""
    style = styles.get(paragraph, {})
    for span in islice(paragraph.iter("span"), _LONGEST_MARKER):
        own = styles.get(span, {})
        is_gap = own.get("font", "").startswith("7") and not span.text_content().strip()
        if not (is_gap or own.get("mso-list") == "ignore"):
            continue
        before = list(_texts_up_to(span, paragraph))
        marker = "".join(getattr(holder, part) or "" for holder, part in before).strip()
        if len(marker) > _LONGEST_MARKER:
            return
        if not marker:  # a numeral is set to the right by a gap before it
            continue
        for holder, part in before:
            setattr(holder, part, "")
        level = _WORDS_LEVEL.search(style.get("mso-list", ""))
        indent = points(style.get("margin-left")) or _LEVEL_INDENT * (int(level[1]) if level else 1)
        paragraph.attrib.update({MARKER: marker, INDENT: str(round(indent))})
        return


def _texts_up_to(last: HtmlElement, paragraph: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """Where each piece of a paragraph's text is kept, as far as the end of one of its elements."""
    for event, element in etree.iterwalk(paragraph, events=("start", "end")):
        if event == "end" and element is last:
            return
        yield element, "text" if event == "start" else "tail"
