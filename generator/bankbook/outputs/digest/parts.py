"""The Digest in parts for Copilot, which retrieves single passages from files of modest size.

A part's name and content depend only on the Records of its subject and those that they name, so one edit changes few
files.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bankbook.model.body import Block, BlockKind, Span
from bankbook.model.catalog import grouped
from bankbook.model.clauses import Clause
from bankbook.model.edition import WITHHELD_WORDS, Edition
from bankbook.model.record import Record, RecordType, alias_key
from bankbook.model.scope import ORG_WIDE, exceptions_in_force, scope_label
from bankbook.model.standing import Standing, standing
from bankbook.outputs.digest.entries import (
    ENTRY_LEVEL,
    DigestEntry,
    as_bullet,
    as_heading,
    as_paragraph,
    dates_of,
    fact,
    ids_of,
    link_to,
    short_name_of,
    title_of,
)
from bankbook.outputs.digest.packing import (
    PASSAGE_CHARACTERS,
    ROOM,
    Content,
    Fragment,
    Part,
    Piece,
    capped,
    fit_in_one,
    fragment_of,
    joined,
    key_of,
    length_of,
    packed,
    part_of,
    size_of,
)
from bankbook.outputs.digest.plain import line_of
from bankbook.outputs.digest.register import register_parts
from bankbook.outputs.digest.repo_lists import repo_list_parts
from bankbook.text.clause_text import section_of
from bankbook.text.words import address_slug, counted, shorten

_MOST_REPLACED = 10
# Where one prefix has more Facets than this, as repo: has in a large register, the small ones share parts.
_MANY_FACETS, _SMALL_FACET = 100, ROOM // 4
_LONGEST_SECTION, _RESUMPTION_ROOM = 1_000, 2_200  # a character may count twice
_COLUMN = re.compile(r"(?:^|; )([^;:]{1,200}): ")


def list_parts(edition: Edition) -> list[Part[Fragment]]:
    """The parts that list the repos, what binds each, and the Exceptions."""
    return [*_consumer_parts(edition), *repo_list_parts(edition), *register_parts(edition)]


def entry_parts(edition: Edition, pieces: Mapping[str, Sequence[Piece[Content]]]) -> Iterator[Part[Content]]:
    """Divides the entries into parts by Facet. `pieces` has each entry's, by its Record's id."""
    records = (edition.catalog.by_id[record_id] for record_id in pieces)
    by_facet = grouped(records, lambda one: [min(one.applies_to, default=ORG_WIDE)])
    for prefix, facets in grouped(by_facet, lambda facet: [facet.partition(":")[0]]).items():
        small = []
        for facet in facets:
            its_pieces = [piece for one in by_facet[facet] for piece in pieces[one.id]]
            size = sum(piece.size for piece in its_pieces)
            if len(facets) > _MANY_FACETS and size <= _SMALL_FACET:
                small.append(Piece(key_of(facet), [one for piece in its_pieces for one in piece.content], size))
            else:
                yield from _facet_parts(facet, [(one.type, pieces[one.id]) for one in by_facet[facet]], edition)
        yield from packed(f"{address_slug(prefix)}--several", f"Records for several {prefix}: Facets", small, edition)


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
    everything = [piece for _, piece in whole]
    if fit_in_one(everything):
        yield from packed(name, subject, everything, edition)
        return
    for record_type in RecordType:
        same = [piece for its_type, piece in whole if its_type is record_type]
        yield from packed(
            f"{name}--{record_type.slug}", subject.replace("Records", record_type.plural, 1), same, edition
        )


def format_entry(entry: DigestEntry, edition: Edition) -> tuple[Fragment, list[Piece[Fragment]]]:
    """Gives an entry as the whole Digest has it, and as the parts do. Its body is formatted once for both."""
    exceptions = list(map(fragment_of, entry.exceptions))
    body = list(map(fragment_of, entry.body))
    whole = joined([*map(fragment_of, entry.head), *exceptions, *body])

    head = [capped(block) for block in (*entry.head, fact("Standing", "in force"), *_replaced(entry.record, edition))]
    blocks = entry.body
    if not exceptions or size_of([*head, *exceptions]) <= ROOM // 2:
        head += exceptions
    else:
        head.append(exceptions[0])
        blocks = entry.exceptions[1:] + blocks
        body = exceptions[1:] + body
    passages: list[tuple[Block, Fragment]] = []
    for block, fragment in zip(blocks, body, strict=True):
        if _is_too_long(block):
            passages += ((block, fragment_of(one)) for one in _split(block))
        else:
            passages.append((block, fragment))
    return whole, list(_pieces(entry.record, head, passages, _reminder(entry.record, edition)))


def _pieces(
    record: Record, head: list[Fragment], body: list[tuple[Block, Fragment]], reminder: list[Fragment]
) -> Iterator[Piece[Fragment]]:
    """Yields one piece or, if that is too long, several that each repeat the head. `reminder` starts each passage."""
    content = list(head)
    size = size_of(head)
    reminder_size = size_of(reminder)
    since_named = 0
    for block, fragment in body:
        length = length_of(fragment)
        if size + reminder_size + _RESUMPTION_ROOM + length > ROOM:
            yield Piece(key_of(record.id), content, size)
            title = as_heading(f"{title_of(record)} (continued)", ENTRY_LEVEL)
            content = [fragment_of(title), *head[1:], *_resumption(block)]
            size = size_of(content)
            since_named = 0
        elif since_named + length > PASSAGE_CHARACTERS and since_named and content[-1].last is not BlockKind.HEADING:
            lines = [*reminder, *_resumption(block)]
            content += lines
            size += size_of(lines)
            since_named = 0
        content.append(fragment)
        size += length
        since_named += length
    yield Piece(key_of(record.id), content, size)


def _resumption(block: Block) -> Iterator[Fragment]:
    """The headings and lead-ins under which a passage starts, so that "Never:" is not parted from its items."""
    if not isinstance(block, Clause) or not block.parent:
        return
    section = section_of(block)
    if len(section) > _LONGEST_SECTION:
        section = f"… {section[-_LONGEST_SECTION:]}"
    if aside := block.parent.aside:
        section += f" [this section is an aside ({aside.replace('_', ' ')}), and states no duty]"
    yield fragment_of(fact("Continues under", section))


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


def _reminder(record: Record, edition: Edition) -> list[Fragment]:
    """The lines that tell the reader of a single passage which Record it is from."""
    name = f"{title_of(record)} ({record.type} {ids_of(record)})"
    words = f"{name}; in force; {dates_of(record)}; applies to {scope_label(record)}"
    granted = exceptions_in_force(edition.catalog, record, edition.day)
    lines = [as_paragraph(f"Continued: {words}"), link_to(record, edition)]
    if granted:
        only = " (only where a Clause is marked)"
        each = (f"{short_name_of(one)}{only if one.clauses else ''} for {scope_label(one)}" for one in granted)
        lines.append(fact("Exceptions", "; ".join(each)))
    return list(map(capped, lines))


def _is_too_long(block: Block) -> bool:
    length = 0
    for words, href in block.spans:
        length += len(words) + len(href)
    return length > PASSAGE_CHARACTERS


def _split(block: Block) -> Iterator[Block]:
    """Cuts a long block into several that each fit in a passage."""
    text = line_of(replace(block, kind=BlockKind.PARAGRAPH))
    start = 0
    while start < len(text):
        end = _end_of_passage(text, start)
        kind = block.kind if block.kind is BlockKind.CODE or not start else BlockKind.PARAGRAPH
        lead = _row_so_far(text[:start]) if start and block.kind is BlockKind.ROW else ""
        yield replace(block, kind=kind, spans=(Span(lead + text[start:end].rstrip()),))
        start = end


def _row_so_far(text: str) -> str:
    """Names a table's row by its opening, and the column in which it has been cut."""
    names = _COLUMN.findall(text)
    # A cell's own words may look like a column's name, but seldom start with the same case.
    alike = [f"{name}: " for name in names if name[0].islower() == names[0][0].islower()]
    return f"The row “{shorten(text, 80)}” continues. {''.join(alike[-1:])}"


def _end_of_passage(text: str, start: int) -> int:
    """The end of a line, or else of a sentence, or else of a word, in the second half of the passage."""
    limit = start + PASSAGE_CHARACTERS
    if limit >= len(text):
        return len(text)
    for mark in ("\n", ". ", " "):
        place = text.rfind(mark, start + PASSAGE_CHARACTERS // 2, limit)
        if place >= 0:
            return place + len(mark)
    return limit


def _consumer_parts(edition: Edition) -> Iterator[Part[Fragment]]:
    statement = "A repo is bound by the org-wide Records, and by each Record that applies to one of the repo's Facets."
    lines = {}
    for repo, facets in edition.catalog.consumers.items():
        words = f"The repo {repo} has these Facets: {', '.join(facets) or 'none'}."
        lines[repo] = capped(as_bullet(words))
    if not lines:
        lines[""] = fragment_of(as_paragraph("No Consumer repos are listed."))
    pieces = [Piece(key_of(repo), [line], length_of(line)) for repo, line in lines.items()]
    for part in packed("consumer-repos", "Consumer repos and their Facets", pieces, edition):
        yield part._replace(content=[fragment_of(as_paragraph(statement)), *part.content])
