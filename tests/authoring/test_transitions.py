import codecs
import stat
from pathlib import Path

import pytest

from bankbook.settings.project import find_project
from support.banks import DAY, Bank, configure, id_of, write
from support.running import commit, git, query_ids, run, tree

A, B, OLD, NEW, RULE = map(id_of, ("a", "b", "old", "new", "rule"))
BOUNDS = {"applies_to": "[domain:commerce]", "effective_to": "2026-12-31"}


def done(*arguments):
    """Runs a command, and checks that its result is valid, and that a second run changes nothing."""
    result, after = run(*arguments), tree(".")
    run("validate", "--strict")
    assert "Nothing to change" in run(*arguments).stderr
    assert tree(".") == after
    return result


def refused(*arguments):
    before = tree(".")
    said = run(*arguments, code=1).stderr
    assert tree(".") == before
    return said


def test_accepting_retires_what_it_supersedes_and_commits_nothing(bank):
    rule = bank.add("rule", "PolicyRule")
    bank.add("new", "PolicyRule", status="proposed", supersedes=f"[{RULE}]")
    bank.exception("a", "rule", applies_to="[service:orders]")
    bank.exception("b", "rule", effective_to="2026-01-01")
    head, before = commit(), rule.read_text()
    assert "Nothing was written" in run("accept", NEW, "--dry-run").stderr
    assert git("status", "--porcelain") == ""
    result = done("accept", NEW)
    assert result.stdout.splitlines() == [
        "_memory/policy-rules/new.md",
        "  status: proposed → accepted",
        "  date: 2026-12-01 → 2026-12-25",
        "_memory/policy-rules/rule.md",
        "  status: accepted → superseded",
        f"  superseded_by: {NEW}",
    ]
    assert (A in result.stderr, B in result.stderr) == (True, False)
    assert rule.read_text() == before.replace("accepted", "superseded").replace("01\n", f"01\nsuperseded_by: {NEW}\n")
    assert git("rev-parse", "HEAD") == head


def test_supersede_deprecate_and_confirm(bank):
    bank.chain("a", "new")
    bank.add("old")
    bank.add("b", review_by="2026-01-01")
    done("supersede", OLD, NEW)
    run("fmt", "--check")
    assert (bank.record("new").supersedes, bank.record("old").superseded_by) == ((A, OLD), NEW)
    assert "--review-by" in done("confirm", B).stderr
    done("confirm", B, "--review-by", "2027-06-01")
    assert (bank.record("b").last_confirmed, str(bank.record("b").review_by)) == (DAY, "2027-06-01")
    done("deprecate", NEW)
    run("fmt", "--check")
    assert query_ids() == [B]


