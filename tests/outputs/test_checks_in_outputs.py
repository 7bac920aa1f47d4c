"""Where a Record's Checks are shown, and that an Exception is never shown as wider than it is."""

import csv
import json
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from bankbook.mcp.task_reply import TASK_REPLY_CHARACTERS
from support.agent import Agent
from support.banks import Bank, configure, id_of, write
from support.running import build, commit, run

ORDERS = ("--repo", "acme/orders")
PATTERN = r"<b>\.md5*x*"
MEANT_FOR = f"meant for the paths src/old/** and the Checks no-text:{PATTERN}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("all")
    bank = Bank(root / "bank")
    bank.add("hash", "PolicyRule", "Hashes must be strong.", paths="[src/**]", checks=f"['no-text:{PATTERN}']")
    bank.add("web", "PolicyRule", "Pages must be light.", paths="[web/**]", checks="[eslint:big]")
    bank.add("office", "PolicyRule", "Owners must be named.", checks="[file:CODEOWNERS]", for_agents="false")
    bank.add("untested", "PolicyRule", "No asserts.", paths="['!tests/**']", checks="[ruff:S101]")
    bank.add("theirs", "PolicyRule", "No prints.", applies_to="[service:billing]", checks="[ruff:T201]")
    bank.add("secret", "PolicyRule", "No kestrels.", checks="[no-text:kestrel]")
    bounded = {"applies_to": "[service:orders]", "effective_to": "2027-01-31"}
    bank.exception("old", "hash", paths="[src/old/**]", checks=f"['no-text:{PATTERN}']", **bounded)
    bank.exception("unclear", "hash", checks_left_out="true", **bounded)
    header = f"status: accepted\nchecks: ['no-text:{PATTERN}']\napplies_to: [service:billing]"
    write(root / "adr/0001-hash.md", f"---\n{header}\n---\n\n# Hash well\n\nWe will.\n")
    configure(root, sources=["bank", {"path": "adr", "facets": ["service:billing"]}], withhold=[id_of("secret")])
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        return build(out=root / "site")


def applies(site, *arguments):
    return run("applies", "--site", site, *ORDERS, *arguments).stdout


def page(site, path):
    return LexborHTMLParser((site / path / "index.html").read_text()).css_first("main")


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (("--path", "src/a.py"), {f"no-text:{PATTERN}", "file:CODEOWNERS", "ruff:S101"}),
        (("--path", "tests/a.py"), {"file:CODEOWNERS"}),
        (("--task", "make pages light"), {"eslint:big"}),
    ],
)
def test_applies_gives_the_checks_that_judge_the_files_or_else_those_of_its_records(site, asked, expected):
    reply = json.loads(applies(site, *asked, "--format", "json"))
    assert {one["check"] for one in reply["checks"]} == expected
    assert any("`bankbook check` runs" in note for note in reply["notes"])
    for output, heading in (("text", "\nChecks:\n"), ("markdown", "### Checks")):
        listed, rest = applies(site, *asked, "--format", output).split(heading)[1].split("`bankbook check` runs")
        assert len(listed.strip().splitlines()) == len(expected) and all(check in listed for check in expected)
        assert ("the Checks of 1 Record" in rest) == ("--path" in asked)


def test_a_reply_counts_the_checks_that_have_no_room(bank):
    bank.add("many", "PolicyRule", "Be good.", checks=str([f"no-text:{'é' * 900}{number}" for number in range(40)]))
    reply = Agent().call("applies", paths=["a.py"], repo="acme/orders")
    assert reply["checks"] and len(reply["checks"]) + reply["more_checks"] == 40
    assert len(json.dumps(reply, ensure_ascii=False).encode()) <= TASK_REPLY_CHARACTERS


def test_an_exception_is_shown_with_its_checks(site):
    digest = "".join(file.read_text() for file in site.glob("digest/**/*.txt"))
    pages = (page(site, path).text() for path in ("exceptions", f"records/{id_of('hash')}"))
    shown = run("show", id_of("hash"), "--site", site).stdout
    for text in (applies(site), run("brief", "--site", site, *ORDERS).stdout, shown, digest, *pages):
        assert MEANT_FOR in text and "excuses no finding" in text
    assert f"Checks: `no-text:{PATTERN}`" in applies(site, "--format", "markdown")
    for asked in ((), ("--path", "src/a.py")):
        records = json.loads(applies(site, *asked, "--format", "json"))["records"]
        granted = {one["id"]: one for record in records for one in record.get("exceptions", ())}
        assert (
            granted[id_of("old")]["checks"] == [f"no-text:{PATTERN}"] and granted[id_of("unclear")]["checks_left_out"]
        )
    rows = csv.DictReader((site / "exceptions/exceptions.csv").read_text("utf-8-sig").splitlines())
    limits = {(row["paths"], row["checks"], row["checks_left_out"]) for row in rows}
    assert limits == {("src/old/**", f"no-text:{PATTERN}", ""), ("", "", "yes")}


def test_rule_files_give_an_exception_s_checks(site):
    write("README.md", "")
    commit(origin="https://github.com/acme/orders.git")
    run("connect", "--site", site, "--rules", "--write")
    assert "Checks: `no-text:" in Path("AGENTS.md").read_text()


def test_a_page_gives_each_check_once_and_in_words(site):
    (adr,) = (one for one in json.loads(run("query", "--site", site, "--json").stdout) if one["source"] == "adr")
    for path in (adr["url"], f"records/{id_of('old')}"):
        main = page(site, path)
        assert main.css_first(".bb-checks").text() == f"No line may match {PATTERN}"
        assert main.text().count("md5") == 1
    assert "Excuses only findings of these Checks, in src/old/**" in main.text()
    assert "runs none" in page(site, f"records/{id_of('secret')}").text()
    assert "checks_left_out" not in page(site, f"records/{id_of('unclear')}").text()
