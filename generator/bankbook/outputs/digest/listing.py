"""A list as passages that each make sense alone, since Copilot retrieves one passage and not its neighbours."""

from collections.abc import Iterator, Mapping, Sequence

from bankbook.model.body import Block, BlockKind, text_block
from bankbook.outputs.digest.entries import ENTRY_LEVEL
from bankbook.outputs.digest.fragments import Fragment, fragment_of
from bankbook.outputs.digest.packing import PASSAGE_CHARACTERS, ROOM, Piece, capped, half_of, key_of, length_of, size_of

_IN_PASSAGES = text_block(
    BlockKind.PARAGRAPH, "This passage holds only some of the list. The rest is in others with the same heading."
)


def list_pieces(key: str, heading: str, lead: Sequence[Block], lines: Mapping[str, str]) -> Iterator[Piece[Fragment]]:
    """Writes a list, each of whose passages repeats the heading and the lead.

    `key` decides its part. `lines` are in order, by the ids of their Records.
    """
    head = [capped(block) for block in (text_block(BlockKind.HEADING, heading, ENTRY_LEVEL), *lead)]
    bullets = {record_id: capped(text_block(BlockKind.BULLET, line)) for record_id, line in lines.items()}
    whole = [*head, *bullets.values()]
    size = size_of(whole)
    if size <= PASSAGE_CHARACTERS or len(bullets) <= 1:
        yield Piece(key, whole, size)
    else:
        yield from _pieces(key, [*head, fragment_of(_IN_PASSAGES)], bullets, "")


def _pieces(key: str, head: list[Fragment], bullets: Mapping[str, Fragment], bits: str) -> Iterator[Piece[Fragment]]:
    """Halves by id a list that is too long for a part. Cut in order, a new line would move all the later ones."""
    blocks = _passages(head, list(bullets.values()))
    size = size_of(blocks)
    if size > ROOM and len(bullets) > 1:
        for bit in (0, 1):
            half = {one: bullet for one, bullet in bullets.items() if half_of(key_of(one), len(bits)) == bit}
            yield from _pieces(key, head, half, f"{bits}{bit}")
    elif bullets:
        yield Piece(key_of(key + bits) if bits else key, blocks, size)


def _passages(head: list[Fragment], bullets: list[Fragment]) -> list[Fragment]:
    blocks: list[Fragment] = []
    head_size = size_of(head)
    room = 0
    for bullet in bullets:
        length = length_of(bullet)
        if length > room:
            blocks += head
            room = PASSAGE_CHARACTERS - head_size
        blocks.append(bullet)
        room -= length
    return blocks
