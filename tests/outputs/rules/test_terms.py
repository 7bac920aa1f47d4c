"""What agents are told of an Exception."""

import json

from support.banks import id_of
from support.running import run

ORDERS = ("--repo", "acme/orders")
BODY = "## Departure\n\nOnly MFA is waived.\n\n## Why\n\nThe vendor is late.\n\n## Never\n\n- From home\n\n## Notes\n"
ANSWERS = (
    ["applies"],
    ["applies", "--format", "json"],
    ["applies", "--task", "log in", "--path", "db/a.sql"],
    ["applies", "--task", "log in", "--format", "json"],
    ["applies", "--format", "markdown"],
    ["connect", "--rules", "--for", "agents"],
    ["brief"],
)


def test_every_answer_gives_the_terms_with_the_relief(bank):
    bank.add("rule", "PolicyRule", "Admins must log in with MFA.")
    bank.exception("a", "rule", body=BODY, applies_to="[service:orders]", conditions="Behind the VPN")
    for arguments in ANSWERS:
        assert "Conditions: Behind the VPN. Only MFA is waived. Never: • From home" in run(*arguments, *ORDERS).stdout


def test_each_piece_of_the_terms_ends_as_a_sentence(bank):
    bank.add("rule", "PolicyRule")
    bank.exception("a", "rule", body="Key stays in the HSM\n\nThe vendor is late", conditions="Behind the VPN.")
    assert "Conditions: Behind the VPN. Key stays in the HSM. The vendor is late." in run("applies", *ORDERS).stdout


def test_terms_that_are_cut_short_say_so(bank):
    bank.add("rule", "PolicyRule")
    bank.exception("a", "rule", body="Only for a while. " * 100)
    assert "[cut short; its full text" in run("applies", *ORDERS).stdout


def test_there_is_no_relief_from_a_rule_that_binds_only_others(bank):
    bank.add("rule", "PolicyRule", title="Billing only", applies_to="[service:billing]")
    bank.exception("a", "rule", applies_to="[service:orders]", effective_to="2027-01-10", paths='["db/**"]')
    for arguments in ANSWERS:
        said = run(*arguments, *ORDERS).stdout
        assert "Billing only" not in said and "end within" not in said
    (header,) = json.loads(run("applies", "--format", "json", *ORDERS).stdout)["records"]
    assert (header["id"], header["relieves_nothing"]) == (id_of("a"), True)
