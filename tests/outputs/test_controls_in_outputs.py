import json
from dataclasses import replace
from pathlib import Path

import pytest

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import load
from bankbook.model.catalog import Catalog
from bankbook.outputs.digest.single_item import record_as_text
from bankbook.outputs.index import format_1
from bankbook.outputs.index.headers import record_from, record_header
from bankbook.outputs.index.live import LiveSources
from bankbook.outputs.portal import page_writer
from bankbook.outputs.portal.pages import controls
from bankbook.preview.inputs import Inputs
from bankbook.settings.project import find_project
from support.agent import Agent
from support.banks import DAY, write
from support.controls import audited_policies
from support.pages import written_pages
from support.running import build, run, run_json

PARTIAL = "This may be partial: it leaves out any Controls of 1 withheld Record and 1 unread document."
UNREAD = "1 document among the policies was not read"


@pytest.fixture(autouse=True)
def _policies():
    audited_policies()


def edition():
    return edition_of(load(find_project([])).checked(), DAY)


def titles(*arguments):
    return sorted(one["title"] for one in run_json("query", *arguments))


def words(element):
    return " ".join(element.text_content().split())


def test_a_query_and_a_search_give_exactly_the_records_that_meet_a_control():
    assert titles("controls=cc6.1") == titles("--text", "CC6.1") == ["Access", "Logs"]
    assert titles("controls=CC6.1", "--all") == ["Access", "Disposal", "Logs"]
    assert titles("controls=CC6.10") == ["Badges"]
    assert titles("control=ac-02.1") == titles("controls=PCI 8.3") == ["Access"]
    assert titles("controls=8.3") == ["Access", "Badges"]
    assert "No Record says that it meets CC6.4." in run("query", "--text", "CC6.4").stderr
    assert titles("--text", "CC6.4") == ["Visitors"]


def test_an_agent_is_told_which_hits_meet_the_control_and_what_may_be_missing():
    agent = Agent()

    def met(query):
        return [
            (one["title"], one["controls"]) for one in agent.call("search", query=query)["results"] if "controls" in one
        ]

    reply = agent.ask("call_tool", "search", {"query": "which visitors policies cover CC6.2?"}).structured_content
    assert [(one["title"], one.get("controls")) for one in reply["results"][:2]] == [
        ("Logs", ["CC6.2"]),
        ("Visitors", None),
    ]
    assert PARTIAL in reply["notes"]
    assert met("ISO 8.3") == [("Badges", ["8.3"])]
    assert met("TLS 8.3") == []
    assert met("AC-2") == [("Access", ["AC-2(1)"])]
    assert [one["title"] for one in agent.call("query", where={"controls": "CC6.2"})["records"]] == ["Logs"]


def test_what_is_not_for_agents_binds_and_is_found_but_is_in_no_reply_to_a_task():
    agent = Agent()
    left_out = "Left out as not for agents, though binding: 2 Records."
    run("connect", "--rules", "--write", "--for", "agents", "--repo", "acme/web")
    for_task = json.dumps(agent.call("applies", task="print badges and logs", repo="acme/web"))
    in_text = run("applies", "--task", "print badges", "--repo", "acme/web").output
    for text in (for_task, in_text, run("brief", "--repo", "acme/web").stdout, Path("AGENTS.md").read_text()):
        assert left_out in text
        assert "Old host" in text
        assert "Badges" not in text
        assert "lanyard" not in text
    assert UNREAD in for_task
    everything = agent.call("applies", repo="acme/web")["records"]
    assert [one["title"] for one in everything if one.get("for_agents") is False] == ["Badges"]
    assert "Staff must mind badges" in agent.call("fetch", id="POL-3")["text"]


def test_the_page_lists_controls_in_natural_order_with_what_nothing_covers():
    pages = written_pages(edition())
    page = pages["controls/"]
    assert (
        words(page.find_class("bb-coverage")[0])
        == "SOC 2: 3 of 6 Controls covered. Nothing in force covers CC6.4 CC6.5 CC6.8"
    )
    rows = {row.get("id"): words(row) for row in page.find_class("bb-control")}
    assert list(rows)[:6] == [f"soc-2-cc6-{number}" for number in (1, 2, 4, 5, 8, 10)]
    assert "Logs POL-2 Exceptions In force Old host EX-1 for repo:acme/web" in rows["soc-2-cc6-2"]
    assert rows["soc-2-cc6-5"].startswith("CC6.5 Bins Nothing in force covers it. Proposed Disposal")
    assert rows["soc-2-cc6-10"].startswith("CC6.10 <b>Badges</b> In force")
    assert PARTIAL in words(page)
    assert all(UNREAD in words(pages[path]) for path in ("", "applies/", "org-wide/", "repos/acme_web/", "health/"))


