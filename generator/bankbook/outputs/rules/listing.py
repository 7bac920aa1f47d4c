"""Records as a Markdown list that fits a given room, for agents' files and pull requests.

It holds no day and no commit, so it changes only when the Records do.
"""

import datetime as dt
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bankbook.model.record import Record, RecordType
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.fitting import most_that_fits, size_of, within
from bankbook.text.globs import Globs
from bankbook.text.inline_markdown import as_code, as_link, as_text
from bankbook.text.words import counted, first_few, shorten

_LEAST_FOR_A_RULE = 400  # bytes of requirements. With less, listing one more rule tells an agent too little
_LONGEST_TITLE, _LONGEST_SUMMARY = 200, 400
_MOST_EXCEPTIONS, _MOST_GLOBS = 20, 10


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
    cut_short: list[Record]  # listed, but without all their requirements


class _Entry(NamedTuple):
    record: Record
    room: int  # for its requirements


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
        [entry.record for entry in entries if writer.lacks(entry)],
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
        """As many of the first Records as fit with `least` bytes of requirements, and then as much of those as fits."""
        count, left = 0, room
        for record in records:  # one by one, so that no text is fetched for a Record that has no room
            if min(left := left.less(self.lines([_Entry(record, least)]))) < 0:
                break
            count += 1

        def entries(each: int) -> list[_Entry]:
            return [_Entry(record, each) for record in records[:count]]

        return entries(most_that_fits(room.size, lambda each: each <= least or room.holds(self.lines(entries(each)))))

    def lacks(self, entry: _Entry) -> int:
        """How many of a Record's requirements its entry leaves out."""
        every = self._requirements_of(entry.record)
        return len(every) - len(within(entry.record, every, entry.room))

    def lines(self, entries: Sequence[_Entry], *, line_each: bool = False) -> list[str]:
        """The entries' lines. Each requirement is an item if `line_each`, and otherwise goes on its Record's line."""
        lines = []
        for entry in entries:
            head, exceptions = self._head_of(entry.record)
            items = within(entry.record, self._requirements_of(entry.record), entry.room)
            if lacking := self.lacks(entry):
                items.append(f"({counted(lacking, 'more point')} in the full text)")
            if line_each:
                lines += [head, *(f"  - {item}" for item in items), *exceptions]
            else:
                lines += [" ¶ ".join([head, *items]), *exceptions]
        return lines

    def _requirements_of(self, record: Record) -> list[str]:
        if record.id not in self._requirements:
            found = self._audience.requirements_of(record)
            if record.summary and (self._audience.has_own_summary(record) or not found):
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
        return f" Paths: {wanted or 'all'}{f', except {unwanted}' if unwanted else ''}." if wanted or unwanted else ""

    def _exceptions(self, record: Record) -> Iterator[str]:
        granted = self._audience.exceptions_to(record)
        for one in granted[:_MOST_EXCEPTIONS]:
            summary = as_text(shorten(one.summary, _LONGEST_SUMMARY))
            yield f"  - Exception here: {named(one, self._audience)}{self._paths(one)} {summary}".rstrip()
        if more := len(granted[_MOST_EXCEPTIONS:]):
            yield f"  - {counted(more, 'more Exception')} here, which the rule's page lists."
