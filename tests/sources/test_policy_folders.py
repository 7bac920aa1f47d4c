import csv
import datetime as dt
import io
import json
from pathlib import Path

import lxml.html
import pytest

from bankbook.corpus.load import load
from bankbook.settings.project import find_project
from support.agent import Agent
from support.banks import Bank, configure, write
from support.running import build, files_holding, query_ids, run, run_json, shared

POLICIES = {"path": "policies", "type": "PolicyRule", "default_status": "accepted", "facets": []}
PASSWORDS = """---
id: POL-7
owner: Security office
approved_by: Ana Silva, CISO
---
# Long passphrases everywhere

Guessing is cheap, so length matters more than symbols. A passphrase MUST have <b>16</b> characters & no name.
"""


def read(text, name="a.md", source=POLICIES):
    write(f"policies/{name}", text)
    configure(sources=[source])
    corpus = load(find_project())
    return next(record for record in corpus.catalog.records if record.path == name), corpus.findings


def page_of(site, record_id):
    return lxml.html.fromstring((site / "records" / record_id / "index.html").read_bytes())


@pytest.mark.parametrize(
    ("name", "text", "aliases"),
    [
        ("a.md", "---\nid: SEC-00006\n---\n# Keys", ("SEC-00006",)),
        ("a.md", "# Keys\n\n**Document ID:** ISMS-POL-KEYS", ("ISMS-POL-KEYS",)),
        ("a.md", "# Keys\n\n| Field | Value |\n|---|---|\n| Policy No. | HR/2026/4 |", ("HR/2026/4",)),
        ("a.md", "---\naliases: [POL-1, /old/keys-1/, pol-1]\n---\n# Keys", ("POL-1",)),
        ("POL-7-keys.md", "# Keys", ("POL-7",)),
        ("POL-7/index.md", "---\nstatus: accepted\n---\n# Keys\n\n## Context\n\nWhy.", ("POL-7",)),
        ("ACME-ADR-Data-0001-keys.md", "# Keys", ("ACME-ADR-Data-0001",)),
        ("std-0101-v2-keys.md", "# Keys", ("std-0101-v2",)),
        ("keys.md", "# POL-7: Keys", ("POL-7",)),
        ("keys.md", "# [SEC-012] Keys", ("SEC-012",)),
        ("keys.md", "---\nid: use-http2-for-keys\n---\n# Keys", ()),
        ("keys.md", "---\nid: POL-XXX\n---\n# Keys", ()),
        ("ADR-0007-keys.md", "# ADR-7: Keys", ()),
        ("ISO-27001-scope.md", "# ISO 27001: Scope", ()),
        ("use-java-21.md", "# GDPR 2018 duties", ()),
    ],
)
def test_aliases(name, text, aliases):
    assert read(text, name)[0].aliases == aliases


def test_a_policys_title_does_not_repeat_its_alias_and_an_adrs_is_kept():
    assert read("# POL-7: Keys")[0].title == "Keys"
    assert read("# POL-7: Keys", source="policies")[0].title == "POL-7: Keys"


