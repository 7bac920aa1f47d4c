"""Turns what a page says with styles and classes into plain elements: emphasis, panels, tables, links and pictures."""

import re
from urllib.parse import parse_qs, urlsplit

from lxml import etree
from lxml.html import Element, HtmlElement

from bankbook.markup.blocks import HEADINGS
from bankbook.markup.conversion.elements import ALERT
from bankbook.markup.conversion.prepared import GAP, PICTURE, Prepared
from bankbook.markup.conversion.web.selectors import drop, is_named, length_of, parent_of
from bankbook.markup.conversion.web.styles import Style, Styles, points

_PANEL = re.compile(r"confluence-information-macro|aui-message|(?:theme-)?admonition|(?:markdown-)?alert|callout")
_KINDS_OF_PANEL = {
    "caution": re.compile(r"confluence-information-macro-warning|(?:.*-)?(?:danger|error|caution|problem)"),
    "warning": re.compile(r"confluence-information-macro-note|(?:.*-)?(?:warning|attention)"),
    "tip": re.compile(r"(?:.*-)?(?:tip|hint|success)"),
}
_PANEL_TITLE = re.compile(r"title|admonition-title|panelheader|expand-control-text|markdown-alert-title")
_LOZENGE = re.compile(r"status-macro|aui-lozenge")
_REDIRECT = re.compile(r"https?://(?:www\.google\.com/url|[\w.]+\.safelinks\.protection\.outlook\.com/)\?")
_NO_PAGE = re.compile(r"#_?(?:ftn|edn|fn|footnote)|/(?:wiki/)?(?:people/|display/~|label/|pages/createpage)")
_ICON = re.compile(r"(?:^|/)images/icons/")
_LONGEST_CELL = 1_000  # characters, in a table of one row


def simplify(content: HtmlElement, styles: Styles, prepared: Prepared) -> None:
    """Rewrites a page's text with the elements that Markdown has."""
    for element in list(content.iterdescendants()):
        _apply_emphasis(element, styles.get(element, {}))
        match element.tag:
            case "a":
                _settle_link(element)
            case "img":
                _settle_picture(element, styles, prepared)
            case "iframe" | "object" | "embed":
                element.clear(keep_tail=True)
                element.tag, element.text = "p", GAP
                prepared.leave_out_include(1, is_in_header=False)
            case "input" if element.get("type") == "checkbox" and str(parent_of(element).tag) in ("li", "p"):
                element.text = "☒ " if "checked" in element.attrib else "☐ "
            case "button" if next(element.iterancestors(*HEADINGS), None) is None:
                drop(element)
            case "div" | "aside" | "details" if is_named(element, _PANEL):
                kinds = (kind for kind, name in _KINDS_OF_PANEL.items() if is_named(element, name))
                element.set(ALERT, next(kinds, "note"))
            case "span" if is_named(element, _LOZENGE):
                _settle_lozenge(element, content)
        if element.tag in ("summary", "caption") or is_named(element, _PANEL_TITLE):
            _wrap_content(element, "strong")
    for heading in content.iter(*HEADINGS):
        etree.strip_tags(heading, "b", "strong")
    for table in list(content.iter("table")):
        _settle_table(table)


def _apply_emphasis(element: HtmlElement, style: Style) -> None:
    weight = style.get("font-weight", "")
    if element.tag in ("b", "strong") and weight in ("normal", "400"):
        element.tag = "span"
    if style.get("display") == "inline-block" and "width" in style and length_of(element):  # as a clause's number is
        element.tail = f" {element.tail or ''}"
    if element.tag not in ("span", "p", "li", "a", "font", "td", *HEADINGS):
        return
    if weight in ("bold", "bolder", "600", "700", "800", "900"):
        _wrap_content(element, "strong")
    if style.get("font-style") == "italic" and element.tag not in HEADINGS:
        _wrap_content(element, "em")
    if "line-through" in style.get("text-decoration", ""):
        _wrap_content(element, "del")
    if style.get("vertical-align") in ("super", "sub"):
        _wrap_content(element, style["vertical-align"][:3])


def _wrap_content(element: HtmlElement, tag: str) -> None:
    wrapper = Element(tag)
    wrapper.text, element.text = element.text, None
    wrapper.extend(list(element))
    element.append(wrapper)


def _settle_lozenge(lozenge: HtmlElement, content: HtmlElement) -> None:
    """One that is alone on a page's first line is its status."""
    holder, first = parent_of(lozenge), next(filter(length_of, content), None)
    if holder is first and length_of(holder) == length_of(lozenge):
        holder.text = "Status: "
    elif lozenge.getnext() is not None:
        lozenge.tail = f" {lozenge.tail or ''}"


def _settle_link(link: HtmlElement) -> None:
    href = link.get("href", "").strip()
    if _REDIRECT.match(href):
        query = parse_qs(urlsplit(href).query)
        link.set("href", (query.get("q") or query.get("url") or [href])[0])
    elif href == "#" or _NO_PAGE.match(href):
        del link.attrib["href"]


def _settle_picture(picture: HtmlElement, styles: Styles, prepared: Prepared) -> None:
    """An embedded picture is left out as Word's are, and so is one that the page shows only a part of."""
    source = picture.get("src", "")
    style, frame = styles.get(picture, {}), styles.get(parent_of(picture), {})
    is_cropped = frame.get("overflow") == "hidden" and any(
        (points(style.get(side)) or 0) > (points(frame.get(side)) or float("inf")) + 1 for side in ("width", "height")
    )
    if _ICON.search(source) or "emoticon" in picture.get("class", ""):
        picture.tag, picture.text = "span", picture.get("alt")
    elif source.startswith("data:") or is_cropped:
        picture.tag, picture.text = "span", PICTURE
        prepared.pictures += 1


def _settle_table(table: HtmlElement) -> None:
    """A table that only lays the page out becomes its cells' blocks."""
    own = [one for one in table.iter("tr", "td", "th") if next(one.iterancestors("table")) is table]
    rows = [one for one in own if one.tag == "tr"]
    cells = [one for one in own if one.tag != "tr"]
    if _is_for_layout(table, rows, cells):
        for element in (table, *own):
            element.tag = "div"


def _is_for_layout(table: HtmlElement, rows: list[HtmlElement], cells: list[HtmlElement]) -> bool:
    if table.get("role") == "presentation":
        return True
    if any(cell.tag == "th" for cell in cells):
        return False
    if table.find(".//table") is not None or (table.find(".//pre") is not None and len(rows) == 1):
        return True
    if len(rows) > 1 and len(cells) == len(rows):
        return True
    for cell in cells:
        length = length_of(cell)
        headings = sum(map(length_of, cell.iter(*HEADINGS)))
        if (headings and length > 3 * headings) or (len(rows) == 1 and length > _LONGEST_CELL):
            return True
    return False
