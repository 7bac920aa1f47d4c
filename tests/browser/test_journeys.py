import re
import time
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import lxml.html
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.banks import configure, id_of, write
from support.browsing import search
from support.running import build


def test_mermaid_loads_only_where_it_is_needed(either_portal, visit):
    page, fetched = visit("about:blank"), []
    page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    page.goto(f"{either_portal[1]}records/{id_of('rich')}/", wait_until="networkidle")
    assert "main.js" in fetched and "mermaid.mjs" not in fetched
    page.goto(f"{either_portal[1]}records/{id_of('drawn')}/")
    expect(page.get_by_role("img", name="strict")).to_have_count(1)
    expect(page.locator("p:has-text('couldn’t be drawn') + pre")).to_have_text("broken")


def test_the_404_page_works_at_any_depth(either_portal, visit):
    page = visit(either_portal[1] + "records/gone/deeper/")
    expect(search(page, "redis")).to_have_count(1)
    assert len(visit.troubles) == 1 and "404" in visit.troubles.pop()


def test_no_internal_link_is_broken(either_portal):
    site, url = either_portal
    pages = {path: lxml.html.parse(path) for path in site.rglob("*.html")}
    for path, page in pages.items():
        for href in set(page.xpath("//@href | //@src | //@action")):
            if (target := urljoin(url + path.relative_to(site).as_posix(), href)).startswith("http://127."):
                parts = urlsplit(target.removeprefix(url))
                file = Path(site, unquote(parts.path), "index.html" if parts.path[-1:] in "/" else "")
                assert file.is_file(), (path, href)
                assert not parts.fragment or pages[file].xpath("//*[@id=$id]", id=unquote(parts.fragment)), (path, href)


# The engines differ only in the theme around a page, so one page of each layout is enough for the second.
LAYOUTS = [f"records/{id_of('rich')}/", "exceptions/", "about/", ""]
OTHER_PAGES = [
    *(f"records/{id_of(name)}/" for name in ("oldest", "rule", "idea")),
    *("applies/?repo=acme/orders", "repos/acme_orders/", "browse/exceptions/", "changes/", "health/", "memories/"),
]


@pytest.mark.parametrize(
    ("either_portal", "scheme", "width", "paths"),
    [
        pytest.param("mkdocs", "light", 1280, OTHER_PAGES + LAYOUTS, id="light"),
        pytest.param("mkdocs", "dark", 375, OTHER_PAGES + LAYOUTS, id="dark-phone"),
        pytest.param("zensical", "dark", 1280, LAYOUTS, id="zensical"),
    ],
    indirect=["either_portal"],
)
def test_no_serious_accessibility_finding_and_nothing_overflows(either_portal, visit, scheme, width, paths):
    portal = either_portal
    page = visit("about:blank", color_scheme=scheme, viewport={"width": width, "height": 800})
    found = []
    for path in paths:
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


def test_a_chosen_scheme_holds_on_generated_and_hand_written_pages(either_portal, visit):
    url = either_portal[1]
    page = visit(f"{url}records/{id_of('rich')}/", color_scheme="light")
    switch, body = page.locator("[data-md-component=palette] label:visible"), page.locator("body")
    switch.click()
    for path in ("browse/", "about/", ""):
        page.goto(url + path)
        expect(body).to_have_attribute("data-md-color-scheme", "slate")
        expect(switch).to_have_count(1)


def test_paper_is_light_in_the_dark_scheme(portal, visit):
    page = visit(portal[1], color_scheme="dark")
    expect(page.locator("h1")).to_have_css("color", "rgb(227, 233, 230)")
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(27, 36, 34)")


@pytest.mark.parametrize(("width", "words"), [(375, "Menu"), (900, "More")])
def test_links_that_do_not_fit_the_header_are_in_a_menu(either_portal, visit, width, words):
    page = visit(either_portal[1], viewport={"width": 1400, "height": 700})
    links = page.locator(".bb-header__links a")
    expect(links.last).to_be_visible()
    expect(page.locator(".bb-menu")).to_be_hidden()
    page.set_viewport_size({"width": width, "height": 700})
    expect(links.last).to_be_hidden()
    page.locator(".bb-menu summary", has_text=words).click()
    for link in links.all():
        expect(link).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(links.last).to_be_hidden()
    page.keyboard.press("Enter")
    links.get_by_text("About").click()
    expect(page).to_have_url(either_portal[1] + "about/")


