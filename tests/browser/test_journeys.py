import datetime as dt
import re
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import lxml.html
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.banks import id_of
from support.browsing import search
from support.running import build

TITLES = ".bb-rows .bb-row__title"


def test_the_picker_keeps_its_state_in_the_address_and_prints(portal, visit):
    page = visit(portal[1] + "applies/")
    page.get_by_label("Repo", exact=True).select_option("acme/orders")
    expect(page.locator(TITLES)).to_have_text(
        ["Postgres only", "Orders may use Redis", "Weekly uploads", "newest", "Glossary"]
    )
    expect(page.locator(".bb-relief")).to_have_text([re.compile("relieve you.*Redis"), re.compile("others.*MySQL")])
    expect(page.locator("[data-bb-results]")).to_contain_text("1 Record in this scope has an unknown status")
    page.get_by_label("service:billing").check()
    page.get_by_label("Day").fill("2027-01-01")
    again = visit(page.url)
    expect(again.locator(".bb-relief")).to_have_text([re.compile("relieve you.*MySQL")])
    again.get_by_label("Day").fill("2020-01-01")
    expect(again.locator(".bb-banner")).to_contain_text("not history")
    again.emulate_media(media="print")
    expect(again.locator(".bb-picker")).to_be_hidden()
    expect(again.locator(".bb-count")).to_contain_text("on 2020-01-01 for service:orders")


def test_a_page_opened_later_corrects_itself(portal, visit):
    url, mine = portal[1], f"records/{id_of('mine')}/"
    expect(visit(url + mine, "2026-12-31").locator(".bb-banner")).to_have_count(0)
    page = visit(url + mine, "2027-01-01")
    expect(page.locator(".bb-banner")).to_contain_text("Not in force. This Record expired after 2026-12-31.")
    expect(page.locator(".bb-eyebrow .bb-pill")).to_have_text("Expired")
    expect(search(page, "redis")).to_have_count(0)
    expect(visit(f"{url}records/{id_of('soon')}/", "2099-01-01").locator(".bb-banner")).to_have_count(0)
    expect(visit(url + "facets/service_orders/", "2027-01-01").locator(TITLES)).to_have_text(["Postgres only"])


def test_browse_filters_with_counts(portal, visit):
    page = visit(portal[1] + "browse/")
    page.get_by_label("Type", exact=True).select_option("Exception")
    expect(page.get_by_label("Standing").locator("option")).to_have_text(["Any", "In force (3)", "Expired (1)"])
    page.get_by_label("Facet").select_option("service:orders")
    page.get_by_label("Standing").select_option("in_force")
    expect(visit(page.url).locator(TITLES)).to_have_text(["Orders may use Redis"])
    for query, count in (
        ("tag=queue", 3),
        ("owner=team:data", 1),
        ("source=adr", 1),
        ("key=control: SEC-4", 1),
        ("q=filler&page=2", 5),
    ):
        page.goto(f"{portal[1]}browse/?{query}")
        expect(page.locator(TITLES)).to_have_count(count)


def test_reading_and_paging_without_javascript(portal, visit):
    page = visit(portal[1] + "browse/", java_script_enabled=False)
    expect(page.locator(TITLES)).to_have_count(50)
    page.get_by_role("link", name="Next").click()
    page.locator(TITLES).get_by_text("Cache prices").click()
    expect(page.locator(".bb-banner")).to_contain_text("“on hold”")


def test_the_register_sorts(portal, visit):
    page = visit(portal[1] + "exceptions/", "2026-12-28")
    days = page.locator("[data-bb-days-left]")
    expect(days.first).to_have_text("3")
    for _ in range(2):
        page.get_by_role("button", name="Days left").click()
    expect(days).to_have_text(["26482", "3", "–", "–"])


def test_sorting_takes_in_every_page_of_the_register(bank, host, visit):
    bank.add("rule", "PolicyRule")
    for number in range(60):
        last_day = dt.date(2027, 1, 1) + dt.timedelta(days=number)
        bank.exception(f"e{number}", "rule", applies_to="[team:web]", effective_to=last_day)
    address = host(build(), "/sub/")
    page = visit(f"{address}/sub/exceptions/", "2027-01-01")
    page.get_by_role("link", name="Next").click()
    page.get_by_role("button", name="Days left").click()
    expect(page.locator("[data-bb-days-left]")).to_have_text([str(number) for number in range(60)])
    expect(page.locator(".bb-pager")).to_have_count(0)
    page.locator(".bb-register a").first.click()
    expect(page).to_have_url(f"{address}/sub/records/{id_of('e0')}/")


def test_a_memory_has_a_link_of_its_own(portal, visit):
    page = visit(portal[1] + "memories/")
    page.get_by_label("Kind").select_option("bug")
    expect(page.locator(".bb-memory__title")).to_have_text(["Retries charged twice"])
    page.locator(".bb-memory__title").click()
    expect(page.locator("h2:text('Related') + ol")).to_contain_text("Store money as cents")


