"""Records as a Markdown list that fits a given room, for agents' files and pull requests.

It holds no day and no commit, so it changes only when the Records do.
"""

import datetime as dt
import sys
from collections.abc import Sequence, Set
from functools import cache
from typing import NamedTuple

from bankbook.model.record import Record
from bankbook.outputs.rules.audience import Audience, limit_of
from bankbook.outputs.rules.fitting import first_within, shares_that_fit, size_of
from bankbook.outputs.rules.quoting import Quoter
from bankbook.outputs.rules.ranking import Offer
from bankbook.text.exception_terms import EXCUSES_NO_FINDING
from bankbook.text.globs import Globs
from bankbook.text.inline_markdown import as_code, as_link, as_text
from bankbook.text.words import counted, first_few, shorten

_EXCEPTIONS_ROOM = 2_000  # for each rule
_LONGEST_TITLE = 200
_MOST_GLOBS = 10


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
    listed: list[Record]
    cut_short: list[Record]  # listed, but without all their Clauses or Exceptions


def listing(audience: Audience, offers: Sequence[Offer], room: Room, task_terms: Set[str] = frozenset()) -> Listing:
    """Lists the first Records, with the worthiest of their Clauses that have room."""
    entry = cache(lambda place: _Entry(offers[place], audience, task_terms))

    def lines_of(shares: Sequence[int], *, line_each: bool = False) -> list[str]:
        return [line for place, share in enumerate(shares) for line in entry(place).lines(share, line_each=line_each)]

    shares = shares_that_fit(offers, room.size, lambda shares: room.holds(lines_of(shares)))
    lines = lines_of(shares, line_each=True)
    return Listing(
        lines if room.holds(lines) else lines_of(shares),
        [offer.record for offer in offers[: len(shares)]],
        [offers[place].record for place, share in enumerate(shares) if entry(place).is_cut_short(share)],
    )


def named(record: Record, audience: Audience) -> str:
    """A Record's title, type, ids, last day and link."""
    names = ", ".join([as_code(record.id), *(as_text(shorten(alias, 40)) for alias in record.aliases[:2])])
    has_end = record.effective_to and record.effective_to < dt.date.max
    last_day = f"last day {record.effective_to}" if has_end else "no last day"
    link = as_link(audience.index.site.address(record.url))
    return f"**{as_text(shorten(record.title, _LONGEST_TITLE))}** ({record.type} {names}; {last_day}) {link}"


class _Entry:
    """One Record's lines, with any number of its Clauses."""

    def __init__(self, offer: Offer, audience: Audience, task_terms: Set[str]) -> None:
        record = offer.record
        ending = f" Why: {as_text(offer.why)}." if offer.why else _paths(record, audience)
        self._head = f"- {named(record, audience)}{ending}"
        exceptions = []
        for one in audience.exceptions_to(record):
            words = as_text(f"{limit_of(one, record)} {audience.terms_of(one)}")
            limits = _paths(one, audience) + _checks(one)
            exceptions.append(f"  - Exception here: {named(one, audience)}{limits} {words}".rstrip())
        self._exceptions = first_within(exceptions, _EXCEPTIONS_ROOM)
        self._more_exceptions = len(exceptions) - len(self._exceptions)
        self._summary = [record.summary] if audience.needs_summary(record, has_clauses=bool(offer.ranked)) else []
        quoter = Quoter(audience, record, task_terms)
        self._quote = cache(lambda count: quoter.quote(clause for _, clause in offer.ranked[:count]))

    def is_cut_short(self, count: int) -> bool:
        """Whether some of its Clauses or Exceptions have no room."""
        _, more = self._quote(count)
        return bool(more or self._more_exceptions)

    def lines(self, count: int, *, line_each: bool = False) -> list[str]:
        """Its lines. Each run of Clauses is an item if `line_each`, and otherwise goes on the Record's line."""
        quoted, more = self._quote(count)
        items = list(map(as_text, dict.fromkeys([*self._summary, *quoted])))
        if more:
            items.append(f"({counted(more, 'more point')} in the full text)")
        exceptions = list(self._exceptions)
        if self._more_exceptions:
            exceptions.append(f"  - {counted(self._more_exceptions, 'more Exception')} here; `applies` gives them.")
        if line_each:
            return [self._head, *(f"  - {item}" for item in items), *exceptions]
        return [" ‖ ".join([self._head, *items]), *exceptions]


def _checks(exception: Record) -> str:
    if exception.checks_left_out:
        return f" It is given {EXCUSES_NO_FINDING}."
    if not exception.checks:
        return ""
    return f" Checks: {first_few((as_code(shorten(one, 80)) for one in exception.checks), _MOST_GLOBS)}."


def _paths(record: Record, audience: Audience) -> str:
    wanted, unwanted = (
        first_few((as_code(glob.written) for glob in globs), _MOST_GLOBS)
        for globs in Globs.of(record.paths, audience.repo)
    )
    if unwanted:
        return f" Paths: {wanted or 'all'}, except {unwanted}."
    return f" Paths: {wanted}." if wanted else ""
