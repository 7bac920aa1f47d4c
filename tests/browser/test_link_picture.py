"""The picture of a Record's links, which is drawn from its page's lists."""

import pytest
from playwright.sync_api import expect

from support.banks import id_of
from support.running import build

ODD_TITLE = "<b>東京倉庫</b>の締め時間は午後五時とする"


@pytest.fixture
def open_record(bank, host, visit):
    bank.add("old", status="superseded", superseded_by=id_of("hub"), title="Old way")
    body = "See [that](../context/ending.md), [it](base.md) and [the old way](old.md)."
    related = f"[depends_on::{id_of('base')}]"
    bank.add("hub", body=body, title="Hub", supersedes=f"[{id_of('old')}]", related=related)
    bank.add("base", title=f'"{ODD_TITLE}"')
    bank.add("ending", "Context", title="A title that is too long for its box", effective_to="2026-12-31")
    bank.add("alone")
    for number in range(4):
        bank.add(f"user{number}", body="See [the base](base.md).")
    address = host(build())
    return lambda name, *day, **options: visit(f"{address}/records/{id_of(name)}/", *day, **options)


def test_each_linked_record_is_drawn_once_on_its_side_and_leads_to_its_page(open_record):
    page = open_record("hub")
    boxes = page.locator(".bb-picture a")
    expect(boxes.locator("title")).to_have_text(["Old way", ODD_TITLE, "A title that is too long for its box"])
    expect(page.locator(".bb-picture svg > text")).to_have_text(["superseded by", "depends on", "mentions"])
    expect(boxes.last.locator("text")).to_have_text(["Context · In force", "A title that is too long for…"])
    expect(page.locator(".bb-own text")).to_have_text(["Decision · In force", "Hub"])
    left, own, right = (one.bounding_box()["x"] for one in (boxes.first, page.locator(".bb-own"), boxes.last))
    assert left < own < right
    expect(page.get_by_text("room for only some")).to_have_count(0)
    boxes.first.click()
    expect(page.locator("h1")).to_have_text("Old way")
    expect(page.locator(".bb-picture a title")).to_have_text(["Hub"])


def test_the_picture_says_when_it_is_partial_and_has_todays_standings(open_record):
    page = open_record("base")
    expect(page.get_by_text("The picture has room for only some of the links.")).to_be_visible()
    expect(page.locator(".bb-picture a")).to_have_count(4)
    expect(open_record("hub", "2027-01-01").locator(".bb-node--expired")).to_contain_text("Context · Expired")


def test_without_the_picture_the_links_are_there_in_words(open_record):
    for options in ({"java_script_enabled": False}, {"viewport": {"width": 360, "height": 640}}):
        items = open_record("hub", **options).locator("[data-bb-links] li:visible")
        expect(items).to_have_text(
            [f"In force {ODD_TITLE} (depends on)", "In force A title that is too long for its box (mentions)"]
        )
        for name in ("old", "alone"):
            expect(open_record(name, **options).get_by_role("heading", name="Links")).to_have_count(0)
