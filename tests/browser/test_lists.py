"""Browse, Health and Memories."""

import json
import re

import pytest
from playwright.sync_api import expect

from support import stores
from support.banks import id_of
from support.browsing import TITLES
from support.running import build, run, run_json


def test_browse_filters_with_counts(portal, visit):
    page = visit(portal[1] + "browse/")
    page.locator(".bb-tabs").get_by_text("Exceptions").click()
    expect(page.get_by_label("Standing").locator("option")).to_have_text(["Any", "In force (3)", "Expired (1)"])
    page.get_by_label("Scope").select_option("service:orders")
    page.get_by_label("Standing").select_option("in_force")
    expect(visit(page.url).locator(TITLES)).to_have_text(["Orders may use Redis"])
    for query, count in (
        ("tag=queue", 3),
        ("repo=acme/billing&standing=in_force", 5),
        ("owner=team:data", 1),
        ("source=adr", 1),
        ("key=control: SEC-4", 1),
        ("q=filler&page=3", 15),
    ):
        page.goto(f"{portal[1]}browse/?{query}")
        expect(page.locator(TITLES)).to_have_count(count)


def test_reading_and_paging_without_javascript(portal, visit):
    page = visit(portal[1] + "browse/", java_script_enabled=False)
    expect(page.locator(TITLES)).to_have_count(50)
    page.get_by_role("link", name="Next").click()
    page.locator(TITLES).get_by_text("Cache prices").click()
    expect(page.locator(".bb-banner")).to_contain_text("“on hold”")


def test_a_memory_has_a_link_of_its_own(portal, visit):
    page = visit(portal[1] + "memories/")
    page.get_by_label("Kind").select_option("bug")
    expect(page.locator(".bb-memory__title")).to_have_text(["Retries charged twice"])
    page.locator(".bb-memory__title").click()
    expect(page.locator("h2:text('Related') + ol")).to_contain_text("Store money as cents")


def test_browses_tabs_keep_the_filters_and_back_undoes_each_choice(portal, visit):
    page = visit(portal[1] + "browse/page-2/")
    page.get_by_label("Scope").select_option("domain:commerce")
    expect(page.locator(".bb-tabs a")).to_have_text(["All 5", "Policies 0", "Exceptions 1", "Decisions 3", "Context 1"])
    page.get_by_label("Words").press_sequentially("newest")
    expect(page.locator(TITLES)).to_have_text(["newest"])
    page.go_back()
    expect(page.get_by_label("Words")).to_have_value("")
    expect(page.locator(TITLES)).to_have_count(5)
    page.go_back()
    expect(page.get_by_label("Scope")).to_have_value("")
    expect(page.locator(".bb-pager")).to_contain_text("Page 2 of 2")
    page.go_forward()
    expect(page.locator(TITLES)).to_have_count(5)
    page.locator(".bb-tabs").get_by_text("Decisions").click()
    expect(page).to_have_url(portal[1] + "browse/decisions/?facet=domain%3Acommerce")
    expect(page.locator(TITLES)).to_have_count(3)
    page.goto(portal[1] + "browse/?type=Exception&q=redis")
    expect(page.locator(".bb-tabs [aria-current]")).to_have_text("Exceptions 1")


def test_tags_ignore_case_and_a_long_menu_says_that_it_has_more(bank, host, visit):
    bank.add("a", tags="[Security]", **{f"key{number:03}": "x" for number in range(310)})
    bank.add("b", tags="[security]")
    page = visit(f"{host(build())}/browse/?tag=SECURITY")
    expect(page.get_by_label("Tag").locator("option")).to_have_text(["Any", "Security (2)"])
    expect(page.locator(TITLES)).to_have_count(2)
    page.get_by_label("Other keys").select_option(label="Show all 310…")
    page.get_by_label("Other keys").select_option("key309: x")
    expect(page.locator(TITLES)).to_have_text(["a"])


def test_healths_chips_filter_and_it_links_the_records_that_it_names(portal, visit):
    page = visit(portal[1] + "health/")
    page.get_by_role("link", name="exception-rule-not-accepted").click()
    expect(page.locator(TITLES)).to_have_text(["Weekly uploads"])
    expect(page.locator(".bb-chips [aria-current]")).to_have_text("exception-rule-not-accepted 1")
    page.locator(".bb-concerns").get_by_role("link", name="Files by FTP").click()
    expect(page).to_have_url(f"{portal[1]}records/{id_of('deadrule')}/")


def test_a_review_that_is_due_tomorrow_is_to_review(bank, host, visit):
    bank.add("soon", owners="[team:a]", review_by="2026-12-26")
    bank.add("far", "Context", owners="[team:a]", review_by="2027-12-26")
    page = visit(f"{host(build())}/owners/team_a/")
    expect(page.locator("[data-bb-results]")).to_have_text(re.compile("To review.*soon.*Nothing due.*far", re.DOTALL))


def test_memories_render_their_markdown_and_a_merged_one_keeps_both_kinds(bank, host, visit):
    text = "Use `cents`, and **never** a <script> tag.\n\n# Why\n\n- rounding\n- [tax](javascript:alert(1))"
    for kind in ("bugfix", "decision"):
        row = stores.observation(1, title="Money", narrative=text, type=kind, concepts=json.dumps([]))
        store = stores.claude_mem(observations=[row])
        run("import", store, "--out", f"exports/{kind}.jsonl", "--all-projects")
        store.unlink()
    site = build()
    address = host(site)
    (merged,) = run_json("query", "--site", site, "--type", "Memory", "kind=bugfix")
    for path in ("memories/?kind=bugfix", "memories/?kind=decision", merged["url"], "memories/projects/shop/"):
        body = visit(f"{address}/{path}").locator(".bb-memories > li", has_text="Money").first
        expect(body.locator(".bb-memory__facts")).to_contain_text("decision, bugfix")
        expect(body.locator(".bb-body :is(code, strong, li)")).to_have_text(
            ["cents", "never", "rounding", "tax", "A fact"]
        )
        expect(body).to_contain_text("a <script> tag.")
        expect(body.locator(":is(h1, h2, [href^=javascript])")).to_have_count(0)


def test_the_list_of_memories_says_how_it_read_a_typo(portal, visit):
    page = visit(portal[1] + "memories/?q=stroy")
    expect(page.locator("[data-bb-results]")).to_contain_text("No Memory has “stroy”, so it was read as “story”.")


def test_back_returns_to_the_same_place_in_a_list(portal, visit):
    # Playwright turns the back/forward cache off, so each list is drawn anew.
    page = visit(portal[1], viewport={"width": 360, "height": 400})
    for path in ("browse/?q=filler&page=2", "changes/?kind=added", "applies/?repo=acme/orders", "repos/acme_orders/"):
        page.goto(portal[1] + path)
        page.locator("[data-bb-shown-for]").wait_for()
        folds = page.locator(".bb-others summary").all()
        for fold in folds:
            fold.click()
        link = page.locator("[data-bb-results] a[href*='records/']").last
        link.scroll_into_view_if_needed()
        place = link.bounding_box()
        link.click()
        page.locator(".bb-record").wait_for()
        page.go_back()
        page.locator("[data-bb-shown-for]").wait_for()
        assert link.bounding_box() == pytest.approx(place, abs=1), path
        expect(link).to_be_focused()
        expect(page.locator(".bb-others[open]")).to_have_count(len(folds))
    assert folds