def test_mermaid_loads_only_where_it_is_needed(portal, visit):
    page = visit(f"{portal[1]}records/{id_of('rich')}/")
    page.wait_for_load_state("networkidle")
    assert not page.evaluate("performance.getEntriesByType('resource').some(({ name }) => name.includes('mermaid'))")
    page.goto(f"{portal[1]}records/{id_of('drawn')}/")
    expect(page.get_by_role("img", name="strict")).to_have_count(1)
    expect(page.locator("p:has-text('couldn’t be drawn') + pre")).to_have_text("broken")


def test_the_404_page_works_at_any_depth(portal, visit):
    page = visit(portal[1] + "records/gone/deeper/")
    expect(search(page, "redis")).to_have_count(1)
    assert len(visit.troubles) == 1 and "404" in visit.troubles.pop()


def test_no_internal_link_is_broken(portal):
    site, url = portal
    pages = {path: lxml.html.parse(path) for path in site.rglob("*.html")}
    for path, page in pages.items():
        for href in set(page.xpath("//@href | //@src | //@action")):
            if (target := urljoin(url + path.relative_to(site).as_posix(), href)).startswith("http://127."):
                parts = urlsplit(target.removeprefix(url))
                file = Path(site, unquote(parts.path), "index.html" if parts.path[-1:] in "/" else "")
                assert file.is_file(), (path, href)
                assert not parts.fragment or pages[file].xpath("//*[@id=$id]", id=unquote(parts.fragment)), (path, href)


@pytest.mark.parametrize(
    ("portal", "scheme", "width"),
    [("mkdocs", "light", 1280), ("mkdocs", "dark", 1280), ("mkdocs", "light", 375), ("zensical", "dark", 1280)],
    indirect=["portal"],
)
def test_no_serious_accessibility_finding_and_nothing_overflows(portal, visit, scheme, width):
    records = [f"records/{id_of(name)}/" for name in ("rich", "oldest", "rule", "idea")]
    others = [
        "applies/?repo=acme/orders",
        "repos/acme_orders/",
        "browse/exceptions/",
        "exceptions/",
        "changes/",
        "health/",
        "memories/",
        "about/",
        "",
    ]
    page = visit(portal[1], color_scheme=scheme, viewport={"width": width, "height": 800})
    found = []
    for path in [*records, *others]:
        page.goto(portal[1] + path)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        if not path:
            search(page, "orders")
        expect(page.locator("body")).to_have_attribute(
            "data-md-color-scheme", "slate" if scheme == "dark" else "default"
        )
        serious = [one for one in Axe().run(page).response["violations"] if one["impact"] in ("serious", "critical")]
        found += [
            (path, one["id"], node["html"][:120], node["failureSummary"][-150:])
            for one in serious
            for node in one["nodes"][:2]
        ]
        found += [(path, "wider than the screen")] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
    assert found == []


def test_a_site_built_for_a_later_day_says_so(portal, visit):
    expect(visit(portal[1], "2026-12-01").locator("[data-bb-banner]")).to_contain_text("a preview of 2026-12-25")


def test_the_picker_forgives_a_repos_case_and_names_a_day_that_is_none(portal, visit):
    page = visit(portal[1] + "applies/?repo=Acme/Orders&date=2027-02-30")
    expect(page.locator(".bb-count")).to_contain_text("on 2026-12-25 for service:orders")
    expect(page.locator("[data-bb-banner]")).to_have_text(re.compile("^2027-02-30 is not a day"))


def test_paper_is_light_in_the_dark_scheme(portal, visit):
    page = visit(portal[1], color_scheme="dark")
    expect(page.locator("h1")).to_have_css("color", "rgb(227, 233, 230)")
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(27, 36, 34)")


def test_an_old_register_marks_an_exception_whose_rule_has_ended(bank, host, visit):
    bank.add("rule", "PolicyRule", effective_to="2027-01-10")
    bank.exception("relief", "rule", effective_to="2027-06-01")
    address = host(build(), "/sub/")
    expect(visit(f"{address}/sub/exceptions/").locator(".bb-register")).not_to_contain_text("relieves nothing")
    for path in ("exceptions/", "browse/exceptions/"):
        expect(visit(f"{address}/sub/{path}", "2027-02-05").locator("main")).to_contain_text("relieves nothing")
    expect(visit(f"{address}/sub/digest/", "2027-02-05").locator("[data-bb-banner]")).to_be_visible()


def test_another_repo_drops_the_first_ones_facets(portal, visit):
    page = visit(portal[1] + "repos/acme_billing/")
    page.get_by_role("link", name="Change the Facets or the day").click()
    expect(page.get_by_label("Repo", exact=True)).to_have_value("acme/billing")
    page.get_by_label("team:web").check()
    page.get_by_label("service:billing").check()
    page.get_by_label("Repo", exact=True).select_option("acme/orders")
    expect(page).to_have_url(portal[1] + "applies/?facet=team%3Aweb&repo=acme%2Forders")
    expect(page.locator(".bb-relief--yours")).not_to_contain_text("MySQL")

    bookmarked = visit(portal[1] + "applies/?facet=service:billing&facet=domain:commerce")
    bookmarked.get_by_label("Repo", exact=True).select_option("acme/orders")
    expect(bookmarked.locator(".bb-picker input:checked")).to_have_count(0)
    expect(bookmarked.locator(".bb-relief--yours")).to_have_text(re.compile("Redis.*2026-12-31$"))
