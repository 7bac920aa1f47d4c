"""Health, Changes, feeds and old addresses. Most share one site, which has a past but not `history: true`."""

import re
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from support.banks import Bank, configure, id_of, write
from support.history import commit_on
from support.running import build, files_holding, git, query_ids, run, run_json
from support.web import like_pages, serving

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
DATA, WEB = {"owners": "[team:data]"}, {"applies_to": "[team:web]"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("upkeep")):
        bank = Bank("bank")
        bank.add("rule", "PolicyRule", "Lock doors.", title="Doors", **DATA)
        bank.add("linked", "PolicyRule", "See [the plan](../../merger-with-zeta.md).", title="Linked", **DATA)
        bank.add("leaky", "PolicyRule", f"Log in with {TOKEN} daily.", title="Leaky", **DATA)
        bank.add("ending", "PolicyRule", "Wear hats.", title="Ending", effective_to="2026-12-31", **DATA)
        bank.add("secret", "PolicyRule", "See [this](nowhere.md).", title="Layoffs", **DATA)
        bank.add("pages", title="Pages", applies_to="[team:skunkworks]")
        bank.exception("relief", "rule", title="Relief", effective_to="2027-12-01", owners="[team:web]", **WEB)
        gone = bank.add("gone", "PolicyRule", "Use telegrams.", title="Telegrams", **WEB)
        write("adr/0001-old.md", "# Use a queue\n\nStatus: accepted\n\n## Why\n\nIt waits.\n")
        look = {"theme": {"palette": {"primary": "#123456"}}}
        configure(site=look, sources=["bank", "adr"], withhold=[id_of("secret")])
        commit_on("2026-10-10")
        old_id = run_json("show", "1")["id"]
        gone.unlink()
        bank.add("rule", "PolicyRule", "Lock all doors.", title="Doors", **DATA)
        bank.add("pages", title="Pages", **WEB)
        git("mv", "adr/0001-old.md", "adr/0001-new.md")
        commit_on("2026-11-30")
        bank.exception("relief", "rule", title="Relief", effective_to="2027-12-01", **DATA, **WEB)
        commit_on("2026-12-01")
        said = run("build", "--as-of", "2026-12-25").stderr
        folder = Path("site").resolve()
    with serving(like_pages(folder)) as server:
        yield SimpleNamespace(folder=folder, url=server.url, old_id=old_id, said=said)


@pytest.mark.parametrize(
    ("day", "of_its_end"),
    [("2026-12-25", "ends-soon Its last day is 2026-12-31; if"), ("2027-01-01", "expired It ended on 2026-12-31")],
)
def test_an_owner_is_told_what_to_do_and_nothing_private(site, visit, day, of_its_end):
    page = visit(f"{site.url}/health/", day)
    items = page.locator(".bb-rows > li")
    for _ in ("Health", "the owner's page"):
        expect(items.filter(has_text="Ending")).to_contain_text(of_its_end)
        expect(items.filter(has_text="Linked")).to_contain_text("broken link or image (line 11); correct or remove")
        expect(items.filter(has_text="Leaky")).to_contain_text("redacted from it (line 11); revoke that")
        expect(page.get_by_text("broken link")).to_have_count(1)
        if page.url.endswith("/health/"):
            page.get_by_role("heading").get_by_role("link", name="team:data").click()
            page.wait_for_url("**/owners/**")
    groups = re.compile("not checked here.*Withheld PolicyRule.*Nothing due.*Doors", re.DOTALL)
    expect(page.locator("[data-bb-results]")).to_have_text(groups)


def test_the_site_has_no_private_or_earlier_word(site):
    for word in (TOKEN, "zeta", "nowhere.md", "Layoffs", "elegrams", "skunkworks"):
        assert not files_holding(word, site.folder), word