def test_a_records_page_links_to_its_controls_wherever_they_are_listed(monkeypatch):
    for module in (page_writer, controls):
        monkeypatch.setattr(module, "CONTROLS_PER_PAGE", 4)
    published = edition()
    pages = written_pages(published)
    links = pages[published.catalog.only_named("POL-1").url].xpath(".//dl//a[contains(@href, 'controls/')]")
    assert sorted(link.text for link in links) == ["8.3", "AC-2(1)", "CC6.1"]
    for link in links:
        path, anchor = link.get("href").removeprefix("../../").split("#")
        assert words(pages[path].get_element_by_id(anchor)).startswith(link.text)


def test_the_page_the_digest_and_show_give_reviews_controls_and_where_facts_came_from():
    digest = run("digest").stdout
    assert "Reviews: last reviewed 2026-01-10; next review by 2027-01-10\n" in digest
    assert "Controls: PCI DSS 8.3; AC-2(1), CC6.1\n" in digest
    assert UNREAD in digest
    shown = run("show", "POL-7").stdout
    assert "next review OVERDUE, due by 2026-01-01" in shown
    assert "From the settings, not the file: review_by" in shown
    published = edition()
    page = words(written_pages(published)[published.catalog.only_named("POL-7").url])
    assert "Next review2026-01-01 Overdue" in page
    assert "not from the document: next review." in page


def test_text_from_a_pdf_says_so():
    published = edition()
    record = replace(published.catalog.only_named("POL-1"), path="access.PDF")
    published = replace(published, catalog=Catalog([record], published.catalog.sources.values()))
    assert "extracted from a PDF" in record_as_text(record, published)[1]
    assert "extracted from a PDF" in words(written_pages(published)[record.url])
    assert "controls/" in written_pages(published)
    bare = replace(published, catalog=Catalog([replace(record, controls=())], published.catalog.sources.values()))
    assert "controls/" not in written_pages(bare)


def test_a_site_keeps_its_own_controls_page_and_holds_nothing_of_a_withheld_record():
    write("docs/controls.md", "# Our controls\n\nWritten by hand.\n")
    write("policies/fraud.md", Path("policies/fraud.md").read_text().replace("Fraud", "Checks against payment fraud"))
    write("soc2.csv", Path("soc2.csv").read_text() + "CC9.1,Checks against payment fraud\n")
    site = build()
    assert "Written by hand." in (site / "controls/index.html").read_text()
    assert "Nothing in force covers" in (site / "controls/coverage/index.html").read_text()
    logs = run_json("show", "POL-2", "--site", site)
    assert "controls/coverage/#soc-2-cc6-2" in (site / logs["url"] / "index.html").read_text()
    assert titles("--site", site, "--text", "SOC 2 CC6.1")[:2] == ["Access", "Logs"]
    files = [path for path in site.rglob("*") if path.suffix in (".html", ".json", ".txt", ".xml", ".csv")]
    assert [path for path in files if "CC9.77" in path.read_text() or "S977" in path.read_text()] == []


def test_an_old_index_gives_the_controls_among_its_authors_own_keys():
    published = edition()
    header = record_header(published.catalog.only_named("POL-1"), published.catalog, DAY)
    del header["controls"], header["controls_in_full"]
    header["extra"] = {"Controls": ["CC6.1, A1.2"]}
    (upgraded,) = format_1.upgraded({"sources": [], "records": [header]})["records"]
    assert record_from(upgraded).controls == ("CC6.1", "A1.2")


def test_a_change_to_a_framework_is_noticed():
    sources, inputs = LiveSources(), Inputs(Path.cwd(), [])
    inputs.note_project(find_project([]))
    assert len(sources.current().catalog.frameworks[0].titles) == 6
    assert not inputs.has_changed()
    write("soc2.csv", "ID,Title\nCC1.1,Ethics\n")
    assert inputs.has_changed()
    assert sources.current().catalog.frameworks[0].titles == {"CC1.1": "Ethics"}
    Path("soc2.csv").unlink()
    assert "soc2.csv:1: error framework: it is named under `frameworks`" in run("validate", code=1).output
