"""The one Markdown parser. It builds a Tree from the events of pyromark, which reads Markdown as GitHub does."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

import pyromark
from pyromark import Options

from bankbook.markup.bare_links import may_hold_an_address, with_links
from bankbook.markup.complexity import TOO_DEEP, TOO_MANY, TooComplexError, check_tables
from bankbook.markup.lettered_lists import as_numbered_lists, may_have_lettered_lists, restore_markers
from bankbook.markup.tree import BREAKS, Node, Tree
from bankbook.model import limits
from bankbook.text.list_markers import ListMarker
from bankbook.text.patterns import lazy_pattern
from bankbook.text.printable import one_line

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
)
_LEAF_BLOCKS = {"Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Rule"}
_BLOCKS = {*_LEAF_BLOCKS, "BlockQuote", "List", "Table", "FootnoteDefinition"}
_WITHOUT_LINKS = {"Link", "Image", "CodeBlock"}
# What counts towards the limit on nesting: these nodes, and these tags in raw HTML.
_NESTING_KINDS = {"BlockQuote", "List", "Table", "Emphasis", "Strong", "Strikethrough", "Image", "FootnoteDefinition"}
_NESTING_TAG = lazy_pattern(
    r"<(/?)([biusq]|em|strong|del|div|span|blockquote|details|table|[oud]l|su[bp]|code|kbd|small|section|figure)[\s>]",
    re.IGNORECASE,
)
_TABLE_RULE = lazy_pattern(r"^[ \t>]*+\|? *+:?-++:? *+(?:\| *+:?-++:? *+)++\|? *+$", re.MULTILINE)
_HEAD_WITHOUT_PIPE = lazy_pattern(r"\n[ \t>]*+[^|\s].*+\n[ \t>|:]*+-[- :]*+\|")
_COMMENT = lazy_pattern(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_STRIKING_TAG = lazy_pattern(r"<(?P<closes>/?)(?:del|s|strike)[\s>]", re.IGNORECASE)
_MARKUP = lazy_pattern(r"[*_`\[<~&\\]")
_INLINE_TAG = lazy_pattern(
    r"<(?:(?P<break>br)|!--|/?(?:[abiusp]|em|strong|del|ins|code|kbd|mark|span|div|small|su[bp]|font|img)\b)",
    re.IGNORECASE,
)


def parse(markdown: str) -> Tree:
    """Parses a text. Raises TooComplexError past the limits on nesting and size."""
    check_tables(markdown)
    tree = _Builder(markdown).build()
    markers: dict[int, ListMarker] = {}
    if may_have_lettered_lists(markdown):
        markdown, markers = as_numbered_lists(tree)
    if markers:
        tree = _Builder(markdown).build()
    if "|" in markdown and _HEAD_WITHOUT_PIPE.search(markdown):
        mended = _with_tables_opened(tree)
        if mended != markdown:
            tree = _Builder(mended).build()
    if markers:
        restore_markers(tree, markers)
    return tree


def _with_tables_opened(tree: Tree) -> str:
    """The text with a | before the head of each table that was missed. Just below a paragraph, pyromark needs one."""
    lines = tree.source.decode().split("\n")
    for paragraph in (node for node in tree.root.walk() if node.kind in ("Paragraph", "TightParagraph")):
        for head, rule in pairwise(tree.lines_of(paragraph)[1:]):
            cells = lines[head].lstrip(" \t>")
            is_as_wide = cells.strip("| ").count("|") == lines[rule].strip("| \t>").count("|")
            if is_as_wide and _TABLE_RULE.fullmatch(lines[rule]) and not cells.startswith("|"):
                lines[head] = f"{lines[head].removesuffix(cells)}|{cells}"
                break
    return "\n".join(lines)


class _Builder:
    def __init__(self, markdown: str) -> None:
        self.markdown, self.source = markdown, markdown.encode()
        self.open = [Node("Root", None, 0, len(self.source))]  # the node being filled, after those around it
        self.nested: list[str] = []  # the kinds and tags that are open and count towards the limit
        self.with_addresses: set[int] = set()  # the depths of the open nodes whose text may hold one
        self.elements = 0.0

    def build(self) -> Tree:
        events: Any = _PARSER.events_with_range(self.markdown, merge_text=True)
        value: Any
        for event, place in events:
            if type(event) is str:
                kind, value = event, None
            else:
                kind, value = event.popitem()
            if kind == "End":
                self._finish(self.open.pop())
                continue
            node = Node(kind, value, place["start"], place["end"], [])
            self.open[-1].children.append(node)
            if kind == "Start":
                node.kind, node.value = (value, None) if type(value) is str else value.popitem()
                self._start(node)
            elif kind == "Text":
                if may_hold_an_address(value):
                    self.with_addresses.add(len(self.open) - 1)
            elif kind == "InlineHtml":
                self._count(0.5)  # an element has two tags
                self._follow_tags(node)
            elif kind == "Code":
                self._count(1)
        return Tree(self.open[0], self.source)

    def _start(self, node: Node) -> None:
        self.open.append(node)
        self._count(1)
        if node.kind in _NESTING_KINDS:
            self._nest(node.kind, node)

    def _finish(self, node: Node) -> None:
        if len(self.open) in self.with_addresses:
            self.with_addresses.remove(len(self.open))
            if _WITHOUT_LINKS.isdisjoint(one.kind for one in (*self.open, node)):
                before = len(node.children)
                node.children = with_links(node.children, self.source)
                self._count((len(node.children) - before) / 2)  # each link comes with the words after it
        if node.kind in _NESTING_KINDS:
            self._unnest(node.kind)
        elif node.kind == "Item":
            self._finish_item(node)
        elif node.kind == "HtmlBlock":
            node.value = "".join(line.value for line in node.children)
            node.children = []
            self._follow_tags(node)

    def _finish_item(self, item: Node) -> None:
        """Makes the item's value whether its box is ticked, and puts its loose words in a paragraph of their own."""
        holder = item.children[0] if item.children and item.children[0].kind == "Paragraph" else item
        if holder.children and holder.children[0].kind == "TaskListMarker":
            box = holder.children.pop(0)
            item.value = box.value
            if holder is not item:
                holder.start = max(holder.start, box.end)
        children = []
        for is_block, group in groupby(item.children, lambda child: child.kind in _BLOCKS):
            run = list(group)
            if is_block:
                children += run
                continue
            # A node's place leaves out the backslash that escapes its first character.
            start = run[0].start - 1 if self.source.startswith(b"\\", run[0].start - 1) else run[0].start
            children.append(Node("TightParagraph", None, start, run[-1].end, run))
        item.children = children

    def _count(self, elements: float) -> None:
        self.elements += elements
        if self.elements > limits.MARKDOWN_ELEMENTS:
            raise TooComplexError(0, TOO_MANY)

    def _follow_tags(self, html: Node) -> None:
        for closing, name in _NESTING_TAG.findall(without_comments(html.value)):
            if closing:
                self._unnest(name.lower())
            else:
                self._nest(name.lower(), html)

    def _nest(self, name: str, node: Node) -> None:
        self.nested.append(name)
        if len(self.nested) > limits.MARKDOWN_NESTING or len(self.open) > 3 * limits.MARKDOWN_NESTING:
            raise TooComplexError(self.source.count(b"\n", 0, node.start), TOO_DEEP)

    def _unnest(self, name: str) -> None:
        """Closes the innermost of that name, and any tag that was left open inside it."""
        if name in self.nested:
            while self.nested.pop() != name:
                pass


