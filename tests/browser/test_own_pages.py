"""The search box in a site that has pages of its own."""

import re

from playwright.sync_api import expect

from support.banks import configure, write
from support.browsing import search
from support.running import build, run

TITLES = ".bb-header .bb-hit__head > :first-child"


def test_a_sites_own_pages_are_found_beside_its_records(bank, host, visit):
    bank.add("a", body="Boarding needs a guide and a laptop.", title="Ferries")
    bank.add("b", title="Laptops are encrypted")
    write("docs/team/first week.md", "# Onboarding guide\n\nWelcome.\n\n## Your kit\n\nCollect a laptop &lt;b&gt;now.")
    write("docs/other.md", "# Other\n\nNothing.")
    configure(site={"docs_dir": "docs"})
    address = host(build(), "/sub/") + "/sub/"
    page = visit(address)
    box, titles, panel = page.locator(".bb-header [role=combobox]"), page.locator(TITLES), page.locator(".bb-panel")

    search(page, "laptop")
    expect(titles).to_have_text(["Laptops are encrypted", "Ferries", "Onboarding guide"])
    expect(panel.first).to_contain_text("2 Records in force, and 1 page")
    expect(page.locator(".bb-hit").last.locator(".bb-pill")).to_have_count(0)
    box.fill("guid")  # a title counts for more than a body, whoever wrote it
    expect(titles).to_have_text(["Onboarding guide", "Ferries"])

    box.fill("laptop")
    panel.get_by_role("button", name="Pages").click()
    expect(page.locator(".bb-hit__excerpt")).to_have_text(["Your kit Collect a laptop <b>now."])
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Pages of this site")
    page.locator(".bb-tabs").get_by_role("link", name="All").click()
    page.get_by_role("link", name="1 other page of this site matches").click()
    page.locator(".bb-rows").get_by_role("link", name="Onboarding guide").click()
    expect(page).to_have_url(f"{address}team/first%20week/#your-kit")


def test_a_word_that_a_page_has_comes_before_its_reading_as_a_typo(bank, host, visit):
    bank.add("a", title="Ferries")
    bank.add("b", title="Fruity", status="rejected")
    write("docs/fruit.md", "# Fruit\n\nBerries.")
    configure(site={"docs_dir": "docs"})
    page = visit(host(build()))
    search(page, "berries")
    expect(page.locator(TITLES)).to_have_text(["Fruit", "Ferries"])
    page.locator(".bb-header [role=combobox]").fill("ferries")
    expect(page.locator(TITLES)).to_have_text(["Ferries"])
    page.locator(".bb-header [role=combobox]").fill("fruity")
    expect(page.get_by_role("button", name="Show 1 more not in force")).to_be_visible()
    expect(page.locator(TITLES)).to_have_count(0)


def test_records_are_found_when_the_pages_index_fails(portal, visit):
    page = visit(portal[1])
    page.route("**/api/pages.json", lambda route: route.abort())
    expect(search(page, "redis")).to_have_count(1)
    expect(page.locator(".bb-header .bb-panel__notes")).to_have_text(re.compile("other pages can’t be searched"))
    visit.troubles.clear()


def test_features_of_the_theme_that_would_break_the_portal_are_off(bank, host, visit):
    bank.add("a")
    write("docs/guide.md", "# Guide")
    address = host("site")
    features = ["navigation.instant", "navigation.instant.prefetch", "navigation.tabs", "navigation.tabs.sticky"]
    configure(site={"site_url": address, "theme": {"name": "material", "features": features}})
    assert "off: navigation.instant, navigation.instant.prefetch, navigation.tabs.sticky." in run("build").output
    page = visit(f"{address}/guide/")
    expect(page.locator(".md-tabs")).to_be_visible()
    page.locator(".bb-header").get_by_role("link", name="Browse").click()
    expect(page.get_by_label("Standing")).to_be_visible()
