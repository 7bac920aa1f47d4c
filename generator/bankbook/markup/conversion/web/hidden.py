"""Takes out the text that a page's readers can't see, its comments and its tracked deletions."""

import re
from copy import deepcopy
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement
from tinycss2.color4 import parse_color

from bankbook.markup.conversion.element_text import BLOCK_TAGS, text_of
from bankbook.markup.conversion.prepared import DISGUISED, Prepared
from bankbook.markup.conversion.web.selectors import drop, is_named, parent_of
from bankbook.markup.conversion.web.styles import Style, Styles, points

# The classes by which common linked style sheets hide an element, unless another shows it on a wide screen.
_HIDING_CLASS = re.compile(r"(?:\w+-|govuk-!-)?(?:hidden|hide|invisible|display-none)|d-none|text-placeholder")
_NOT_HIDING = re.compile(r"(?:overflow|expand|js|print|mobile|xs|sm)-hid\w+")
_SHOWING_CLASS = re.compile(r"d-(?:sm|md|lg|xl)-(?!none).+|(?:sm|md|lg|xl):(?:block|flex|grid|inline|table).*")
_FOR_SCREEN_READERS = re.compile(r".*(?:sr-only|visually-?hidden|screen-?reader|assistive|accessible|offscreen).*")
_COMMENT = re.compile(r"msocom(?:txt|anchor|off)|msocommenttext|msocommentreference|sdcomment.*|comment-indicator")
_GOOGLES_COMMENT = re.compile(r"#cmnt(?P<is_text>_ref)?\d+")
_DELETION = re.compile(r"msodel|diff-html-removed|ice-del")
_INSERTION = re.compile(r"msoins|diff-html-added|ice-ins")
_FONT_SIZE = re.compile(r"(?<![\w./])\d*\.?\d+(?:pt|px|r?em|%)|^0(?=/|\s)")
_LEAST_CONTRAST = 40 / 255  # in red, green or blue
_TINY = 2.5  # points
_OFF_THE_PAGE = -500  # points

_Colour = tuple[float, ...]
_WHITE, _BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
_CLEAR: _Colour = ()


class _Inherited(NamedTuple):
    ink: _Colour | None = None  # None until the page sets one
    paper: _Colour | None = _WHITE  # None for a picture
    is_tiny: bool = False


def remove_comments(body: HtmlElement, styles: Styles) -> None:
    """Takes out the comments of Word and Google Docs, with their marks."""
    for element in list(body.iter()):
        mark = _GOOGLES_COMMENT.fullmatch(element.get("href", ""))
        if mark and mark["is_text"]:
            holder = next(element.iterancestors("div"), None)
            drop(holder if holder is not None and holder.getparent() is not None else parent_of(element))
        elif mark or is_named(element, _COMMENT) or styles[element].get("mso-element", "").startswith("comment"):
            drop(element)


def accept_changes(body: HtmlElement, prepared: Prepared) -> None:
    """Reads tracked changes as accepted. A `del` that names no author or day is only struck out, and stays."""
    changes = [element for element in body.iter() if _change_in(element)]
    holders = (next(one.iterancestors("tr"), next(one.iterancestors(*BLOCK_TAGS), one)) for one in changes)
    for holder in dict.fromkeys(holders):
        prepared.note_tracked_change(_text_without(holder, "ins"), _text_without(holder, "del"))
    for element in changes:
        if _change_in(element) == "del":
            drop(element)


def _text_without(holder: HtmlElement, change: str) -> str:
    reading = deepcopy(holder)
    for element in list(reading.iter()):
        if _change_in(element) == change:
            drop(element)
    return text_of(reading)


def _change_in(element: HtmlElement) -> str:
    if element.tag in ("del", "ins") and {"cite", "datetime"}.intersection(element.keys()):
        return str(element.tag)
    if is_named(element, _DELETION):
        return "del"
    return "ins" if is_named(element, _INSERTION) else ""


def remove_hidden(body: HtmlElement, styles: Styles) -> dict[HtmlElement, str]:
    """Empties the elements that are not displayed, which stay in their places. It gives the words that they had."""
    emptied = {}
    walk = etree.iterwalk(body, events=("start",))
    for _, element in walk:
        is_an_aid = is_named(element, _FOR_SCREEN_READERS)
        # Some sites hide the whole page until a script has run.
        if element is not body and (is_an_aid or _is_hidden(element, styles[element])):
            walk.skip_subtree()
            if not is_an_aid and re.search(r"\w\w", element.text_content()):
                emptied[element] = text_of(element)
            element.clear(keep_tail=True)
            if element.tag not in ("td", "th"):
                element.tag = "span"
    return emptied


