"""Blocks formatted once, as plain text and as Word's XML, and then put into any file of the Digest."""

from collections.abc import Sequence
from typing import NamedTuple

from bankbook.model.body import Block, BlockKind
from bankbook.outputs.digest.plain import gap_between, line_of
from bankbook.outputs.digest.word import IdTarget, paragraph_of


class Fragment(NamedTuple):
    """One block, or a run of them."""

    text: str
    xml: str
    id_targets: Sequence[IdTarget]
    # The kinds of its first and last blocks, which decide the gaps to its neighbours in the text.
    first: BlockKind
    last: BlockKind


def fragment_of(block: Block) -> Fragment:
    """Formats one block."""
    xml, id_targets = paragraph_of(block)
    return Fragment(line_of(block), xml, id_targets, block.kind, block.kind)


def joined(fragments: Sequence[Fragment]) -> Fragment:
    """Makes one Fragment of several."""
    texts: list[str] = []
    xmls = []
    all_targets: list[IdTarget] = []
    before = None
    for text, xml, id_targets, first, last in fragments:
        if before:
            texts.append(gap_between(before, first))
        texts.append(text)
        xmls.append(xml)
        all_targets += id_targets
        before = last
    return Fragment("".join(texts), "".join(xmls), all_targets, fragments[0].first, fragments[-1].last)
