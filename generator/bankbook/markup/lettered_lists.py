"""Lists with letters or roman numerals, which Markdown lacks. They are nested by indentation, however uneven.

They are rewritten line for line as numbered lists, and their markers are put back once the text is parsed.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from bankbook.markup.complexity import TOO_MANY, TooComplexError
from bankbook.markup.tree import Node, Tree
from bankbook.model import limits
from bankbook.text.list_markers import DECIMAL, MARKER, ListMarker, read_marker
from bankbook.text.patterns import lazy_pattern

_LETTERED_LINE = lazy_pattern(r"\n[ \t>]*+(?:\(\w{1,7}\)|(?:[a-zA-Z]|[ivxlIVXL]{2,7})[.)])[ \t\xa0]")
_ITEM = lazy_pattern(rf"(?P<marker>{MARKER}|[-+*])(?P<gap> +)(?P<words>\S.*)")
_QUOTE = lazy_pattern(r" {0,3}> ?")
_LEADS_IN = lazy_pattern(r"(?:^#.*|[:.;：]|\*\*|__|<br ?/?>|\])\s*$")
_ENDS_A_PARAGRAPH = lazy_pattern(r"#{1,6} |```|~~~|<!--|>|(?:[-*_] *){3,}$")
_FENCE = lazy_pattern(r"`{3,}+(?!.*`)|~{3,}")
_CODE_INDENT = 4
_LEAST_NESTING = 2
_LOOK_AHEAD = 200  # lines


def may_have_lettered_lists(markdown: str) -> bool:
    """A quick test that spares most text the rest."""
    return bool(_LETTERED_LINE.search(f"\n{markdown}"))


def as_numbered_lists(tree: Tree) -> tuple[str, dict[int, ListMarker]]:
    """The text with numbers for letters, and the marker of each item that had one, by its line."""
    verbatim: set[int] = set()
    for node in tree.root.walk():
        if node.kind == "HtmlBlock" or (node.kind == "CodeBlock" and node.value != "Indented"):
            verbatim.update(tree.lines_of(node)[1:])
    markers: dict[int, ListMarker] = {}
    lines = _rewritten(tree.source.decode().split("\n"), 0, verbatim, markers)
    return "\n".join(lines), markers


def restore_markers(tree: Tree, markers: Mapping[int, ListMarker]) -> None:
    """Gives each lettered list its first marker as its value. A list is cut in two wherever its markers jump."""
    for parent in list(tree.root.walk()):
        if any(child.kind == "List" for child in parent.children):
            parent.children = [part for child in parent.children for part in _parts(child, tree, markers)]


def _parts(node: Node, tree: Tree, markers: Mapping[int, ListMarker]) -> Iterator[Node]:
    if node.kind != "List" or not any(tree.line_of(item) in markers for item in node.children):
        yield node
        return
    parts: list[Node] = []
    expected = None
    for item in node.children:
        marker = markers.get(tree.line_of(item), expected)
        if not parts or marker != expected:
            parts.append(replace(node, value=marker or node.value, start=item.start, children=[]))
        parts[-1].children.append(item)
        parts[-1].end = item.end
        expected = marker and marker._replace(number=marker.number + 1)
    yield from parts


def _rewritten(lines: list[str], first: int, verbatim: Collection[int], markers: dict[int, ListMarker]) -> list[str]:
    """Rewrites lines that start at line `first`. A quotation has lists of its own."""
    written = _Rewriter(lines, first, verbatim, markers).run()
    for is_quoted, group in groupby(range(len(lines)), lambda at: lines[at].startswith(">")):
        places = list(group)
        inner = [_QUOTE.sub("", lines[at], count=1) for at in places] if is_quoted else []
        if first + places[0] not in verbatim and may_have_lettered_lists("\n".join(inner)):
            changed = _rewritten(inner, first + places[0], verbatim, markers)
            for at, old, new in zip(places, inner, changed, strict=True):
                written[at] = lines[at] if old == new else f"> {new}"
    return written


@dataclass
class _Item:
    """An item that is still open."""

    indent: int  # as written
    content: int  # the column of its words, as written
    new_content: int
    written: str
    marker: ListMarker | None  # None for a bullet
    is_counted: bool = False  # whether its list repeats the first marker, and leaves the counting to us


class _Rewriter:
    """Follows the lists of a text. Only a run of lists that has a lettered item is changed."""

    def __init__(self, lines: list[str], first: int, verbatim: Collection[int], markers: dict[int, ListMarker]) -> None:
        self.lines, self.first, self.verbatim, self.markers = lines, first, verbatim, markers
        self.result = list(lines)
        self.open: list[_Item] = []
        self.changes: dict[int, str] = {}  # in this run of lists, by place
        self.found: dict[int, ListMarker] = {}  # likewise
        self.has_letters = False
        self.shift = 0  # of the last line, which the rest of a block of code follows
        self.fence = ""  # of code in an item, which the first parse took for indented code
        self.latest: dict[str, ListMarker] = {}  # by style, since a list may go on after a table

    def run(self) -> list[str]:
        for at, line in enumerate(self.lines):
            indent, text = _indent_and_text(line)
            if not text:
                continue
            if self.fence and indent < self.open[-1].indent + _LEAST_NESTING:
                self.fence = ""
            if self.fence or self.first + at in self.verbatim:
                self.fence = "" if text.startswith(self.fence) else self.fence
                if self.open and self.shift:
                    self.changes[at] = " " * (indent + self.shift) + text
            elif not self._add_item(at, indent, text):
                self._add_text(at, indent, text)
            if len(self.found) + len(self.markers) > limits.MARKDOWN_ELEMENTS:
                raise TooComplexError(0, TOO_MANY)
        self._end_run()
        return self.result

    def _add_text(self, at: int, indent: int, text: str) -> None:
        if self._is_after_blank(at) or _ENDS_A_PARAGRAPH.match(text):
            while self.open and indent < self.open[-1].indent + _LEAST_NESTING:
                self.open.pop()
        if not self.open:
            self._end_run()
            return
        further = indent - self.open[-1].content
        new_indent = self.open[-1].new_content + (further if further >= _CODE_INDENT else 0)
        self.shift = new_indent - indent
        fence = _FENCE.match(text)
        self.fence = fence[0] if fence and further < _CODE_INDENT else ""
        self.changes[at] = " " * new_indent + text

    def _add_item(self, at: int, indent: int, text: str) -> bool:
        found = _ITEM.fullmatch(text)
        if not found or _ENDS_A_PARAGRAPH.match(text):
            return False
        written = found["marker"]
        above = [item for item in self.open if item.indent < indent + _LEAST_NESTING]
        sibling, marker = _sibling_and_marker(written, [item for item in above if _is_level(item.indent, indent)])
        is_native = not written[0].isalpha() and written[0] != "("
        if is_native and not self._may_be_native_item(at, indent, marker, above):
            return False
        if not is_native and not (marker and self._is_lettered_item(at, indent, marker, sibling)):
            return False
        if sibling:
            del above[next(place for place, item in enumerate(above) if item is sibling) :]
        elif not (marker.number == 1 if marker else self._last_words(at).endswith(":")):
            # Only a list's first item may hang under one at its own indent.
            above = [item for item in above if not _is_level(item.indent, indent)]
        is_counted = bool(sibling and marker and (sibling.is_counted or written == sibling.written == marker.style))
        if is_counted and sibling and sibling.marker:
            marker = sibling.marker._replace(number=sibling.marker.number + 1)
        opening = " " * (above[-1].new_content if above else 0) + (f"{DECIMAL} " if marker else f"{written} ")
        self.open = [*above, _Item(indent, indent + found.end("gap"), len(opening), written, marker, is_counted)]
        self.changes[at] = opening + found["words"]
        self.shift = len(opening) - self.open[-1].content
        self.has_letters |= not is_native
        if marker:
            self.found[self.first + at] = self.latest[marker.style] = marker
        return True

    def _may_be_native_item(self, at: int, indent: int, marker: ListMarker | None, above: list[_Item]) -> bool:
        """Whether a bullet or a number opens an item, rather than code or the rest of a sentence such as "2024. It"."""
        if not self.open:
            return indent < _CODE_INDENT and (self._is_after_blank(at) or marker is None or marker.number == 1)
        if self._is_after_blank(at):
            return self.has_letters or indent < (above[-1].content if above else 0) + _CODE_INDENT
        is_in_a_list = any(_is_level(item.indent, indent) and item.marker for item in above)
        return marker is None or marker.number == 1 or is_in_a_list

    def _is_lettered_item(self, at: int, indent: int, marker: ListMarker, sibling: _Item | None) -> bool:
        """Whether a line opens an item, rather than a name such as "A. Smith", code or a wrapped sentence."""
        if sibling and sibling.marker:
            goes_on = marker.number == sibling.marker.number + 1 or str(marker) == sibling.written == marker.style
            if goes_on or not marker.style[0].isupper():
                return True
        before = self.lines[at - 1].strip() if at else ""
        if before and not (_LEADS_IN.search(before) or (at - 1 in self.changes and _ITEM.fullmatch(before))):
            return False
        is_as_code = not self.open and indent >= _CODE_INDENT
        if is_as_code and _indent_and_text(self._last_words(at))[0] >= _CODE_INDENT:
            return False
        next_marker = self._next_marker(at, indent)
        if next_marker == str(marker._replace(number=marker.number + 1)):
            return True
        if self.latest.get(marker.style) == marker._replace(number=marker.number - 1):
            return True
        is_an_initial = marker.style in ("A.", "I.") and not self.open
        return marker.number == 1 and not is_an_initial and (not is_as_code or next_marker == marker.style)

    def _last_words(self, at: int) -> str:
        """The nearest line above that is not blank."""
        earlier = (line for line in reversed(self.lines[max(at - _LOOK_AHEAD, 0) : at]) if line.strip())
        return next(earlier, "").rstrip()

    def _next_marker(self, at: int, indent: int) -> str:
        """The marker of the next item at this indent, unless other text comes first."""
        for place in range(at + 1, min(at + _LOOK_AHEAD, len(self.lines))):
            other, text = _indent_and_text(self.lines[place])
            found = _ITEM.fullmatch(text)
            if found and _is_level(other, indent):
                return found["marker"]
            if text and other < indent + _LEAST_NESTING and self._is_after_blank(place):
                break
        return ""

    def _is_after_blank(self, at: int) -> bool:
        return at == 0 or not self.lines[at - 1].strip()

    def _end_run(self) -> None:
        if self.has_letters:
            self.markers.update(self.found)
            for at, line in self.changes.items():
                self.result[at] = line
        self.changes, self.found, self.has_letters = {}, {}, False


def _sibling_and_marker(written: str, level: list[_Item]) -> tuple[_Item | None, ListMarker | None]:
    """The open item at the same indent whose list a marker belongs to, and how the marker then reads."""
    for item in reversed(level):
        marker = read_marker(written, item.marker)
        if (marker and marker.style) == (item.marker and item.marker.style):
            return item, marker
    return None, read_marker(written)


def _is_level(indent: int, other: int) -> bool:
    return abs(indent - other) < _LEAST_NESTING


def _indent_and_text(line: str) -> tuple[int, str]:
    text = line.lstrip(" \t")
    indent = len(line[: len(line) - len(text)].expandtabs(_CODE_INDENT))
    return indent, re.sub(r"^(\S{2,9})[\t\xa0]+", r"\1 ", text) if text.strip() else ""
