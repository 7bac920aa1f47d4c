"""The whole Digest, or the Digest for some Facets."""

import datetime as dt
from collections.abc import Iterator, Sequence, Set
from itertools import groupby

from bankbook.model.body import Block
from bankbook.model.edition import Edition
from bankbook.model.record import Record
from bankbook.model.scope import in_scope
from bankbook.model.standing import Standing, in_force, standing, valid_through
from bankbook.outputs.digest.entries import DigestEntry, as_bullet, as_heading, as_paragraph, entry, fact, title_of
from bankbook.text.words import counted

TITLE_LEVEL = 0


def whole_digest(edition: Edition, facets: Set[str] | None = None, notes: Sequence[str] = ()) -> list[Block]:
    """The Digest's blocks, for a reader with these Facets or else for all. `notes` say what that scope may lack."""
    blocks = []
    for item in outline(edition, facets, notes):
        blocks += item.blocks if isinstance(item, DigestEntry) else [item]
    return blocks


def outline(
    edition: Edition, facets: Set[str] | None = None, notes: Sequence[str] = ()
) -> Iterator[Block | DigestEntry]:
    """Yields the Digest's header, the entries in force by type, and what is not yet in force."""
    records = _in_scope(edition, facets)
    binding = [record for record in records if in_force(record, edition.day)]
    yield from _header(edition, records, len(binding), facets)
    yield from map(as_paragraph, notes)
    for record_type, same_type in groupby(binding, lambda record: record.type):
        yield as_heading(record_type.plural, 1)
        yield from (entry(record, edition, facets) for record in same_type)
    upcoming = [record for record in records if standing(record, edition.day) is Standing.UPCOMING]
    if upcoming:
        yield as_heading("Not yet in force", 1)
        for record in sorted(upcoming, key=lambda record: record.effective_from or dt.date.min):
            yield as_bullet(f"{title_of(record)}; first day {record.effective_from}")


def whole_title(edition: Edition) -> str:
    """The title of the whole Digest."""
    of_day = f" of {edition.day}, a past day" if edition.past_notes else ""
    return f"{edition.site.name}: Digest{of_day}"


def _in_scope(edition: Edition, facets: Set[str] | None) -> list[Record]:
    return [record for record in edition.catalog.records if facets is None or in_scope(record, facets)]


def _header(edition: Edition, records: list[Record], count: int, facets: Set[str] | None) -> Iterator[Block]:
    yield as_heading(whole_title(edition), TITLE_LEVEL)
    for source in edition.catalog.sources.values():
        if source.traits.holds_records:
            yield fact("Source", f"{source.name}, {f'commit {source.commit}' if source.commit else 'no commit known'}")
    yield fact("As of", str(edition.day))
    if edition.past_notes:
        yield from (as_paragraph(note) for note in edition.past_notes)
    # An Exception's rule, or a rule's Exception, may be outside the scope and still be named in it.
    elif last := valid_through(edition.catalog.records, edition.day):
        yield fact("Valid through", f"{last}. On the next day a Record starts or stops binding.")
    else:
        yield fact("Valid through", "no set day. No date in the Records changes what binds.")
    if facets is not None:
        yield fact("Scope", ", ".join([*sorted(facets), "org-wide"]))
    unknown = sum(record.status is None for record in records)
    left_out = f" It leaves out {counted(unknown, 'Record')} of unknown status." if unknown else ""
    caveat = "Statuses are those of these commits, so for an earlier day this is not history."
    if edition.past_notes:
        caveat = "They are in that day's words, and may not bind today."
    yield as_paragraph(
        f"This Digest holds {counted(count, 'Record')} in force on that day. A Record binds the teams and repos that "
        "share one of its Facets, or all of them if it is org-wide. "
        f"{caveat}{left_out}",
    )
    if edition.catalog.unread_note:
        yield as_paragraph(edition.catalog.unread_note)