def test_changes_of_a_period_and_a_scope(site, visit):
    page = visit(f"{site.url}/changes/")
    names, count = page.locator(".bb-events a"), page.locator(".bb-count[role=status]")
    page.get_by_label("Period").select_option("last-month")
    page.get_by_label("Scope").select_option("team:web")
    expect(count).to_have_text("3 changes from 2026-11-01 through 2026-11-30, org-wide ones included, newest first")
    assert sorted(names.all_inner_texts()) == ["Doors", "Pages", f"Record {id_of('gone')}"]
    page.get_by_label("To", exact=True).fill("2026-12-01")
    expect(page).to_have_url(f"{site.url}/changes/?facet=team%3Aweb&from=2026-11-01&to=2026-12-01")
    page.reload()
    expect(names.first).to_have_text("Relief")
    page.get_by_label("Scope").select_option("org-wide")
    expect(names).to_have_text(["Doors"])
    page.go_back()
    page.go_back()
    expect(page.get_by_label("To", exact=True)).to_have_value("2026-11-30")

    page = visit(f"{site.url}/changes/?period=last-quarter&to=2026-02-30", "2027-01-31")
    expect(page.locator("[data-bb-results]")).to_contain_text(re.compile("not a day.*2026-10-01 through 2026-12-31"))


def test_a_removed_record_is_found_and_its_address_says_so(site, visit):
    page = visit(f"{site.url}/changes/?q=telegrams")
    expect(page.locator(".bb-note")).to_contain_text("A removed Record is found only by its id")
    page.get_by_label("Words").fill(f"removed {id_of('gone')}")
    page.locator(".bb-events a").click()
    expect(page).to_have_url(f"{site.url}/records/{id_of('gone')}/")
    expect(page.locator(".bb-banner")).to_have_text("Not in force. Removed on 2026-11-30; binds nobody.")


def test_a_moved_records_address_keeps_its_place(site, visit):
    page = visit(f"{site.url}/changes/")
    page.evaluate("(address) => location.assign(address)", f"{site.url}/records/{site.old_id}/#why")
    expect(page.locator("h2:target")).to_contain_text("Why")


def test_both_owners_feeds_say_that_it_changed_hands(site, visit):
    page = visit(f"{site.url}/changes/")
    script = """async (address) => {
      const feed = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/xml");
      return [...feed.querySelectorAll("entry > title")].map((title) => title.textContent);
    }"""
    assert "No longer yours: Relief" in page.evaluate(script, "../owners/team_web/feed.xml")
    assert "Now yours: Relief" in page.evaluate(script, "../owners/team_data/feed.xml")


def test_the_build_names_a_colour_that_it_cannot_use(site):
    assert "mkdocs.yml: theme.palette.primary is #123456" in site.said


def test_with_history_words_find_a_removed_record_by_its_title_or_alias(bank, host, visit):
    bank.add("kept")
    gone = bank.add("gone", title="Send telegrams", aliases="[POL-9]")
    configure(history=True)
    commit_on("2026-01-10")
    gone.unlink()
    commit_on("2026-02-10")
    page = visit(f"{host(build(out='../site'))}/changes/?kind=removed&q=sending+telegram")
    expect(page.locator(".bb-count[role=status]")).to_contain_text("1 change,")
    page.get_by_label("Words").fill("pol-8")
    expect(page.locator(".bb-events a")).to_have_count(0)
    page.get_by_label("Words").fill("pol-9")
    expect(page.locator(".bb-events a")).to_have_text(["Send telegrams"])


def test_every_address_that_changes_had_says_what_became_of_its_record(bank):
    bank.add("kept")
    bank.add("demoted", title="Secret plan")
    first = write("adr/0001-queue.md", "# Use a queue\n\nStatus: accepted\n")
    configure(sources=[".", {"path": "adr", "facets": []}], accepted_only=True)
    commit_on("2026-11-01")
    (first_id,) = query_ids("--text", "queue")
    moved = first.rename("adr/0001-use-a-queue.md")
    commit_on("2026-11-10")
    (later_id,) = query_ids("--text", "queue")
    moved.unlink()
    write(
        "adr/0002-other.md",
        "# Other things\n\nStatus: accepted\n\nNothing like the one before, so that git sees no move.\n",
    )
    bank.add("demoted", title="Secret plan", status="proposed")
    commit_on("2026-12-01")
    site = build(out="../site")
    first_page, later_page, demoted = (
        (site / "records" / one / "index.html").read_text() for one in (first_id, later_id, id_of("demoted"))
    )
    assert f'location.replace("../../records/{later_id}/"' in first_page
    assert "Removed on 2026-12-01; binds nobody." in later_page
    assert "no longer published, and binds nobody" in demoted
    assert files_holding("Secret plan", site) == files_holding("Use a queue", site) == []
