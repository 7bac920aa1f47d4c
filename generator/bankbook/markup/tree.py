"""Parsed Markdown: nodes that know where in the text they came from."""

import re
from bisect import bisect, bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

BREAKS = ("SoftBreak", "HardBreak")
_ALERT = re.compile(r"\[!(note|tip|important|warning|caution)\][ \t]*", re.IGNORECASE)
_CONTAINER_MARKS = re.compile(r"\n[ \t>]+")


@dataclass(slots=True)
class Node:
    """One block or piece of inline text. Its kinds and values are those of pyromark's events."""

    kind: str  # such as Paragraph, Link or Text
    value: Any  # such as a link's address and title, or a text's words
    start: int  # in bytes
    end: int
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the text."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass
class Tree:
    """The nodes of a text, with the text's bytes."""

    root: Node
    source: bytes

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self.source.split(b"\n")))

    @cached_property
    def reference_labels(self) -> frozenset[str]:
        """The labels of its reference links and pictures, as `ref` is in `[text][ref]`."""
        links = (node.value for node in self.root.walk() if node.kind in ("Link", "Image"))
        return frozenset(" ".join(link["id"].split()) for link in links if link.get("id"))

    def line_of(self, node: Node) -> int:
        """The line, from 0, on which a node starts."""
        return bisect(self._line_ends, node.start)

    def lines_of(self, node: Node) -> range:
        """The lines, from 0, that a node covers."""
        first = bisect(self._line_ends, node.start)
        last = bisect(self._line_ends, node.end - 1, first)
        return range(first, last + 1)

    def written(self, node: Node) -> str:
        """A node's own Markdown, without the indents and marks of the lists and quotes around it."""
        text = self.source[node.start : node.end].decode().strip()
        return _CONTAINER_MARKS.sub("\n", text).strip() if "\n" in text else text

    def alert_in(self, quote: Node) -> re.Match[str] | None:
        """The marker, such as [!NOTE], that makes a quote one of GitHub's alerts."""
        opening = quote.children[0] if quote.kind == "BlockQuote" and quote.children else None
        if not opening or opening.kind != "Paragraph" or not self.source.startswith(b"[!", opening.start):
            return None
        if not opening.children or opening.children[0].kind != "Text":
            return None
        return _ALERT.match(opening.children[0].value)

    def partition(self, lines: Collection[int]) -> tuple["Tree", "Tree"]:
        """Two trees: one with only these lines, and one with all the others. A block that has nothing left goes."""
        ordered = sorted(lines)
        chosen = self._part(self.root.children, ordered, is_chosen=True)
        others = self._part(self.root.children, ordered, is_chosen=False)
        return self._with_blocks(chosen), self._with_blocks(others)

    def _with_blocks(self, blocks: list[Node]) -> "Tree":
        tree = Tree(replace(self.root, children=blocks), self.source)
        tree._line_ends = self._line_ends
        return tree

    def _part(self, nodes: list[Node], chosen: list[int], *, is_chosen: bool) -> list[Node]:
        """The nodes, cut down to the lines that are in the sorted list `chosen`, or to those that are not."""

        def count_kept(lines: range) -> int:
            count = bisect_left(chosen, lines.stop) - bisect_left(chosen, lines.start)
            return count if is_chosen else len(lines) - count

        kept = []
        for node in nodes:
            lines = self.lines_of(node)
            count = count_kept(lines)
            if count == 0:
                continue
            if count == len(lines):
                kept.append(node)
            elif node.kind == "HtmlBlock":
                numbered = enumerate(node.value.split("\n"), lines.start)
                texts = [text for line, text in numbered if count_kept(range(line, line + 1))]
                kept.append(replace(node, value="\n".join(texts)))
            elif node.children:
                children = self._part(node.children, chosen, is_chosen=is_chosen)
                while len(children) > 1 and children[-1].kind in BREAKS:
                    children.pop()
                if children:
                    kept.append(replace(node, children=children))
            elif count_kept(lines[:1]):
                kept.append(node)
        return kept
