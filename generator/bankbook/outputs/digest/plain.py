"""Blocks as plain text, never hard-wrapped."""

from collections.abc import Iterable

from bankbook.model.body import Block, BlockKind
from bankbook.outputs.digest.entries import ENTRY_LEVEL
from bankbook.text.comparison import is_comparison, marked

_TIGHT = (BlockKind.FACT, BlockKind.BULLET, BlockKind.NUMBERED)
_RULE = "─" * 60


def to_text(blocks: Iterable[Block]) -> str:
    """Joins blocks into plain text, with blank lines between paragraphs."""
    pieces = []
    before = None
    for block in blocks:
        if before:
            is_tight = block.kind in _TIGHT and (before.kind in _TIGHT or before.kind is BlockKind.HEADING)
            pieces.append("\n" if is_tight else "\n\n")
        pieces.append(line_of(block))
        before = block
    return "".join(pieces) + "\n"


def line_of(block: Block) -> str:
    """Gives one block as plain text, with its bullet, number or indent."""
    text = "".join([words if not href or href.endswith(words) else f"{words} ({href})" for words, href in block.spans])
    if is_comparison(block):
        text = marked(block)
    if block.kind is BlockKind.PARAGRAPH:
        return text
    match block.kind:
        case BlockKind.HEADING if block.level == 1:
            return f"\n{text}"
        case BlockKind.HEADING if block.level == ENTRY_LEVEL:
            return f"{_RULE}\n{text}"
        case BlockKind.BULLET:
            return f"{'  ' * block.level}- {text}"
        case BlockKind.NUMBERED:
            return f"{'  ' * block.level}{block.number}. {text}"
        case BlockKind.CODE:
            return "\n".join(f"    {line}".rstrip() for line in text.split("\n"))
    return text
