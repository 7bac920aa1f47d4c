"""Nests the lists of a format that has only indented paragraphs with markers.

Such a paragraph has the attributes `data-marker`, as it is printed, and `data-indent`, a number in any unit.
"""

from typing import NamedTuple

from lxml.html import Element, HtmlElement

from bankbook.text.list_markers import LIST_STYLE, ListMarker, read_marker

MARKER, INDENT = "data-marker", "data-indent"
_BULLETS_THAT_ARE_LETTERS = ("o", "n", "l", "q", "v", "Ø", "ü")  # in Courier and Wingdings


class _OpenList(NamedTuple):
    element: HtmlElement
    indent: float
    last: ListMarker | None  # None for bullets


def nest_flat_lists(root: HtmlElement) -> None:
    """Turns each run of such paragraphs into lists. One with a number such as "2.1" stays a paragraph."""
    open_lists: list[_OpenList] = []
    for item in root.findall(f".//*[@{MARKER}]"):
        written = item.attrib.pop(MARKER).strip()
        is_bullet = written in _BULLETS_THAT_ARE_LETTERS or not any(map(str.isalnum, written))
        if not (is_bullet or read_marker(written)):
            item.tag, item.text = "p", f"{written} {item.text or ''}"
            continue
        if open_lists and (item.getprevious() is not open_lists[0].element or open_lists[0].element.tail):
            open_lists.clear()
        _place(item, written, open_lists)


def _place(item: HtmlElement, written: str, open_lists: list[_OpenList]) -> None:
    indent = float(item.get(INDENT, 0))
    outermost = open_lists[0].element if open_lists else None
    while open_lists and open_lists[-1].indent > indent:
        open_lists.pop()
    sibling = open_lists.pop() if open_lists and open_lists[-1].indent == indent else None
    marker = read_marker(written, sibling.last if sibling else None)
    if sibling and _follows(marker, sibling.last):
        holder = sibling.element
    else:
        holder = Element("ol", {LIST_STYLE: marker.style, "start": str(marker.number)}) if marker else Element("ul")
        if open_lists:
            open_lists[-1].element[-1].append(holder)
        elif outermost is None:
            item.addprevious(holder)
        else:
            outermost.addnext(holder)
    open_lists.append(_OpenList(holder, indent, marker))
    open_lists[0].element.tail = item.tail if item.tail and item.tail.strip() else None
    item.tag, item.tail = "li", None
    holder.append(item)


def _follows(marker: ListMarker | None, last: ListMarker | None) -> bool:
    if marker is None or last is None:
        return marker is last
    return marker == last._replace(number=last.number + 1)
