"""The search box on a portal made for it, under one engine, since the engines share all of its code."""

import json
import random
import re
import shutil
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from bankbook.outputs.index.queries import ranked_records
from bankbook.outputs.index.reader import SiteFolder
from support import stores
from support.banks import DAY, Bank, configure, id_of, write
from support.browsing import search
from support.running import build, run
from support.web import like_pages, serving

GUIDE = f"""Read this first.

## Notes

The crane is blue. {"Nothing else matters much. " * 80}

<table><tr><td><h3>In a cell</h3></td></tr></table>

## Notes

{"Some words come first. " * 12}Grease the crane's winch with the LedgerSnapshotWriter.

## Last

{"A winch is heavy. " * 200}
"""
COMPLETIONS = [f"cont{one}{other}x" for one in "bcdf" for other in "bcdfg"]


@pytest.fixture(scope="module")
def harbour(tmp_path_factory):
    """The folder and the address of the portal."""
    folder, chance = tmp_path_factory.mktemp("harbour"), random.Random(1)
    with chdir(folder):
        bank = Bank("bank")
        bank.add("guide", "Context", GUIDE, title="Guide")
        bank.add("all", "PolicyRule", "Coil each rope. Ask IT.", title="Everyone", aliases="[POL-4]")
        bank.add("ours", body="Rope for orders.", title="Ours", applies_to="[service:orders]", effective_to=DAY)
        bank.add("label", body="We deploy it with oauth2.", title="Labelled", applies_to="[service:orders]")
        bank.add("theirs", body="Rope.", title="Theirs", applies_to="[service:billing]", aliases="[POL-4.2]")
        bank.add("arch", body="An arch is an arch. 東京倉庫, café and C++.", title="Bridges", aliases="[SEC-120]")
        bank.add("layers", body="Three layers.", title="Architecture")
        for word in COMPLETIONS:  # with enough other words to need several shards
            filler = " ".join(f"w{number}" for number in chance.sample(range(2000), chance.randint(400, 900)))
            bank.add(word, body=f"{word} {filler}", title="Filler", status="rejected", tags=f"[{word}]")
        write("adr/0007-cache.md", "# 7. Cache prices\n\nStatus: accepted")
        write("decisions/0007-queue.md", "# 7. Queue mail\n\nStatus: accepted")
        write("adr-tools/0007-tools.md", "# 7. Shell scripts\n\nStatus: accepted")
        write("decisions/0009-kites.md", "# 9. Fly kites from the bridges\n\nStatus: proposed")
        write("decisions/0010-moor.md", "# 10. Mooring\n\nTie up by the bridges.")
        run("import", stores.claude_mem(), "--out", "bank/exports/ana.jsonl", "--all-projects")
        configure(sources=["bank", {"path": "adr", "repo": "acme/web"}, "decisions", "adr-tools"])
        site = build()
    with serving(like_pages(site)) as server:
        yield site, f"{server.url}/"


def titles(page):
    return page.locator(".bb-header .bb-hit__head > :first-child")


def panel(page):
    return page.locator(".bb-header .bb-panel")


@pytest.mark.parametrize("labels", [[], ["service:orders", "domain:commerce", *COMPLETIONS[::2]]])
def test_python_and_the_browser_rank_alike(harbour, visit, labels):
    site, url = harbour
    whole = [
        *("orders rope", "architecture layers", "arhcitecture", "deploying with oauth2", "contfgx", "w12 w7 w1999"),
        *("IT rope", "Ask US who", "SnapshotWriter crane", "LedgerZebra", "the crane's", "東京 Café", "C++ a:b -x *"),
        *("POL-4.2 rope", "pol 09", "web ADR-7 rope", "7 decisions", "acme/web 8", "0007-queue", "__proto__"),
        *("web2 7", "adr7 web", "acme web 7x", "007a", "SEC-120", "acme/web-2 adr 7", f"see {id_of('ours')}"),
        *("adr-tools 7", "quadrant 7", "zebra of the"),
    ]
    queries = sorted({text[:length].strip() for text in whole for length in range(1, len(text) + 1)})
    script = """async ([url, queries, labels]) => {
      const { rankRecords } = await import(`${url}assets/bankbook/ranking.js`);
      const { latestIndex } = await import(`${url}assets/bankbook/data.js`);
      const index = await latestIndex();
      const all = await index.records();
      const ids = (positions) => positions.map((one) => all[one].id);
      const rankings = await Promise.all(queries.map((text) => rankRecords(index, text, labels)));
      return JSON.stringify(rankings.map((one) => [ids(one.positions), one.notes, one.byTitle, one.unknownWords]));
    }"""
    in_browser = dict(zip(queries, json.loads(visit(url).evaluate(script, [url, queries, labels])), strict=True))
    index = SiteFolder(site).current()

    def in_python(text):
        ranking = ranked_records(index, text, labels)
        ids = [index.catalog.records[position].id for position in ranking.positions]
        return [ids, ranking.notes, ranking.by_title, ranking.unknown_words]

    assert in_browser == {text: in_python(text) for text in queries}
    assert len(in_browser["cont"][0]) == len(COMPLETIONS)


