"""A list that has pages prints whole, and says whose it is, of which day and how it is filtered."""

import re
from contextlib import chdir

import pypdfium2
import pytest
from playwright.sync_api import expect

from support.banks import configure, write
from support.running import build

ROWS = 60


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Each row is for a repo of its own, and the first 55 are Ana's."""
    with chdir(tmp_path_factory.mktemp("printing")):
        write("policies/backups.md", "# POL-1: Backups\n\nStatus: Approved\n")
        lines = ["Ref,Title,Policy,Applies to,Owner,Status,Start date,Expiry date\n"]
        for number in range(ROWS):
            owner = "Ana" if number < 55 else "Bo"
            lines.append(f"EX-{number},Store {number},POL-1,acme/r{number},{owner},Approved,2026-01-01,2099-01-01\n")
        write("waivers.csv", "".join(lines))
        configure(sources=[{"path": "policies", "type": "PolicyRule"}, "waivers.csv"])
        return build()


def unspaced(text):
    return "".join(text.split())


def sheets_of(page):
    """Each printed sheet's text. Its spaces are left out, since a PDF's reader only guesses at them."""
    if page.context.browser.browser_type.name != "chromium":
        pytest.skip("only Chromium prints to a file")
    page.wait_for_load_state("networkidle")
    return [unspaced(one.get_textpage().get_text_range()) for one in pypdfium2.PdfDocument(page.pdf())]


def numbers_in(sheets, pattern):
    return sorted(map(int, re.findall(pattern, " ".join(sheets))))


def test_the_register_prints_all_that_the_filters_leave_as_a_table(site, host, visit):
    page = visit(f"{host(site)}/exceptions/?owner=Ana&standing=in_force")
    expect(page.locator("tbody tr")).to_have_count(50)
    sheets = sheets_of(page)
    assert numbers_in(sheets, r"Store(\d+)") == list(range(55)) and len(sheets) == 2
    label = "Acme: Exceptions register, on 2026-12-25. Filtered by Standing: In force; Owner: Ana."
    assert all(unspaced(label) in sheet and unspaced("First day Last day Days left") in sheet for sheet in sheets)
    expect(page.locator("tbody tr")).to_have_count(50)

    page.evaluate("() => { window.print = () => (window.printed = document.querySelectorAll('tbody tr').length); }")
    page.get_by_role("button", name="Print").click()
    assert page.wait_for_function("window.printed").json_value() == 55


@pytest.mark.parametrize(
    ("path", "title", "pattern"),
    [
        ("browse/page-2/", "All Records", r"Store(\d+)"),  # its rows are yet to be downloaded
        ("repos/page-2/", "Repos", r"repo:acme/r(\d+)"),  # no script draws it
    ],
)
def test_any_page_of_another_list_prints_all_of_it(site, host, visit, path, title, pattern):
    sheets = sheets_of(visit(f"{host(site)}/{path}"))
    assert numbers_in(sheets, pattern) == list(range(ROWS))
    assert all(unspaced(f"Acme: {title}, on 2026-12-25.") in sheet for sheet in sheets)


def test_without_scripts_a_print_says_that_it_is_only_one_page(site, host, visit):
    page = visit(f"{host(site)}/exceptions/", java_script_enabled=False)
    assert unspaced("Page 1 of 2 This print holds only that page") in sheets_of(page)[-1]