def plain(inline_markdown: str, *, keep_struck: bool = True, within: Tree | None = None) -> str:
    """The words of one line or paragraph, without their markup. Struck-out words, if kept, look like the rest.

    Only the document that it is `within` can tell a reference link from words in brackets.
    """
    text = " ".join(inline_markdown.split())[: limits.LINE_CHARACTERS]
    if not _MARKUP.search(text):
        return text
    labels = within.reference_labels if within and "[" in text else ()
    definitions = "".join(f"\n\n[{label}]: #" for label in labels if label in text)
    try:
        # Something goes first, so that "1. Title" isn't read as a list.
        return one_line(_words(parse(f". {text}{definitions}").root, keep_struck))[1:].strip()
    except TooComplexError:
        return text


def _words(node: Node, keep_struck: bool) -> str:
    if node.kind == "InlineHtml":
        tag = _INLINE_TAG.match(node.value)
        if tag:
            return " " if tag["break"] else ""
    if node.kind in ("Text", "Code", "InlineHtml"):  # `<service>` is an author's word, though it looks like a tag
        return str(node.value)
    if node.kind in BREAKS:
        return " "
    if node.kind == "Image":
        return ""
    children = node.children if keep_struck else _not_struck(node.children)
    return "".join(_words(child, keep_struck) for child in children)


def _not_struck(siblings: Iterable[Node]) -> Iterator[Node]:
    is_between_tags = False
    for node in siblings:
        tag = _STRIKING_TAG.match(node.value) if node.kind == "InlineHtml" else None
        if tag:
            is_between_tags = not tag["closes"]
        elif not is_between_tags and node.kind != "Strikethrough":
            yield node


def code_lines(tree: Tree) -> set[int]:
    """The lines, from 0, that belong to code blocks."""
    return {line for node in tree.root.walk() if node.kind == "CodeBlock" for line in tree.lines_of(node)}


def without_comments(text: str) -> str:
    """The text without its HTML comments."""
    return _COMMENT.sub("", text)


def comments_blanked(text: str) -> str:
    """The text without its HTML comments, but with their line ends, so that lines keep their numbers."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
