"""A question parses only the versions that it needs, and gets the answer that all of them would give."""

import datetime as dt
import re
import sys
from pathlib import Path

import lxml.etree
import pytest

from bankbook.model.history import ALL_HISTORY, IDS_ONLY, HistoryRequest
from bankbook.outputs.index.live import LiveSources
from bankbook.system.workers import Workers
from support import registers
from support.banks import CONFIG, Bank, configure, id_of, write
from support.history import changes_of, commit_on
from support.made_up_history import Organisation
from support.running import build, git, run

MONTHS = range(1, 13)


@pytest.fixture
def parsed(monkeypatch):
    """The words such as `a3` that name each version that is parsed."""
    versions, plain_map = [], Workers.map

    def noting(workers, function, items, size):
        if function.__name__ in ("parse_adr", "parse_record"):
            versions.extend(name for item in items for name in re.findall(r"Version (\w+)", item.data.decode()))
        return plain_map(workers, function, items, size)

    monkeypatch.setattr(Workers, "map", noting)
    return versions


def adr(name, version, more=""):
    number = "ab".index(name) + 7
    write(f"adr/000{number}-{name}.md", f"# Title {name}\n\nStatus: accepted\n\nVersion {name}{version}.\n\n{more}\n")


@pytest.fixture
def year():
    """Two ADRs and a Bank's Record, each reworded on the tenth of every month."""
    bank = Bank("bank")
    configure(sources=["bank", "adr"])
    for month in MONTHS:
        adr("a", month)
        adr("b", month)
        bank.add("rule", body=f"Version r{month}.")
        write("bank/memory-bank.yaml", CONFIG.format(name="acme") + f"  acme/new{month}: []\n")
        commit_on(f"2026-{month:02}-10")


def versions(names, months):
    return sorted(f"{name}{month}" for name in names for month in months)


def test_each_question_parses_only_what_it_needs_and_that_only_once(year, parsed, monkeypatch):
    def parsed_by(*command):
        parsed.clear()
        run(*command)
        return sorted(parsed)

    monkeypatch.setenv("BANKBOOK_CACHE", "off")
    assert parsed_by("build") == versions("abr", [9, 10, 11, 12])
    assert parsed_by("query", "--at", "2026-03-15") == versions("abr", [3, 12])
    assert parsed_by("history", "7") == sorted([*versions("a", MONTHS), "b12", "r12"])
    configure(sources=["bank", "adr"], history=True)
    assert parsed_by("build") == versions("abr", MONTHS)


def test_no_file_is_parsed_just_for_its_old_name_or_its_removal(parsed):
    configure(sources=["adr"])
    adr("a", 1)
    adr("b", 1)
    commit_on("2026-01-10")
    git("mv", "adr/0007-a.md", "adr/0007-moved.md")
    git("rm", "adr/0008-b.md")
    commit_on("2026-02-10")
    assert sorted(what.partition(":")[0] for _, what in feed()) == ["Added", "Added", "File moved", "Removed"]
    assert parsed == ["a1"]


def feed():
    entries = lxml.etree.parse(build() / "feed.xml").findall("{*}entry")
    return [(entry.findtext("{*}updated")[:10], entry.findtext("{*}title")) for entry in reversed(entries)]


def test_older_changes_are_listed_from_the_log_and_the_page_says_so(bank):
    file = bank.add("rule", status="proposed")
    gone = bank.add("gone", title="Zebra")
    commit_on("2026-01-10")
    bank.add("rule", effective_from="2026-02-20")
    commit_on("2026-02-10")
    git("mv", str(file), str(file := file.with_name("moved.md")))
    gone.unlink()
    commit_on("2026-03-10")
    write(file, file.read_text() + "\nMore words.\n")
    commit_on("2026-12-10")
    assert sorted(feed()) == [
        ("2026-01-10", f"Added: Record {id_of('gone')} (not in force)"),
        ("2026-01-10", "Added: rule"),
        ("2026-02-10", "Edited: rule"),
        ("2026-02-20", "First day: rule"),
        ("2026-03-10", "File moved: rule"),
        ("2026-03-10", f"Removed: Record {id_of('gone')} (not in force)"),
        ("2026-12-10", "Reworded: rule"),
    ]
    for_a_repo = Path("site/repos/acme_orders/feed.xml").read_text()
    assert "Added: rule" in for_a_repo and "Edited: rule" in for_a_repo and "File moved" not in for_a_repo
    assert "The detail stops at 2026-09-26" in Path("site/changes/index.html").read_text()
    assert "detail stops" not in (build(day="2026-03-10") / "changes/index.html").read_text()


def test_the_log_gives_no_day_to_a_draft_that_is_held_back(bank):
    configure(accepted_only=True)
    bank.add("rule", status="proposed", date="2026-02-10")
    never = bank.add("never", status="proposed")
    commit_on("2026-01-10")
    bank.add("rule", date="2026-02-10")
    never.unlink()
    commit_on("2026-02-10")
    assert not any(day == "2026-01-10" or id_of("never") in what for day, what in feed())


