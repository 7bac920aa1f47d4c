from pathlib import Path

import pytest

from bankbook.model.record import RecordType
from support import stores
from support.banks import Bank, configure, id_of, write
from support.running import build, commit, files_holding, run, run_json, tree


@pytest.mark.parametrize("record_type", RecordType)
def test_a_new_record_is_valid_canonical_and_only_proposed(bank, record_type):
    bank.add("rule", "PolicyRule")
    path = Path(
        run("new", record_type.lower(), 'No: "yes" #1', "--facet", "team: web", "--rule", id_of("rule")).stdout.strip()
    )
    run("validate", "--strict")
    run("fmt", "--check")
    (header,) = run_json("query", "--status", "proposed")
    assert (header["title"], header["type"], header["applies_to"]) == ('No: "yes" #1', record_type, ["team:web"])
    assert path.name == f"no-yes-1-{header['id']}.md"


@pytest.mark.parametrize("arguments", [["T", "--facet", "squad:a"], ["T", "--rule", "0123456789"], [" "]])
def test_nothing_invalid_is_written(bank, arguments):
    before = tree(".")
    assert "nothing was written" in run("new", "Exception", *arguments, code=1).stderr
    assert tree(".") == before


def promoted(*arguments):
    path = Path(run("promote", *arguments).stdout.strip())
    run("validate", "--strict")
    run("fmt", "--check")
    assert "promoted already" in run("promote", *arguments, code=1).stderr
    return path, run_json("query", "--status", "proposed")[0]


def test_a_memory(bank):
    commit(origin="git@github.com:acme/bank.git")
    bank.add("money", title="Money is never a float")
    rows = [
        stores.observation(1),
        *(
            stores.observation(number, title="Store money as cents", project=name)
            for number, name in ((2, "a"), (3, "b"))
        ),
    ]
    run("import", stores.claude_mem(observations=rows), "--out", "exports/ana.jsonl", "--all-projects")
    first, second = run_json("discover")
    assert (first["title"], first["seen_in"], first["nearest"]["id"], second["title"]) == (
        "Store money as cents",
        ["a", "b"],
        id_of("money"),
        "Note 1",
    )
    assert first["id"] in (build() / "discover/index.html").read_text()
    before = tree("_memory")
    assert "status: proposed" in run("promote", first["id"], "--dry-run").stdout
    assert tree("_memory") == before
    _, header = promoted(first["id"])
    assert [header["promoted_from"]] == header["source_refs"] == [f"acme/bank:exports/ana.jsonl#{first['id']}"]
    assert [one["title"] for one in run_json("discover")] == ["Note 1"]


def test_an_adr_is_superseded_once_its_record_is_accepted():
    Bank("bank")
    adr = write(
        "orders/adr/0001-outbox.md",
        "# 1. Use an outbox\n\nStatus: accepted\n\n## Decision\n\nSee [notes](../NOTES.md). <private>CANARY</private>",
    )
    write("orders/NOTES.md", "Notes")
    commit("orders", origin="https://github.com/acme/orders")
    configure(sources=["bank", "orders/adr"])
    before = adr.read_bytes()
    assert "applies_to: [service:orders]" in run("promote", adr, "--dry-run").stdout
    path, header = promoted(adr, "--facet", "domain:commerce")
    assert header["promoted_from"] == "acme/orders:adr/0001-outbox.md"
    assert "https://github.com/acme/orders/blob/HEAD/NOTES.md" in path.read_text()
    assert (adr.read_bytes(), files_holding("canary", "bank"), run_json("discover")) == (before, [], [])
    assert run_json("query", "--all", "number=0001")[0]["standing"] == "in_force"
    path.write_text(path.read_text().replace("proposed", "accepted"))
    (old,) = run_json("query", "--all", "number=0001")
    assert (old["status"], old["superseded_by"]) == ("superseded", header["id"])
    path.write_text(path.read_text().replace("status: accepted", "status: accepted\neffective_from: 2099-01-01"))
    assert "0001-outbox.md:1: warning supersession-gap" in run("doctor").stdout
    path.write_text(path.read_text().replace("status: accepted", "status: deprecated"))
    assert run_json("query", "--all", "number=0001")[0]["standing"] == "unknown"