FACTS = {
    "Policy owner": "Security office",
    "Approved by": "Ana Silva, CISO",
    "Next review": "1 March 2027",
    "Last reviewed": "2026-03-02",
    "Effective": "Jan 5, 2026",
    "Valid until": "2027-12-31",
}
ROWS = "".join(f"| **{key}** | {value} |\n" for key, value in FACTS.items())
LAYOUTS = {
    "front matter": "---\n" + "".join(f"{key}: {value}\n" for key, value in FACTS.items()) + "---\n# Keys\n",
    "lines": "# Keys\n\n" + "".join(f"**{key}:** {value}  \n" for key, value in FACTS.items()),
    "bullets": "# Keys\n\n" + "".join(f"- {key}: {value}\n" for key, value in FACTS.items()),
    "one line": "# Keys\n\n" + " | ".join(f"{key}: {value}" for key, value in FACTS.items()) + "\n",
    "table": f"# Keys\n\n| | |\n|---|---|\n{ROWS}",
    "four columns": "# Keys\n\n|{}|{}|{}|{}|\n|-|-|-|-|\n|{}|{}|{}|{}|\n|{}|{}|{}|{}|\n".format(
        *sum(FACTS.items(), ())
    ),
    "table across": f"# Keys\n\n|{'|'.join(FACTS)}|\n{'|---' * 6}|\n|{'|'.join(FACTS.values())}|\n",
    "closing section": f"# Keys\n\n## Scope\n\nKeys must be long.\n\n## 9. Policy details\n\n| | |\n|---|---|\n{ROWS}",
    "headings": "# Keys\n\n" + "".join(f"## {key}\n\n{value}\n\n" for key, value in FACTS.items()),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_owner_approver_and_dates_are_read_wherever_stated(text):
    record, findings = read(text + "\n## Rules\n\nKeys must be long.\n")
    assert (record.owners, record.approvers) == (("Security office",), ("Ana Silva, CISO",))
    assert (record.review_by, record.last_confirmed) == (dt.date(2027, 3, 1), dt.date(2026, 3, 2))
    assert (record.effective_from, record.effective_to) == (dt.date(2026, 1, 5), dt.date(2027, 12, 31))
    assert (record.status, record.summary, findings) == ("accepted", "Keys must be long.", [])


def test_placeholders_and_the_rules_own_words_are_no_particulars():
    record, findings = read(
        "# Keys\n\nOwner: TBD\n\nApprover: [name]\n\nReview date: yearly\n\n## Tags to use\n\nOwner: the team\n\n"
        "Expires: 2020-01-01\n"
    )
    assert (record.owners, record.approvers, record.review_by, record.effective_to) == ((), (), None, None)
    assert not findings


@pytest.mark.parametrize(
    ("folder", "own", "expected"),
    [
        ("PolicyRule", None, "PolicyRule"),
        ("PolicyRule", "docs", "PolicyRule"),
        ("PolicyRule", "Context", "Context"),
        ("PolicyRule", "Decision Record", "Decision"),
        ("Context", None, "Context"),
        ("Decision", "Standard", "PolicyRule"),
        (None, "PolicyRule", "Decision"),
    ],
)
def test_a_files_own_type_counts_only_where_its_source_has_one(folder, own, expected):
    text = f"---\ntype: {own}\n---\n# Keys" if own else "# Keys"
    assert read(text, source=POLICIES | {"type": folder})[0].type == expected


def test_a_waiver_among_policies_never_binds():
    record, (finding,) = read("---\ntype: Waiver\n---\n# Short keys are fine")
    assert (record.status, record.type, finding.rule) == (None, "Context", "document-type")


def test_a_policy_without_a_status_is_listed_but_binds_only_by_the_settings():
    write("policies/b.md", "---\nstatus: approved\n---\n# Locks")
    assert read("# Keys", source={"path": "policies", "type": "PolicyRule"})[0].status is None


@pytest.mark.parametrize(
    ("body", "summary"),
    [
        (
            "## Policy Statements\n\nAcme policy requires that:\n\n(a) Backups run daily.\n\n(b) They are tried.",
            "Acme policy requires that: Backups run daily; They are tried.",
        ),
        (
            "## Rules\n\nAcme policy requires that:\n\nBackups run daily.",
            "Acme policy requires that: Backups run daily.",
        ),
        (
            "## Rules\n\nAcme policy requires that:\n\n### Backups run each day",
            "Acme policy requires that: Backups run each day",
        ),
        ("## Rules\n\nRun all of this:\n\n```\nx\n```\n\n## More\n\nBackups run daily.", "More: Backups run daily."),
        ("`2026.1`\n\nWe keep copies of it all.\n\n## Rules\n\nAcme requires:\n\n- This", "We keep copies of it all."),
        (
            "## Contents\n\n- [Why we do it](#why)\n\n## Why\n\nDisks fail without warning.",
            "Disks fail without warning.",
        ),
        ("Disks fail[^1] without warning.\n\n[^1]: Often.", "Disks fail without warning."),
        ("## Rules\n\nStaff may:\n\n- lock up\n\nStaff may not:\n\n- share keys", "Staff may: lock up."),
        ("## Rules\n\nStaff must not:\n\n- travel\n\nunless told to.", "Staff must not: travel; unless told to."),
        (
            "## Rules\n\nWe require that:\n\n|#|Rule|\n|-|-|\n|1|All disks are copied|",
            "We require that: All disks are copied",
        ),
        ("© 2026 Acme. All rights reserved.\n\n## Why\n\nDisks fail without warning.", "Disks fail without warning."),
        ("## Never do this\n\n- Lose a disk\n- Skip a night", "Never do this: Lose a disk; Skip a night."),
        (
            "We keep a copy of each store of records, e.g. Mail. More.",
            "We keep a copy of each store of records, e.g. Mail.",
        ),
        ("## Roles\n\nThe desk answers calls.\n\n## 2. Purpose\n\nTo survive a lost disk.", "To survive a lost disk."),
        ("## Policy\n\nKeep each copy for ~~7~~ 30 days. ~~Use\ntapes.~~", "Keep each copy for 30 days."),
        ("## Policy\n\nKeep each copy for <del>**7**</del> 30 days.", "Keep each copy for 30 days."),
        ("## Policy\n\n~~Copy each disk to tape.~~\n\nCopy each disk off site.", "Copy each disk off site."),
        ("## Never do this\n\n- ~~Use the cloud~~\n- Skip a night", "Never do this: Skip a night."),
        ("## Never do this\n\n- ~~Use the cloud~~\n\n## Why\n\nDisks fail at night.", "Disks fail at night."),
        ("## Policy\n\nCopy ~/a and ~/b in ~5 s, with `<del>` tags.", "Copy ~/a and ~/b in ~5 s, with <del> tags."),
    ],
)
def test_a_summary_carries_content(body, summary):
    assert read(f"# Backups\n\n{body}\n")[0].summary == summary


def test_an_alias_is_shown_and_accepted_everywhere():
    write("policies/other.md", "# About POL-7\n\nPOL-7, POL-7 and POL-7 again.")
    write("policies/0007-seven.md", "# Seven")
    record, _ = read(PASSWORDS)
    site = build()
    head = page_of(site, record.id).find_class("bb-head")[0].text_content()
    facts = page_of(site, record.id).find_class("bb-record__facts")[0].text_content()
    assert "POL-7" in head and "Approved byAna Silva, CISO" in facts and facts.count("Security office") == 1
    digest = run("digest").stdout
    assert "Also known as: POL-7\n" in digest and "Approved by: Ana Silva, CISO\n" in digest
    for typed in ("POL-7", " pol\u20137 ", "pol 7"):
        assert run_json("show", typed)["id"] == run_json("show", typed, "--site", site)["id"] == record.id
        assert query_ids("--text", typed, "--site", site)[0] == record.id
    agent = Agent(site)
    assert agent.call("fetch", id="POL-7")["id"] == record.id
    assert agent.call("search", query="POL-7")["results"][0]["aliases"] == ["POL-7"]
    assert "POL-7 (Long passphrases everywhere)" in run("show", "POL-77", code=1).output


def test_an_alias_with_a_slash_or_a_number_that_others_have():
    write("policies/0001-other.md", "# Other")
    record, _ = read("---\naliases: [HR/2026/4, ACME-ADR-X-0001]\n---\n# Keys")
    assert {run_json("show", name)["id"] for name in record.aliases} == {record.id}


def test_a_shared_alias_is_reported_and_never_picked_from():
    write("policies/b.md", "---\nid: pol-7\n---\n# Locks")
    read(PASSWORDS)
    assert "2 Records have the alias POL-7" in run("show", "POL-7", code=1).output
    assert "2 Records have the alias" in Agent().refusal("fetch", id="POL-7")
    configure(sources=[POLICIES], withhold=["POL-7"])
    assert "an alias that 2 Records have" in run("build", code=1).output


def test_withheld_by_alias_leaves_no_trace_even_in_a_neighbours_front_matter():
    related = "related:\n  items:\n    - text: Long passphrases everywhere\n      href: /policies/a/\n"
    write("policies/b.md", f"---\n{related}---\n# Locks\n\nYou must read [the passphrase rule](/policies/a/).")
    read(PASSWORDS)
    configure(sources=[POLICIES], withhold=["pol-7"])
    site = build()
    assert not [name for words in ("passphrase", "POL-7", "Ana Silva") for name in files_holding(words, site)]


def test_site_addresses_find_their_record_in_any_source():
    write("policies/keys/index.md", "---\nstatus: accepted\n---\n# Keys\n\n## Context\n\n## Long, and new")
    write("policies/trust.md", "# Trust as a policy")
    write("principles/trust.md", "# Trust as a principle")
    write(
        "policies/a.md", "# A\n\n[k](/policies/keys/#long,-and-new) [t](/principles/trust/) [p](/policies/trust.html)"
    )
    configure(sources=[POLICIES, {"path": "principles", "type": "Context"}])
    corpus = load(find_project())
    (body,) = (corpus.bodies[one.id] for one in corpus.catalog.records if one.title == "A")
    reached = [(corpus.catalog.by_id[target.value].title, target.anchor) for _, target in body.targets]
    assert reached == [("Keys", "long-and-new"), ("Trust as a principle", ""), ("Trust as a policy", "")]
    assert not corpus.findings


def test_the_registers_csv_names_the_approver_and_the_aliases():
    rule, _ = read(PASSWORDS)
    keys = {"related": f"[constrained_by::{rule.id}]", "approved_by": "=Ana", "aliases": "[EX-1]"}
    Bank("bank").add("waiver", "Exception", **keys)
    configure(sources=[POLICIES, "bank"])
    (row,) = csv.DictReader(io.StringIO((build() / "exceptions/exceptions.csv").read_text("utf-8-sig")))
    assert (row["approved_by"], row["aliases"], row["rule_aliases"]) == ("'=Ana", "EX-1", "POL-7")


def test_real_standards_keep_their_own_ids():
    folder = shared("corpora/more/homeoffice/docs/standards")
    configure(sources=[POLICIES | {"path": str(folder)}])
    for record in load(find_project()).catalog.records:
        assert f"id: {record.aliases[0]}" in Path(folder, record.path).read_text("utf-8")


def test_new_names_a_rule_by_its_alias():
    rule, _ = read(PASSWORDS)
    Bank("bank").add("other")
    configure(sources=[POLICIES, "bank"])
    for more in ([], ["--bank", "bank"]):
        made = Path(run("new", "Exception", "Short ones", "--rule", "pol-7", *more).stdout.strip())
        assert f"related: [constrained_by::{rule.id}]" in made.read_text()
    assert "Did you mean POL-7?" in run("new", "Exception", "X", "--rule", "POL-77", code=1).output
    write("policies/b.md", "---\nid: POL-7\n---\n# Locks")
    assert "2 Records have the alias" in run("new", "Exception", "X", "--rule", "POL-7", code=1).output


def test_an_alias_and_its_exceptions_pass_to_a_promoted_copy_when_that_is_accepted():
    original, _ = read(PASSWORDS)
    Bank("bank").add("other")
    write("register.csv", "Ref,Policy,Scope,Status,Expiry\nEX-1,POL-7,All,Approved,permanent\n")
    configure(sources=[POLICIES, "bank", "register.csv"])
    copy_id = Path(run("promote", "POL-7").stdout.strip()).stem[-10:]

    def holder():
        assert run_json("show", "EX-1")["policy_rules"] == [
            {"id": run_json("show", "POL-7")["id"], "standing": "in_force"}
        ]
        return run_json("show", "POL-7")["id"]

    assert holder() == original.id
    run("accept", copy_id)
    assert holder() == copy_id
    write("policies/a.md", PASSWORDS + "\nIt MUST be changed yearly.")
    assert "changed after it was promoted" in (build() / "health/index.html").read_text("utf-8")


def test_doctor_watches_a_policys_review_date_and_asks_for_no_key_of_a_bank():
    read("# Keys\n\nDate: 2020-01-01\n\nNext review: 2021-01-01\n\nKeys must be long.")
    assert [finding["rule"] for finding in json.loads(run("doctor", "--format", "json").stdout)] == ["review-due"]


def test_an_ambiguous_last_day_is_reported_once_and_does_not_bind():
    record, (finding,) = read("# Keys\n\nValid until: 03/04/2027\n\nKeys must be long.")
    assert (record.status, finding.line, finding.rule) == (None, 3, "adr-date")


@pytest.mark.parametrize("top", ["Effective:", "Status: Approved\n\nEffective date:", "## Effective date\n\n"])
@pytest.mark.parametrize(("written", "latest"), [("03/04/2027", "2027-04-03"), ("February 2024", "2024-02-29")])
def test_an_unclear_first_day_is_taken_at_its_latest(top, written, latest):
    record, (finding,) = read(f"# Keys\n\n{top} {written}\n\n## Rules\n\nKeys must be long.")
    assert (record.status, str(record.effective_from)) == ("accepted", latest)
    assert f"binds from {latest}" in finding.message


def test_a_policy_that_misses_the_default_says_why():
    record, _ = read("# Keys\n\nKeys must be long.\n\n## Sign-off\n\nReview status: pending")
    assert (record.status, record.status_text) == (None, "pending")


def test_a_policy_folder_is_no_consumer_of_its_own_facets_so_a_typo_in_them_is_seen():
    write("policies/a.md", "# Keys\n\nKeys must be long.")
    Bank("bank").add("other")
    configure(sources=[POLICIES | {"facets": ["service:ordres"]}, "bank"])
    assert "the nearest Facet is service:orders" in run("doctor").stdout


def test_discover_offers_decisions_and_no_policies():
    write("one/0001-a.md", "# Use GitHub\n\nStatus: accepted")
    write("two/0001-a.md", "# Use Github\n\nStatus: accepted")
    write("policies/a.md", PASSWORDS)
    configure(sources=[POLICIES, "one", "two"])
    offered = run("discover").stdout.lower()
    assert offered.count("use github") == 1 and "passphrase" not in offered


VERSIONS = "| Version | Effective date | Approved by | Status |\n|---|---|---|---|\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Keys\n\n**DRAFT – NOT YET APPROVED**"),
        ("a.md", "# Keys\n\nDraft for consultation"),
        ("a.md", "# Keys\n\n> This is a draft policy, and may change."),
        ("a.md", "# Keys\n\nThis standard has not yet been approved."),
        ("a.md", "# Keys\n\nVersion: 0.1 DRAFT"),
        ("a.md", "# Keys\n\nApproved by: Pending"),
        ("a.md", "# Keys - DRAFT"),
        ("a.md", "# Draft Keys Policy"),
        ("Keys v0.3 DRAFT.md", "# Keys"),
        ("a.md", f"# Keys\n\n{VERSIONS}| 1.10 | | | Draft |\n| 1.9 | 2024-01-10 | Ana | Approved |"),
        ("a.md", "# Keys\n\nEffective date: TBC"),
    ],
)
def test_a_default_status_never_puts_a_draft_in_force(name, text):
    record, findings = read(f"{text}\n\n## Rules\n\nKeys must be long.", name)
    assert record.status is None and record.status_text and findings


