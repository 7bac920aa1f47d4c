"""A Memory's Markdown as safe HTML, to stand in a list beside others."""

import re
from typing import NamedTuple

from lxml import etree

from bankbook.markup.blocks import HEADINGS
from bankbook.markup.complexity import TooComplexError
from bankbook.markup.markdown import parse
from bankbook.markup.outline import body_of, elements_of, html_of
from bankbook.markup.render import render
from bankbook.markup.tree import Node, Tree
from bankbook.model.body import Body
from bankbook.text.words import shorten

_LONGEST_IN_A_LIST = 900
# Most notes are plain sentences, and a build may have tens of thousands, so those are not parsed.
_MARKDOWN = re.compile(r"[`*|~]|\]\(|://|(?<!\w)_|^\s*(?:[-+>]|#+|\d+[.)])\s", re.MULTILINE)


class NoteHtml(NamedTuple):
    """A note as HTML."""

    opening: str  # as much as a list shows
    whole: str  # empty if that is all of it


def note_html(text: str) -> NoteHtml | None:
    """Renders a note. None if it has no Markdown or is past the parser's limits, and so is shown as it was written."""
    if not _MARKDOWN.search(text):
        return None
    opening = shorten(text, _LONGEST_IN_A_LIST)
    try:
        return NoteHtml(_as_html(opening), "" if opening == text else _as_html(text))
    except TooComplexError:
        return None


def _as_html(text: str) -> str:
    root = elements_of(render(Body(body_of(_with_tags_as_text(parse(text))).packed_html)).html)
    # Many notes share a page, so none may add to its outline or its anchors.
    for link in root.xpath(".//a[starts-with(@href, '#')]"):
        link.drop_tag()
    for anchor in root.xpath(".//span[@id]"):
        anchor.drop_tag()
    etree.strip_attributes(root, "id", "name", "data-bb-diagram")
    for heading in list(root.iter(*HEADINGS)):
        heading.tag = "p"
        heading.set("class", "bb-memory__heading")
    return html_of(root)


def _with_tags_as_text(tree: Tree) -> Tree:
    """An agent that writes <script> or <form> is talking about it. Taken as HTML, those words would be dropped."""
    for node in list(tree.root.walk()):
        if node.kind in ("InlineHtml", "HtmlBlock"):
            words = Node("Text", tree.source[node.start : node.end].decode(), node.start, node.end)
            node.kind, node.children = "Paragraph" if node.kind == "HtmlBlock" else "TightParagraph", [words]
    return tree
