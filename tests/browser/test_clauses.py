"""A repo's duties, links to Clauses, and Exceptions to some of them."""

import re
from contextlib import chdir
from urllib.parse import parse_qsl, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bankbook.model.requests import request_link
from support.banks import Bank, configure, id_of
from support.history import commit_on
from support.running import build

RULE = """## Rotation

4.1 Keys stay in the \\<b>vault\\</b>.

4.2 Keys are rotated {}.

Never:

(a) commit a key
(b) mail a key

```sh
vault rotate
```

```text
flowchart LR
  Vault --> Till
  Vault --> Shop
  Shop --> Till
```

1. Ask.
   1. Wait.

<details><summary>Rarely</summary>

Tokens are audited.

</details>

## Examples

You must bake a pineapple.
"""
REQUEST_URL = "mailto:risk@acme.example?r={rule}&c={clause}&w={clause_text}&s={scope}&u={url}"
PAGE = f"records/{id_of('keys')}/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("clauses")):
        bank = Bank(".")
        configure(sources=["."], history=True, request_url=REQUEST_URL)
        orders = {"applies_to": "[service:orders]", "effective_to": "2027-03-01", "date": "2026-01-01"}
        bank.add("queue")
        bank.exception("yearly", "keys", clauses='["4.2"]', body="Only inside the HSM.", **orders)
        bank.exception("lost", "keys", clauses='["Keys are rotated weekly"]', **orders)
        bank.exception("mail", "keys", clauses='["mail a key"]', applies_to="[service:billing]")
        for day, period in (("2026-01-10", "weekly"), ("2026-06-01", "monthly")):
            bank.add("keys", "PolicyRule", RULE.format(period), aliases="[POL-1]", effective_to="2027-06-30")
            commit_on(day)
        return build(out=tmp_path_factory.mktemp("site") / "site").resolve()


@pytest.fixture
def url(site, host):
    return f"{host(site)}/"


def test_a_repos_page_opens_out_to_its_duties(url, visit):
    page = visit(f"{url}repos/acme_orders/")
    page.get_by_label("Show duties").check()
    expect(page).to_have_url(re.compile(r"\?duties=1$"))
    rule, decision = page.locator(".bb-duties").first, page.locator(".bb-duties").last
    expect(rule).to_contain_text("4.1 Keys stay in the <b>vault</b>.")
    expect(rule.locator("div:has(> p:text('Never:')) > ol[data-style='(a)'] > li[value='2']")).to_have_text(
        "mail a key#"
    )
    expect(rule).not_to_contain_text("pineapple")
    expect(rule.locator("pre")).to_have_text(["vault rotate#", "See the code or diagram on its page#"])
    expect(decision).to_have_text("Decision#What.#")
    expect(page.locator(".bb-duty:has(.bb-relieved)")).to_have_text(
        "4.2 Keys are rotated monthly.#Relieved by yearly, for service:orders, through 2027-03-01. Only inside the HSM."
    )
    expect(page.locator(".bb-relief--yours")).to_have_text(re.compile("only Clause 4.2.*rest of this rule still binds"))
    expect(page.locator(".bb-idle-note")).to_contain_text("no Clause that fits")
    assert Axe().run(page).generate_snapshot() == ""

    later = visit(page.url, day="2027-03-02")
    expect(later.locator(".bb-duties").first).to_contain_text("rotated monthly")
    expect(later.locator(".bb-relieved, .bb-relief--yours")).to_have_count(0)


def test_a_nested_list_keeps_its_authors_numbers(url, visit):
    expect(visit(f"{url}{PAGE}").locator(".bb-body ol ol")).to_have_css("list-style-type", "decimal")


def test_a_past_days_duties_have_that_days_words_and_relief(url, visit):
    page = visit(f"{url}applies/?repo=acme/orders&duties=1&date=2026-03-01")
    expect(page.locator(".bb-duty:has-text('rotated weekly') .bb-relieved a")).to_have_text(["lost", "yearly"])
    page.get_by_label("Day").fill("2026-07-01")
    expect(page.locator(".bb-duty:has-text('rotated monthly') .bb-relieved a")).to_have_text(["yearly"])
    expect(page.locator(".bb-relief--yours a")).to_have_text(["yearly"])


def test_duties_that_cannot_be_loaded_make_the_list_partial(url, visit):
    page = visit(f"{url}repos/acme_orders/")
    page.route("**/clauses/0.json", lambda route: route.fulfill(body="not JSON"))
    page.get_by_label("Show duties").check()
    expect(page.get_by_role("alert")).to_contain_text("This list is partial: the duties of 1 Record")
    expect(page.locator(".bb-duties")).to_have_text("Decision#What.#")


