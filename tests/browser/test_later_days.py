"""A site is built for one day, and read on later ones."""

import re

import pytest
from playwright.sync_api import expect

from support import stores
from support.banks import configure, every_standing, id_of, write
from support.browsing import TITLES, search
from support.history import commit_on
from support.running import build, run

BUILT, LATER = "2026-12-25", "2027-03-10"
# All that a reader can tell from a page, but for what says when it was built.
AS_READ = """async () => {
  const list = document.querySelector("[data-bb-results]");
  for (let tries = 0; list && list.dataset.bbShownFor !== new Date().toISOString().slice(0, 10); tries += 1) {
    if (tries > 5000) throw new Error("the list was never drawn for today");
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  // Scripts that load after the page add the Clauses' links, and the picture of the Record's.
  const added = [["[data-bb-clauses] [id^='c-']", ".bb-copy"], ["[data-bb-left], [data-bb-right]", ".bb-picture"]];
  for (const [cause, part] of added) {
    for (let tries = 0; document.querySelector(cause) && !document.querySelector(part); tries += 1) {
      if (tries > 5000) throw new Error(`the page never got its ${part}`);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }
  const main = document.querySelector("main").cloneNode(true);
  for (const part of main.querySelectorAll("[data-bb-of-the-build], noscript, script")) part.remove();
  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  const words = [];
  while (texts.nextNode()) words.push(...(texts.currentNode.data.match(/[\\p{L}\\p{N}]+/gu) ?? []));
  const each = (selector, read) => [...main.querySelectorAll(selector)].map(read);
  return {
    title: document.title,
    words: words.join(" "),
    colours: each(".bb-pill, .bb-banner, .bb-node", (one) => one.getAttribute("class")),
    bars: each(".bb-timeline :is(rect, line)", (one) => one.outerHTML),
    records: each("a[href*='records/']", (one) => one.getAttribute("href").split("records/")[1]),
  };
}"""


def organisation(bank):
    """Something of every kind starts, ends or falls due between BUILT and LATER."""
    every_standing(bank)
    ours = {"owners": "[team:data, team:web]", "applies_to": "[service:orders]"}
    bank.add("ending", "PolicyRule", effective_to="2027-01-10", aliases="[POL-1]", **ours)
    bank.add("starting", "PolicyRule", effective_from="2027-02-01", review_by="2027-03-20", **ours)
    bank.exception("outlives", "ending", effective_to="2027-06-01", **ours)
    bank.exception("early", "starting", effective_from="2027-01-05", effective_to="2027-04-01", **ours)
    bank.exception("brief", "rule", effective_from="2027-01-05", effective_to="2027-01-20", **ours)
    bank.add("was", status="superseded", superseded_by=id_of("will"))
    bank.add("will", supersedes=f"[{id_of('was')}]", effective_from="2027-02-15", review_by="2027-03-01")
    write("adr/0001-a.md", "---\nstatus: accepted\neffective_to: 2027-01-31\n---\n# Cache prices\n")
    run("import", stores.claude_mem(), "--out", "exports/a.jsonl", "--all-projects")
    configure(sources=[".", "adr"], history=True, request_url="mailto:a@b.example?subject={rule}")
    commit_on("2026-12-02")


def may_differ(old, fresh):
    """Two pages need no browser if they are the same but for the day of the build, and no script changes them."""
    old_html, fresh_html = (page.read_text(encoding="utf-8") for page in (old, fresh))
    is_live = re.search("data-bb-(dated|today|results)", old_html)
    return is_live or re.sub(f'(data-bb-day="|data-bb-of-the-build>){BUILT}', rf"\g<1>{LATER}", old_html) != fresh_html


def test_every_page_of_an_old_site_reads_as_a_fresh_build_does(bank, host, visit):
    organisation(bank)
    old_site, fresh_site = build(out="../old", day=BUILT), build(out="../fresh", day=LATER)
    old, fresh = host(old_site), host(fresh_site)
    paths = sorted(page.parent.relative_to(fresh_site).as_posix() + "/" for page in fresh_site.rglob("index.html"))
    paths = [path for path in paths if may_differ(old_site / path / "index.html", fresh_site / path / "index.html")]
    later, left_open = visit(old, LATER), visit(old, BUILT)

    def read(page, address):
        page.goto(address)
        return page.evaluate(AS_READ)

    changed = set()
    for path in [*paths, "applies/?repo=acme/orders", "browse/?standing=in_force", "health/?check=review-soon"]:
        expected = read(later, f"{fresh}/{path}")
        assert read(later, f"{old}/{path}") == expected, path
        if path.startswith("revisions/"):  # they have no standing of today's to correct twice
            continue
        left_open.clock.set_system_time(f"{BUILT}T12:00:00Z")
        if read(left_open, f"{old}/{path}") != expected:
            changed.add(path.partition("/")[0])
        left_open.clock.set_system_time(f"{LATER}T00:00:01Z")
        left_open.evaluate("dispatchEvent(new Event('focus'))")
        assert left_open.evaluate(AS_READ) == expected, path
    assert changed >= {
        ".",
        "applies",
        "browse",
        "changes",
        "exceptions",
        "facets",
        "health",
        "owners",
        "records",
        "repos",
    }


def test_a_tab_that_nobody_touches_turns_at_midnight(portal, visit):
    page = visit(f"{portal[1]}records/{id_of('mine')}/", "2026-12-31")
    page.clock.install(time="2026-12-31T23:59:00Z")
    page.reload()
    expect(page.locator(".bb-header [role=combobox]")).to_be_visible()
    expect(page.locator(".bb-banner")).to_have_count(0)
    page.clock.run_for("02:00")
    expect(page).to_have_title(re.compile("^Expired: Orders may use Redis"))


