import datetime as dt

import pytest

from bankbook.text.dates import MONTHS, DateError, Unclear, parse_date, split_at_dates


@pytest.mark.parametrize(
    "text",
    [
        *("2026-10-26", "2026/10/26", "2026.10.26", "20261026", "26/10/2026", "10/26/2026", "26.10.2026"),
        *("26 October 2026", "Oct 26th, 2026", "26-Oct-2026", "Monday, 26 October 2026", "2026–10–26"),
        *("26 octobre 2026", "26. Oktober 2026", "26 de octubre de 2026", "26 de outubro de 2026"),
        *("2026-10-26T23:30:00-05:00", "2026-10-26 09:00", "2026-10-26T00:00:00.000Z"),
    ],
)
def test_one_reading(text):
    assert parse_date(text) == dt.date(2026, 10, 26)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "ambiguous"),
        ("03.04.2026", "ambiguous"),
        ("2026-02-30", "not a day in the calendar"),
        ("2020-01-45", "not a day in the calendar"),
        ("October 2026", "not a whole date"),
        ("26/10/26", "not a whole date"),
        ("2026-10-26 or later", "not a whole date"),
        ("2024-023-2706", "not a whole date"),
    ],
)
def test_refused(text, cause):
    with pytest.raises(DateError, match=cause):
        parse_date(text)


def test_a_text_is_cut_at_its_dates():
    parts, dates = split_at_dates("Drafted March 2024, met 03/04/2025, agreed 26 October 2026.", MONTHS)
    assert parts == ["drafted ", ", met ", ", agreed ", "."]
    assert dates == [Unclear.DATE, Unclear.DATE, dt.date(2026, 10, 26)]