def test_half_typed_words_names_and_missing_numbers(harbour, visit):
    page = visit(harbour[1])
    search(page, "arch")
    expect(titles(page)).to_have_text(["Architecture", "Bridges"])
    box = page.locator(".bb-header [role=combobox]")
    box.fill("IT")
    expect(panel(page).locator("mark")).to_have_text(["IT"])
    box.fill("snapsh")
    expect(panel(page).locator("mark")).to_have_text(["Snapshot"])
    box.fill("web 7")
    expect(titles(page).first).to_have_text("Cache prices")
    box.fill("adr-tools 7")
    expect(titles(page).first).to_have_text("Shell scripts")
    box.fill("ADR 8")
    expect(panel(page)).to_contain_text("No ADR has the number 8.")


def test_a_line_names_a_best_match_that_is_left_out(harbour, visit):
    page = visit(harbour[1])
    lines, box = panel(page).locator(".bb-panel__notes p"), page.locator(".bb-header [role=combobox]")
    search(page, "Fly kites from the bridges")
    expect(lines).to_have_text(["The best match is not in force: Fly kites from the bridges Proposed"])
    expect(titles(page)).to_have_text(["Bridges"])
    page.get_by_role("button", name="more not in force").click()
    expect(lines).to_have_count(0)
    page.get_by_role("button", name="Show only what is in force").click()
    box.fill("bridges")
    expect(lines).to_have_text(["A close match is not in force: Fly kites from the bridges Proposed"])
    box.fill("mooring")
    expect(lines).to_have_text(["The best match is not in force: Mooring Unknown"])
    box.fill("cents")
    in_a_memory = re.compile("^Only Memories have “cents”. The best of them: .+ Not binding$")
    expect(lines.last).to_have_text(in_a_memory)
    page.keyboard.press("Enter")
    page.locator(".bb-note", has_text=in_a_memory).get_by_role("link").click()
    expect(page).to_have_title(re.compile("^Store money as"))  # the script has put it in place of the built list
    expect(page.locator(".bb-memories").first).to_contain_text("cents")


def test_a_hit_shows_its_best_passage_and_leads_to_that_clause(harbour, visit):
    page = visit(harbour[1])
    hit = search(page, "crane winch")
    expect(hit.locator(".bb-hit__excerpt")).to_have_text(re.compile("^Notes ….*Grease the crane's winch"))
    hit.click()
    expect(page).to_have_url(re.compile(f"/records/{id_of('guide')}/#c-"))
    expect(page.locator(":target", has_text="Grease the crane")).to_be_in_viewport()

    # From the Record's own page, no other page loads.
    search(page, "heavy").click()
    expect(page.locator(":target")).to_contain_text("heavy")
    expect(panel(page)).to_be_hidden()
    page.go_back()
    expect(panel(page).locator("mark").first).to_have_text("heavy")