HEADER = f"""---
# Café rules
title: "Old: way"  # as agreed
Status:   accepted   # since spring
id: {NEW}
supersedes:
  # the first
  - {A}  # long ago
date: 2026-12-01
risk: 1.10
---
status: accepted, déjà vu, à côté de l'été
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_other_byte_and_the_mode_are_kept(bank, encoding, line_end):
    def saved(text):
        return text.replace("\n", line_end).encode(encoding)

    bank.add("a", status="superseded", superseded_by=NEW)
    bank.add("old")
    path = bank.raw("new.md", saved(HEADER))
    path.chmod(0o640)
    mode = stat.S_IMODE(path.stat().st_mode)
    run("supersede", OLD, NEW)
    run("deprecate", NEW)
    expected = HEADER.replace("Status:   accepted", "status: deprecated").replace(
        f"supersedes:\n  # the first\n  - {A}  # long ago", f"# the first\n# long ago\nsupersedes: [{A}, {OLD}]"
    )
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (saved(expected), mode)


def test_a_file_that_cannot_be_edited_safely_is_left_alone(bank):
    path = bank.add("a")
    plain = path.read_text()
    write(path, plain.encode("utf-16-le"))
    assert "its encoding is a guess" in refused("confirm", A)
    write(path, f"---\n{{id: {A}, title: T, status: accepted, date: 2026-12-01}}\n---\n")
    assert "a line at a time" in refused("deprecate", A)
    write(path, codecs.BOM_UTF16_BE + plain.encode("utf-16-be"))
    run("deprecate", A)
    assert path.read_bytes() == codecs.BOM_UTF16_BE + plain.replace("accepted", "deprecated").encode("utf-16-be")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ({}, {"status": "proposed"}, f"run `bankbook accept {NEW}` first"),
        ({}, {"status": "deprecated"}, "name one that is accepted"),
        ({"status": "proposed"}, {}, "never bound anyone"),
        ({"status": "superseded", "superseded_by": A}, {}, f"superseded by {A} already"),
        ({}, {"effective_from": "2026-12-26"}, "starts on 2026-12-26"),
        ({}, {"effective_to": "2026-12-24"}, "ends on 2026-12-24"),
        ({"applies_to": "[team:a]"}, {"applies_to": "[team:b]"}, "supersession-facets"),
        ({"supersedes": f"[{NEW}]"}, {}, "supersession-cycle"),
        ({}, {"kind": "Exception"}, "only another Exception"),
        ({f"key{number}": "x" for number in range(12)}, {}, "line-budget"),
        ({"applies_to": "[squad:a]"}, {}, "facet-prefix"),
    ],
)
def test_a_supersession_that_makes_no_sense(bank, old, new, words):
    bank.add("old", **old)
    bank.add("new", **new)
    assert words in refused("supersede", OLD, NEW)


@pytest.mark.parametrize(
    ("arguments", "keys", "words"),
    [
        (["accept"], {"status": "rejected"}, "only a Proposal"),
        (["accept", "--org-wide", "--permanent"], {"status": "proposed", "kind": "Exception"}, "exception-link"),
        (["accept"], {"status": "proposed", "supersedes": f"[{OLD}]", "effective_from": "2027-01-01"}, "starts on"),
        (["accept"], {"status": "proposed", "supersedes": f"[{B}]"}, "supersession-missing-target"),
        (["deprecate"], {"status": "proposed"}, "only proposed"),
        (["deprecate"], {"status": "superseded"}, "retired already"),
        (["confirm"], {"status": "proposed"}, "bankbook accept"),
        (["confirm", "--review-by", "2026-12-24"], {}, "is past"),
        (["renew", "--until", "2027-01-01"], {"status": "deprecated"}, "can't be renewed"),
        (["renew", "--until", "2027-01-01"], {}, "no last day"),
        (["renew", "--until", "2027-01-01"], {"effective_to": "2027-01-02"}, "give a later day"),
        (["renew", "--until", "2026-12-24"], {"effective_to": "2026-12-02"}, "is past"),
        (["supersede", A], {}, "itself"),
    ],
)
def test_another_change_that_makes_no_sense(bank, arguments, keys, words):
    bank.add("old")
    bank.add("a", **keys)
    assert words in refused(*arguments, A)


def test_only_errors_of_its_own_block_a_change(bank):
    configure(sources=["."], require={"Exception": {"keys": ["approved_by"]}})
    bank.add("rule", "PolicyRule")
    bank.add("broken", date="soon")
    bank.exception("old", "rule")
    bank.exception("a", "rule", status="proposed", **BOUNDS)
    bank.exception("b", "rule", status="proposed", approved_by="Ana", **BOUNDS)
    assert "it has no approved_by" in refused("accept", A)
    run("accept", B)
    assert "names nobody" in refused("accept", A, "--approved-by", "TBC")
    run("accept", A, "--approved-by", "Zoë: #1", "--approved-by", "Bo")
    assert bank.record("a").approvers == ("Zoë: #1", "Bo")
    run("renew", A, "--until", "2027-01-01", "--approved-by", "Cy")
    assert "\napproved_by: Cy\n" in Path("_memory/exceptions/a.md").read_text()
    run("deprecate", OLD)
    bank.raw("cut.md", f"---\nid: {NEW}")
    assert "bankbook validate" in refused("confirm", NEW)
    bank.add("twin", id=B)
    assert "unique-id" in refused("deprecate", B)


def test_a_renewal_starts_a_new_term_only_when_it_must(bank):
    configure(sources=["."], require={"Exception": {"max_days": 365}})
    bank.add("rule", "PolicyRule")
    bank.exception("a", "rule", effective_from="2026-06-01", effective_to="2026-11-30")
    result = done("renew", A, "--until", "2027-05-31")
    assert ("expired after 2026-11-30" in result.stderr, bank.record("a").extra) == (True, {})
    assert "end it by 2027-12-24" in refused("renew", A, "--until", "2027-12-25")
    assert done("renew", A, "--until", "2027-12-24").stdout.splitlines()[1:] == [
        "  effective_to: 2027-05-31 → 2027-12-24",
        "  renewed_on: 2026-12-25",
    ]


def test_a_full_header_can_still_be_renewed(bank):
    bank.add("a", effective_to="2026-12-31", **{f"key{number}": "x" for number in range(11)})
    assert "last_confirmed" not in done("renew", A, "--until", "2027-01-31").stdout


@pytest.mark.parametrize(("old", "new"), [("-old______", NEW), (OLD, "--new_____"), ("1234567890", "-h23456789")])
def test_odd_ids(bank, old, new):
    bank.add("old", id=f'"{old}"')
    bank.add("new", id=f'"{new}"')
    run("supersede", old, "--bank", ".", new)
    run("validate", "--strict")
    assert query_ids() == [new]


def test_an_alias_names_a_record_only_if_it_is_not_shared(bank):
    bank.add("a", aliases="[POL-7, POL-8]")
    bank.add("b", aliases="[POL-8]")
    assert all(one in refused("deprecate", "POL-8") for one in (A, B))
    assert "Did you mean" in refused("deprecate", "POL-77")
    run("deprecate", "pol-7")
    assert query_ids() == [B]


def test_a_failed_second_write_undoes_the_first(bank, monkeypatch):
    bank.add("old")
    bank.add("new")
    replace = Path.replace

    def fail_on_old(draft, target):
        if target.name == "old.md":
            raise PermissionError(13, "Permission denied", str(target))
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", fail_on_old)
    assert "Permission denied" in refused("supersede", OLD, NEW)


def test_half_a_supersession_is_finished(bank):
    bank.add("new", supersedes=f"[{OLD}]")
    for arguments in (["accept", NEW], ["supersede", OLD, NEW]):
        bank.add("old")
        assert f"bankbook supersede {OLD} {NEW}" in run("validate", code=1).stdout
        done(*arguments)
    bank.add("new", status="deprecated")
    done("supersede", OLD, NEW)


def test_an_exception_to_a_policy_document_from_any_folder(monkeypatch):
    bank = Bank("bank")
    write("policies/tls.md", "---\nid: POL-7\nstatus: accepted\n---\n# Use TLS\n\nServices must use TLS.")
    configure(sources=["bank", {"path": "policies", "type": "PolicyRule", "facets": []}])
    bank.add("words", "Context")
    (rule,) = query_ids("--type", "PolicyRule")
    for name in "ab":
        bank.add(name, "Exception", status="proposed", related=f"[constrained_by::{rule}]", **BOUNDS)
    done("accept", A, "--bank", "bank")
    assert "policies/tls.md:3" in refused("deprecate", "POL-7")
    run("validate", "--strict", "bank")
    monkeypatch.chdir("bank")
    run("accept", B)
    run("validate", "--strict")
    bank.add("a", "Exception", related="[constrained_by::0123456789]")
    assert "exception-link" in run("validate", code=1).stdout


def test_other_sources_say_where_to_change_them():
    Bank("bank").add("rule", "PolicyRule")
    Bank("other", name="other").add("new", "PolicyRule")
    write("waivers.csv", f"Ref,Policy,Applies to,Status,Expiry date\nE-1,{RULE},service:orders,Approved,2027-01-01")
    configure(sources=["bank", "other", "waivers.csv", {"git": "https://example.org/acme/far.git"}])
    Bank(find_project().specs[-1].path, name="far").add("a")
    assert "waivers.csv:2" in refused("renew", "E-1", "--until", "2027-02-01")
    assert "example.org/acme/far; change _memory/decisions/a.md" in refused("deprecate", A)
    assert "bankbook-reviews.csv" in run("confirm", A).stdout
    assert "two Banks" in refused("supersede", RULE, NEW)
    assert "other/_memory" in refused("confirm", NEW, "--bank", "bank")
    run("confirm", NEW)


@pytest.mark.parametrize(("missing", "flag"), [("applies_to", "--org-wide"), ("effective_to", "--permanent")])
def test_an_exception_without_a_bound_is_accepted_only_on_purpose(bank, missing, flag):
    bank.add("rule", "PolicyRule")
    bank.exception("a", "rule", status="proposed", **BOUNDS | {missing: None})
    assert f"it has no {missing}" in (said := refused("accept", A)) and flag in said
    run("accept", A, flag)
    assert bank.record("a").status == "accepted"


def test_an_approver_is_never_credited_with_a_later_term(bank):
    bank.add("rule", "PolicyRule")
    bank.exception("a", "rule", approved_by="Ada", **BOUNDS)
    assert "Ada approved a_________ only through 2026-12-31" in refused("renew", A, "--until", "2035-01-01")
    run("renew", A, "--until", "2035-01-01", "--approved-by", "Bo")
    assert bank.record("a").approvers == ("Bo",)
