import json

from playwright.sync_api import expect

from bankbook.outputs.index.queries import ranked_records
from bankbook.outputs.index.reader import SiteFolder
from support.browsing import search
from support.controls import audited_policies
from support.running import build

RANK_ALL = """async ([url, queries]) => {
  const { rankRecords } = await import(`${url}assets/bankbook/ranking.js`);
  const index = await (await import(`${url}assets/bankbook/data.js`)).latestIndex();
  const rankings = await Promise.all(queries.map((text) => rankRecords(index, text)));
  return JSON.stringify(rankings.map(({ positions, notes }) => [positions, notes]));
}"""


def test_controls_are_found_as_in_python_and_coverage_is_right_on_a_later_day(visit, host):
    audited_policies()
    site = build()
    url = f"{host(site)}/"
    page = visit(f"{url}controls/", day="2027-02-01")
    expect(page.locator(".bb-coverage a.bb-chip")).to_have_text(["CC6.2", "CC6.4", "CC6.5"])
    expect(page.locator("#soc-2-cc6-2")).to_contain_text("Nothing in force covers it. Expired Logs")
    expect(page.locator("#soc-2-cc6-8 .bb-alert")).to_have_count(0)
    expect(page.locator("#soc-2-cc6-2 .bb-relief")).to_contain_text("Expired Old host")

    whole = ["CC6.10 CC6.2", "cc 6.1", "SOC 2 CC6.4", "AC-02(1) or POL-2", "PCI DSS 8.3", "TLS 8.3", "8.3", "CC9.77"]
    queries = sorted({text[:length].strip() for text in whole for length in range(1, len(text) + 1)})
    index = SiteFolder(site).current()
    in_python = [list(ranked_records(index, text, ())[:2]) for text in queries]
    assert json.loads(page.evaluate(RANK_ALL, [url, queries])) == in_python

    hit = search(page, "CC6.1")  # by then Logs has expired, and Disposal is a draft
    expect(page.locator(".bb-hit")).to_have_count(1)
    expect(hit).to_contain_text("meets CC6.1")
    hit.click()
    expect(page.locator(".bb-record__facts")).to_contain_text("2027-01-10 Overdue")
