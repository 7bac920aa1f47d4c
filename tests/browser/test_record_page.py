"""A Record's page on a phone, and the ways to it from the home page."""

import re
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from support.banks import configure, write
from support.browsing import search
from support.history import commit_on
from support.running import build

PHONE = {"width": 360, "height": 640}
ADRS = {
    4: ("Use one broker", "Superseded by ADR-5 and ADR-6"),
    5: ("Queue commands", "Superseded by ADR-7"),
    6: ("Log events", "Superseded by ADR-8"),
    7: ("Send commands between services over HTTP with idempotency keys", "Accepted"),
    8: ("Publish domain events to a stream through a transactional outbox", "Accepted"),
}
HASHING = """---
owner: team:security
controls: [CC6.1]
checks: [ruff:S324]
review_by: 2026-12-26
---
# POL-1: Hashing

Hashes must follow [the standard][nist].

## Settings

| Key | Meaning |
|---|---|
| `minimum_hash_iterations` | How many rounds a password goes through before any service of ours may store it |

[nist]: https://example.com/nist
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("organisation")):
        for number, (title, status) in ADRS.items():
            write(f"adr/{number}-a.md", f"# {number}. {title}\n\nStatus: {status}\n")
        write("policies/hashing.md", HASHING)
        # More repos than the home page shows at once.
        rows = [
            f"EX-{number},Old hash {number},POL-1,acme/shop{number},Approved,2027-06-30" for number in range(10, 24)
        ]
        write("exceptions.csv", "\n".join(["Ref,Title,Policy,Applies to,Status,Expiry date", *rows]))
        policies = {"path": "policies", "type": "PolicyRule", "facets": [], "default_status": "accepted"}
        configure(sources=[{"path": "adr", "facets": []}, policies, "exceptions.csv"], history=True)
        commit_on("2026-01-10")
        return build()


def test_a_split_record_leads_to_every_live_successor(site, host, visit):
    page = visit(f"{host(site)}/browse/?q=broker", viewport=PHONE)
    live = [ADRS[7][0], ADRS[8][0]]
    page.get_by_role("link", name="Use one broker").click()
    links = page.locator(".bb-successors a")
    expect(links).to_have_text(live)
    expect(page.locator(".bb-banner a")).to_have_text(["ADR 7", "ADR 8"])
    for link in page.locator(":is(.bb-banner, .bb-successors) a").all():
        expect(link).to_be_in_viewport(ratio=1)
    expect(page.locator(".bb-chain > li")).to_contain_text([title for title, _ in ADRS.values()])
    search(page, "broker")
    expect(page.locator(".bb-hit--successor")).to_contain_text(live)


def test_a_policy_on_a_phone(site, host, visit):
    page = visit(f"{host(site)}/browse/policy-rules/", viewport=PHONE)
    page.get_by_role("link", name="Hashing").click()
    expect(page.locator(".bb-lede")).to_have_text("Hashes must follow the standard.")
    expect(page.locator(".bb-relief li", has_text="Old hash 12")).to_contain_text("EX-12")
    assert page.locator(".bb-table code").evaluate("code => code.getClientRects().length") == 1
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.get_by_label("On this page").get_by_role("link", name="Checks").click()
    expect(page.locator(".bb-checks")).to_be_in_viewport()


def test_each_reader_is_two_clicks_from_their_answer(site, host, visit):
    home = f"{host(site)}/"
    page = visit(home, viewport=PHONE)
    journeys = {
        ("acme/shop10",): "Old hash 10",
        ("more repos", "acme/shop23"): "Old hash 23",
        ("team:security",): re.compile("To review.*Hashing", re.DOTALL),
        ("Exceptions",): "14 Exceptions",
        ("Controls",): re.compile("CC6.1.*Hashing", re.DOTALL),
        ("A past day", "Compare with today"): "From 2026-12-24 to 2026-12-25",
    }
    for clicks, answer in journeys.items():
        assert len(clicks) <= 2
        page.goto(home)
        for words in clicks:
            page.locator(".md-content :is(a, summary)", has_text=words).first.click()
        expect(page.locator(".md-content")).to_contain_text(answer)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], clicks
    page.goto(home)
    page.get_by_role("link", name="Evidence").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="the register as CSV").click()
    assert "EX-12" in download.value.path().read_text()
