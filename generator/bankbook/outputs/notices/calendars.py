"""The calendars of first days, last days and reviews: one for the site, and one for each owner."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.record import RETIRED, Record, RecordType, Status
from bankbook.model.scope import extent_of, relieves_nothing, scope_label
from bankbook.model.standing import why_not_in_force
from bankbook.outputs.notices.due import warnings_for
from bankbook.outputs.notices.file_names import CALENDAR_FILE
from bankbook.outputs.portal.wording import type_name
from bankbook.text.printable import one_line, printable
from bankbook.text.words import path_under, shorten

_YEAR_2020, _LARGEST_INTEGER = 1_577_836_800, 2**31 - 1  # seconds from then on fit a calendar's integers until 2088
_HEAD = b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Bankbook//Bankbook//EN\r\nMETHOD:PUBLISH\r\n"
_FOLD = re.compile(rb".{1,74}(?![\x80-\xbf])")  # never within a character
# A component that shows nothing, since a calendar with no component at all is invalid.
_UTC = (
    b"BEGIN:VTIMEZONE\r\nTZID:UTC\r\nBEGIN:STANDARD\r\nDTSTART:19700101T000000\r\n"
    b"TZOFFSETFROM:+0000\r\nTZOFFSETTO:+0000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n"
)
_CAUTION = "An imported calendar is never updated, so check the Record before you rely on this."


class _Occasion(NamedTuple):
    """A day on which something happens to a Record."""

    record: Record
    day: dt.date
    name: str  # with the Record's id, it is the event's id, so an event whose day is changed moves
    words: str
    is_warning: bool = False


def calendars(edition: Edition) -> dict[str, bytes]:
    """Writes every calendar, by its path in the site.

    Outlook drops the alarms of a subscription, so an owner's calendar has each warning as an event.
    """
    occasions = [one for record in edition.catalog.records for one in _occasions(record)]
    occasions.sort(key=lambda one: one.day)
    events = [(one, _event(one, edition)) for one in occasions]
    by_owner = grouped(events, lambda pair: pair[0].record.owners)
    name = edition.site.name
    files = {CALENDAR_FILE: _calendar(name, (event for one, event in events if not one.is_warning))}
    for owner in edition.catalog.by_owner:
        own = (event for _, event in by_owner.get(owner, ()))
        files[path_under("owners", owner) + CALENDAR_FILE] = _calendar(f"{name}: {owner}", own)
    return files


def _occasions(record: Record) -> Iterator[_Occasion]:
    is_accepted = record.status is Status.ACCEPTED
    for day, name, words in (
        (is_accepted and record.effective_from, "first-day", "First day"),
        (is_accepted and record.effective_to, "last-day", "Last day"),
        (record.status not in RETIRED and record.review_by, "review", "Review due"),
    ):
        # People write 9999-12-31 for "never", and it has no day after to end on.
        if day and day < dt.date.max:
            yield _Occasion(record, day, name, words)
    for warning in warnings_for(record) if record.owners else ():
        if warning.day < warning.last_day:
            yield _Occasion(record, warning.day, warning.name, warning.words, is_warning=True)


def _event(occasion: _Occasion, edition: Edition) -> bytes:
    record, site = occasion.record, edition.site
    why_not = why_not_in_force(record, occasion.day)
    is_idle = record.type is RecordType.EXCEPTION and relieves_nothing(edition.catalog, record, occasion.day)
    title = f"{occasion.words}: {shorten(record.title, 200)}"
    if why_not:
        title += " (not in force)"
    elif is_idle:
        title += " (relieves nothing)"
    link = site.address(record.url) if site.url else None
    lines = (
        f"{type_name(record.type)} {next(iter(record.aliases), record.id)}, for {scope_label(record)}.",
        why_not and f"Not in force: it {why_not}.",
        record.clauses and not is_idle and f"It is only for {extent_of(record)}.",
        record.owners and f"Owners: {', '.join(record.owners)}.",
        shorten(record.summary, 300),
        _CAUTION,
        link,
    )
    properties = {
        "SUMMARY": _escaped(title),
        "DTSTART;VALUE=DATE": _compact(occasion.day),
        "DTEND;VALUE=DATE": _compact(occasion.day + dt.timedelta(days=1)),
        # A program takes a second import as an update only if the stamp and the sequence have gone up.
        "DTSTAMP": f"{_compact(edition.day)}T000000Z",
        "UID": _escaped(f"{edition.lasting_id(record.id)}-{occasion.name}@bankbook"),
        # A count of edits would go down in a shallow clone, and under `forget_before`.
        "SEQUENCE": str(min(max(0, edition.commit_time - _YEAR_2020), _LARGEST_INTEGER)),
        "DESCRIPTION": _escaped("\n".join(line for line in lines if line)),
        "TRANSP": "TRANSPARENT",  # the day stays free for meetings
    }
    if link:
        properties["URL"] = one_line(link)
    return b"BEGIN:VEVENT\r\n" + b"".join(starmap(_line, properties.items())) + b"END:VEVENT\r\n"


def _calendar(name: str, events: Iterable[bytes]) -> bytes:
    """Puts events that are written already into a calendar, since most of them go into two."""
    return _HEAD + _line("X-WR-CALNAME", _escaped(name)) + (b"".join(events) or _UTC) + b"END:VCALENDAR\r\n"


def _compact(day: dt.date) -> str:
    return day.isoformat().replace("-", "")


def _escaped(text: str) -> str:
    """A text as RFC 5545 has it in a property's value."""
    marked = printable(text).replace("\\", "\\\\").replace(";", "\\;").replace(",", "\\,")
    return "\\n".join(marked.splitlines())


def _line(name: str, value: str) -> bytes:
    """One property, folded into lines of at most 75 bytes."""
    return b"\r\n ".join(_FOLD.findall(f"{name}:{value}".encode())) + b"\r\n"
