"""When a Record was last reviewed, and when it is due again. Neither changes whether it binds."""

import calendar
import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bankbook.model.record import Record, Status

CONFIRMED_BY = "confirmed_by"  # the key in `extra`, where a Bank has it too
REVIEW_FREQUENCY = "review_frequency"  # a Bank's key for `review_months`
REVIEW_SOON_DAYS = 30


@dataclass(frozen=True, slots=True)
class Review:
    """One review that changed nothing, as the log has it."""

    day: dt.date
    reviewers: tuple[str, ...] = ()
    next_review: dt.date | None = None


def reviewed(record: Record, log: Iterable[Review], day: dt.date) -> Record:
    """The Record after its reviews up to a day, with its next review worked out. Every output asks here."""
    if record.withheld:
        return record
    if record.last_confirmed and record.last_confirmed > day:
        record = replace(record, last_confirmed=max((one for one in record.revised_on if one <= day), default=None))
    for review in sorted(log, key=lambda one: one.day):
        if review.day <= day:
            record = _after(record, review)
    due = next_review(record)
    return record if due == record.review_by else replace(record, review_by=due)


def next_review(record: Record) -> dt.date | None:
    """The stated day, unless a review has met it; or else one cycle after the last review, or after its own date."""
    stated, last = record.review_by, record.last_confirmed
    if not record.review_months or record.status not in (Status.ACCEPTED, None):
        return stated
    if stated and (last is None or last < stated):
        return stated
    start = last or record.date or record.effective_from
    return _months_after(start, record.review_months) if start else None


def is_met_by(due: dt.date, review_day: dt.date) -> bool:
    """Whether a review on a day is the one that was due. It is from the day on which `doctor` first asks for it."""
    return (due - review_day).days <= REVIEW_SOON_DAYS


def _after(record: Record, review: Review) -> Record:
    if record.last_confirmed and review.day < record.last_confirmed:
        return record
    due = record.review_by
    if due and is_met_by(due, review.day):
        due = None
    extra = {key: values for key, values in record.extra.items() if key != CONFIRMED_BY}
    if review.reviewers:
        extra[CONFIRMED_BY] = review.reviewers
    return replace(record, last_confirmed=review.day, review_by=review.next_review or due, extra=extra)


def _months_after(day: dt.date, months: int) -> dt.date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    if year > dt.MAXYEAR:
        return dt.date.max
    return dt.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
