import json
import re

import pytest
from playwright.sync_api import expect

from support.banks import id_of
from support.browsing import search
from support.running import REPO


def test_search_as_you_type_and_open_a_hit_by_keyboard(either_portal, visit):
    page = visit(either_portal[1] + "about/")
    hits = search(page, "relatoinal")
    expect(hits).to_have_count(1)
    expect(hits.locator(".bb-pill")).to_have_text("In force")
    expect(hits.locator("mark")).to_have_text("relational")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Postgres only")


def test_search_holds_back_what_is_not_in_force_and_offers_the_successor(portal, visit):
    page = visit(portal[1])
    hits = search(page, "oldest")
    expect(hits).to_have_text([re.compile("“oldest”, was superseded by.*newest")])
    page.get_by_role("button", name="Show 1 more not in force").click()
    expect(hits.first).to_contain_text("Superseded")
    hits = search(page := visit(portal[1]), "cents")
    expect(hits).to_have_count(1)
    page.get_by_role("button", name="Memories").click()
    expect(hits.first).to_contain_text("Not binding")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("ADR-7", "Cache prices"),
        ("x adr\u20137", "Doors"),
        (id_of("idea"), "Try tracing"),
        ("cafe", "Everything"),
        ("倉庫", "Everything"),
    ],
)
def test_exact_hits_accents_and_japanese(portal, visit, text, title):
    expect(search(visit(portal[1]), text).first).to_contain_text(title)


def test_both_analysers_agree(portal, visit):
    cases = json.loads((REPO / "tests/data/analyser-cases.json").read_text(encoding="utf-8"))
    script = """async ([url, cases]) => {
      const { ready, queryWords, stem } = await import(`${url}assets/bankbook/analyser.js`);
      await ready();
      return cases.map(([text]) => [text, queryWords(text).map(stem)]);
    }"""
    assert visit(portal[1]).evaluate(script, [portal[1], cases]) == cases
