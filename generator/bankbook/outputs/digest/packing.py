"""Packs blocks into parts of bounded size, in such a way that one edit moves little else."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from bankbook.model.body import Block, BlockKind, text_block
from bankbook.model.edition import Edition
from bankbook.outputs.digest.entries import ENTRY_LEVEL, as_bullet, as_heading, as_paragraph
from bankbook.outputs.digest.plain import gap_between, line_of
from bankbook.outputs.digest.word import IdTarget, paragraph_of
from bankbook.text.words import shorten

PART_CHARACTERS = 36_000
ROOM = PART_CHARACTERS - 1_000  # the rest is for the part's own heading
PASSAGE_CHARACTERS = 2_500
_LONGEST_LINE = 1_500

Content = TypeVar("Content")  # a Fragment, or a function that reads one back
_IN_PASSAGES = as_paragraph("This passage holds only some of the list. The rest is in others with the same heading.")


class Fragment(NamedTuple):
    """One block or a run of them, formatted once as plain text and as Word's XML, for any file of the Digest."""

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


class Part(NamedTuple, Generic[Content]):
    """One file of the divided Digest; `name` has no extension."""

    name: str
    subject: str
    heading: Block
    content: list[Content]


class Piece(NamedTuple, Generic[Content]):
    """What must stay together in one part. Its key, from `key_of`, decides which part that is."""

    key: str
    content: list[Content]
    size: int


def key_of(name: str) -> str:
    """The hash by which something of this name is placed."""
    return hashlib.sha256(name.encode()).hexdigest()


def half_of(key: str, depth: int) -> int:
    """The half, 0 or 1, that a key falls in once its group has been halved `depth` times."""
    return int(key, 16) >> depth & 1


def size_of(fragments: Iterable[Fragment]) -> int:
    """The room that formatted blocks take up in a part."""
    return sum(map(length_of, fragments))


def length_of(fragment: Fragment) -> int:
    """A formatted block's length with the blank line after it, in UTF-16 units, as Word and SharePoint count."""
    return 2 + _units(fragment.text)


def _units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def capped(block: Block) -> Fragment:
    """Formats a line of our own, such as a list of owners, and shortens it if it would crowd out the rest."""
    text = block.text
    if _units(text) <= _LONGEST_LINE:
        return fragment_of(block)
    kept = shorten(text, _LONGEST_LINE if _units(text) == len(text) else _LONGEST_LINE // 2)
    return fragment_of(text_block(block.kind, f"{kept} (the rest is in the portal)", block.level))


def fit_in_one(pieces: Iterable[Piece[Content]]) -> bool:
    """Whether one part has room for all the pieces."""
    return sum(piece.size for piece in pieces) <= ROOM


def part_of(name: str, subject: str, pieces: Iterable[Piece[Content]], edition: Edition) -> Part[Content]:
    """Puts pieces under a part's heading."""
    heading = as_heading(f"{shorten(edition.site.name, 100)}: {subject}", 1)
    return Part(name, subject, heading, [one for piece in pieces for one in piece.content])


def packed(
    name: str, subject: str, pieces: Sequence[Piece[Content]], edition: Edition, bits: str = ""
) -> Iterator[Part[Content]]:
    """Gives one part, or halves the pieces by their keys until they fit, so that adding one moves few others."""
    if len(pieces) > 1 and not fit_in_one(pieces):
        for bit in (0, 1):
            half = [piece for piece in pieces if half_of(piece.key, len(bits)) == bit]
            yield from packed(name, subject, half, edition, f"{bits}{bit}")
    elif pieces:
        yield part_of(f"{name}--{bits}" if bits else name, subject, pieces, edition)


def list_pieces(key: str, heading: str, lead: Sequence[Block], lines: Mapping[str, str]) -> Iterator[Piece[Fragment]]:
    """Writes a list, each of whose passages repeats the heading and the lead, since Copilot retrieves it alone.

    `key` decides its part. `lines` are in order, by the ids of their Records.
    """
    head = [capped(block) for block in (as_heading(heading, ENTRY_LEVEL), *lead)]
    bullets = {record_id: capped(as_bullet(line)) for record_id, line in lines.items()}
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
