"""The calendars of first days, last days and reviews: one for the site, and one for each owner."""

import datetime as dt
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from icalendar import Calendar, Event, Timezone, TimezoneStandard

from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.record import RETIRED, Record, RecordType, Status
from bankbook.model.scope import relieves_nothing, scope_label
from bankbook.model.standing import why_not_in_force
from bankbook.outputs.notices.file_names import CALENDAR_FILE
from bankbook.outputs.notices.last_days import warnings_for
from bankbook.outputs.portal.wording import type_name
from bankbook.text.words import path_under, shorten

_YEAR_2020, _LARGEST_INTEGER = 1_577_836_800, 2**31 - 1  # seconds from then on fit a calendar's integers until 2088
_END = b"END:VCALENDAR\r\n"
_CAUTION = "An imported calendar is never updated, so check the Record before you rely on this."


class _Occasion(NamedTuple):
    """A day in the life of a Record."""

    record: Record
    day: dt.date
    name: str  # with the Record's id, it is the event's id, so an event whose day is changed moves
    words: str
    is_warning: bool = False


def calendars(edition: Edition) -> dict[str, bytes]:
    """Writes every calendar, by its path in the site.

    Outlook drops the alarms of a subscription, so an owner's calendar has each warning as an event.
    """
    occasions = sorted((one for record in edition.catalog.records for one in _occasions(record)), key=lambda o: o.day)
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
    caveat = " (not in force)" if why_not else " (relieves nothing)" if is_idle else ""
    link = site.address(record.url) if site.url else None
    lines = (
        f"{type_name(record.type)} {next(iter(record.aliases), record.id)}, for {scope_label(record)}.",
        why_not and f"Not in force: it {why_not}.",
        record.owners and f"Owners: {', '.join(record.owners)}.",
        shorten(record.summary, 300),
        _CAUTION,
        link,
    )
    event = Event()
    event.add("uid", f"{edition.lasting_id(record.id)}-{occasion.name}@bankbook")
    # A program takes a second import as an update only if these two have gone up.
    event.add("dtstamp", dt.datetime.combine(edition.day, dt.time(), dt.UTC))
    # A count of edits would go down in a shallow clone, and under `forget_before`.
    event.add("sequence", min(max(0, edition.commit_time - _YEAR_2020), _LARGEST_INTEGER))
    event.add("dtstart", occasion.day)
    event.add("dtend", occasion.day + dt.timedelta(days=1))
    event.add("summary", f"{occasion.words}: {shorten(record.title, 200)}{caveat}")
    event.add("description", "\n".join(line for line in lines if line))
    event.add("transp", "TRANSPARENT")  # the day stays free for meetings
    if link:
        event.add("url", link)
    return bytes(event.to_ical())


def _calendar(name: str, events: Iterable[bytes]) -> bytes:
    """Puts events that are written already into a calendar, since most of them go into two."""
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Bankbook//Bankbook//EN")
    calendar.add("method", "PUBLISH")
    calendar.add("x-wr-calname", name)
    if not (body := b"".join(events)):
        calendar.add_component(_utc())
    return bytes(calendar.to_ical()).removesuffix(_END) + body + _END


def _utc() -> Timezone:
    """A component that shows nothing, since a calendar with no component at all is invalid."""
    offset = TimezoneStandard()
    offset.add("dtstart", dt.datetime.combine(dt.date(1970, 1, 1), dt.time()))
    offset.add("tzoffsetfrom", dt.timedelta())
    offset.add("tzoffsetto", dt.timedelta())
    zone = Timezone(tzid="UTC")
    zone.add_component(offset)
    return zone