def _is_hidden(element: HtmlElement, style: Style) -> bool:
    if "hidden" in element.attrib or (element.tag == "dialog" and "open" not in element.attrib):
        return True
    for name in element.get("class", "").lower().split():
        if _HIDING_CLASS.fullmatch(name) and not (_NOT_HIDING.fullmatch(name) or is_named(element, _SHOWING_CLASS)):
            return True
    return bool(style) and (_is_not_drawn(style) or _is_out_of_sight(style))


def _is_not_drawn(style: Style) -> bool:
    if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse") or "mso-hide" in style:
        return True
    is_clear = re.fullmatch(r"0*\.?0\d?|0%", style.get("opacity", "1"))
    is_blurred = re.match(r"blur\((?:[2-9]|\d\d)", style.get("filter", ""))
    return bool(is_clear or is_blurred) or style.get("transform") == "scale(0)"


def _is_out_of_sight(style: Style) -> bool:
    offsets = (points(style.get(name)) or 0 for name in ("left", "top", "text-indent", "margin-left"))
    sizes = (points(style.get(name)) for name in ("height", "max-height", "width"))
    is_shut = style.get("overflow") in ("hidden", "clip") and any(size is not None and size <= 1 for size in sizes)
    is_clipped = re.match(r"rect\([01](?:px)?\W+[01]\D", style.get("clip", ""))
    return min(offsets) < _OFF_THE_PAGE or is_shut or bool(is_clipped)


def remove_disguised(root: HtmlElement, styles: Styles, prepared: Prepared) -> None:
    """Puts a mark in the place of white, blacked-out and tiny text."""
    looks: dict[HtmlElement | None, _Inherited] = {None: _Inherited()}
    for element in [*reversed(list(root.iterancestors())), *root.iter()]:
        looks[element] = _inherited(looks[element.getparent()], element, styles.get(element, {}))
    for element in root.iter():
        if not _is_disguised(looks[element]):
            continue
        for holder, part in [(element, "text"), *((child, "tail") for child in element)]:
            text = getattr(holder, part) or ""
            if any(map(str.isalnum, text)):
                setattr(holder, part, DISGUISED)
                prepared.leave_out_invisible(text)
                for link in (element, *element.iterancestors("a")):  # where its words are private, so is its address
                    link.attrib.pop("href", None)


def _inherited(above: _Inherited, element: HtmlElement, style: Style) -> _Inherited:
    if not style:
        return above
    ink, paper, is_tiny = above
    if "color" in style and style["color"] not in ("inherit", "currentcolor"):
        ink = _colour(style["color"])
    if style.get("background-image", "none") != "none":
        paper = None
    elif style.get("background", "none") not in ("none", "inherit", "initial", "unset"):
        behind = _colour(style["background"])
        paper = paper if behind == _CLEAR else behind
        if ink is None and behind and element.tag not in BLOCK_TAGS:  # a highlight, which may black the text out
            ink = _BLACK
    in_font = _FONT_SIZE.search(style.get("font", ""))
    size = points(style.get("font-size") or (in_font[0] if in_font else None))
    return _Inherited(ink, paper, is_tiny if size is None else size < _TINY)


def _is_disguised(look: _Inherited) -> bool:
    if look.is_tiny or look.ink == _CLEAR:
        return True
    if not (look.ink and look.paper):
        return False
    return all(abs(one - other) < _LEAST_CONTRAST for one, other in zip(look.ink, look.paper, strict=True))


def _colour(written: str) -> _Colour | None:
    """Red, green and blue from 0 to 1, or None if that can't be told."""
    if re.fullmatch("[0-9a-f]{6}", written):
        written = f"#{written}"
    colour = parse_color({"windowtext": "black", "window": "white"}.get(written, written))
    if colour is None or isinstance(colour, str) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    return tuple(one or 0.0 for one in colour.to("srgb").coordinates) if colour.alpha > _LEAST_CONTRAST else _CLEAR
