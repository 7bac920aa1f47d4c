"""A register in the commands, and what of it reaches a site."""

import json
from pathlib import Path

import pytest

from bankbook.model.record import derive_id
from support.banks import Bank, configure, write
from support.registers import POLICIES, corpus, only_finding, organisation, save, table
from support.running import build, commit, files_holding, query_ids, run, run_json, tree

FIRST, BACKUPS = derive_id("exceptions", "ex-1"), derive_id("policies", "backups.md")
XLSX = "exceptions.xlsx"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def page(site):
    return (site / f"records/{FIRST}/index.html").read_text(encoding="utf-8")


def test_a_row_relieves_one_repo_and_only_chosen_columns_are_published():
    organisation(XLSX, publish_columns=["Risk"])
    save(table({"Applies to": "acme/orders", "Risk": "Moderate", "Reason (confidential)": "Zebra"}), XLSX)
    assert "zebra" not in run("validate", "--strict").output.lower()
    site = build("--strict")
    assert query_ids("--site", site, "--type", "Exception", "--repo", "acme/orders") == [FIRST]
    assert query_ids("--site", site, "--type", "Exception", "--repo", "acme/billing") == []
    assert "Moderate" in page(site) and "Ada Okafor" in page(site)
    assert files_holding("zebra", site) == files_holding("(confidential)", site) == []
    assert any(FIRST.encode() in owner for owner in tree(site / "owners").values())
    assert tree(build(out="again")) == tree(site)


def test_a_cell_is_text_and_is_scrubbed():
    organisation(publish_columns=["Ticket"])
    reason = f"# *Not* <b>bold</b> [x](y.md) &amp;\n<private>Zebra crossing</private> {TOKEN}"
    save(table({"Reason": reason, "Ticket": TOKEN, "Owner": "Ada <private>Quagga</private>"}))
    site = build()
    assert "># *Not* &lt;b&gt;bold&lt;/b&gt; [x](y.md) &amp;amp;</p>" in page(site)
    assert [files_holding(words, site) for words in ("zebra", "quagga", TOKEN)] == [[], [], []]


def test_a_private_span_cant_change_a_scope():
    organisation()
    save(table({"Applies to": "All <private>of the zebra team</private>"}))
    assert "none of this cell can be private" in only_finding() and "zebra" not in only_finding()


def test_a_withheld_rules_title_is_not_kept_from_a_cell():
    organisation(settings={"withhold": [BACKUPS]}, publish_columns=["Policy"])
    save(table({"Title": "", "Policy": "Encrypt backups"}, {"Policy": "Encrypt backups?", "Status": "Closed"}))
    site = build()
    assert "Exception EX-1 for service:orders" in page(site)
    assert files_holding("encrypt backups", site) == []


@pytest.mark.parametrize("settings", [{"withhold": [XLSX]}, {"withhold": [FIRST], "accepted_only": True}])
def test_rows_are_held_back(settings):
    organisation(XLSX, settings=settings)
    save(table({"Title": "Zebra stripes"}, {"Reason": "Quagga herds", "Status": "Requested"}), XLSX)
    site = build()
    assert files_holding("zebra", site) == files_holding("quagga", site) == []
    assert FIRST in query_ids("--site", site)


def test_the_file_is_not_published_from_among_the_pages_or_through_a_link():
    organisation()
    Bank("bank").add("link", "Context", "See [the register](../../../pages/exceptions.csv).")
    save(table({"Notes": "Zebra"}), "pages/exceptions.csv")
    write("pages/about.md", "# About\n")
    configure(site={"docs_dir": "pages"}, sources=["pages/exceptions.csv", "bank", POLICIES])
    commit()
    assert files_holding("zebra", build()) == []


def test_diff_doctor_fmt_and_promote():
    organisation(XLSX)
    save(table({}), XLSX)
    commit()
    save(table({"Expiry date": "2027-01-15"}), XLSX)
    before = Path(XLSX).read_bytes()
    assert "from 2027-01-16 through 2027-05-06" in run("diff", "HEAD", "--as-of", "2026-12-25").stdout
    concerns = json.loads(run("doctor", "--format", "json", "--as-of", "2026-12-25").stdout)
    assert [(one["line"], one["rule"]) for one in concerns if one["file"] == XLSX] == [(2, "exception-ends-soon")]
    run("fmt")
    assert "can't be promoted" in run("promote", FIRST, code=1).stderr
    assert Path(XLSX).read_bytes() == before
    assert run_json("discover") == run_json("discover", "--site", build())


def test_a_row_is_withheld_by_its_reference():
    organisation(settings={"withhold": ["ex-1"]})
    save(table({"Title": "Zebra stripes"}, {"Title": "Quagga herds"}))
    site = build()
    assert files_holding("zebra", site) == [] != files_holding("quagga", site)


def test_a_page_cant_include_a_register_of_one_row():
    organisation()
    save(table({"Notes": "Zebra"}))
    write("pages/all.md", '--8<-- "exceptions.csv"')
    site = {"docs_dir": "pages", "markdown_extensions": ["pymdownx.snippets"]}
    configure(site=site, sources=["exceptions.csv", "bank", POLICIES])
    assert files_holding("zebra", build()) == []


def test_adding_a_register_leaves_a_lone_folders_rules_org_wide():
    organisation()
    save(table({"Applies to": "acme/orders"}))
    configure(sources=["exceptions.csv", {"path": "policies", "type": "PolicyRule"}])
    assert {BACKUPS, FIRST} <= set(query_ids("--repo", "acme/orders"))


def test_a_row_follows_a_promoted_rule_and_a_moved_original_is_explained():
    organisation()
    save(table({}, {"Policy": BACKUPS}))
    run("promote", "POL-7")
    (copy,) = (one for one in corpus().catalog.records if one.promoted_from)
    said = run("accept", copy.id).output
    assert f"now relieves of {copy.id}" in said and "no longer relieve" not in said
    assert [corpus().catalog.named(ref)[0].rule_ids for ref in ("EX-1", "EX-2")] == [(copy.id,), (BACKUPS,)]
    assert derive_id("exceptions", "ex-2") in run("doctor").output
    save(table({}))
    Path("policies/backups.md").rename("policies/encryption.md")
    assert "set promoted_from to local/policies:encryption.md" in only_finding()
    assert corpus().catalog.named("EX-1")[0].rule_ids == (copy.id,)
