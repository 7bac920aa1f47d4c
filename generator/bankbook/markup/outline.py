"""A Tree as safe HTML, with the headings, anchors and links that its page will have."""

import re
from collections.abc import Callable, Iterable, Iterator

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from bankbook.markup.blocks import HEADINGS
from bankbook.markup.complexity import TOO_MANY, TooComplexError
from bankbook.markup.html_writer import LINE, to_html
from bankbook.markup.markdown import parse
from bankbook.markup.sanitise import sanitise, without_tags
from bankbook.markup.tree import Tree
from bankbook.model import limits
from bankbook.model.body import ParsedBody, Reference, packed
from bankbook.text.printable import printable

_PARSER = lxml.html.HTMLParser(huge_tree=True)
# One class for all elements, since choosing a class for each in Python is a large part of the time to walk them.
_PARSER.set_element_class_lookup(etree.ElementDefaultClassLookup(HtmlElement))
_IS_TOO_DEEP = etree.XPath(f"boolean({'*/' * 120}*)")
_NAMED_ANCHORS = etree.XPath(".//@id | .//a/@name", smart_strings=False)
_NOT_IN_AN_ANCHOR = re.compile(r"[^\w -]")


def body_of(tree: Tree, line_in_file: Callable[[int], int] = int, markdown: str | None = None) -> ParsedBody:
    """Writes and sanitises a tree. Its anchors and links are read from that HTML, so checks agree with the page.

    `markdown` is the tree's text, where the tree is only a part of its source.
    """
    html = to_html(tree)
    if html.count("<") > 2 * limits.MARKDOWN_ELEMENTS:
        raise TooComplexError(0, TOO_MANY)
    html = printable(sanitise(html))
    root = elements_of(html)
    if _IS_TOO_DEEP(root):  # by tags that the parser doesn't count, since people leave them open
        html = without_tags(html)
        root = elements_of(html)
    headings = tuple(map(words_of, root.iter(*HEADINGS)))
    named: list[str] = _NAMED_ANCHORS(root)
    anchors = (*heading_anchors(headings), *named)
    references = tuple(_references(root, line_in_file))
    if markdown is None:
        markdown = tree.source.decode()
    return ParsedBody(packed(markdown), packed(html), headings, anchors, references)


def _references(root: HtmlElement, line_in_file: Callable[[int], int]) -> Iterator[Reference]:
    for element in root.iter("a", "img"):
        line = element.get(LINE)
        href = element.get("href" if element.tag == "a" else "src", "").strip()
        if line and href:
            yield Reference(href, line_in_file(int(line)), words_of(element))


def parse_body(markdown: str) -> ParsedBody:
    """Parses a text that is not a Source's, and so needs no scrubbing. Its lines count from 0."""
    return body_of(parse(markdown), markdown=markdown)


def elements_of(html: str) -> HtmlElement:
    """Opens HTML as the children of one element."""
    (body,) = etree.fromstring(f"<div>{html}</div>", _PARSER)
    return body[0]


def html_of(root: HtmlElement) -> str:
    """Writes out the children of an element that `elements_of` made."""
    return lxml.html.tostring(root, encoding="unicode").removeprefix("<div>").removesuffix("</div>")


def words_of(element: HtmlElement) -> str:
    """An element's text, on one line."""
    return " ".join((element.text_content() if len(element) else element.text or "").split())


def heading_anchors(headings: Iterable[str]) -> Iterator[str]:
    """The anchor of each heading, made as GitHub makes it, so that links written for it keep working."""
    used: dict[str, int] = {}
    for text in headings:
        name = _NOT_IN_AN_ANCHOR.sub("", text.lower()).replace(" ", "-").lstrip("_") or "section"
        earlier = used.get(name, 0)
        used[name] = earlier + 1
        yield f"{name}-{earlier}" if earlier else name
