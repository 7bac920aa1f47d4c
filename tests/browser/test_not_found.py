import pytest
from playwright.sync_api import expect

from support.banks import configure, id_of, write
from support.running import build, needs_engine


@pytest.mark.parametrize(
    ("engine", "site_url", "prefix"),
    [
        ("mkdocs", None, "/sub/path/"),
        ("mkdocs", None, "/"),
        ("mkdocs", "https://acme.example/elsewhere/", "/sub/path/"),
        ("zensical", None, "/sub/path/"),
    ],
)
def test_the_404_page_finds_its_site(bank, host, visit, engine, site_url, prefix):
    needs_engine(engine)
    bank.add("a", title="Use a queue")
    write("pages/brand.css", "h1 { outline-color: rgb(1, 2, 3) }")
    write("pages/brand.js", "document.body.dataset.runs = Number(document.body.dataset.runs ?? 0) + 1")
    site = {"docs_dir": "pages", "extra_css": ["brand.css"], "extra_javascript": ["brand.js"]}
    configure(site=site | {"nav": [{"Wiki": "/wiki/"}]})
    root = host(build("--engine", engine, *(["--site-url", site_url] if site_url else [])), prefix) + prefix

    page = visit(f"{root}records/no/such/page")
    expect(page.locator("body")).to_have_attribute("data-runs", "1")
    expect(page.locator("h1")).to_have_css("outline-color", "rgb(1, 2, 3)")
    page.wait_for_function("document.querySelector('.bb-header__name img').naturalWidth > 0")
    expect(page.get_by_role("link", name="Wiki")).to_have_attribute("href", "/wiki/")
    assert page.get_by_role("link", name="Browse", exact=True).evaluate("link => link.href") == f"{root}browse/"
    page.locator("[data-bb-search] input").fill("queue")
    page.locator("[data-bb-search] a", has_text="Use a queue").click()
    page.wait_for_url(f"{root}records/{id_of('a')}/**")
    # The page's own address, and each place where it looked for the site, are not found.
    visit.troubles[:] = [one for one in visit.troubles if "404" not in one and "MIME type" not in one]
