"""What a Record is on a given day. Every output asks here."""

import datetime as dt
from collections.abc import Iterable
from enum import StrEnum

from bankbook.model.record import Record, Status

ENDS_SOON_DAYS = 60
NOT_HISTORY = "A past day is judged by today's statuses, so this is not history."


class Standing(StrEnum):
    IN_FORCE = "in_force"
    UPCOMING = "upcoming"
    EXPIRED = "expired"
    PROPOSED = "proposed"
    RETIRED = "retired"
    UNKNOWN = "unknown"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()


def standing(record: Record, day: dt.date) -> Standing:
    if record.status is None:
        return Standing.UNKNOWN
    if record.status is Status.PROPOSED:
        return Standing.PROPOSED
    if record.status is not Status.ACCEPTED:
        return Standing.RETIRED
    if record.effective_from and day < record.effective_from:
        return Standing.UPCOMING
    if record.effective_to and day > record.effective_to:
        return Standing.EXPIRED
    return Standing.IN_FORCE


def in_force(record: Record, day: dt.date) -> bool:
    return standing(record, day) is Standing.IN_FORCE


def why_not_in_force(record: Record, day: dt.date) -> str | None:
    """The reason, as words that can follow "This Record"; None if it is in force."""
    match standing(record, day):
        case Standing.IN_FORCE:
            return None
        case Standing.UPCOMING:
            return f"starts on {record.effective_from}"
        case Standing.EXPIRED:
            return f"expired after {record.effective_to}"
        case Standing.PROPOSED:
            return "is only proposed"
        case Standing.RETIRED:
            return f"was {record.status}"
        case Standing.UNKNOWN:
            return f"has an unclear status: “{record.status_text}”" if record.status_text else "states no status"


def turning_days(records: Iterable[Record], after: dt.date) -> list[dt.date]:
    """The later days on which some Record's standing differs from the day before."""
    days = set()
    for record in records:
        if record.status is Status.ACCEPTED:
            if record.effective_from:
                days.add(record.effective_from)
            if record.effective_to and record.effective_to < dt.date.max:
                days.add(record.effective_to + dt.timedelta(days=1))
    return sorted(day for day in days if day > after)


def valid_through(records: Iterable[Record], day: dt.date) -> dt.date | None:
    """The last day on which every standing is still that of `day`. None if no date changes one."""
    turns = turning_days(records, day)
    return turns[0] - dt.timedelta(days=1) if turns else None