def test_an_adr_that_is_no_source(bank):
    adr = write("../orders/adr/0001-outbox.md", "# Use an outbox\n\nStatus: accepted until 2027-12-01\n\nWords.")
    _, header = promoted(adr, "--facet", "domain:commerce")
    assert (header["title"], header["effective_to"]) == ("Use an outbox", "2027-12-01")


def test_one_entry_of_a_decision_log(bank):
    log = stores.working_memory_kit() / "decisionLog.md"
    assert "#2026-09-01-use-an-outbox" in run("promote", f"{log}#2026-09-01", code=2).stderr
    path, header = promoted(f"{log}#money")
    assert header["promoted_from"].endswith("decisionLog.md#2026-09-01-store-money-as-cents")
    assert "## Context\n\nRounding.\n\n## Decision\n\nPrices are whole cents." in path.read_text()
    run("import", log, "--out", "exports/log.jsonl")
    assert [one["title"] for one in run_json("discover")] == ["Use an outbox"]


def test_a_files_name_holds_nothing_private(bank):
    assert "canary" not in run("new", "Decision", "Drop <private>CANARY</private> in /Users/CANARY/x").stdout.lower()


def test_a_proposal_that_could_never_be_accepted_is_refused(bank):
    bank.chain("old", "new", applies_to="[team:web]")
    assert f"supersede {id_of('new')}" in run("new", "Decision", "T", "--supersedes", id_of("old"), code=1).stderr
    arguments = ("new", "Decision", "T", "--supersedes", id_of("new"), "--facet")
    assert "shares no Facet" in run(*arguments, "team:data", code=1).stderr
    run(*arguments, "team: web")


def test_promotion_says_what_it_widens_and_what_it_revives():
    Bank("bank", config="  acme/shop: [domain:commerce]\n")
    adr = write("shop/adr/0001-a.md", "# Use FTP\n\nStatus: deprecated")
    commit("shop", origin="https://github.com/acme/shop")
    configure(sources=["bank", "shop/adr"])
    said = run("promote", adr, "--dry-run").stderr
    assert "domain:commerce, also binds acme/billing, acme/orders" in said
    assert "status is deprecated" in said


def test_a_promoted_copy_of_an_adr_that_is_later_replaced_is_reported():
    Bank("bank")
    adr = write("adr/0001-a.md", "# Use FTP\n\nStatus: accepted")
    configure(sources=["bank", "adr"])
    path, _ = promoted(adr)
    path.write_text(path.read_text().replace("proposed", "accepted"))
    write("adr/0002-b.md", "# Use HTTPS\n\nStatus: accepted\n\nSupersedes ADR-1")
    assert f"{path}:1: warning supersession-fork" in run("validate").output


def test_an_adr_repo_is_led_to_its_first_record():
    adr = write("docs/adr/0001-a.md", "# Use FTP\n\nStatus: accepted")
    run("init")
    assert "bankbook init --bank bank" in run("promote", adr, code=1).stderr
    assert "Add bank to `sources` in mkdocs.yml" in run("init", "--bank", "bank").stderr
    configure(sources=["bank", "docs/adr"])
    assert promoted(adr)[1]["title"] == "Use FTP"
    run("init", "--bank", "../elsewhere", code=2)


def test_each_link_of_a_promoted_adr_keeps_its_own_file_and_section():
    Bank("bank")
    links = '[a](../api) [b](../api.md) [c](../api.md#errors) [d](../api/x.md "Title") <a href="../api.md#auth">e</a>'
    adr = write("orders/adr/0001-a.md", f"# A\n\nStatus: accepted\n\n## Decision\n\n{links}\n\n[f]\n\n[f]: ../api.md")
    write("orders/api.md", "# Errors\n\n# Auth")
    write("orders/api/x.md", "X")
    commit("orders", origin="https://github.com/acme/orders")
    configure(sources=["bank", "orders/adr"])
    text, address = run("promote", adr, "--dry-run").stdout, "https://github.com/acme/orders/blob/HEAD/"
    assert links.replace("../", address) in text
    assert f"[f]: {address}api.md" in text
