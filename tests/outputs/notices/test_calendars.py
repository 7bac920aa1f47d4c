"""The calendars, as a calendar program reads them."""

import datetime as dt
from pathlib import Path

from icalendar import Calendar

from bankbook.model.secret import Secret, SecretKind
from bankbook.outputs.leaks import find_leaks
from bankbook.outputs.notices.calendars import calendars
from support.banks import DAY, configure, id_of, write
from support.history import commit_on
from support.running import build, git

SITE, DATA = "calendar.ics", "owners/team_data/calendar.ics"


def events(data):
    return Calendar.from_ical(data).walk("VEVENT")


def days(data):
    return [(str(one.start), one["summary"]) for one in events(data)]


def test_first_days_last_days_and_reviews_with_warnings_for_the_owner(bank):
    dates = {"effective_from": "2026-01-01", "effective_to": "2027-03-31", "review_by": "2027-02-01"}
    bank.add("mine", owners="[team:data]", **dates)
    bank.add("theirs", owners="[team:web]", review_by="2027-02-02", effective_to="9999-12-31")
    bank.add("idea", owners="[team:data]", status="proposed", **dates | {"review_by": "2027-02-03"})
    bank.add("dead", owners="[team:data]", status="deprecated", **dates)
    files = calendars(bank.edition())
    first, review, last = [
        ("2026-01-01", "First day: mine"),
        ("2027-02-01", "Review due: mine"),
        ("2027-03-31", "Last day: mine"),
    ]
    proposal = ("2027-02-03", "Review due: idea (not in force)")
    assert days(files[SITE]) == [first, review, ("2027-02-02", "Review due: theirs"), proposal, last]
    assert days(files[DATA]) == [
        first,
        review,
        proposal,
        ("2027-03-01", "Last day is 2027-03-31 (30 days ahead): mine"),
        ("2027-03-24", "Last day is 2027-03-31 (7 days ahead): mine"),
        last,
    ]
    for event in events(files[DATA]):
        assert type(event.start) is dt.date and event["dtend"].dt - event.start == dt.timedelta(days=1)
        assert (event["transp"], event["dtstamp"].dt.utcoffset()) == ("TRANSPARENT", dt.timedelta())


def test_a_renewal_moves_the_same_event(bank, monkeypatch):
    configure(site={"site_url": "https://rules.acme.example/"})
    versions = []
    for day, last_day in (("2026-01-10", "2026-12-31"), ("2026-12-20", "2027-06-30")):
        bank.add("a", title=f"Until {last_day}", effective_to=last_day)
        commit_on(day)
        versions += events((build(day=day) / SITE).read_bytes())
    old, new = versions
    assert old["uid"] == new["uid"] and (old.start, new.start) == (dt.date(2026, 12, 31), dt.date(2027, 6, 30))
    assert old["sequence"] < new["sequence"] and old["dtstamp"].dt < new["dtstamp"].dt
    assert new["url"] == f"https://rules.acme.example/records/{id_of('a')}/"
    git("clone", "--depth=1", Path.cwd().as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    assert [one["sequence"] for one in events((build() / SITE).read_bytes())] == [new["sequence"]]


def test_a_title_stays_text_in_short_whole_lines(bank):
    title = "日本語のとても長い題名" * 8 + r"; a, b \ END:VEVENT"
    bank.add("a", title=f"'{title}'", summary='"One\\nBEGIN:VEVENT"', owners="['team:a;b, c']", review_by=DAY)
    for data in calendars(bank.edition()).values():
        assert days(data) == [(str(DAY), f"Review due: {title}")]
        assert all(len(line) <= 75 and "\n" not in line.decode() for line in data.split(b"\r\n"))


def test_a_calendar_with_no_events_is_still_valid(bank):
    bank.add("a", owners="[team:data]")
    for data in calendars(bank.edition()).values():
        calendar = Calendar.from_ical(data)
        assert (calendar["version"], [one.name for one in calendar.subcomponents]) == ("2.0", ["VTIMEZONE"])


def test_the_last_check_reads_across_a_folded_line(tmp_path):
    write(tmp_path / "site/calendar.ics", "SUMMARY:We buy Zeb\r\n ra Corporation\r\nURL:a\r\n")
    secret = Secret(SecretKind.WITHHELD_TITLE, "Buy Zebra Corporation", 1)
    assert [leak.file for leak in find_leaks(tmp_path / "site", [secret], list)] == [SITE]
