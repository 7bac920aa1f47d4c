"""A body with its links resolved, as a page's HTML, a table of contents and Clauses."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from html import escape
from itertools import starmap
from typing import Any, NamedTuple

from lxml import etree
from lxml.html import HtmlElement
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

from bankbook.markup.blocks import HEADINGS, Outliner, is_bold
from bankbook.markup.clauses import cut
from bankbook.markup.complexity import EMBEDDED_IMAGE
from bankbook.markup.html_writer import LINE
from bankbook.markup.outline import elements_of, heading_anchors, html_of, words_of
from bankbook.model.body import RECORD_SCHEME, Body, Target, TargetKind
from bankbook.model.clauses import Clause
from bankbook.model.record import record_url

_SITE_ROOT = "../../"  # from records/<id>/
_EXTERNAL = re.compile(r"https?://|mailto:|//", re.IGNORECASE)
# Only one that stands alone: `arn:aws:cloud:1` has none.
_SHORTCODE = re.compile(r":(?<![\w:]:)[a-z0-9_+-]{1,40}:(?![\w:])")

# Some lexers are quadratic, and nobody reads colours in a dump.
_LONGEST_HIGHLIGHTED = 20_000


class Heading(NamedTuple):
    """One line of a page's table of contents."""

    level: int
    anchor: str
    text: str


class Rendered(NamedTuple):
    """All that the outputs take from a body."""

    html: str
    contents: tuple[Heading, ...]
    clauses: list[Clause]


def render(body: Body) -> Rendered:
    """Finishes a body. Its HTML is sanitised already, and only markup of our own is added, through a tree."""
    html = body.html
    root, anchors = _resolved(html, dict(body.targets))
    outliner = Outliner()
    clauses = cut(outliner.outline(root), outliner.footnotes)
    _point_at_pages(root)
    contents = _anchor_headings(root, anchors)
    if _SHORTCODE.search(html):
        _show_emoji(root)
    _finish_blocks(root)
    for clause, holder in zip(clauses, outliner.holders, strict=True):
        _anchor_clause(holder, clause.id, is_root=holder is root)
    return Rendered(html_of(root), contents, clauses)


def render_clauses(body: Body) -> list[Clause]:
    """Only a body's Clauses, which need no colours for their code."""
    root, _ = _resolved(body.html, dict(body.targets))
    outliner = Outliner()
    return cut(outliner.outline(root), outliner.footnotes)


def _anchor_clause(holder: HtmlElement, anchor: str, *, is_root: bool) -> None:
    """An element that has an anchor already, or to which the theme gives one, gets an empty one inside it."""
    if not is_root and "id" not in holder.attrib and holder.tag != "pre":
        holder.set("id", anchor)
        return
    inner = next(holder.iter("th", "td"), holder) if holder.tag in ("tr", "table") else holder
    mark = inner.makeelement("span", {"id": anchor})
    mark.tail, inner.text = inner.text, None
    inner.insert(0, mark)


def _resolved(html: str, targets: Mapping[str, Target]) -> tuple[HtmlElement, list[str]]:
    """A body's elements with its links and pictures resolved, and the anchor of each heading."""
    root = elements_of(html)
    etree.strip_attributes(root, LINE)
    _resolve_links(root, targets)
    # After the links, since an anchor must not repeat the words of one that is hidden.
    anchors = list(heading_anchors(map(words_of, root.iter(*HEADINGS))))
    _resolve_images(root, targets)
    _find_table_heads(root)
    return root, anchors


def _resolve_links(root: HtmlElement, targets: Mapping[str, Target]) -> None:
    for link in list(root.iter("a")):
        href = link.attrib.pop("href", "").strip()
        target = targets.get(href)
        if target is None:
            if href.startswith("#") or _EXTERNAL.match(href):
                link.set("href", f"https:{href}" if href.startswith("//") else href)
            elif href:
                link.tag = "span"
        elif target.kind is TargetKind.HIDDEN:
            _replace_with_words(link, target.value)
        else:
            link.set("href", _address(target))


def _resolve_images(root: HtmlElement, targets: Mapping[str, Target]) -> None:
    for image in list(root.iter("img")):
        source, words = image.get("src", "").strip(), image.get("alt", "").strip()
        target = targets.get(source)
        address = _address(target) if target and target.kind is TargetKind.ASSET else source
        if (address != source and not address.endswith(".pdf")) or EMBEDDED_IMAGE.fullmatch(source):
            # Not loaded lazily: it would push away the section that a link has just jumped to.
            image.attrib.update({"src": address, "alt": words or "Image"})
            continue
        # A remote image would tell its host who reads the portal, so it becomes a link.
        _replace_with_words(image, f"[Image: {words}]" if words else "[Image]")
        if (address != source or source.lower().startswith("http")) and next(image.iterancestors("a"), None) is None:
            image.tag = "a"
            image.set("href", address)


