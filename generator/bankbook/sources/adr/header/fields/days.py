"""Reads a document's first day, last day and days of review, from every place where it states them."""

import calendar
import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from bankbook.model.finding import Problem, warning
from bankbook.sources.adr.header.find.labelled_values import DateKey, LabelledValue, plain_words
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.settle.ruling import Verdict
from bankbook.text.dates import NOT_A_WHOLE_DATE, DateError, find_dates, find_month, is_date, latest_reading
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import shorten

BOUNDS: Final = ("effective_from", "effective_to")
_REVIEWS: tuple[DateKey, DateKey] = ("review_by", "last_confirmed")
_UNSETTLED = lazy_pattern(r"(?i)\d{4}|\btb[acd]\b|\bto be\b|\bpending\b")  # unlike "on approval" and "none"
_JOINS_A_RANGE = lazy_pattern(r"(?i)\b(?:to|until|till|through|thru|between)\b|\s-\s|[–—~]")
_OPENS_WITH_AN_END = lazy_pattern(r"(?i)\D*?\b(?:until|till|to|through|thru|expir\w*|end(?:s|ed|ing)?)\b")
# Beside one whole date, these state an end that can't be read: "to 2021", "for 12 months".
_VAGUE_END = lazy_pattern(r"(?i)\d.*(?:\b(?:to|until|till|through)\b|\s-\s|[–—]).*\d{4}|\b(?:day|week|month|year)s?\b")


class StatedDays(NamedTuple):
    """The days that a document states clearly, and a warning for each that it doesn't."""

    clear: dict[DateKey, dt.date]
    unclear: dict[DateKey, Problem]
    rough: tuple[Problem, ...] = ()  # about a first day that was taken at its latest


def days_of(layout: Layout, stated: Sequence[LabelledValue], verdict: Verdict) -> StatedDays:
    """Reads the labelled values. Two first days or two last days that differ are unclear, as either may be meant."""
    days, months = StatedDays({}, {}), layout.words.months
    for key in _REVIEWS:
        one = next((one for one in stated if one.key == key), None)
        if one is None:
            continue
        try:
            found_days = find_dates(one.text, months)
        except DateError as reason:
            days.unclear[key] = _unreadable(one, reason)
            continue
        if found_days:
            days.clear[key] = found_days[0]
        elif day := _day_in_month(one, months):
            days.clear[key] = day
    bounds = [one for one in stated if one.key in (*BOUNDS, "period")]
    rough: dict[dt.date, Problem] = {}
    for one in (*bounds, *_other_bounds(layout, verdict)):
        try:
            found = _bounds_in(one, months)
        except DateError as reason:
            latest = latest_reading(one.text, months) if layout.is_policy and one.key == "effective_from" else None
            if latest:
                rough.setdefault(latest, _unreadable(one, reason, f". It binds from {latest}, the latest it can mean"))
                continue
            key = "effective_from" if one.key == "effective_from" else "effective_to"
            days.unclear.setdefault(key, _unreadable(one, reason))
            continue
        for key, day in found.items():
            earlier = days.clear.setdefault(key, day)
            if earlier != day:
                days.unclear[key] = _contradiction(one, key, earlier, day)
    if rough:
        days.clear["effective_from"] = max(days.clear.get("effective_from", dt.date.min), *rough)
    return days._replace(rough=tuple(rough.values()))


def _day_in_month(stated: LabelledValue, months: Mapping[str, int]) -> dt.date | None:
    """Reviews are often dated "March 2026". The last is then taken as its first day, and the next as its last."""
    first = find_month(stated.text, months)
    if first and stated.key == "review_by":
        return first.replace(day=calendar.monthrange(first.year, first.month)[1])
    return first


def with_implementation_date(
    days: StatedDays, stated: Sequence[LabelledValue], months: Mapping[str, int]
) -> StatedDays:
    """A policy doesn't bind before that date, whatever first day it states. In an ADR it is a plan for the work."""
    one = next((one for one in stated if one.key == "implementation"), None)
    if one is None or "effective_from" in days.unclear:
        return days
    try:
        found = _bounds_in(one._replace(key="effective_from"), months)
    except DateError as reason:
        if "effective_from" in days.clear:
            return days
        return days._replace(unclear=days.unclear | {"effective_from": _unreadable(one, reason)})
    clear = found | days.clear
    if "effective_from" in found:
        clear["effective_from"] = max(found["effective_from"], clear["effective_from"])
    return days._replace(clear=clear)


def _other_bounds(layout: Layout, verdict: Verdict) -> Iterator[LabelledValue]:
    """The plain dates under an ADR's own labels, such as "Sunset date", and those within its status."""
    for key in BOUNDS:
        for statement in layout.stated(key):
            text = plain_words(statement.lines[0].text)
            if is_date(text, layout.words.months) or (layout.is_policy and latest_reading(text, layout.words.months)):
                yield LabelledValue(key, text, statement.file_line)
        day = verdict.first_day if key == "effective_from" else verdict.last_day
        if day:
            yield LabelledValue(key, day.isoformat(), layout.stated("status")[0].file_line)


def _bounds_in(stated: LabelledValue, months: Mapping[str, int]) -> dict[DateKey, dt.date]:
    """The first day, the last day or both that one value gives. Raises DateError."""
    key, found = stated.key, find_dates(stated.text, months)
    if len(found) == 2 and (key == "period" or _JOINS_A_RANGE.search(stated.text)):
        return dict(zip(BOUNDS, found, strict=True))
    if not found and _UNSETTLED.search(stated.text):
        raise DateError(NOT_A_WHOLE_DATE)
    if not found:
        return {}
    if key == "effective_to" or _OPENS_WITH_AN_END.match(stated.text):
        return {"effective_to": found[0]}
    if key == "period" and (len(found) > 2 or _VAGUE_END.search(stated.text)):
        raise DateError("is not one first day and one last day; write both, as in 2026-03-04 to 2027-03-03")
    return {"effective_from": found[0]}


def _unreadable(stated: LabelledValue, reason: DateError, outcome: str = "") -> Problem:
    return warning(stated.file_line, "adr-date", f"“{shorten(stated.text, 60)}” {reason}{outcome}")


def _contradiction(stated: LabelledValue, key: DateKey, earlier: dt.date, later: dt.date) -> Problem:
    name = "first" if key == "effective_from" else "last"
    message = f"it states two {name} days, {earlier} and {later}, so it binds nobody; keep one of them"
    return warning(stated.file_line, "adr-date", message)
