import json
from pathlib import Path

import pytest

from support.banks import CONFIG, DAY, Bank, configure, id_of, write
from support.running import commit, git, run

BOTH = ["acme/billing", "acme/orders"]


@pytest.fixture
def base(bank):
    bank.add("rule", "PolicyRule")
    bank.exception("relief", "rule", applies_to="[service:orders]", effective_to="2027-03-31")
    commit()
    return bank


def changes():
    found = json.loads(run("diff", "HEAD", "--as-of", DAY, "--format", "json").stdout)["changes"]
    return [
        (one["change"], one["id"].rstrip("_"), one["from"], one["through"], one["facets"], one["repos"])
        for one in found
    ]


def test_nothing_changes(base):
    base.add("idea", status="proposed")
    assert run("diff", "HEAD").stdout == "No Record starts or stops binding.\n"
    assert git("status", "--porcelain") == "?? _memory/decisions/"


def test_a_record_that_starts_later(base):
    base.add("new", applies_to="[domain:commerce]", effective_from="2027-02-01")
    assert changes() == [("starts", "new", "2027-02-01", None, ["domain:commerce"], BOTH)]


def test_an_exception_made_longer(base):
    base.exception("relief", "rule", applies_to="[service:orders]", effective_to="2027-06-30")
    assert changes() == [("starts", "relief", "2027-04-01", "2027-06-30", ["service:orders"], ["acme/orders"])]


def test_a_rule_that_will_end_takes_its_exception_with_it(base):
    base.add("rule", "PolicyRule", effective_to="2027-01-31")
    assert changes() == [
        ("stops", "rule", "2027-02-01", None, ["org-wide"], BOTH),
        ("loses_rule", "relief", "2027-02-01", "2027-03-31", ["service:orders"], ["acme/orders"]),
    ]


def test_a_narrower_scope(base):
    base.add("rule", "PolicyRule", applies_to="[service:orders]", title='"A <b> | [x](y)"')
    assert changes()[0] == ("stops", "rule", str(DAY), None, ["org-wide"], ["acme/billing"])
    summary = run("diff", "HEAD", "--format", "markdown").stdout
    assert r"- A \<b\> \| \[x\](y) (PolicyRule rule\_\_\_\_\_\_): now; for org-wide except service:orders" in summary


def test_a_repo_that_changes_its_facets(base):
    write("memory-bank.yaml", CONFIG.format(name="acme").replace("service:billing", "service:orders"))
    assert changes() == [("starts", "relief", str(DAY), "2027-03-31", [], ["acme/billing"])]


def test_a_deleted_record_and_a_reworded_one(base):
    Path("_memory/exceptions/relief.md").unlink()
    base.add("rule", "PolicyRule", "Other words.")
    assert [change[:2] for change in changes()] == [("stops", "relief"), ("reworded", "rule")]


def test_sources_keep_their_ids_and_another_repos_are_not_new():
    Bank("bank").add("rule", "PolicyRule", id=None)
    write("docs/adr/0001-a.md", "# A\n\nStatus: accepted")
    write("../other/adr/0001-b.md", "# B\n\nStatus: accepted")
    commit("../other")
    configure(sources=["bank", "docs/adr", "../other/adr"])
    commit(origin="https://github.com/acme/orders")
    assert changes() == []


def test_the_first_bank_of_a_repo_and_an_unknown_base():
    commit()
    Bank(".").add("rule", "PolicyRule")
    assert id_of("rule") in run("diff", "HEAD").stdout
    assert "fetch it first" in run("diff", "origin/main", code=1).stderr


def test_an_exception_moved_to_another_rule_and_a_withheld_rule_reworded(base):
    base.add("other", "PolicyRule")
    configure(withhold=[id_of("rule")])
    commit()
    base.exception("relief", "other", applies_to="[service:orders]", effective_to="2027-03-31")
    base.add("rule", "PolicyRule", "The opposite.")
    assert [change[:2] for change in changes()] == [
        ("loses_rule", "relief"),
        ("reworded", "relief"),
        ("reworded", "rule"),
    ]


def test_the_changed_words_in_each_format(base):
    base.add("rule", "PolicyRule", "Keep logs for 30 days.")
    commit()
    base.add("rule", "PolicyRule", "Keep logs for `<b>90</b>` days.")
    expected = "Keep logs for [removed: 30] [added: <b>90</b>] days."
    assert f"\n  - {expected}" in run("diff", "HEAD").stdout
    assert json.loads(run("diff", "HEAD", "--format", "json").stdout)["changes"][0]["words"] == [expected]
    assert r"<del>30</del> <ins>\<b\>90\</b\></ins> days." in run("diff", "HEAD", "--format", "markdown").stdout
    configure(withhold=[id_of("rule")])
    assert "days" not in run("diff", "HEAD").stdout


def test_one_repos_changes(base):
    base.add("for_orders", applies_to="[service:orders]")
    base.add("for_all")
    base.exception("relief", "rule", body="Other words.", applies_to="[service:orders]", effective_to="2027-03-31")

    def changed(repo):
        report = json.loads(run("diff", "HEAD", "--repo", repo, "--format", "json").stdout)
        return [(one["id"].rstrip("_"), *one["repos"]) for one in report["changes"]], len(report["notes"])

    assert changed("Acme/Billing") == ([("for_all", "acme/billing")], 0)
    assert changed("acme/orders") == ([(name, "acme/orders") for name in ("for_all", "for_orders", "relief")], 0)
    assert changed("acme/unlisted") == ([("for_all", "acme/unlisted")], 1)