def test_a_link_to_any_clause_is_copied_by_mouse_or_keys(url, visit):
    page = visit(url + PAGE, permissions=["clipboard-read", "clipboard-write"])
    link = page.locator(".bb-copy a:not(.bb-copy__ask)")
    expect(link).to_have_count(1)
    page.get_by_text("commit a key").hover()
    link.click()
    expect(page.locator(":target")).to_have_text("commit a key")
    for words in ("mail a key", "vault rotate"):
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator(".bb-body").locator(":is(li:target, pre:has(> :target))")).to_contain_text(words)
    assert page.evaluate("navigator.clipboard.readText()") == page.url

    page.goto(f"{url}{PAGE}#c-0123456789")
    expect(page.get_by_text("It has been reworded or removed.")).to_be_in_viewport()


def fields_of(link):
    return dict(parse_qsl(urlsplit(link.get_attribute("href")).query))


@pytest.mark.parametrize("start", ["repos/acme_orders/", "applies/?repo=acme/orders"])
def test_a_rules_title_takes_the_readers_repo_along(url, visit, start):
    page = visit(url + start)
    page.get_by_label("Show duties").wait_for()  # built rows can be clicked before the script has come
    page.locator(f".bb-rows a[href*='{PAGE}']").first.click()
    expect(page.get_by_role("link", name="Ask for an exception", exact=True)).to_have_attribute(
        "href", re.compile("s=acme%2Forders")
    )


def test_an_exception_is_asked_for_from_a_duty_a_clause_or_the_rule(url, visit):
    page = visit(f"{url}repos/acme_orders/?duties=1")
    whole = {"r": "POL-1", "s": "acme/orders", "u": url + PAGE}
    for_rule, for_clause = (
        page.get_by_role("link", name="Ask for an exception", exact=True),
        page.locator(".bb-copy__ask"),
    )
    assert fields_of(for_rule) == whole
    page.locator(".bb-duty:has-text('rotated monthly') .bb-duty__link").click()
    clause = for_clause.evaluate("() => location.hash.slice(1)")
    words = "4.2 Keys are rotated monthly."
    assert fields_of(for_clause) == whole | {"c": clause, "w": words, "u": f"{url}{PAGE}#{clause}"}
    assert fields_of(for_rule) == whole
    for_clause.press("ArrowUp")
    assert fields_of(for_clause)["w"] == "4.1 Keys stay in the <b>vault</b>."

    page.goto(url + PAGE)
    assert "s" not in fields_of(for_clause)
    page.evaluate("localStorage.setItem('bankbook.repo./', 'acme/billing'); dispatchEvent(new Event('change'))")
    assert fields_of(for_rule)["s"] == fields_of(for_clause)["s"] == "acme/billing"

    values = {"rule": "it's (a)*! ~{url}", "clause_text": "鍵🔑 " * 900, "scope": "é" * 300}
    script = "async ([from, ...given]) => (await import(from)).requestLink(...given)"
    in_browser = page.evaluate(script, [f"{url}assets/bankbook/requests.js", REQUEST_URL, values])
    assert in_browser == request_link(REQUEST_URL, values)

    page.clock.set_system_time("2027-07-01T00:00:01Z")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("a[href^='mailto:']")).to_have_count(0)


def test_a_hit_has_its_lead_in_and_lands_on_its_clause(url, visit):
    page = visit(url, viewport={"width": 1000, "height": 400})
    hit = page.locator(f".bb-hit[href*='{PAGE}']")
    page.get_by_role("combobox", name="Search", exact=True).fill("commit")
    expect(hit.locator(".bb-hit__section")).to_have_text(["Rotation", "Never:"])
    page.get_by_role("combobox", name="Search", exact=True).fill("pineapple")
    expect(hit).to_contain_text("Example, not a duty")
    page.get_by_role("combobox", name="Search", exact=True).fill("tokens audited")
    hit.filter(has_text="Tokens").click()
    expect(page.locator("details :target")).to_be_in_viewport()


def test_a_rule_and_its_exception_show_what_is_covered(url, visit):
    page = visit(f"{url}records/{id_of('yearly')}/")
    expect(page.locator(".bb-relief")).to_contain_text("The rest of the rule still binds.")
    page.get_by_role("link", name="4.2 Keys are rotated monthly.").click()
    expect(page.locator(":target .bb-relieved")).to_have_text("Exception for service:orders, through 2027-03-01")
    later = visit(page.url, day="2027-03-02")
    expect(later.locator(".bb-relieved")).to_have_text(["Exception for service:billing, with no last day"])
