import re

import pytest
from playwright.sync_api import expect

from support.banks import configure
from support.browsing import TITLES
from support.running import build


def test_the_picker_keeps_its_state_in_the_address_and_prints(portal, visit):
    page = visit(portal[1] + "applies/")
    page.get_by_label("Repo", exact=True).select_option("acme/orders")
    expect(page.locator(TITLES)).to_have_text(
        ["Postgres only", "Orders may use Redis", "Weekly uploads", "newest", "Glossary"]
    )
    expect(page.locator(".bb-relief--yours")).to_contain_text("Redis")
    expect(page.locator("[data-bb-results]")).to_contain_text("1 Record in this scope has an unknown status")
    page.get_by_label("service:billing").check()
    page.get_by_label("Day").fill("2027-01-01")
    again = visit(page.url)
    expect(again.locator(".bb-relief")).to_have_text([re.compile("relieve you.*MySQL")])
    again.get_by_label("Day").fill("2020-01-01")
    expect(again.locator(".bb-banner")).to_contain_text("not history")
    again.emulate_media(media="print")
    expect(again.locator(".bb-picker")).to_be_hidden()
    expect(again.locator(".bb-count")).to_contain_text("on 2020-01-01 for acme/orders (service:orders")


def test_the_picker_forgives_a_repos_case_and_names_a_day_that_is_none(portal, visit):
    page = visit(portal[1] + "applies/?repo=Acme/Orders&date=2027-02-30")
    expect(page.locator(".bb-count")).to_contain_text("on 2026-12-25 for acme/orders (service:orders")
    expect(page.locator(".bb-banner")).to_have_text(re.compile("^2027-02-30 is not a day"))


def test_another_repo_drops_the_first_ones_facets(portal, visit):
    page = visit(portal[1] + "repos/acme_billing/")
    page.get_by_role("link", name="Change the scope or the day").click()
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


@pytest.mark.parametrize("path", ["repos/acme_orders/", "applies/?repo=acme/orders"])
def test_the_readers_own_lead_and_others_exceptions_are_folded_away(portal, visit, path):
    page = visit(portal[1] + path)
    results = page.locator("[data-bb-results]")
    expect(results.locator("h2")).to_have_text(["Policies", "Your Exceptions", "Decisions", "Context"])
    expect(results).to_contain_text("1 Policy, 2 Exceptions, 1 Decision, 1 Context.")
    expect(results.locator(".bb-pill")).to_have_count(0)
    expect(page.locator("main")).not_to_contain_text(re.compile("PolicyRule|Facet"))
    expect(results.get_by_text("Billing may use MySQL")).to_be_hidden()
    results.get_by_text("1 Exception granted only to others").click()
    expect(results.get_by_text("Billing may use MySQL")).to_be_visible()

    page.get_by_label("Type").select_option("Exception")
    expect(page.locator(TITLES)).to_have_text(["Orders may use Redis", "Weekly uploads"])
    page.get_by_label("Type").select_option("")
    page.get_by_label("Words").fill("data relation")  # both are only in its body
    expect(page.locator(TITLES)).to_have_text(["Postgres only"])
    expect(results).to_contain_text("Filtered by the words “data relation”: 1 of 5 shown.")


def test_a_print_holds_every_record_and_says_whose_it_is(bank, host, visit):
    for number in range(230):
        bank.add(f"r{number}", "PolicyRule", "Words.", title=f"Rule {number:03}")
    bank.add("own", "PolicyRule", title="Yankee", applies_to="[domain:commerce]")
    bank.add("relieved", "PolicyRule", title="Zulu")
    bank.exception("relief", "relieved", applies_to="[service:orders]")
    configure(site={"site_name": "Acme Ltd"})
    address = host(build())
    for path in ("repos/acme_orders/", "applies/?repo=acme/orders"):
        page = visit(f"{address}/{path}")
        page.emulate_media(media="print")
        expect(page.locator(TITLES)).to_have_text(
            ["Zulu", "Yankee", *(f"Rule {one:03}" for one in range(230)), "relief"]
        )
        expect(page.get_by_text(re.compile("^Acme Ltd: what applies to acme/orders.* on 2026-12-25$"))).to_be_visible()
        expect(page.locator(".bb-pager")).to_have_count(0)


def test_the_picker_starts_with_the_remembered_repo(portal, visit):
    page = visit(portal[1])
    page.evaluate(
        "(url) => import(url).then((it) => it.rememberRepo('acme/billing'))", f"{portal[1]}assets/bankbook/my-repo.js"
    )
    page.goto(portal[1] + "applies/")
    expect(page.locator(".bb-relief--yours")).to_contain_text("MySQL")
    page.get_by_label("Repo", exact=True).select_option("")
    expect(page.locator(TITLES)).to_have_text(["Postgres only"])