def test_the_log_gives_no_day_to_a_row():
    registers.organisation()
    rows = [{"Ref": "EX-1", "Title": "Old row"}]
    registers.save(registers.table(*rows))
    commit_on("2026-01-10")
    rows.append({"Ref": "EX-2", "Title": "Later row"})
    registers.save(registers.table(*rows))
    commit_on("2026-02-10")
    registers.save(registers.table(*rows, {"Ref": "EX-3", "Title": "New row"}))
    commit_on("2026-12-10")
    assert [day for day, what in feed() if what.startswith("Added") and " row" in what] == ["2026-12-10"]


@pytest.mark.parametrize(
    ("unmarked", "marked"),
    [
        ("The zebra vault is in room nine.", "<private>\n\nThe zebra vault is in room nine.\n\n</private>"),
        ("Log in with zebra8Kq2xVw91.", "password: zebra8Kq2xVw91"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_secret_in_a_version_between_is_redacted_on_a_past_day(unmarked, marked, encoding):
    configure(sources=["adr"])
    for month, (in_a, in_b) in enumerate([(unmarked, ""), ("", marked), ("", "")], 1):
        adr("a", month, in_a)
        adr("b", month, in_b)
        write("adr/0008-b.md", Path("adr/0008-b.md").read_text().encode(encoding))
        commit_on(f"2026-{month:02}-10")
    shown = run("show", "7", "--at", "2026-01-10").stdout
    assert "Version a1" in shown and "[private]" in shown and "zebra" not in shown


def test_a_record_that_is_its_folders_readme_is_searched_for_secrets_too():
    configure(sources=["adr"])
    for month, words in enumerate(["Ask Zebra.", "Ask <private>Zebra</private>.", "Ask them."], 1):
        write("adr/0007-a/README.md", f"# A\n\nStatus: accepted\n\n{words}\n")
        commit_on(f"2026-{month:02}-10")
    assert "Ask [private]" in run("show", "7", "--at", "2026-01-10").stdout


def test_a_supersession_that_was_taken_back_is_in_a_records_history():
    configure(sources=["adr"])
    adr("a", 1)
    for month, says in enumerate(["", "Supersedes ADR-7", "Supersedes ADR-7", "", ""], 1):
        adr("b", month, says)
        commit_on(f"2026-{month:02}-10")
    assert changes_of("7") == [("2026-01-10", "added"), ("2026-02-10", "status"), ("2026-04-10", "status")]


@pytest.mark.parametrize("seed", range(3))
def test_a_part_of_history_agrees_with_the_whole(seed):
    Organisation(seed).live(16)
    index = LiveSources().current()
    whole, ids = index.history(ALL_HISTORY), index.history(IDS_ONLY)
    assert (ids.earlier_ids, ids.lasting_ids) == (whole.earlier_ids, whole.lasting_ids)
    for record in index.catalog.records:
        part = index.history(HistoryRequest(record_id=record.id))
        assert outline(part, record.id) == outline(whole, record.id)
    since = sorted(one.day for same in whole.revisions.values() for one in same)[-6]
    recent = index.history(HistoryRequest(since=since))
    for record_id in whole.revisions:
        assert outline(recent, record_id, since) == outline(whole, record_id, since)


def outline(history, record_id, since=dt.date.min):
    revisions = history.revisions.get(record_id, ())
    return [(one.commit, one.changes, one.record) for one in revisions if one.day >= since]


@pytest.mark.parametrize("at_the_top", [False, True])
def test_a_registers_history_makes_each_row_once(at_the_top):
    registers.organisation()
    rows = []
    for number in range(8):
        rows.insert(0 if at_the_top else number, {"Ref": f"EX-{number}"})
        registers.save(registers.table(*rows))
        commit_on(f"2026-01-{number + 1:02}")
    index, calls = LiveSources().current(), []
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_qualname))
    try:
        history = index.history(ALL_HISTORY)
    finally:
        sys.setprofile(None)
    assert calls.count("_row") == calls.count("RecordMaker._record") == 8
    assert {len(revisions) for revisions in history.revisions.values()} == {1}


@pytest.mark.parametrize(
    ("first_name", "needed"),
    [("0003-a", "a1 a2 a3 a8 a12"), ("0000-b", "a1 a2 a3 a8 a12"), ("0000-a", "a8 a12"), ("a", "a8 a12")],
)
def test_only_a_file_that_may_have_held_another_record_is_parsed_up_to_its_renumbering(parsed, first_name, needed):
    configure(sources=["adr"])
    file = Path(f"adr/{first_name}.md")
    for month in MONTHS:
        if month == 3:
            file = file.rename("adr/0007-a.md")
        write(file, f"# Title a\n\nStatus: accepted\n\n{'The same long paragraph. ' * 20}\n\nVersion a{month}.\n")
        commit_on(f"2026-{month:02}-10")
    assert "Version a8." in run("show", "7", "--at", "2026-08-20").stdout
    assert set(parsed) == set(needed.split())
