"""Reads a web page as a plain tree of its own text."""

import re

from lxml.html import Element, HtmlElement

from bankbook.markup.blocks import HEADINGS
from bankbook.markup.conversion.element_text import scrub_elements, text_of
from bankbook.markup.conversion.prepared import ConversionError, Prepared
from bankbook.markup.conversion.web.chrome import (
    facts_above,
    note_drawn_stamps,
    note_stamps,
    own_text,
    remove_chrome,
)
from bankbook.markup.conversion.web.hidden import accept_changes, remove_comments, remove_disguised, remove_hidden
from bankbook.markup.conversion.web.lists import mark_lists
from bankbook.markup.conversion.web.parsing import parse_page
from bankbook.markup.conversion.web.selectors import drop
from bankbook.markup.conversion.web.structure import simplify
from bankbook.markup.conversion.web.styles import styles_of
from bankbook.markup.conversion.web.title import take_marked_title, take_title
from bankbook.markup.scrubbing.private_spans import has_private_tag

_MOST_WORDS_IN_A_STAND_IN = 150
_SIGN_IN = re.compile(r"(?i)\W*(?:(?:sign|log) ?(?:in|on)(?: to| with| [|–-]|$)|anmelden|access denied|redirecting)")
_SAVE_AGAIN = "open the page itself in a browser, and save that, or exclude this file"


def read_html(data: bytes) -> tuple[HtmlElement, Prepared]:
    """The page's text, with its title as the only h1. Raises ConversionError."""
    prepared = Prepared()
    page = parse_page(data, prepared)
    body = page.find("body")
    if body is None:
        raise ConversionError(f"it only holds other pages in frames; {_SAVE_AGAIN}")
    styles = styles_of(page)
    for sheet in list(page.iter("style")):
        drop(sheet)
    prepared.text = text_of(page)
    if has_private_tag(prepared.text):  # the tags of a span may themselves be hidden
        scrub_elements(page, prepared)
    in_tab = " ".join(page.findtext(".//title", "").split())
    for element in list(page.iter("title")):
        drop(element)
    _refuse_stand_in(page, body, in_tab)

    remove_comments(body, styles)
    accept_changes(body, prepared)
    hidden = remove_hidden(body, styles)
    note_drawn_stamps(page, styles, prepared)
    marked_title = take_marked_title(body, styles, prepared)
    remove_chrome(body, styles, prepared)
    content = own_text(body)
    facts = facts_above(content, body)
    for shown in (content, *facts, *body.iter("h1")):
        remove_disguised(shown, styles, prepared)
    for element, text in hidden.items():
        if content in element.iterancestors():
            prepared.leave_out_invisible(text)

    content[:0] = facts
    mark_lists(content, styles)
    simplify(content, styles, prepared)
    drop(content)
    surroundings = Element("div") if content is body else body
    title = take_title(marked_title, in_tab, content, surroundings, styles)
    note_stamps(surroundings, prepared)
    if not any(map(str.isalnum, content.text_content())):
        raise ConversionError(f"it has no text of its own, or scripts fetch its text; {_SAVE_AGAIN}")
    return _titled(content, title), prepared


def _refuse_stand_in(page: HtmlElement, body: HtmlElement, title: str) -> None:
    """Raises ConversionError for what a server gave in place of a page."""
    if len(body.text_content().split()) > _MOST_WORDS_IN_A_STAND_IN:
        return
    for meta in page.iter("meta"):
        if meta.get("http-equiv", "").lower() == "refresh" and not meta.get("content", "").strip().isdecimal():
            raise ConversionError(f"it only redirects to another page; {_SAVE_AGAIN}")
    if _SIGN_IN.match(title) or any(one.get("type", "").lower() == "password" for one in body.iter("input")):
        raise ConversionError(f"it is a sign-in page; {_SAVE_AGAIN}")


def _titled(content: HtmlElement, title: str) -> HtmlElement:
    """The text below its title, with its own headings moved down to make room."""
    if content.find(".//h1") is not None:
        for heading in list(content.iter(*HEADINGS[:-1])):
            heading.tag = HEADINGS[HEADINGS.index(heading.tag) + 1]
    root, heading = Element("div"), Element("h1")
    content.tag, content.tail, heading.text = "div", None, title
    root.extend([heading, content])
    return root
