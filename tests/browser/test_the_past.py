"""The portal under `history: true`, and the filters of the Changes page."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.banks import configure, id_of, write
from support.history import at, commit_on
from support.made_up_history import Organisation
from support.running import build, git, needs_engine, run_json


def settled(page, selector):
    expect(page.locator("[data-bb-results] .bb-count[role=status]")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator(selector).all_inner_texts()


@pytest.mark.parametrize("seed", range(3))
def test_a_past_days_answer_is_the_commands(seed, visit, host):
    days = Organisation(seed).live(16)
    site = build(out="../site")
    page = visit(f"{host(site)}/applies/?repo=acme/orders")
    for day in map(str, days):
        page.get_by_label("Day").fill(day)
        expect(page.locator("[data-bb-results]")).to_contain_text(f"in force on {day}")
        expected = at(day, "--repo", "acme/orders", "--site", site)
        assert sorted(settled(page, ".bb-row__title")) == sorted(header["title"] for header in expected), day
        reliefs = {header["id"]: header["title"] for header in expected}
        yours = [reliefs[one] for header in expected for one in header.get("exceptions", ()) if one in reliefs]
        assert sorted(page.locator(".bb-relief--yours li a").all_inner_texts()) == sorted(yours), day
    assert expected == at(day, "--repo", "acme/orders")


@pytest.fixture
def amended(bank):
    bank.add("rule", "PolicyRule", "Keep logs for 30 days.", title="Keep logs", owners="[team:data]")
    bank.add("billed", title="For billing", applies_to="[service:billing]", owners="[team:money]")
    write("adr/0001-old-name.md", "# Use a queue\n\nStatus: accepted\n")
    configure(sources=[".", "adr"], history=True)
    commit_on("2026-01-10")
    old_id = run_json("show", "1")["id"]
    git("mv", "adr/0001-old-name.md", "adr/0001-new-name.md")
    for day, number in (("2026-04-01", 90), ("2026-07-01", 365)):
        bank.add("rule", "PolicyRule", f"Keep logs for {number} days.", title="Keep logs", owners="[team:data]")
        commit_on(day)
    return old_id


@pytest.mark.parametrize("engine", ["mkdocs", "zensical"])
def test_from_a_past_day_to_its_words_and_what_changed(amended, engine, visit, host):
    needs_engine(engine)
    url = host(build("--engine", engine, out="../site"), "/sub/") + "/sub/"
    page = visit(f"{url}applies/?date=2026-05-01", viewport={"width": 390, "height": 500})
    expect(page.locator(".bb-banner")).to_contain_text("This is 2026-05-01, not today.")
    page.get_by_role("link", name="Keep logs").click()
    expect(page.locator(".bb-body")).to_have_text("Keep logs for 90 days.")
    expect(page.get_by_text("Earlier wording. Do not rely on it today.")).to_be_in_viewport()
    for section, removed, added in (("before", "30", "90"), ("today", "90", "365")):
        assert page.locator(f"#bb-{section} :is(del, ins)").all_inner_texts() == [removed, added]
    assert Axe().run(page).violations_count == 0
    page.get_by_role("link", name="Read today’s Record").click()
    expect(page).to_have_url(f"{url}records/{id_of('rule')}/")
    expect(page.locator(".bb-history strong")).to_have_text(
        ["Reworded", "Reworded", "Added; accepted; started binding"]
    )
    assert Axe().run(page).violations_count == 0
    page.goto(f"{url}records/{amended}/")
    expect(page.locator("h1")).to_have_text("Use a queue")


def test_a_day_that_a_shallow_clone_lacks_has_no_answer(amended, visit, host, monkeypatch):
    git("clone", "--depth=1", Path.cwd().as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    page = visit(f"{host(build())}/applies/?date=2026-05-01")
    expect(page.locator(".bb-banner")).to_contain_text("There is no answer for 2026-05-01.")
    expect(page.locator(".bb-row")).to_have_count(0)


def test_the_filters_of_the_changes_page(amended, visit, host):
    configure(sources=[".", "adr"])
    page = visit(f"{host(build(out='../site', day='2026-07-05'))}/changes/")
    expect(page.get_by_text("The detail stops at 2026-04-06")).to_be_visible()
    for label, value, titles in (
        ("Repo", "acme/billing", ["Keep logs", "Keep logs", "Keep logs", "For billing"]),
        ("Owner", "team:data", ["Keep logs"] * 3),
        ("Kind of change", "edited", ["Keep logs"]),
        ("Kind of change", "reworded", ["Keep logs"]),
    ):
        page.get_by_label(label, exact=True).select_option(value)
        expect(page.locator(".bb-events li")).to_have_count(len(titles))
        assert sorted(settled(page, ".bb-events a")) == sorted(titles)
    page.reload()
    assert settled(page, ".bb-events time") == ["2026-07-01"]


def test_an_exception_of_a_past_day_names_its_rule_as_that_was_then(bank, visit, host):
    configure(history=True)
    bank.exception("relief", "rule", effective_from="2026-01-01")
    stages = {"2026-02-01": ("First", "accepted"), "2026-04-01": ("Second", "deprecated")}
    for day, (title, status) in stages.items():
        bank.add("rule", "PolicyRule", title=title, status=status)
        commit_on(day)
    page = visit(f"{host(build(out='../site'))}/applies/?repo=acme/orders&date=2026-04-02")
    note = page.locator(".bb-row p", has_text="Exception to")
    expect(note).to_have_text("Exception to Second It relieves nothing: that rule is not in force.")
    page.get_by_label("Day").fill("2026-03-31")
    expect(note).to_have_text("Exception to First")
    note.get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text("First")
