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


def ids_under(page, section):
    addresses = page.locator(f"#bb-{section} .bb-row__title a").evaluate_all("links => links.map((one) => one.href)")
    return {address.split("/")[-2][:10] for address in addresses}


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

    now = {header["id"] for header in run_json("query", "--repo", "acme/orders", "--site", site)}
    page.get_by_role("link", name="Compare with today").click()
    for day in map(str, days[1::5]):
        page.get_by_label("Day").fill(day)
        expect(page.locator("[data-bb-results]")).to_contain_text(f"From {day}")
        then = {header["id"] for header in at(day, "--repo", "acme/orders", "--site", site)}
        assert (ids_under(page, "came"), ids_under(page, "went")) == (now - then, then - now), day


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


def test_a_past_days_whole_list_beside_todays(amended, bank, visit, host):
    bank.add("billed", title="For billing", applies_to="[service:orders]", owners="[team:money]")
    bank.add("secret", title="Vault", body="Knock once.")
    gone = bank.add("gone", title="Fax invoices")
    bank.add("brief", title="Freeze", effective_to="2026-09-01")
    bank.add("fresh", title="Sign releases", status="proposed")
    configure(sources=[".", {"path": "adr", "facets": []}], history=True, withhold=[id_of("secret")])
    commit_on("2026-08-01")
    gone.unlink()
    bank.add("fresh", title="Sign releases")
    bank.add("secret", title="Vault", body="Knock twice.")
    bank.add("billed", title="For billing", applies_to="[service:billing]", owners="[team:money]")
    bank.add("rule", "PolicyRule", "Keep logs for 7 days.", title="Keep logs", owners="[team:ops]")
    git("mv", "adr/0001-new-name.md", "adr/0001-newer-name.md")
    commit_on("2026-10-01")
    page = visit(f"{host(build(out='../site'))}/applies/?repo=acme/orders&date=2026-08-15")
    page.get_by_role("link", name="Compare with today").click()
    expect(page.get_by_text("1 came, 3 went, 2 changed, and 1 stayed the same")).to_be_visible()
    expect(page.locator("#bb-came li")).to_contain_text("Sign releasesIt was only proposed then.")
    for words in ("For billingIt is still in force, but not for this scope.", "ExpiredFreeze", "RemovedFax invoices"):
        expect(page.locator("#bb-went")).to_contain_text(words)
    expect(page.locator("#bb-changed p")).to_have_text(
        ["Changed: Wording, Owners.", "It has changed, but not all of its wording is published."]
    )
    page.get_by_role("link", name="Keep logs").click()
    expect(page.locator("#bb-today:target ins").last).to_have_text("7")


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