def _find_table_heads(root: HtmlElement) -> None:
    """Makes a first row of bold cells its table's head, in the place of any empty one."""
    for table in list(root.iter("table")):
        rows = [*table.findall("tr"), *table.findall("*/tr")]
        empty = rows[:1] if len(rows) > 2 and not rows[0].text_content().strip() else []
        for row in rows[len(empty) : -1][:1]:
            if len(row) > 1 and all(cell.tag == "td" and is_bold(cell) for cell in row):
                for cell in row:
                    cell.tag = "th"
                for unused in empty:
                    unused.drop_tree()


def _address(target: Target) -> str:
    prefix = {TargetKind.RECORD: RECORD_SCHEME, TargetKind.ASSET: _SITE_ROOT}.get(target.kind, "")
    return prefix + target.value + (f"#{target.anchor}" if target.anchor else "")


def _replace_with_words(element: HtmlElement, words: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", words


def _point_at_pages(root: HtmlElement) -> None:
    for link in root.iter("a"):
        if (href := link.get("href", "")).startswith(RECORD_SCHEME):
            record_id, mark, anchor = href.removeprefix(RECORD_SCHEME).partition("#")
            link.set("href", _SITE_ROOT + record_url(record_id) + mark + anchor)


def _anchor_headings(root: HtmlElement, anchors: list[str]) -> tuple[Heading, ...]:
    """The page's title is its only h1."""
    headings = list(root.iter(*HEADINGS))
    shift = any(heading.tag == "h1" for heading in headings)
    contents = []
    for heading, anchor in zip(headings, anchors, strict=True):
        text = words_of(heading)
        if (own := heading.get("id", anchor)) != anchor:
            etree.SubElement(heading, "span", {"id": own})
        level = min(6, int(str(heading.tag)[1]) + shift)
        heading.tag = f"h{level}"
        heading.set("id", anchor)
        if text:
            contents.append(Heading(level, anchor, _with_emoji(text)))
    return tuple(contents)


def _show_emoji(element: HtmlElement) -> None:
    if element.tag not in ("code", "pre", "kbd", "samp", "tt"):
        element.text = element.text and _with_emoji(element.text)
        for child in element:
            _show_emoji(child)
            child.tail = child.tail and _with_emoji(child.tail)


def _with_emoji(text: str) -> str:
    return _SHORTCODE.sub(lambda code: _emoji(code[0]), text)


def _emoji(code: str) -> str:
    from emoji import emojize  # its tables are slow to load, and most builds meet no shortcode

    return emojize(code, language="alias")


def _finish_blocks(root: HtmlElement) -> None:
    """Colours code, and gives tables and task lists their classes and their access by keyboard."""
    for element in list(root.iter("pre", "input", "table")):
        if element.tag == "input":
            element.attrib.update({"disabled": "", "aria-label": "Done" if "checked" in element.attrib else "To do"})
            if (item := element.getparent()) is not None and item.tag == "li":
                item.set("class", "task-list-item")
            continue
        element.set("tabindex", "0")  # it may scroll, and a keyboard must reach it
        if element.tag == "table":
            element.set("class", "bb-table")
        elif (code := element.find("code")) is not None:
            _highlight(element, code)


def _highlight(block: HtmlElement, code: HtmlElement) -> None:
    """Colours the code in a <pre> if it names its language, or marks it as a diagram."""
    language = code.get("class", "").removeprefix("language-").lower()
    source = code.text_content()
    if language == "mermaid":
        block.set("data-bb-diagram", "")
    elif language and len(source) <= _LONGEST_HIGHLIGHTED and (lexer := _lexer(language)):
        coloured = "".join(starmap(_token_as_html, lexer.get_tokens(source)))
        block.replace(code, elements_of(f"<code>{coloured}</code>")[0])
        block.set("class", "highlight")


@lru_cache(maxsize=2_000)  # most tokens are spaces, signs and keywords
def _token_as_html(kind: Any, text: str) -> str:
    """As Pygments' own formatter, less the spans that the theme leaves black or grey: they are most of them."""
    name = STANDARD_TYPES.get(kind) or STANDARD_TYPES.get(kind.parent or kind, "")
    return escape(text) if name in ("", "w", "n", "nx", "p", "o") else f'<span class="{name}">{escape(text)}</span>'


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None
