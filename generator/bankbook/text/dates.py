"""Dates as people write them. A date with two readings is refused, never guessed."""

import calendar
import datetime as dt
import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from bankbook.text.languages import meanings
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold

_MONTH_KEYS = list(dict.fromkeys(meanings("months").values()))
# The calendar module's names follow the locale.
ENGLISH_MONTHS = tuple(key.capitalize() for key in _MONTH_KEYS)
MONTHS = {name: _MONTH_KEYS.index(key) + 1 for name, key in meanings("months").items()}

_DAY = r"(?<![\d])(?P<day>\d{1,2})(?:st|nd|rd|th|er|o|°)?"
_MONTH = r"(?<![^\W\d])(?P<name>[^\W\d_]{3,12})"
_YEAR = r"(?<!\d)(?P<year>\d{4})"
_GAP = r"[\s,./-]{0,3}(?:(?:of|del?)\s)?"
# The year before each era's first, in Japan and in Taiwan.
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911, "民国": 1911}
_CJK_YEAR = rf"(?:(?P<era>{'|'.join(_ERAS)}) ?(?P<of_era>\d{{1,3}}|元)|{_YEAR}) ?年 ?"
_FORMS = tuple(
    lazy_pattern(form + r"(?!\d)")
    for form in (
        _YEAR + r"[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})",
        r"(?<![\d-])(?P<first>\d{1,2})(?P<mark>[-/]|\. ?)(?P<second>\d{1,2})(?P=mark)" + _YEAR,
        # 3/25/20. With the day first, 25/03/20 could as well have the year first.
        r"(?<![\w/.-])(?P<month>0?[1-9]|1[0-2])/(?P<day>1[3-9]|2\d|3[01])/(?P<short_year>\d\d)(?!/)",
        _DAY + _GAP + _MONTH + _GAP + _YEAR,
        _MONTH + _GAP + _DAY + _GAP + _YEAR,
        _YEAR + _GAP + _MONTH + _GAP + _DAY,
        _CJK_YEAR + r"(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号號]",
        r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    )
)
_VAGUE = lazy_pattern(
    r"(?:\b([a-z]+) (?:de )?)?(?<![\w#-])(?:\d\d?[/.]\d\d?[/.]\d\d|(?:19|20)\d\d(?:-\d\d)?)(?![\w-])"
    r"|(?:19|20)\d\d ?年(?: ?\d\d? ?月)?"
)
_MONTH_OF_A_YEAR = lazy_pattern(
    rf"{_MONTH}{_GAP}(?P<year>(?:19|20)\d\d)\b(?!-\d)|\b(?P<first>(?:19|20)\d\d)-(?P<number>0[1-9]|1[0-2])\b"
)
_UP_TO_12 = "0?[1-9]|1[0-2]"
_ROUGH = lazy_pattern(
    rf"(?:(?P<first>{_UP_TO_12})[-/](?P<second>{_UP_TO_12})[-/]|{_MONTH}{_GAP})(?P<year>(?:19|20)\d\d)\.?"
)
_WEEKDAY = lazy_pattern(r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[,.]?\s*)?")
_CJK_WEEKDAY = r"(?: ?\((?:[月火水木金土日](?:曜日?)?|(?:星期|周|週).)\))?"
_TIME = lazy_pattern(
    _CJK_WEEKDAY + r"(?:[t\s,]+(?:at )?\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|gmt|[+-][\d:]+)?)?"
)
_MAY_HOLD_A_DATE = lazy_pattern(r"\d\d\d\d|\d[/.]\d\d|年")  # a quick test that spares most text the patterns above
_LONGEST_STATEMENT = 400
_DASHES = lazy_pattern("[\u2010-\u2015]")
NOT_A_WHOLE_DATE = "is not a whole date; write it as YYYY-MM-DD"


class DateError(ValueError):
    """A value is not one clear date. The message says why, and how to write it."""


class Unclear(Enum):
    """Stands for a date that has two readings, is not in the calendar, or is only a month or a year."""

    DATE = auto()


class DatedText(NamedTuple):
    """A text that is cut at its dates. Each date stood between two parts."""

    parts: list[str]
    dates: list[dt.date | Unclear]


def parse_date(text: str, months: Mapping[str, int] = MONTHS, *, dots_are_day_first: bool = False) -> dt.date:
    """Reads a value that is one date and nothing else. A timestamp gives the day as written."""
    folded = _prepared(text)
    for found in _candidates(folded, months):
        if _WEEKDAY.fullmatch(folded[: found.start()]) and _TIME.fullmatch(folded[found.end() :]):
            return _to_date(found, months, dots_are_day_first)
    raise DateError(NOT_A_WHOLE_DATE)