def test_the_digest_says_when_it_is_out_of_date(portal, visit):
    expect(visit(portal[1] + "digest/", "2026-12-31").locator(".bb-note")).to_have_count(0)
    expect(visit(portal[1] + "digest/", "2027-01-01").locator(".bb-note")).to_contain_text("out of date")


def test_a_page_opened_later_corrects_itself(portal, visit):
    url, mine = portal[1], f"records/{id_of('mine')}/"
    expect(visit(url + mine, "2026-12-31").locator(".bb-banner")).to_have_count(0)
    page = visit(url + mine, "2027-01-01")
    expect(page.locator(".bb-banner")).to_contain_text("Not in force. This Exception expired after 2026-12-31.")
    expect(page.locator(".bb-eyebrow .bb-pill")).to_have_text("Expired")
    expect(search(page, "redis")).to_have_count(0)
    expect(visit(f"{url}records/{id_of('soon')}/", "2099-01-01").locator(".bb-banner")).to_have_count(0)
    expect(visit(url + "facets/service_orders/", "2027-01-01").locator(TITLES)).to_have_text(["Postgres only"])


def test_a_site_built_for_a_later_day_says_so(portal, visit):
    expect(visit(portal[1], "2026-12-01").locator(".bb-banner")).to_contain_text("a preview of 2026-12-25")


@pytest.mark.parametrize(
    "path",
    [
        "applies/",
        "browse/?tag=queue",
        "memories/?kind=bug",
        "exceptions/?ends=30",
        "changes/?kind=added",
        "health/?check=orphan",
    ],
)
def test_when_the_index_fails_no_list_passes_for_the_answer(portal, visit, path):
    page = visit(portal[1] + "about/")
    page.route("**/api/*/**", lambda route: route.abort())
    page.goto(portal[1] + path)
    expect(page.locator("[data-bb-results]")).to_have_text(re.compile("^The index can’t be loaded.*Try again$"))
    page.unroute("**/api/*/**")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("[data-bb-results] [role=status]")).to_be_visible()
    assert all("/api/" in trouble for trouble in visit.troubles)
    visit.troubles.clear()


def test_a_list_that_is_still_true_stays_when_the_index_fails(portal, visit):
    page = visit(portal[1] + "about/")
    page.route("**/api/**", lambda route: route.abort())
    page.goto(portal[1] + "browse/")
    expect(page.get_by_role("alert")).to_contain_text("can’t be filtered")
    expect(page.locator(TITLES)).to_have_count(50)
    visit.troubles.clear()


def test_a_page_left_open_recovers_when_the_site_is_published_again(bank, host, visit):
    bank.add("old", tags="[queue]")
    address = host(build())
    listing, record = visit(f"{address}/browse/"), visit(f"{address}/records/{id_of('old')}/")
    expect(listing.get_by_label("Tag")).to_be_visible()
    record.wait_for_load_state("networkidle")
    bank.chain("old", "new", tags="[queue]")
    build()
    listing.get_by_label("Tag").select_option("queue")
    expect(listing.locator(TITLES)).to_have_text(["new", "old"])
    record.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(record.locator(".bb-successors a")).to_have_text("new")
    assert all("404" in trouble for trouble in visit.troubles)
    visit.troubles.clear()


def test_filters_and_search_do_not_answer_from_an_index_that_is_loaded_but_old(bank, host, visit):
    bank.add("rule", "PolicyRule", title="Ropes")
    page = visit(f"{host(build())}/repos/acme_orders/")
    page.get_by_label("Type").select_option("PolicyRule")
    expect(search(page, "ropes")).to_have_count(1)
    bank.add("rule", "PolicyRule", title="Ropes", status="deprecated")
    build()
    page.clock.set_system_time(f"{BUILT}T12:05:00Z")
    page.keyboard.press("Backspace")
    expect(page.locator(".bb-hit")).to_have_count(0)
    page.get_by_label("Type").select_option("")
    expect(page.locator("[data-bb-results] [role=status]")).to_contain_text("0 Records in force")


def test_a_page_from_the_browsers_cache_is_replaced_if_it_is_old(bank, host, visit):
    bank.add("a")
    address = host(build())
    page = visit(f"{address}/records/{id_of('a')}/", day=None)  # a set clock hides how a page arrived
    page.goto(address)
    page.locator("[data-bb-shown-for]").wait_for()  # or the build would take files from under the home page's lists
    bank.add("a", status="deprecated")
    build()
    page.goto(f"{address}/records/{id_of('a')}/")
    expect(page.locator(".bb-standing")).to_contain_text("Not in force.")


@pytest.mark.parametrize("script", ["dom.js", "browse.js"])
def test_when_a_script_fails_no_list_passes_for_the_answer(portal, visit, script):
    page = visit("about:blank")
    page.route(f"**/{script}", lambda route: route.abort())
    page.goto(portal[1] + "browse/?q=redis")
    if script == "dom.js":  # no script runs without it
        assert "can’t be loaded" in page.locator("article").evaluate(
            "(one) => getComputedStyle(one, '::before').content"
        )
    else:
        expect(page.get_by_role("alert")).to_contain_text("can’t be loaded")
    expect(page.locator(f"{TITLES}:visible")).to_have_count(0)
    visit.troubles.clear()
