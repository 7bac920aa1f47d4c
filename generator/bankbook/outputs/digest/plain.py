"""Blocks as plain text, never hard-wrapped."""

from collections.abc import Iterable

from bankbook.model.body import BULLETED, LIST_ITEMS, Block, BlockKind, Span
from bankbook.outputs.digest.entries import ENTRY_LEVEL
from bankbook.text.comparison import is_comparison, marked
from bankbook.text.list_markers import ListMarker

_TIGHT = LIST_ITEMS | {BlockKind.FACT}
_TIGHT_BELOW = _TIGHT | {BlockKind.HEADING}
_AS_THEY_ARE = frozenset((BlockKind.PARAGRAPH, BlockKind.FACT))
_ABOVE_HEADINGS = {1: "\n", ENTRY_LEVEL: "─" * 20 + "\n"}  # by level


def to_text(blocks: Iterable[Block]) -> str:
    """Joins blocks into plain text, with blank lines between paragraphs."""
    pieces = []
    before = None
    for block in blocks:
        if before:
            pieces.append(gap_between(before.kind, block.kind))
        pieces.append(line_of(block))
        before = block
    return "".join(pieces) + "\n"


def gap_between(before: BlockKind, after: BlockKind) -> str:
    """Gives the line breaks between two blocks. Lists and facts have no blank lines."""
    return "\n" if after in _TIGHT and before in _TIGHT_BELOW else "\n\n"


def line_of(block: Block) -> str:
    """Gives one block as plain text, with its bullet, number or indent."""
    text = _words_of(block)
    if block.kind in _AS_THEY_ARE:
        return text
    if block.kind in BULLETED:
        return f"{'  ' * block.level}- {text}"
    if block.kind is BlockKind.HEADING:
        return _ABOVE_HEADINGS.get(block.level, "") + text
    if block.kind is BlockKind.NUMBERED:
        return f"{'  ' * block.level}{ListMarker(block.style, block.number)} {text}"
    return "\n".join([f"    {line}".rstrip() for line in text.split("\n")])


def _words_of(block: Block) -> str:
    spans = block.spans
    if len(spans) == 1 and type(spans[0]) is Span and not spans[0].href:  # as most blocks are
        return spans[0].text
    if is_comparison(block):
        return marked(block)
    return "".join([words if not href or href.endswith(words) else f"{words} ({href})" for words, href in block.spans])
