"""The Digest in parts for Copilot, which retrieves single passages from files of modest size.

A part's name and content depend only on the Records of its subject, so one edit changes few files.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bankbook.model.body import Block, BlockKind, Span, text_block
from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.record import RecordType
from bankbook.model.scope import ORG_WIDE, exceptions_in_force, scope_label
from bankbook.outputs.digest.entries import ENTRY_LEVEL, Entry, dates_of, fact, link_to, title_of
from bankbook.outputs.digest.plain import line_of
from bankbook.text.words import address_slug, shorten

PART_CHARACTERS = 36_000
_ROOM = PART_CHARACTERS - 1_000  # for the part's own heading
_PASSAGE_CHARACTERS = 2_500
_LONGEST_FACT = 1_500


class Part(NamedTuple):
    """One file of the divided Digest; `name` has no extension."""

    name: str
    subject: str
    blocks: list[Block]


class _Piece(NamedTuple):
    """Blocks that must stay together in one part."""

    key: str
    type: RecordType | None
    blocks: list[Block]
    size: int


def parts(edition: Edition, entries: Sequence[Entry]) -> list[Part]:
    """Divides the entries into parts by Facet, after the parts that list the Consumer repos."""
    found = list(_consumer_parts(edition))
    for facet, same in grouped(entries, lambda one: [min(one.record.applies_to, default=ORG_WIDE)]).items():
        name = address_slug(facet)
        subject = "org-wide Records" if facet == ORG_WIDE else f"Records for {shorten(facet, 100)}"
        whole = []
        for one in same:
            pieces = list(_pieces(one, edition))
            if len(pieces) == 1:
                whole += pieces
                continue
            for number, piece in enumerate(pieces, 1):
                found.append(_part(f"{name}--{piece.key[:10]}-{number}", subject, [piece], edition))
        found += _divided(name, subject, whole, edition)
    return found


def _size(blocks: Iterable[Block]) -> int:
    return sum(map(_length, blocks))


def _length(block: Block) -> int:
    """A block's length with the blank line after it, in UTF-16 units, as Word and SharePoint count."""
    line = line_of(block)
    return 2 + (len(line) if line.isascii() else len(line.encode("utf-16-le")) // 2)


def _key(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()


def _part(name: str, subject: str, pieces: list[_Piece], edition: Edition) -> Part:
    heading = text_block(BlockKind.HEADING, f"{shorten(edition.site.name, 100)}: {subject}", 1)
    return Part(name, subject, [heading, *(block for piece in pieces for block in piece.blocks)])


def _divided(
    name: str, subject: str, pieces: list[_Piece], edition: Edition, bits: str | None = None
) -> Iterator[Part]:
    """Divides a large subject by type and then in halves by a hash, so adding a Record moves few others."""
    if sum(piece.size for piece in pieces) <= _ROOM or len(pieces) == 1:
        if pieces:
            yield _part(f"{name}--{bits}" if bits else name, subject, pieces, edition)
    elif bits is None:
        for record_type in RecordType:
            same = [piece for piece in pieces if piece.type is record_type]
            yield from _divided(
                f"{name}--{record_type.slug}", subject.replace("Records", record_type.plural, 1), same, edition, ""
            )
    else:
        for bit in (0, 1):
            half = [piece for piece in pieces if int(piece.key, 16) >> len(bits) & 1 == bit]
            yield from _divided(name, subject, half, edition, f"{bits}{bit}")


def _pieces(entry: Entry, edition: Edition) -> Iterator[_Piece]:
    """Cuts an entry that is too long for one part into pieces, each of which repeats the entry's head."""
    record = entry.record
    head = [_cut(block) for block in entry.head]
    body = entry.body
    if _size(entry.exceptions) <= _ROOM // 2:
        head += entry.exceptions
    else:
        head, body = [*head, entry.exceptions[0]], [*entry.exceptions[1:], *body]
    reminder = _reminder(entry, edition)
    blocks, size = list(head), _size(head)
    since_named, reminder_size = 0, _size(reminder)
    for block in (short for long in body for short in _shortened(long)):
        length = _length(block)
        if size + reminder_size + length > _ROOM:
            yield _Piece(_key(record.id), record.type, blocks, size)
            blocks = [text_block(BlockKind.HEADING, f"{title_of(record)} (continued)", ENTRY_LEVEL), *head[1:]]
            size, since_named = _size(blocks), 0
        elif since_named + length > _PASSAGE_CHARACTERS and since_named and blocks[-1].kind is not BlockKind.HEADING:
            blocks += reminder
            size, since_named = size + reminder_size, 0
        blocks.append(block)
        size, since_named = size + length, since_named + length
    yield _Piece(_key(record.id), record.type, blocks, size)


def _reminder(entry: Entry, edition: Edition) -> list[Block]:
    record = entry.record
    words = f"{title_of(record)} ({record.type} {record.id}); applies to {scope_label(record)}; {dates_of(record)}"
    granted = exceptions_in_force(edition.catalog, record, edition.day)
    lines = [text_block(BlockKind.PARAGRAPH, f"Continued: {words}"), link_to(record, edition)]
    if granted:
        lines.append(fact("Exceptions", "; ".join(f"{one.id} for {scope_label(one)}" for one in granted)))
    return [_cut(line) for line in lines]


def _cut(block: Block) -> Block:
    if len(block.text) <= _LONGEST_FACT:
        return block
    return text_block(
        block.kind, f"{shorten(block.text, _LONGEST_FACT)} (the rest is on the Record's page)", block.level
    )


def _shortened(block: Block) -> Iterator[Block]:
    if sum([len(words) + len(href) for words, href in block.spans]) <= _PASSAGE_CHARACTERS:
        yield block
        return
    text = line_of(block._replace(kind=BlockKind.PARAGRAPH))
    start = 0
    while start < len(text):
        limit = start + _PASSAGE_CHARACTERS
        breaks = (text.rfind(mark, start + _PASSAGE_CHARACTERS // 2, limit) + len(mark) for mark in ("\n", ". ", " "))
        end = len(text) if limit >= len(text) else next((place for place in breaks if place > start + 2), limit)
        kind = block.kind if block.kind is BlockKind.CODE or not start else BlockKind.PARAGRAPH
        yield block._replace(kind=kind, spans=(Span(text[start:end].rstrip()),))
        start = end


def _consumer_parts(edition: Edition) -> Iterator[Part]:
    statement = "A repo is bound by the org-wide Records, and by each Record that applies to one of the repo's Facets."
    lines = {
        repo: _cut(text_block(BlockKind.BULLET, f"The repo {repo} has these Facets: {', '.join(facets) or 'none'}."))
        for repo, facets in edition.catalog.consumers.items()
    } or {"": text_block(BlockKind.PARAGRAPH, "No Consumer repos are listed.")}
    pieces = [_Piece(_key(repo), None, [line], _length(line)) for repo, line in lines.items()]
    for part in _divided("consumer-repos", "Consumer repos and their Facets", pieces, edition, ""):
        yield part._replace(blocks=[part.blocks[0], text_block(BlockKind.PARAGRAPH, statement), *part.blocks[1:]])