def test_without_javascript_the_headers_links_wrap(portal, visit):
    page = visit(portal[1], java_script_enabled=False, viewport={"width": 375, "height": 700})
    boxes = [link.bounding_box() for link in page.locator(".bb-header__links a").all()]
    assert len(boxes) == 9 and all(box["x"] + box["width"] <= 375 for box in boxes)


@pytest.mark.parametrize("width", [375, 1280])
def test_a_link_to_a_section_of_a_dead_record_shows_its_standing_and_successor(bank, host, visit, width):
    filler = "Words.\n\n" * 60
    bank.chain("old", "new", body=f"## Context\n\n{filler}## Decision\n\n{filler}## Consequences\n\n{filler}")
    address = f"{host(build())}/records/{id_of('old')}/#decision"
    page = visit(address, viewport={"width": width, "height": 600})
    banner, heading = page.locator(".bb-banner"), page.locator("#decision")
    expect(heading).to_be_in_viewport()
    expect(banner.get_by_role("link", name="new")).to_be_in_viewport(ratio=1)
    assert banner.bounding_box()["y"] + banner.bounding_box()["height"] <= heading.bounding_box()["y"]
    assert page.title().startswith("Superseded: old")
    banner.get_by_role("link").click()
    expect(page).to_have_title(re.compile("^new"))


def test_a_wide_picture_opens_larger_and_a_small_one_does_not(bank, host, visit):
    for name, size in (("wide", 3000), ("small", 90)):
        write(f"_memory/context/{name}.svg", f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="90"/>')
    bank.add("a", "Context", "![Wide](wide.svg)\n\n![Small](small.svg)\n\n```mermaid\na --> b\n```")
    drawing = '<svg role="img" aria-label="Drawn" width="100%" viewBox="0 0 2000 90"></svg>'
    write("docs/mermaid.mjs", f"export default {{ initialize() {{}}, render: async () => ({{ svg: `{drawing}` }}) }};")
    configure(mermaid_url="mermaid.mjs")
    page = visit(f"{host(build())}/records/{id_of('a')}/")
    expect(page.get_by_role("button", name="Enlarge")).to_have_count(2)
    for name, own_width in (("Wide", 3000), ("Drawn", 2000)):
        picture, enlarged = page.locator(".bb-body").get_by_role("img", name=name), page.locator("dialog :is(img, svg)")
        picture.click()
        assert enlarged.bounding_box()["width"] > picture.bounding_box()["width"]
        page.get_by_role("button", name="Full size").click()
        assert enlarged.bounding_box()["width"] == own_width
        page.keyboard.press("Escape")
        expect(enlarged).to_have_count(0)


@pytest.mark.parametrize("tall", ["![Tall](tall.svg)", "```mermaid\na --> b\n```"])
def test_a_link_to_a_section_below_a_tall_picture_lands_on_it(bank, host, visit, tall):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Tall" width="300" height="3000"></svg>'
    write("_memory/context/tall.svg", picture)
    write("docs/mermaid.mjs", f"export default {{ initialize() {{}}, render: async () => ({{ svg: `{picture}` }}) }};")
    bank.add("a", "Context", f"{'Words. ' * 3000}\n\n{tall}\n\n## Storage\n\nWords.")
    configure(mermaid_url="mermaid.mjs")
    page = visit("about:blank")
    page.route("**/files/*", lambda route: (time.sleep(1), route.continue_()))  # it comes after the page has jumped
    page.goto(f"{host(build())}/records/{id_of('a')}/#storage")
    expect(page.get_by_role("img", name="Tall")).to_have_css("height", "3000px")
    expect(page.locator("#storage")).to_be_in_viewport()


def test_a_heading_has_a_link_to_itself(portal, visit):
    page = visit(f"{portal[1]}records/{id_of('rich')}/")
    expect(page.locator("#pictures .headerlink")).to_have_attribute("href", "#pictures")
