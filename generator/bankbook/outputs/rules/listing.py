"""Records as a Markdown list that fits a given room, for agents' files and pull requests.

It holds no day and no commit, so it changes only when the Records do.
"""

import datetime as dt
import sys
from collections.abc import Iterator, Mapping, Sequence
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


class _Entry(NamedTuple):
    record: Record
    room: int  # for its requirements, and as much again for its Exceptions


class _Parts(NamedTuple):
    """The requirements and the Exceptions that an entry has room for, and how many more there are of each."""

    requirements: list[str]
    exceptions: list[str]
    more_requirements: int
    more_exceptions: int


def listing(audience: Audience, records: Sequence[Record], room: Room, reasons: Mapping[str, str] = {}) -> Listing:
    """Lists Records. PolicyRules get room first, and share it equally; other Records get what is left."""
    writer = _Writer(audience, reasons)
    rules = writer.fitted([one for one in records if one.type is RecordType.POLICY_RULE], room, _LEAST_FOR_A_RULE)
    rest = room.less(writer.lines(rules))
    entries = rules + writer.fitted([one for one in records if one.type is not RecordType.POLICY_RULE], rest, 0)
    lines = writer.lines(entries, line_each=True)
    listed = {entry.record.id for entry in entries}
    return Listing(
        lines if room.holds(lines) else writer.lines(entries),
        [record for record in records if record.id not in listed],
        [entry.record for entry in entries if writer.is_cut_short(entry)],
    )


def named(record: Record, audience: Audience) -> str:
    """A Record's title, type, ids, last day and link."""
    names = ", ".join([as_code(record.id), *(as_text(shorten(alias, 40)) for alias in record.aliases[:2])])
    has_end = record.effective_to and record.effective_to < dt.date.max
    last_day = f"last day {record.effective_to}" if has_end else "no last day"
    link = as_link(audience.index.site.address(record.url))
    return f"**{as_text(shorten(record.title, _LONGEST_TITLE))}** ({record.type} {names}; {last_day}) {link}"


class _Writer:
    """Writes entries at any size, and reads each Record's text only once."""

    def __init__(self, audience: Audience, reasons: Mapping[str, str]) -> None:
        self._audience, self._reasons = audience, reasons
        self._requirements: dict[str, list[str]] = {}
        self._heads: dict[str, tuple[str, list[str]]] = {}

    def fitted(self, records: Sequence[Record], room: Room, least: int) -> list[_Entry]:
        """The first Records that fit with `least` bytes of requirements, and then with as much of those as fits."""
        kept, left, misses = [], room, 0
        for record in records:
            if left.holds(lines := self.lines([_Entry(record, least)])):
                kept.append(record)
                left = left.less(lines)
                continue
            misses += 1
            if misses == _MOST_MISSES:
                break

        def entries(each: int) -> list[_Entry]:
            return [_Entry(record, each) for record in kept]

        return entries(most_that_fits(room.size, lambda each: each <= least or room.holds(self.lines(entries(each)))))

    def is_cut_short(self, entry: _Entry) -> bool:
        """Whether an entry leaves out some of its Record's requirements or Exceptions."""
        parts = self._parts(entry)
        return bool(parts.more_requirements or parts.more_exceptions)

    def lines(self, entries: Sequence[_Entry], *, line_each: bool = False) -> list[str]:
        """The entries' lines. Each requirement is an item if `line_each`, and otherwise goes on its Record's line."""
        lines = []
        for entry in entries:
            head, _ = self._head_of(entry.record)
            items, exceptions, more_items, more_exceptions = self._parts(entry)
            if more_items:
                items.append(f"({counted(more_items, 'more point')} in the full text)")
            if more_exceptions:
                exceptions.append(f"  - {counted(more_exceptions, 'more Exception')} here; `applies` gives them.")
            lines += [head, *(f"  - {item}" for item in items)] if line_each else [" ¶ ".join([head, *items])]
            lines += exceptions
        return lines

    def _parts(self, entry: _Entry) -> _Parts:
        requirements, (_, exceptions) = self._requirements_of(entry.record), self._head_of(entry.record)
        given = within(entry.record, requirements, entry.room)
        relief = first_within(exceptions, max(entry.room, _LEAST_FOR_EXCEPTIONS))
        return _Parts(given, relief, len(requirements) - len(given), len(exceptions) - len(relief))

    def _requirements_of(self, record: Record) -> list[str]:
        if record.id not in self._requirements:
            found = self._audience.requirements_of(record)
            if self._audience.needs_summary(record, found):
                found = list(dict.fromkeys([record.summary, *found]))
            self._requirements[record.id] = list(map(as_text, found))
        return self._requirements[record.id]

    def _head_of(self, record: Record) -> tuple[str, list[str]]:
        if record.id not in self._heads:
            reason = self._reasons.get(record.id)
            head = f"- {named(record, self._audience)}{f' Why: {as_text(reason)}.' if reason else self._paths(record)}"
            self._heads[record.id] = head, list(self._exceptions(record))
        return self._heads[record.id]

    def _paths(self, record: Record) -> str:
        wanted, unwanted = (
            first_few((as_code(glob.written) for glob in globs), _MOST_GLOBS)
            for globs in Globs.of(record.paths, self._audience.repo)
        )
        if unwanted:
            return f" Paths: {wanted or 'all'}, except {unwanted}."
        return f" Paths: {wanted}." if wanted else ""

    def _exceptions(self, record: Record) -> Iterator[str]:
        for one in self._audience.exceptions_to(record):
            terms = as_text(self._audience.terms_of(one))
            yield f"  - Exception here: {named(one, self._audience)}{self._paths(one)} {terms}".rstrip()