def is_date(text: str, months: Mapping[str, int] = MONTHS) -> bool:
    """Whether a value is one clear date and nothing else. 03.04.2026 is one."""
    try:
        parse_date(text, months, dots_are_day_first=True)
    except DateError:
        return False
    return True


def find_dates(text: str, months: Mapping[str, int] = MONTHS) -> list[dt.date]:
    """Finds the dates among other words, in order. 03.04.2026 is read day first, as wherever dots are used."""
    return [_to_date(found, months, True) for found in _candidates(_prepared(text), months)]


def find_month(text: str, months: Mapping[str, int] = MONTHS) -> dt.date | None:
    """The first day of the first month among some words, such as "March 2026" or 2026-03."""
    for found in _MONTH_OF_A_YEAR.finditer(_prepared(text)):
        if found["number"]:
            return dt.date(int(found["first"]), int(found["number"]), 1)
        if found["name"] in months:
            return dt.date(int(found["year"]), months[found["name"]], 1)
    return None


def latest_reading(text: str, months: Mapping[str, int] = MONTHS) -> dt.date | None:
    """The latest day that a value can mean, if it is only a month such as "April 2025" or a date such as 05/09/2023."""
    found = _ROUGH.fullmatch(_prepared(text))
    if not found:
        return None
    year = int(found["year"])
    if found["first"]:
        day, month = sorted((int(found["first"]), int(found["second"])))
        return dt.date(year, month, day)
    month = months.get(found["name"], 0)
    return dt.date(year, month, calendar.monthrange(year, month)[1]) if month else None


def split_at_dates(text: str, months: Mapping[str, int], longest: int = _LONGEST_STATEMENT) -> DatedText:
    """Folds a text and takes its dates out, the unclear ones too."""
    folded = _prepared(text, longest)
    if not _MAY_HOLD_A_DATE.search(folded):
        return DatedText([folded], [])
    dated, done = DatedText([], []), 0
    for found in (*_candidates(folded, months), None):
        *pieces, last = _VAGUE.split(folded[done : found.start() if found else None])
        for part, word_before in zip(pieces[::2], pieces[1::2], strict=True):
            dated.parts.append(part + word_before if word_before and word_before not in months else part)
            dated.dates.append(Unclear.DATE)
        dated.parts.append(last)
        if found:
            try:
                dated.dates.append(_to_date(found, months, True))
            except DateError:
                dated.dates.append(Unclear.DATE)
            done = found.end()
    return dated


def _prepared(text: str, longest: int = _LONGEST_STATEMENT) -> str:
    return _DASHES.sub("-", fold(text[:longest])).strip()


def _candidates(folded: str, months: Mapping[str, int]) -> list[re.Match[str]]:
    if not _MAY_HOLD_A_DATE.search(folded):
        return []
    has_month_name = not months.keys().isdisjoint(bare(folded).split())
    forms = [form for form in _FORMS if has_month_name or _MONTH not in form.pattern]
    matches = (found for form in forms for found in form.finditer(folded))
    dates: list[re.Match[str]] = []
    for found in sorted(matches, key=lambda found: found.start()):
        is_date = "name" not in found.re.groupindex or found["name"] in months
        if is_date and (not dates or found.start() >= dates[-1].end()):
            dates.append(found)
    return dates


def _to_date(found: re.Match[str], months: Mapping[str, int], dots_are_day_first: bool) -> dt.date:
    parts = found.groupdict()
    if "short_year" in parts:
        year = 1970 + (int(parts["short_year"]) - 70) % 100
    else:
        year = int(parts["year"] or parts["of_era"].replace("元", "1"))
    if parts.get("era"):
        year += _ERAS[parts["era"]]
    if "first" in parts:
        day, month = int(parts["first"]), int(parts["second"])
        settled = day == month or max(day, month) > 12 or (dots_are_day_first and parts["mark"].startswith("."))
        if not settled and min(day, month) > 0:
            raise DateError(
                f"is ambiguous, since day and month could be either way round; "
                f"write {year}-{month:02}-{day:02} or {year}-{day:02}-{month:02}"
            )
        if month > 12:
            day, month = month, day
    else:
        day = int(parts["day"])
        month = months[parts["name"]] if "name" in parts else int(parts["month"])
    try:
        return dt.date(year, month, day)
    except ValueError as cause:
        raise DateError("is not a day in the calendar; write a real date as YYYY-MM-DD") from cause
