"""The Digest in parts for Copilot, which retrieves single passages from files of modest size.

A part's name and content depend only on the Records of its subject and those that they name, so one edit changes few
files.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bankbook.model.body import Block, BlockKind, Span, text_block
from bankbook.model.catalog import grouped
from bankbook.model.edition import WITHHELD_WORDS, Edition
from bankbook.model.record import Record, RecordType, alias_key
from bankbook.model.scope import ORG_WIDE, exceptions_in_force, scope_label
from bankbook.model.standing import Standing, standing
from bankbook.outputs.digest.entries import ENTRY_LEVEL, Entry, dates_of, fact, ids_of, link_to, short_name_of, title_of
from bankbook.outputs.digest.packing import (
    PASSAGE_CHARACTERS,
    ROOM,
    Content,
    Part,
    Piece,
    cut,
    fit_in_one,
    key_of,
    length_of,
    packed,
    part_of,
    size_of,
)
from bankbook.outputs.digest.plain import line_of
from bankbook.outputs.digest.register import register_parts
from bankbook.outputs.digest.repo_lists import repo_list_parts
from bankbook.text.words import address_slug, counted, shorten

_MOST_REPLACED = 10


def list_parts(edition: Edition) -> list[Part[Block]]:
    """The parts that list the repos, what binds each, and the Exceptions."""
    return [*_consumer_parts(edition), *repo_list_parts(edition), *register_parts(edition)]


def entry_parts(edition: Edition, pieces: Mapping[str, Sequence[Piece[Content]]]) -> Iterator[Part[Content]]:
    """Divides the entries into parts by Facet. `pieces` has each entry's, by its Record's id."""
    records = (edition.catalog.by_id[record_id] for record_id in pieces)
    for facet, same in grouped(records, lambda one: [min(one.applies_to, default=ORG_WIDE)]).items():
        yield from _facet_parts(facet, [(one.type, pieces[one.id]) for one in same], edition)


def _facet_parts(
    facet: str, entries: list[tuple[RecordType, Sequence[Piece[Content]]]], edition: Edition
) -> Iterator[Part[Content]]:
    """Gives each overlong entry parts of its own, and divides the rest by type if they don't fit in one."""
    name = address_slug(facet)
    subject = "org-wide Records" if facet == ORG_WIDE else f"Records for {shorten(facet, 100)}"
    whole: list[tuple[RecordType, Piece[Content]]] = []
    for its_type, pieces in entries:
        if len(pieces) == 1:
            whole.append((its_type, pieces[0]))
            continue
        for number, piece in enumerate(pieces, 1):
            yield part_of(f"{name}--{piece.key[:10]}-{number}", subject, [piece], edition)
    if fit_in_one(everything := [piece for _, piece in whole]):
        yield from packed(name, subject, everything, edition)
        return
    for record_type in RecordType:
        same = [piece for its_type, piece in whole if its_type is record_type]
        yield from packed(
            f"{name}--{record_type.slug}", subject.replace("Records", record_type.plural, 1), same, edition
        )


def pieces_of(entry: Entry, edition: Edition) -> Iterator[Piece[Block]]:
    """Gives an entry as the parts have it: one piece, or if that is too long, several that each repeat its head."""
    record = entry.record
    head = [cut(block) for block in (*entry.head, *_replaced(record, edition))]
    body = entry.body
    if not entry.exceptions or size_of([*head, *entry.exceptions]) <= ROOM // 2:
        head += entry.exceptions
    else:
        head, body = [*head, entry.exceptions[0]], [*entry.exceptions[1:], *body]
    reminder = _reminder(entry, edition)
    blocks, size = list(head), size_of(head)
    since_named, reminder_size = 0, size_of(reminder)
    for block in (short for long in body for short in _shortened(long)):
        length = length_of(block)
        if size + reminder_size + length > ROOM:
            yield Piece(key_of(record.id), blocks, size)
            blocks = [text_block(BlockKind.HEADING, f"{title_of(record)} (continued)", ENTRY_LEVEL), *head[1:]]
            size, since_named = size_of(blocks), 0
        elif since_named + length > PASSAGE_CHARACTERS and since_named and blocks[-1].kind is not BlockKind.HEADING:
            blocks += reminder
            size, since_named = size + reminder_size, 0
        blocks.append(block)
        size, since_named = size + length, since_named + length
    yield Piece(key_of(record.id), blocks, size)


