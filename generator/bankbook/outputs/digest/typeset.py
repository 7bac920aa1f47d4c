"""Blocks that are written out already, as plain text and as Word's XML, ready to be put into any file of the Digest."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from bankbook.model.body import Block, BlockKind
from bankbook.outputs.digest.plain import gap_between, line_of
from bankbook.outputs.digest.word import Paragraphs, paragraph_of


class Typeset(NamedTuple):
    """One block, or a run of them."""

    text: str
    word: Paragraphs
    # The kinds of its first and last blocks, which decide the gaps to its neighbours in the text.
    first: BlockKind
    last: BlockKind


def typeset(block: Block) -> Typeset:
    """Writes out one block."""
    return Typeset(line_of(block), paragraph_of(block), block.kind, block.kind)


def joined(runs: Sequence[Typeset]) -> Typeset:
    """Makes one run of several."""
    texts = [runs[0].text]
    for before, run in pairwise(runs):
        texts += (gap_between(before.last, run.first), run.text)
    word = Paragraphs("".join([run.word.xml for run in runs]), [one for run in runs for one in run.word.needs])
    return Typeset("".join(texts), word, runs[0].first, runs[-1].last)


def typeset_sharing(lists: Iterable[Sequence[Block]]) -> list[Typeset]:
    """Writes out each list of blocks as a run. A block that is in several lists is written only once."""
    kept = list(lists)  # so that no block's id is given to another
    blocks = {id(block): block for one in kept for block in one}
    written = dict(zip(blocks, map(typeset, blocks.values()), strict=True))
    return [joined([written[id(block)] for block in one]) for one in kept]
