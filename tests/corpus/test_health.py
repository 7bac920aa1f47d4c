import json

import pytest

from bankbook.corpus.health import examine
from support.banks import DAY, Bank, id_of
from support.running import build, run

LINKED = {"related": f"[see::{id_of('rule')}]"}


def concerns(bank, name="a"):
    edition = bank.edition()
    return [one.rule for one in examine(edition.catalog, edition.prose, DAY) if one.record.id == id_of(name)]


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        (LINKED | {"date": "2026-09-26"}, []),
        (LINKED | {"date": "2026-09-25"}, ["stale-confirmed"]),
        (LINKED | {"date": "2020-01-01", "last_confirmed": "2026-12-01"}, []),
        ({"review_by": "2026-12-25"}, []),
        ({"review_by": "2026-12-24"}, ["review-due"]),
        ({"review_by": "2020-01-01", "date": "2020-01-01", "status": "deprecated"}, []),
        ({"status": "proposed", "date": "2026-11-25"}, []),
        ({"status": "proposed", "date": "2026-11-24"}, ["stale-proposal", "orphan"]),
        ({"related": "[see::0123456789]"}, ["broken-related"]),
    ],
)
def test_one_record(bank, keys, rules):
    bank.add("rule", "PolicyRule")
    bank.add("a", **keys)
    assert concerns(bank) == rules


@pytest.mark.parametrize(
    ("last_day", "rule_status", "rules"),
    [
        ("2027-12-31", "accepted", []),
        ("2026-12-25", "accepted", ["exception-ends-soon"]),
        ("2026-12-24", "accepted", ["expired-exception"]),
        (None, "accepted", ["exception-never-ends"]),
        ("2027-12-31", "proposed", ["exception-rule-not-accepted"]),
    ],
)
def test_an_exception(bank, last_day, rule_status, rules):
    bank.add("rule", "PolicyRule", status=rule_status)
    bank.exception("a", "rule", effective_to=last_day)
    assert concerns(bank) == rules


def test_a_long_chain_is_reported_at_its_newest(bank):
    bank.chain("c", "b", "a")
    assert concerns(bank) == []
    bank.chain("d", "c", "b", "a")
    assert (concerns(bank), concerns(bank, "b")) == (["long-chain"], [])
    assert concerns(Bank(".", config="doctor: {max_chain_length: 4}")) == []


@pytest.mark.parametrize(
    ("last_day", "first_day", "is_gap"),
    [(None, "2027-01-04", True), ("2026-12-01", "2026-12-05", True), ("2026-12-04", "2026-12-05", False)],
)
def test_days_left_uncovered(bank, last_day, first_day, is_gap):
    bank.add("a", status="superseded", superseded_by=id_of("b"), effective_to=last_day, applies_to="[team:x]")
    bank.add("b", supersedes=f"[{id_of('a')}]", effective_from=first_day)
    assert concerns(bank) == ["supersession-gap"] * is_gap
    assert concerns(bank, "b") == ["supersession-no-shared-facet"]


def test_near_duplicates_share_a_type_and_a_facet(bank):
    text = (
        "Every service {} write its logs as one JSON object a line, with a trace id and no "
        "personal data, to standard output."
    )
    bank.add("a", "PolicyRule", text.format("must"), title="Log JSON", applies_to="[team:x, team:y]")
    bank.add("b", "PolicyRule", text.format("shall"), title="Log JSON", applies_to="[team:y]")
    bank.add("c", "PolicyRule", text.format("must"), title="Log JSON", applies_to="[team:z]")
    bank.add("d", "Context", text.format("must"), title="Log JSON", applies_to="[team:y]")
    bank.add("e", "PolicyRule", "Every service must rotate its keys.", applies_to="[team:y]")
    assert [name for name in "abcde" if concerns(bank, name)] == ["b"]


def test_doctor_and_the_portal_say_the_same(bank):
    bank.add("a", review_by="2026-01-01", owners="[team:data]")
    (finding,) = json.loads(run("doctor", "--as-of", DAY, "--format", "json").stdout)
    assert (finding["file"], finding["line"], finding["rule"]) == ("_memory/decisions/a.md", 8, "review-due")
    site = build()
    assert all(
        finding["message"][1:] in (site / page / "index.html").read_text() for page in ("health", "owners/team_data")
    )
