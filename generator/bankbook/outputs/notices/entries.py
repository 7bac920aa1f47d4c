"""What a feed says of a change or a warning."""

import datetime as dt
from enum import Enum
from functools import cache
from urllib.parse import quote

from bankbook.model.catalog import digest_order
from bankbook.model.changes import Change, Kind
from bankbook.model.edition import Edition
from bankbook.model.record import Record, RecordType, derive_id
from bankbook.model.scope import extent_of, relieves_nothing, scope_label, why_no_relief
from bankbook.model.standing import in_force, why_not_in_force
from bankbook.outputs.notices import atom
from bankbook.outputs.notices.due import LastDayWarning
from bankbook.outputs.portal.wording import type_name
from bankbook.text.words import first_few, shorten, slug

CHANGES_PAGE = "changes/"
_MOST_NAMED = 20


class Transfer(Enum):
    """What a change of a Record's scope meant to one repo, or a change of its owners to one of them."""

    GAINED = "Now for this repo"
    LOST = "No longer for this repo"
    TAKEN_OVER = "Now yours"
    HANDED_OVER = "No longer yours"


class Entries:
    """Writes the entries for feeds in folders as deep as `folder`, each only once."""

    def __init__(self, edition: Edition, folder: str) -> None:
        self._edition, self._folder = edition, folder
        self.of_change = cache(self._of_change)

    def _of_change(
        self, change: Change, transfer: Transfer | None = None, *, is_for_others: bool = False
    ) -> atom.FeedEntry:
        """`is_for_others` says that the Record's scope today leaves the reader out."""
        edition = self._edition
        record = edition.catalog.by_id.get(change.subject)
        is_not_binding = bool(change.scopes) and not (record and in_force(record, edition.day))
        title = f"{transfer.value if transfer else change.what}: {edition.name_of(change)}"
        if is_not_binding:
            title += " (not in force)"
        elif is_for_others and transfer is not Transfer.LOST:
            title += " (no longer for this repo)"
        sentences = [f"{change.what}."] if transfer else []
        if record and Kind.OWNERS in change.kinds:
            sentences.append(f"On {edition.day} it is owned by {first_few(record.owners, _MOST_NAMED) or 'nobody'}.")
        if is_for_others:
            sentences.append("It does not bind this repo.")
        sentences.append(self._about(record) if record else self._without_a_record(change))
        if change.is_stated:
            sentences.append("git has no history for this, so the day is one that the Record states.")
        link = self._link(edition.page_of(change) or CHANGES_PAGE)
        categories = (record.type, *change.kinds) if record else change.kinds
        return atom.entry(self._name_of(change), change.day, title, link, " ".join(sentences), categories)

    def of_warning(self, warning: LastDayWarning) -> atom.FeedEntry:
        """Writes a warning. One for a new last day is a new entry."""
        record = warning.record
        name = f"{self._edition.lasting_id(record.id)}:{warning.last_day}:{warning.name}"
        title = f"{warning.words}: {record.title}{self._caveat(record)}"
        categories = record.type, "ends soon"
        return atom.entry(name, warning.day, title, self._link(record.url), self._about(record), categories)

    def of_lost_clause(self, exception: Record, day: dt.date) -> atom.FeedEntry:
        """Writes the news that an Exception names a Clause that can't be found."""
        name = f"{self._edition.lasting_id(exception.id)}:{exception.effective_to}:lost-clause"
        title = f"A Clause that it names can't be found: {exception.title}{self._caveat(exception)}"
        return atom.entry(name, day, title, self._link(exception.url), self._about(exception), (exception.type,))

    def _caveat(self, record: Record) -> str:
        return "" if in_force(record, self._edition.day) else " (not in force)"

    def _name_of(self, change: Change) -> str:
        lasting_id = self._edition.lasting_id
        name = f"{quote(lasting_id(change.subject))}:{change.day}:{change.commit or slug(change.what)}"
        # A repo's changes of one day are joined, so a later one that day must still read as new.
        effects = sorted(map(lasting_id, (*change.gained, *change.lost)))
        return f"{name}:{derive_id(*effects)}" if effects else name

    def _link(self, path: str) -> str:
        return atom.link_from(self._edition.site, self._folder, path)

    def _about(self, record: Record) -> str:
        catalog, day = self._edition.catalog, self._edition.day
        why_not = why_not_in_force(record, day)
        state = f"Not in force on {day}: it {why_not}." if why_not else f"In force on {day}."
        if not why_not and record.type is RecordType.EXCEPTION and relieves_nothing(catalog, record, day):
            state += f" It relieves nothing, since {why_no_relief(catalog, record, 'its rule is not in force')}."
        elif record.clauses:
            state += f" It is only for {extent_of(record)}."
        return f"{state} {type_name(record.type)} for {scope_label(record)}. {record.summary}".rstrip()

    def _without_a_record(self, change: Change) -> str:
        if change.scopes:
            return "It is no longer published, and binds nobody."
        sides = (("Started", change.gained), ("Stopped", change.lost))
        lists = [f"{verb} binding it that day: {self._titles(ids)}." for verb, ids in sides if ids]
        return " ".join(lists) or "Other Records may bind it now."

    def _titles(self, ids: tuple[str, ...]) -> str:
        edition = self._edition
        records = sorted(filter(None, map(edition.catalog.by_id.get, ids)), key=digest_order)
        titles = [f"“{shorten(one.title, 100)}”{self._caveat(one)}" for one in records]
        return first_few([*titles, *(f"Record {one}" for one in ids if one not in edition.catalog.by_id)], _MOST_NAMED)
