"""What falls due: the warnings before a Record's last day, and what each owner has to see to."""

import datetime as dt
from enum import StrEnum
from typing import NamedTuple

from bankbook.corpus.health import Concern, examine_dates, holding_on
from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.record import Record, derive_id
from bankbook.model.scope import relieves_nothing, why_no_relief
from bankbook.model.standing import binding_period
from bankbook.text.words import counted

FINAL_DAYS = 7
_DAYS_AHEAD = (30, FINAL_DAYS)
NO_OWNER = "unowned"  # stands for the owner of the Records that name none


class LastDayWarning(NamedTuple):
    """A warning that a Record will soon stop binding."""

    record: Record
    day: dt.date
    last_day: dt.date
    name: str  # tells it from the Record's other warning

    @property
    def words(self) -> str:
        """What it says. It names the day, since it may be read much later."""
        days = (self.last_day - self.day).days
        return f"Last day is {self.last_day}" + (f" ({counted(days, 'day')} ahead)" if days else "")


def warnings_for(record: Record) -> list[LastDayWarning]:
    """An accepted Record's warnings, in order. None comes before its first day, so a short one may have only one."""
    period = binding_period(record)
    if not period or period.last == dt.date.max:
        return []
    term = (period.last - period.first).days
    by_day = {period.last - dt.timedelta(days=min(days, term)): days for days in _DAYS_AHEAD}
    return [LastDayWarning(record, day, period.last, f"warning-{days}") for day, days in by_day.items()]


class DueKind(StrEnum):
    """The kinds of thing that fall due, most urgent first."""

    FINAL_DAYS = f"Exceptions that end within {FINAL_DAYS} days"
    LOST_CLAUSE = "Exceptions that name a Clause that can't be found"
    ENDED = "Exceptions that have ended"
    ENDS_SOON = "Exceptions that end soon"
    REVIEW = "Overdue reviews"
    PROPOSAL = "Old Proposals"


_HEADINGS = {
    "expired-exception": DueKind.ENDED,
    "exception-ends-soon": DueKind.ENDS_SOON,
    "exception-clause": DueKind.LOST_CLAUSE,
    "review-due": DueKind.REVIEW,
    "stale-proposal": DueKind.PROPOSAL,
}
_FINAL_MARK = "!"


class DueItem(NamedTuple):
    """One thing that is due."""

    record: Record
    heading: DueKind
    message: str
    # A hash of the Record, the check and the date, so a renewal or a new review date makes a new matter.
    matter: str

    @property
    def key(self) -> str:
        """An owner is told once for each key. An Exception gets a second key in its final days, as a reminder."""
        return self.matter + (_FINAL_MARK if self.heading is DueKind.FINAL_DAYS else "")


def matter_of(key: str) -> str:
    """The matter that a key is about. Closing an issue dismisses the matter, and so its reminder too."""
    return key.removesuffix(_FINAL_MARK)


def due_by_owner(edition: Edition) -> dict[str, list[DueItem]]:
    """Each owner's things on the Edition's day, most urgent first."""
    concerns = [one for one in holding_on(edition.day, examine_dates(edition.catalog)) if one.rule in _HEADINGS]
    items = [_due(one, edition) for one in sorted(concerns, key=lambda one: one.period)]
    items.sort(key=lambda item: list(DueKind).index(item.heading))
    return grouped(items, lambda item: item.record.owners or [NO_OWNER])


def _due(concern: Concern, edition: Edition) -> DueItem:
    record, heading = concern.record, _HEADINGS[concern.rule]
    if heading is DueKind.ENDS_SOON and (concern.period.last - edition.day).days <= FINAL_DAYS:
        heading = DueKind.FINAL_DAYS
    date = getattr(record, "effective_to" if heading is DueKind.LOST_CLAUSE else concern.key)
    message = concern.message
    # Its last day counts too, since its rule may be yet to start.
    if concern.key == "effective_to" and all(
        relieves_nothing(edition.catalog, record, day) for day in (edition.day, max(edition.day, date))
    ):
        why = why_no_relief(edition.catalog, record, "its rule is not in force")
        message = f"it relieves nothing, since {why}; deprecate it, or name another rule"
    return DueItem(
        record, heading, message, derive_id(edition.lasting_id(record.id), concern.rule, str(date), length=6)
    )