def _replaced(record: Record, edition: Edition) -> Iterator[Block]:
    """Names what a Record has replaced, since staff still ask for a rule by its old title.

    One that was replaced only in part may still bind, so only those that are retired are named.
    """
    retired = [one for one in edition.catalog.predecessors(record) if standing(one, edition.day) is Standing.RETIRED]
    if retired:
        names = [_old_name(one, record, edition) for one in retired[:_MOST_REPLACED]]
        if len(retired) > _MOST_REPLACED:
            names.append(counted(len(retired) - _MOST_REPLACED, "other Record"))
        # The verdict comes first, where shortening the line can't take it off.
        verdict = "a Record that no longer binds" if len(retired) == 1 else "Records that no longer bind"
        yield fact(f"Replaces {verdict}", "; ".join(names))


def _old_name(old: Record, successor: Record, edition: Edition) -> str:
    """A retired Record's name, less any title or alias that a successor has taken over, and that so still binds."""

    def has_ended(alias: str) -> bool:
        holders = edition.catalog.by_alias[alias_key(alias)]
        return all(standing(one, edition.day) is Standing.RETIRED for one in holders)

    ids = ids_of(replace(old, aliases=tuple(filter(has_ended, old.aliases))))
    if old.withheld:
        return f"{WITHHELD_WORDS} ({ids})"
    is_namesake = old.title.casefold() == successor.title.casefold()
    return f"{'an earlier Record of the same title' if is_namesake else title_of(old)} ({ids})"


def _reminder(entry: Entry, edition: Edition) -> list[Block]:
    record = entry.record
    words = f"{title_of(record)} ({record.type} {ids_of(record)}); applies to {scope_label(record)}; {dates_of(record)}"
    granted = exceptions_in_force(edition.catalog, record, edition.day)
    lines = [text_block(BlockKind.PARAGRAPH, f"Continued: {words}"), link_to(record, edition)]
    if granted:
        lines.append(fact("Exceptions", "; ".join(f"{short_name_of(one)} for {scope_label(one)}" for one in granted)))
    return [cut(line) for line in lines]


def _shortened(block: Block) -> Iterator[Block]:
    if sum([len(words) + len(href) for words, href in block.spans]) <= PASSAGE_CHARACTERS:
        yield block
        return
    text = line_of(block._replace(kind=BlockKind.PARAGRAPH))
    start = 0
    while start < len(text):
        limit = start + PASSAGE_CHARACTERS
        breaks = (text.rfind(mark, start + PASSAGE_CHARACTERS // 2, limit) + len(mark) for mark in ("\n", ". ", " "))
        end = len(text) if limit >= len(text) else next((place for place in breaks if place > start + 2), limit)
        kind = block.kind if block.kind is BlockKind.CODE or not start else BlockKind.PARAGRAPH
        yield block._replace(kind=kind, spans=(Span(text[start:end].rstrip()),))
        start = end


def _consumer_parts(edition: Edition) -> Iterator[Part[Block]]:
    statement = "A repo is bound by the org-wide Records, and by each Record that applies to one of the repo's Facets."
    lines = {
        repo: cut(text_block(BlockKind.BULLET, f"The repo {repo} has these Facets: {', '.join(facets) or 'none'}."))
        for repo, facets in edition.catalog.consumers.items()
    } or {"": text_block(BlockKind.PARAGRAPH, "No Consumer repos are listed.")}
    pieces = [Piece(key_of(repo), [line], length_of(line)) for repo, line in lines.items()]
    for part in packed("consumer-repos", "Consumer repos and their Facets", pieces, edition):
        yield part._replace(content=[text_block(BlockKind.PARAGRAPH, statement), *part.content])
