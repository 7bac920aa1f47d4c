import csv
import datetime as dt
import io

import pytest
from playwright.sync_api import expect

from support.banks import id_of
from support.running import build

TITLES = ".bb-register .bb-row__title a"
LATER = "2027-01-11"


@pytest.fixture
def register(bank):
    """Sixty Exceptions that end two days apart from 2027-01-01, and one that has yet to start."""
    bank.add("rule", "PolicyRule", aliases="[POL-1]")
    bank.add("ending", "PolicyRule", effective_to="2027-01-05")
    for number in range(60):
        last_day = dt.date(2027, 1, 1) + dt.timedelta(days=2 * number)
        keys = {"applies_to": f"[team:t{number % 3}]", "owners": f"[team:o{number % 2}]", "effective_to": last_day}
        bank.exception(f"e{number}", "rule" if number % 10 else "ending", **keys)
    keys = {"owners": "[team:a, team:b, team:c, team:d]", "effective_from": "2027-02-01", "effective_to": "2027-02-05"}
    keys["body"] = '## Why\n\n=A1 costs $& and "more".\n\nSo; +wait.'
    bank.exception("coming", "rule", title="'=1+1; @a \"b\" ＝c é'", approved_by="[-Board]", **keys)
    return bank


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="as CSV").click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_an_old_registers_table_and_csv_are_those_of_a_fresh_build(register, host, visit):
    old, fresh = build(out="../old"), build(out="../fresh", day=LATER)
    address = host(old, "/sub/") + "/sub"
    for path in ("exceptions/", "exceptions/page-2/"):
        page = visit(f"{address}/{path}", LATER)
        built = visit(f"{host(fresh)}/{path}", java_script_enabled=False)
        expect(page.locator(".bb-timeline")).to_be_visible()
        assert page.locator("td").all_inner_texts() == built.locator("td").all_inner_texts()
    # With no site_url, the built file's links start from its own address, and a download's are whole.
    with_links = (
        (fresh / "exceptions/exceptions.csv").read_bytes().replace(b'"../records/', f'"{address}/records/'.encode())
    )
    assert downloaded(page) == (f"exceptions-{LATER}.csv", with_links)
    assert f'"{address}/records/{id_of("e1")}/"'.encode() in with_links
    cells = page.locator("tr", has_text="=1+1").locator("td")
    expect(cells.nth(4)).to_have_text("team:a team:b team:c team:d")
    assert cells.all_inner_texts()[5:] == ["2027-02-01", "2027-02-05", "25"]


def test_filters_and_sorting_take_in_every_page_and_the_csv_follows_them(register, host, visit):
    address = host(build(), "/sub/")
    page = visit(f"{address}/sub/exceptions/page-2/", LATER)
    expect(page.get_by_label("Ends within").locator("option")).to_have_text(
        ["Any", "30 days (17)", "60 days (32)", "90 days (47)"]
    )
    page.get_by_label("Ends within").select_option("30")
    expect(page.locator(".bb-legend")).to_contain_text("the first 10 of the 17")
    page.get_by_label("Scope").select_option("team:t1")
    page.get_by_label("Owner").select_option("team:o0")
    expect(page.locator(TITLES)).to_have_text(["e10", "e16"])
    for _ in range(2):
        page.get_by_role("button", name="Days left").press("Enter")
        expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.get_by_role("button", name="Days left")).to_be_focused()
    expect(visit(page.url, LATER).locator(TITLES)).to_have_text(["e16", "e10"])
    rows = csv.DictReader(io.StringIO(downloaded(page)[1].decode("utf-8-sig")))
    assert [(row["title"], row["days_left"], row["rule_in_force"], row["as_of"]) for row in rows] == [
        ("e16", "22", "yes", LATER),
        ("e10", "10", "no", LATER),
    ]
    page.get_by_label("Rule").select_option(label="POL-1 rule (1)")
    expect(page.locator(TITLES)).to_have_text(["e16"])
    page.locator(TITLES).click()
    expect(page).to_have_url(f"{address}/sub/records/{id_of('e16')}/")


def test_paths_and_checks_are_code_that_does_not_wrap_in_its_middle(bank, host, visit):
    limits = ["src/legacy-reports/**", "no-text:<b>md5 sum</b>"]
    bank.add("rule", "PolicyRule", checks=f"['{limits[1]}']")
    keys = {"title": "Reports may keep their checksums " * 4, "applies_to": "[service:orders]"}
    bank.exception("old", "rule", paths=f"[{limits[0]}]", checks=f"['{limits[1]}']", **keys)
    address = host(build())
    page = visit(address)
    is_one_line = "(code) => code.offsetHeight < 1.9 * parseFloat(getComputedStyle(code).lineHeight)"
    for path, width in (("exceptions/", 1000), ("exceptions/", 360), ("applies/?repo=acme/orders", 360)):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(f"{address}/{path}")
        code = page.locator("[data-bb-shown-for] code")
        expect(code).to_have_text(limits)
        assert all(one.evaluate(is_one_line) for one in code.all())
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_words_find_an_exception_by_its_rule_and_a_typo_is_said(bank, host, visit):
    bank.add("rule", "PolicyRule", title="Nightly backups", aliases="[POL-1]")
    bank.add("other", "PolicyRule")
    bank.exception("ours", "rule")
    bank.exception("theirs", "other")
    address = host(build())
    page = visit(address)
    for words in ("nightly", "POL-1", "nigthly"):
        page.goto(f"{address}/exceptions/?q={words}")
        expect(page.locator(TITLES)).to_have_text(["ours"])
    for path in ("exceptions", "applies", "changes"):
        page.goto(f"{address}/{path}/?q=nigthly")
        expect(page.locator("[data-bb-results]")).to_contain_text("so it was read as “nightly”")