def test_my_repo_limits_the_search_and_is_remembered(harbour, visit):
    page = visit(harbour[1])
    expect(search(page, "rope")).to_have_count(3)
    panel(page).get_by_label("My repo").select_option("acme/orders")
    expect(panel(page)).to_contain_text("2 Records in force for acme/orders.")

    page.goto(f"{harbour[1]}records/{id_of('guide')}/")
    expect(search(page, "rope")).to_have_count(2)
    expect(panel(page).get_by_role("link", name="All results")).to_have_attribute(
        "href", f"{harbour[1]}browse/?q=rope&repo=acme%2Forders"
    )
    page.get_by_role("button", name="Show 1 more for other repos").click()
    expect(titles(page)).to_have_count(3)
    page.get_by_role("button", name="Show only my repo").click()
    box = page.locator(".bb-header [role=combobox]")
    box.fill("orders")
    expect(titles(page)).to_have_text(["Ours"])
    box.fill("POL-4.2")
    expect(titles(page).first).to_have_text("Theirs")
    expect(panel(page)).to_contain_text("is not for acme/orders")


def test_a_repo_that_is_no_longer_listed_limits_nothing(harbour, visit):
    page = visit(harbour[1])
    page.evaluate("async () => (await import('/assets/bankbook/my-repo.js')).rememberRepo('acme/gone')")
    expect(search(page, "rope")).to_have_count(3)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{harbour[1]}browse/?q=rope")


def test_back_restores_the_query_the_tab_and_the_results(harbour, visit):
    page = visit(harbour[1])
    page.evaluate("history.replaceState({ other: 1 }, '')")
    search(page, "rope")
    panel(page).get_by_role("button", name="Policies").click()
    expect(titles(page)).to_have_text(["Everyone"])
    titles(page).click()
    page.wait_for_url(re.compile("/records/"))
    page.go_back()
    expect(titles(page)).to_have_text(["Everyone"])
    expect(page.locator(".bb-header [role=combobox]")).to_have_value("rope")
    expect(panel(page).get_by_role("button", name="Policies")).to_have_attribute("aria-pressed", "true")
    assert (page.url, page.evaluate("history.state.other")) == (harbour[1], 1)

    page.keyboard.press("Escape")
    page.go_forward()
    page.go_back()
    expect(page.locator(".bb-header [role=combobox]")).to_have_attribute("aria-expanded", "false")
    expect(page.locator(".bb-header [role=combobox]")).not_to_be_focused()


@pytest.mark.parametrize(
    ("tab", "path"), [("Policies", "browse/?q=rope&type=PolicyRule"), ("Memories", "memories/?q=rope")]
)
def test_enter_keeps_the_chosen_tab(harbour, visit, tab, path):
    page = visit(harbour[1])
    search(page, "rope")
    panel(page).get_by_role("button", name=tab).click()
    page.keyboard.press("Enter")
    expect(page).to_have_url(harbour[1] + path)


@pytest.mark.parametrize("file", ["lunr.js", "records-words.json"])
def test_a_failure_is_said_and_the_next_keystroke_tries_again(harbour, visit, file):
    page = visit(harbour[1])
    page.route(f"**/{file}", lambda route: route.abort())
    search(page, "rop")
    expect(panel(page)).to_contain_text("can’t be loaded")
    page.unroute(f"**/{file}")
    page.keyboard.type("e")
    expect(titles(page)).to_have_count(3)
    visit.troubles[:] = [one for one in visit.troubles if file not in one]


def test_search_goes_on_after_the_site_is_published_again(harbour, visit, host, bank):
    site = shutil.copytree(harbour[0], "published")
    page = visit(host(site))
    expect(search(page, "arch")).to_have_count(2)
    bank.add("new", body="Winch.", title="Newly published")
    shutil.rmtree(site)
    shutil.copytree(build(), site)
    page.locator(".bb-header [role=combobox]").fill("winch")  # its shard is not the one that is loaded
    expect(titles(page)).to_have_text(["Newly published"])
    visit.troubles[:] = [one for one in visit.troubles if "404" not in one]


def test_an_open_panel_drops_what_expires_at_midnight(harbour, visit):
    page = visit(harbour[1])
    expect(search(page, "rope")).to_have_count(3)
    page.clock.set_system_time("2026-12-26T00:00:01Z")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(titles(page)).to_have_count(2)


def test_the_home_pages_results_stay_on_the_screen(harbour, visit):
    page = visit(harbour[1], viewport={"width": 1100, "height": 2000})
    page.locator(".bb-search--large [role=combobox]").fill("rope")
    expect(page.locator(".bb-search--large .bb-panel")).to_be_in_viewport(ratio=1)
