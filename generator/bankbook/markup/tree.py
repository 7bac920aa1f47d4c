"""Parsed Markdown: nodes that know where in the text they came from."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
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

    def line_of(self, node: Node) -> int:
        """The line, from 0, on which a node starts."""
        return bisect(self._line_ends, node.start)

    def lines_of(self, node: Node) -> range:
        """The lines, from 0, that a node covers."""
        return range(self.line_of(node), bisect(self._line_ends, max(node.start, node.end - 1)) + 1)

    def written(self, node: Node) -> str:
        """A node's own Markdown, without the indents and marks of the lists and quotes around it."""
        return _CONTAINER_MARKS.sub("\n", self.source[node.start : node.end].decode()).strip()

    def alert_in(self, quote: Node) -> re.Match[str] | None:
        """The marker, such as [!NOTE], that makes a quote one of GitHub's alerts."""
        opening = quote.children[0] if quote.kind == "BlockQuote" and quote.children else None
        if not opening or opening.kind != "Paragraph" or not self.source.startswith(b"[!", opening.start):
            return None
        return next((_ALERT.match(first.value) for first in opening.children[:1] if first.kind == "Text"), None)

    def keeping(self, is_kept: Callable[[int], bool]) -> "Tree":
        """A copy with only some of its lines. A block that has nothing left goes too."""
        return Tree(replace(self.root, children=self._kept(self.root.children, is_kept)), self.source)

    def _kept(self, nodes: list[Node], is_kept: Callable[[int], bool]) -> list[Node]:
        kept = []
        for node in nodes:
            lines = self.lines_of(node)
            if all(map(is_kept, lines)):
                kept.append(node)
            elif node.kind == "HtmlBlock":
                texts = (text for line, text in enumerate(node.value.split("\n"), lines.start) if is_kept(line))
                kept.append(replace(node, value="\n".join(texts)))
            elif children := self._kept(node.children, is_kept):
                while children[1:] and children[-1].kind in BREAKS:
                    children.pop()
                kept.append(replace(node, children=children))
            elif not node.children and is_kept(lines.start):
                kept.append(node)
        return kept
