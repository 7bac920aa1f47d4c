"""Records as a Markdown list that fits a given room, for agents' files and pull requests.

It holds no day and no commit, so it changes only when the Records do.
"""

import datetime as dt
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bankbook.model.record import Record, RecordType
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.fitting import first_within, most_that_fits, size_of, within
from bankbook.text.globs import Globs
from bankbook.text.inline_markdown import as_code, as_link, as_text
from bankbook.text.words import counted, first_few, shorten

_LEAST_FOR_A_RULE = 400  # bytes of requirements. With less, listing one more rule tells an agent too little
_LEAST_FOR_EXCEPTIONS = 2_000
_LONGEST_TITLE = 200
_MOST_GLOBS = 10
_MOST_MISSES = 10  # a smaller entry may still fit after a large one, but each try may fetch a text from a site


class Room(NamedTuple):
    """How much a list may take."""

    size: int  # in bytes
    lines: int = sys.maxsize

    def less(self, lines: Sequence[str]) -> "Room":
        """What is left after some lines. A part is negative if they don't fit."""
        return Room(self.size - sum(size_of(line) + 1 for line in lines), self.lines - len(lines))

    def holds(self, lines: Sequence[str]) -> bool:
        """Whether some lines fit."""
        return min(self.less(lines)) >= 0


class Listing(NamedTuple):
    """A list's lines, and what had no room in it."""

    lines: list[str]
    left_out: list[Record]
    cut_short: list[Record]  # listed, but without all their requirements or Exceptions


def listing(audience: Audience, records: Sequence[Record], room: Room, reasons: Mapping[str, str] = {}) -> Listing:
    """Lists Records. PolicyRules get room first, and share it equally; other Records get what is left."""
    rules = (_Entry(one, audience, reasons) for one in records if one.type is RecordType.POLICY_RULE)
    others = (_Entry(one, audience, reasons) for one in records if one.type is not RecordType.POLICY_RULE)
    rooms = _fitted(rules, room, _LEAST_FOR_A_RULE)
    rooms |= _fitted(others, room.less(_lines(rooms)), 0)
    lines = _lines(rooms, line_each=True)
    listed = {entry.record.id for entry in rooms}
    left_out = [record for record in records if record.id not in listed]
    cut_short = [entry.record for entry, its_room in rooms.items() if entry.is_cut_short(its_room)]
    return Listing(lines if room.holds(lines) else _lines(rooms), left_out, cut_short)


def named(record: Record, audience: Audience) -> str:
    """A Record's title, type, ids, last day and link."""
    names = ", ".join([as_code(record.id), *(as_text(shorten(alias, 40)) for alias in record.aliases[:2])])
    has_end = record.effective_to and record.effective_to < dt.date.max
    last_day = f"last day {record.effective_to}" if has_end else "no last day"
    link = as_link(audience.index.site.address(record.url))
    return f"**{as_text(shorten(record.title, _LONGEST_TITLE))}** ({record.type} {names}; {last_day}) {link}"


class _Entry:
    """One Record's lines at any size. A `room` is for its requirements, and as much again is for its Exceptions."""

    def __init__(self, record: Record, audience: Audience, reasons: Mapping[str, str]) -> None:
        self.record = record
        ending = f" Why: {as_text(reasons[record.id])}." if reasons.get(record.id) else _paths(record, audience)
        self._head = f"- {named(record, audience)}{ending}"
        self._exceptions = []
        for one in audience.exceptions_to(record):
            line = f"  - Exception here: {named(one, audience)}{_paths(one, audience)}"
            self._exceptions.append(f"{line} {as_text(audience.terms_of(one))}".rstrip())
        requirements = audience.requirements_of(record)
        if audience.needs_summary(record, requirements):
            requirements = list(dict.fromkeys([record.summary, *requirements]))
        self._requirements = list(map(as_text, requirements))

    def is_cut_short(self, room: int) -> bool:
        """Whether some of its requirements or Exceptions have no room."""
        return self._within(room) != (self._requirements, self._exceptions)

    def lines(self, room: int, *, line_each: bool = False) -> list[str]:
        """Its lines. Each requirement is an item if `line_each`, and otherwise goes on the Record's line."""
        items, exceptions = self._within(room)
        if more := len(self._requirements) - len(items):
            items.append(f"({counted(more, 'more point')} in the full text)")
        if more := len(self._exceptions) - len(exceptions):
            exceptions.append(f"  - {counted(more, 'more Exception')} here; `applies` gives them.")
        if line_each:
            return [self._head, *(f"  - {item}" for item in items), *exceptions]
        return [" ¶ ".join([self._head, *items]), *exceptions]

    def _within(self, room: int) -> tuple[list[str], list[str]]:
        exceptions = first_within(self._exceptions, max(room, _LEAST_FOR_EXCEPTIONS))
        return within(self.record, self._requirements, room), exceptions


def _fitted(entries: Iterable[_Entry], room: Room, least: int) -> dict[_Entry, int]:
    """The first entries that fit with `least` bytes of requirements, each with as much room for those as fits."""
    kept, left, misses = [], room, 0
    for entry in entries:
        lines = entry.lines(least)
        if left.holds(lines):
            kept.append(entry)
            left = left.less(lines)
            continue
        misses += 1
        if misses == _MOST_MISSES:
            break
    each = most_that_fits(room.size, lambda each: each <= least or room.holds(_lines(dict.fromkeys(kept, each))))
    return dict.fromkeys(kept, each)


def _lines(rooms: Mapping[_Entry, int], *, line_each: bool = False) -> list[str]:
    return [line for entry, room in rooms.items() for line in entry.lines(room, line_each=line_each)]


def _paths(record: Record, audience: Audience) -> str:
    wanted, unwanted = (
        first_few((as_code(glob.written) for glob in globs), _MOST_GLOBS)
        for globs in Globs.of(record.paths, audience.repo)
    )
    if unwanted:
        return f" Paths: {wanted or 'all'}, except {unwanted}."
    return f" Paths: {wanted}." if wanted else ""
