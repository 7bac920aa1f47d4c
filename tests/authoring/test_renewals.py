import pytest

from bankbook.authoring.new import ProposalRequest, propose
from bankbook.authoring.proposal import ProposalError
from bankbook.model.record import RecordType
from support.banks import DAY, configure, id_of, write
from support.running import commit, run

BOUNDED = {"applies_to": "[service:orders]", "effective_to": "2027-01-31"}
BODY = "## Departure\n\nOnly the sync job.\n\n## Why\n\nIt is slow.\n\n## Way back\n\nSoon."
LIMITED = {"paths": "[sync/**]", "checks": "[ruff:S324]", "body": BODY, **BOUNDED}


@pytest.fixture(autouse=True)
def _rule(bank):
    bank.add("rule", "PolicyRule", "1. Rotate keys.\n2. Keep logs.")


def renewal(old="old", **fields):
    return propose(ProposalRequest(RecordType.EXCEPTION, "T", supersedes=[old], **fields), DAY)


def summary_of(made):
    commit()
    made.write()
    return run("diff", "HEAD").stdout


@pytest.mark.parametrize("body", ["", "## Why\n\nStill."])
def test_the_limits_are_kept(bank, body):
    bank.exception("old", "rule", **LIMITED)
    made = renewal(body=body)
    assert (made.record.paths, made.record.checks) == (("sync/**",), ("ruff:S324",))
    assert made.text.split("---\n")[-1].startswith("\n## Departure\n\nOnly the sync job.\n\n## Why")
    assert "slow" not in made.text


def test_a_rows_conditions_are_kept():
    head = "Ref,Policy,Applies to,Status,Expiry date,Reason,Conditions\n"
    write("rows.csv", f"{head}EX-1,rule,acme/orders,Approved,2027-01-31,It is slow,It adds no tables\n")
    configure(sources=[".", "rows.csv"])
    text = renewal("EX-1").text
    assert "## Departure\n\nConditions: It adds no tables\n\n## Why" in text and "slow" not in text


def test_withheld_limits_are_not_kept_and_the_summary_says_so(bank):
    bank.exception("old", "rule", **LIMITED)
    configure(withhold=[id_of("old")])
    made = renewal()
    summary = summary_of(made)
    assert "were not carried over" in summary
    assert not any(words in made.text + summary for words in ("sync", "S324"))


def test_the_summary_says_what_it_ends_and_why_it_may_relieve_nobody(bank):
    bank.add("rule", "PolicyRule", "Rotate keys.", status="deprecated", applies_to="[service:billing]")
    bank.exception("old", "rule", status="deprecated", **LIMITED)
    summary = summary_of(renewal(body="## Way back\n\nA new vendor."))
    for words in (
        f"Ends: old ({id_of('old')}), which was deprecated",
        "is not in force: it was deprecated",
        "doesn't bind this scope, but only service:billing",
        "Limit: paths sync/**",
        "Limit: Only the sync job.",
        "Way back: A new vendor.",
    ):
        assert words in summary


def test_it_keeps_its_rule_or_takes_the_same_words_of_a_successor(bank):
    bank.exception("old", "rule", clauses="[2]", **BOUNDED)
    bank.add("next", "PolicyRule", "1. Keep logs.\n2. Use TLS.")
    with pytest.raises(ProposalError, match="to another rule"):
        renewal(rule="next")
    bank.add("rule", "PolicyRule", "1. Rotate keys.\n2. Keep logs.", status="superseded", superseded_by=id_of("next"))
    assert renewal(rule="next").notes == ("It is only for Clause 1 “Keep logs.”.",)


def test_a_repo_stands_for_an_old_facet_that_is_its_alone(bank):
    bank.exception("old", "rule", **BOUNDED)
    assert renewal(scopes=["acme/orders"]).record.applies_to == ("service:orders",)
    bank.exception("old", "rule", applies_to="[domain:commerce]")
    with pytest.raises(ProposalError, match="shares no Facet"):
        renewal(scopes=["acme/orders"])


@pytest.mark.parametrize(("approver", "is_noted"), [("Ana", True), ("bo", False)])
def test_approving_ones_own_request_is_noted(bank, approver, is_noted):
    bank.exception("mine", "rule", status="proposed", requested_by="ana", **BOUNDED)
    assert ("who asked for it" in run("accept", id_of("mine"), "--approved-by", approver).stderr) is is_noted


def test_a_rule_that_has_moved_is_named_as_a_cause_and_the_fix_works(bank):
    configure(sources=[".", {"path": "policies", "type": "PolicyRule", "facets": []}])
    policy = write("policies/logs.md", "# Logs\n\nStatus: Approved\n\nKeep logs.\n")
    arguments = ("new", "Exception", "T", "--facet", "orders", "--until", "2027-01-31", "--rule")
    run("accept", run(*arguments, "policies/logs.md").stdout.strip()[-13:-3])
    policy.rename("policies/moved.md")
    said = run("validate", code=1)
    assert "moved or renamed" in said.stdout + said.stderr
    run(*arguments, "policies/moved.md")


@pytest.mark.parametrize("is_withheld", [False, True])
def test_a_renewal_of_limits_that_are_left_out_excuses_no_finding(bank, is_withheld):
    bank.exception("old", "rule", **BOUNDED, **{"paths" if is_withheld else "path": "sync/**"})
    configure(withhold=[id_of("old")] * is_withheld)
    made = renewal()
    assert "\nchecks_left_out: true\n" in made.text and made.record.checks_left_out
    assert "remove checks_left_out" in made.notes[0] and "excuses no finding" in summary_of(made)
    assert ("warning", "schema") not in bank.findings()


def test_a_promoted_document_whose_paths_are_left_out_runs_no_check(bank):
    header = "status: accepted\nchecks: [ruff:S324]\npaths: ['src/<private>x</private>/**']"
    write("adr/0001-hash.md", f"---\n{header}\n---\n\n# Hash well\n\nWe will.\n")
    assert "remove checks_left_out" in run("promote", "adr/0001-hash.md").output
    (copy,) = (one for one in bank.load().catalog.records if one.promoted_from)
    assert copy.checks_left_out


def test_the_summary_says_that_looser_paths_or_checks_widen_it(bank):
    limits = LIMITED | {"paths": "[sync/**, old/**, '!sync/new/**']"}
    bank.exception("old", "rule", **limits)
    commit()
    for changed, widens in (
        ({"checks": None}, True),
        ({"paths": "[sync/**, old/**]"}, True),
        ({"paths": "[sync/**, '!sync/new/**']"}, False),
    ):
        bank.exception("old", "rule", **limits | changed)
        assert ("Widens" in run("diff", "HEAD").stdout) == widens
