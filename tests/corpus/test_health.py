import json

import pytest
from lxml import html

from bankbook.corpus.health import examine, holding_on
from bankbook.model.record import RecordType
from support.banks import DAY, Bank, configure, id_of, write
from support.running import build, files_holding, run

LINKED = {"related": f"[see::{id_of('rule')}]"}


def concerns(bank, name="a"):
    edition = bank.edition()
    found = holding_on(DAY, examine(edition.catalog, edition.clauses))
    return [one.rule for one in found if one.record.id == id_of(name)]


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        (LINKED | {"date": "2026-09-26"}, []),
        (LINKED | {"date": "2026-09-25"}, ["stale-confirmed"]),
        (LINKED | {"date": "2020-01-01", "last_confirmed": "2026-12-01"}, []),
        ({"review_by": "2027-01-25"}, []),
        ({"review_by": "2027-01-24"}, ["review-soon"]),
        ({"review_by": "2026-12-25"}, ["review-soon"]),
        ({"review_by": "9999-12-31", "last_confirmed": "2026-12-01"}, []),
        ({"review_by": "2026-12-24"}, ["review-due"]),
        ({"review_by": "2020-01-01", "date": "2020-01-01", "status": "deprecated"}, []),
        ({"status": "proposed", "date": "2026-11-25"}, []),
        ({"status": "proposed", "date": "2026-11-24"}, ["stale-proposal", "orphan"]),
        ({"effective_to": "2027-02-24"}, []),
        ({"effective_to": "2026-12-25"}, ["ends-soon"]),
        ({"effective_to": "2026-12-24"}, ["expired"]),
        ({"effective_to": "2026-12-24", "status": "deprecated"}, []),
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
    bank.exception("a", "rule", effective_to=last_day, applies_to="[service:orders]")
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
    assert [name for name in "abcde" if "near-duplicate" in concerns(bank, name)] == ["b"]


def test_doctor_and_the_portal_say_the_same(bank):
    bank.add("a", review_by="2026-01-01", owners="[team:data]")
    (finding,) = json.loads(run("doctor", "--as-of", DAY, "--format", "json").stdout)
    assert (finding["file"], finding["line"], finding["rule"]) == ("_memory/decisions/a.md", 8, "review-due")
    site = build()
    assert all(
        finding["message"][1:].replace("`", "") in html.parse(site / page / "index.html").getroot().text_content()
        for page in ("health", "owners/team_data")
    )


def doctor(rule):
    found = json.loads(run("doctor", "--as-of", DAY, "--format", "json").stdout)
    return {one["file"].rpartition("/")[2]: one["message"] for one in found if one["rule"] == rule}


def test_facets_that_bind_no_repo_name_the_nearest(bank):
    bank.add("typo", applies_to="[service:biling]")
    bank.add("prefix", applies_to="[team:orders]")
    bank.add("partly", applies_to="[team:web, service:orders]")
    bank.add("gone", applies_to="[service:fax]", status="deprecated")
    bank.add("everyone")
    found = doctor("binds-no-repo")
    assert found.keys() == {"typo.md", "prefix.md"}
    assert "nearest Facet is service:billing." in found["typo.md"]
    assert "nearest Facet is service:orders." in found["prefix.md"]


def test_facets_are_not_judged_until_some_repo_has_one():
    Bank("bank").add("a", applies_to="[service:biling]")
    write("bank/memory-bank.yaml", "schema: 1\nname: acme\nfacet_prefixes: [service]\n")
    write("adr/0001-a.md", "# Use FTP\n\nStatus: accepted\n\nWords.")
    for sources in (["bank"], ["bank", "adr"]):
        configure(sources=sources)
        assert doctor("binds-no-repo") == {}


@pytest.mark.parametrize(
    ("body", "is_empty"),
    [
        ("## Context\n\n## Policy Rule\n", True),
        ("", True),
        ("## Rule\n\nTODO\n\n## Why\n\n- \n- TBD: ask Ana\n\n{reason}\n\n...", True),
        ("## Context\n\nThe issue motivating this decision, and so on.", True),
        ("## Rule\n\n<!-- A hint. -->\nUse TLS.\n\n## Why\n", False),
        ("## Rule\n\nPending payments must be retried within a day.", False),
        ("## 規則\n\n暗号化する。", False),
        ("## Rule\n\n![](https://example.org/rule.png)", False),
    ],
)
def test_a_body_that_says_nothing(bank, body, is_empty):
    bank.add("a", "PolicyRule", body)
    assert concerns(bank) == (["only-template"] if is_empty else [])


def test_each_of_our_templates_says_nothing(bank):
    for record_type in RecordType:
        run("new", record_type, record_type, "--summary", "A summary.")
    assert len(doctor("only-template")) == len(RecordType)


def test_an_org_wide_exception(bank):
    bank.add("rule", "PolicyRule")
    bank.exception("all", "rule")
    bank.exception("asked", "rule", status="proposed")
    bank.exception("one", "rule", applies_to="[service:orders]")
    bank.exception("over", "rule", effective_to="2026-12-24")
    assert doctor("org-wide-exception").keys() == {"all.md", "asked.md"}


def test_a_shared_alias_stops_a_strict_build_only_among_policies():
    Bank("bank").add("rule", "PolicyRule", id="RULE-00001")
    for name, alias in (("a", "POL-7"), ("b", "pol_7"), ("c", "RULE-00001"), ("d", "POL-8")):
        write(f"docs/{name}.md", f"---\nid: {alias}\nstatus: accepted\n---\n# Rule {name}\n\nWords of {name}.")
    configure(sources=["bank", "docs"])
    run("validate", "--strict")
    assert doctor("shared-alias").keys() == {"a.md", "b.md", "c.md"}
    configure(sources=["bank", {"path": "docs", "type": "PolicyRule"}])
    assert "its alias POL-7 also names docs/b.md" in run("validate", "--strict", code=1).stdout
    run("validate")
    configure(sources=["bank", "docs"], withhold=["docs/b.md"])
    assert files_holding("Rule b", build()) == []


def test_doctors_json_says_whose_each_finding_is_and_where_its_page_is(bank):
    bank.add("a", review_by="2026-01-01", owners="[team:data, team:web]")
    bank.add("idea", status="proposed", review_by="2026-01-01")
    configure(site={"site_url": "https://rules.acme.example"}, accepted_only=True)
    found = json.loads(run("doctor", "--format", "json").stdout)
    assert [(one["id"], one["owners"], one["link"]) for one in found] == [
        (id_of("a"), ["team:data", "team:web"], f"https://rules.acme.example/records/{id_of('a')}/"),
        (id_of("idea"), [], None),  # it has no page
    ]