def test_the_build_says_why_an_adr_took_no_default():
    write("adr/0001-keys.md", "# Keys\n\n**Draft for consultation**\n\n## Decision\n\nKeys are long.")
    configure(sources=[{"path": "adr", "default_status": "accepted"}])
    assert "0001-keys.md: unclear status: “Draft for consultation”" in run("build", "--strict").output


@pytest.mark.parametrize(
    "text",
    [
        "# Keeping draft contracts\n\nKeep each for a year.",
        "# Keys\n\nDraft contracts are secret.",
        "# Keys\n\nSoftware that is not approved must be removed.",
        "# Keys\n\nEffective: on approval\n\nExpires: none",
        "# Keys\n\n## Scope\n\nThis policy applies from 3 sites, and to logs until 30 days have passed.",
    ],
)
def test_ordinary_words_leave_a_policy_in_force(text):
    record, findings = read(text)
    assert (record.status, record.effective_from, record.effective_to, findings) == ("accepted", None, None, [])


def test_the_settings_can_say_that_a_policy_about_drafts_is_none():
    record, findings = read("# Draft contracts", source=POLICIES | {"statuses": {"a.md": "accepted"}})
    assert (record.status, findings) == ("accepted", [])


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("Effective period: 1 Jan 2024 to 31 Dec 2024", "2024-01-01", "2024-12-31"),
        ("This policy does not apply until 1 March 2027.", "2027-03-01", None),
        ("Valid: until 2024-12-31", None, "2024-12-31"),
        ("Implementation date: 1 March 2027", "2027-03-01", None),
        ("Implementation date: 2027-03-01\n\nValidity: 2026-01-01 to 2028-01-01", "2027-03-01", "2028-01-01"),
        ("## Start\n\nThis policy comes into force\non March 1, 2027.", "2027-03-01", None),
        ("This standard applies from 2024-01-01 until 31 December 2024.", "2024-01-01", "2024-12-31"),
        (f"## Use\n\n## Version history\n\n{VERSIONS}|1|2020-01-01|Bo||\n|2|2027-03-01|Ana||", "2027-03-01", None),
    ],
)
def test_a_period_is_read_however_it_is_stated(text, first, last):
    record, _ = read(f"# Keys\n\nStatus: Approved\n\n{text}\n")
    assert [day and str(day) for day in (record.effective_from, record.effective_to)] == [first, last]


@pytest.mark.parametrize(
    ("text", "owners"),
    [
        ("---\nowner:\n  name: Sam Lee\n  email: s@example.org\n---\n# Keys", ("Sam Lee",)),
        ("# Keys\n\nOwner: Click or tap here to enter text.", ()),
        ("# Keys\n\n| Ref | Requirement | Owner |\n|---|---|---|\n| AC-2 | Keys must be long | IT |", ()),
    ],
)
def test_only_the_documents_own_owner_is_taken(text, owners):
    record, _ = read(text)
    assert (record.owners, record.aliases) == (owners, ())
