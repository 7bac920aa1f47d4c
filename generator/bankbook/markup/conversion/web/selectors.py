"""Finds a page's elements by their names."""

import re
from collections.abc import Iterator

import cssselect2
from lxml.html import HtmlElement


def select(root: HtmlElement, selector: str) -> list[HtmlElement]:
    """The elements at or below `root` that a CSS selector matches, in order."""
    return [found.etree_element for found in cssselect2.ElementWrapper.from_html_root(root).query_all(selector)]


def is_named(element: HtmlElement, name: re.Pattern[str]) -> bool:
    """Whether a pattern matches one of an element's classes, its role or its id."""
    return any(name.fullmatch(one) for one in _names_of(element))


def _names_of(element: HtmlElement) -> Iterator[str]:
    classes = element.get("class", "").lower().split()
    yield from classes
    yield element.get("role", "").lower()
    # The id of a section or a heading is made of its words, and a policy may have one on cookies or comments.
    if element.tag in ("div", "ul", "ol", "table", "td", "form", "span") and "section" not in classes:
        yield element.get("id", "").lower()


def length_of(element: HtmlElement) -> int:
    """How many characters its text has, without spaces."""
    return len("".join(element.text_content().split()))


def drop(element: HtmlElement) -> None:
    """Takes an element and its content out of the tree, if it is in one."""
    if element.getparent() is not None:
        element.drop_tree()


def parent_of(element: HtmlElement) -> HtmlElement:
    """An element's parent, or itself if it has none."""
    return next(element.iterancestors(), element)
