"""Each repo's and each owner's feed."""

import datetime as dt
from itertools import pairwise
from pathlib import Path

import lxml.etree
import lxml.html
import pytest

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.history import publishing
from bankbook.corpus.history.publishing import with_the_past
from bankbook.corpus.load import load
from bankbook.outputs.notices.calendars import calendars
from bankbook.outputs.notices.feeds import readers_feeds, site_feed
from bankbook.settings.project import find_project
from bankbook.system.workers import Workers
from support.banks import CONFIG, configure, id_of, write
from support.history import commit_on
from support.registers import HEADINGS, organisation, table, workbook
from support.running import build, files_holding, git, run

ORDERS, BILLING, DATA = "repos/acme_orders/feed.xml", "repos/acme_billing/feed.xml", "owners/team_data/feed.xml"
ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.fixture(autouse=True)
def _a_year_of_detail(monkeypatch):
    monkeypatch.setattr(publishing, "DAYS_OF_DETAIL", 365)


def edition_on(day):
    corpus = load(project := find_project()).checked()
    return with_the_past(edition_of(corpus, dt.date.fromisoformat(day)), project, corpus, {}, Workers()).edition


def entries(path, day="2026-12-25"):
    """Oldest first."""
    edition = edition_on(day)
    found = lxml.etree.fromstring(({"feed.xml": site_feed(edition)} | readers_feeds(edition))[path])
    shown = [{one.tag.removeprefix(ATOM): one.text for one in entry} for entry in found.findall(f"{ATOM}entry")]
    assert len({one["id"] for one in shown}) == len(shown)
    return shown[::-1]


def titles(path, day="2026-12-25"):
    return [(one["updated"][:10], one["title"]) for one in entries(path, day)]


def ids(path, day="2026-12-25"):
    return {one["id"] for one in entries(path, day)}


def edit_monthly(bank, *edits):
    keys = {}
    for month, edit in enumerate(edits, 1):
        bank.add("rule", "PolicyRule", **(keys := keys | edit))
        commit_on(f"2026-{month:02}-10")


def test_a_repo_is_told_what_started_stopped_or_was_reworded_for_it_and_nothing_else(bank):
    edit_monthly(
        bank,
        {"status": "proposed", "applies_to": "[service:orders]", "owners": "[team:data]"},
        {"body": "A second draft."},
        {"status": "accepted"},
        {"body": "New words."},
        {"last_confirmed": "2026-05-01"},
        {"status": "deprecated"},
        {"body": "A note on a dead rule."},
    )
    told = [
        ("2026-03-10", "Accepted; started binding: rule (not in force)"),
        ("2026-04-10", "Reworded: rule (not in force)"),
        ("2026-06-10", "Deprecated; stopped binding: rule (not in force)"),
    ]
    assert titles(ORDERS) == titles(DATA) == told
    assert titles(BILLING) == []


def test_a_new_scope_is_news_only_to_the_repos_that_it_takes_in_or_leaves_out(bank):
    edit_monthly(
        bank,
        {"applies_to": "[service:orders]"},
        {"applies_to": "[service:orders, service:billing]"},
        {"applies_to": "[service:billing]"},
        {"body": "New words."},
    )
    assert titles(ORDERS) == [
        ("2026-01-10", "Added; accepted; started binding: rule (no longer for this repo)"),
        ("2026-03-10", "No longer for this repo: rule"),
    ]
    assert all("It does not bind this repo." in one["summary"] for one in entries(ORDERS))
    assert titles(BILLING) == [("2026-02-10", "Now for this repo: rule"), ("2026-04-10", "Reworded: rule")]


def test_a_repo_that_changes_its_facets_learns_what_that_did_and_hears_no_more_of_the_old_ones(bank):
    bank.add("shop", applies_to="[domain:commerce]", effective_to="2026-12-31")
    bank.add("web", applies_to="[team:web]")
    bank.add("both", applies_to="[team:web, service:orders]")
    commit_on("2026-01-10")
    write("memory-bank.yaml", CONFIG.format(name="acme").replace("orders, domain:commerce", "orders, team:web"))
    commit_on("2026-02-10")
    bank.add("shop", body="New words.", applies_to="[domain:commerce]", effective_to="2026-12-31")
    commit_on("2026-03-10")
    last = entries(ORDERS)[-1]
    assert last["title"] == "Its scope changed: acme/orders"
    assert last["summary"] == "Started binding it that day: “web”. Stopped binding it that day: “shop”."
    assert [day for day, _ in titles(BILLING)] == ["2026-01-10", "2026-03-10", "2026-12-01", "2026-12-24"]


@pytest.mark.parametrize("path", [ORDERS, DATA])
def test_warnings_come_30_and_7_days_before_a_last_day_and_every_entry_keeps_its_id(bank, path):
    bank.add("rule", "PolicyRule", applies_to="[domain:commerce]")
    keys = {"applies_to": "[service:orders]", "owners": "[team:data]"}
    bank.exception("redis", "rule", effective_to="2026-12-31", **keys)
    commit_on("2026-01-10")
    days = ("2026-11-30", "2026-12-01", "2026-12-23", "2026-12-24", "2026-12-31", "2027-01-01")
    seen = [ids(path, day) for day in days]
    assert [(len(now - then), then <= now) for then, now in pairwise(seen)] == [(new, True) for new in (1, 0, 1, 0, 1)]
    assert titles(path)[-2:] == [
        ("2026-12-01", "Last day is 2026-12-31 (30 days ahead): redis"),
        ("2026-12-24", "Last day is 2026-12-31 (7 days ahead): redis"),
    ]
    assert not any("redis" in title for _, title in titles(BILLING))

    bank.exception("redis", "rule", effective_to="2027-01-20", **keys)
    commit_on("2026-12-25")
    assert titles(path)[-2:] == [
        ("2026-12-21", "Last day is 2027-01-20 (30 days ahead): redis"),
        ("2026-12-25", "Last day moved from 2026-12-31 to 2027-01-20: redis"),
    ]
    assert len(ids(path) - seen[-1]) == 2


@pytest.mark.parametrize(
    ("keys", "warned"),
    [
        ({"effective_from": "2026-12-11"}, [("2026-12-11", " (20 days ahead)"), ("2026-12-24", " (7 days ahead)")]),
        ({"effective_from": "2026-12-28"}, [("2026-12-28", " (3 days ahead)")]),
        ({"effective_from": "2026-12-31"}, [("2026-12-31", "")]),
        ({"status": "proposed"}, []),
        ({"status": "deprecated"}, []),
    ],
)
def test_only_what_binds_is_warned_of(bank, keys, warned):
    bank.add("a", effective_to="2026-12-31", **keys)
    found = [one for one in titles(ORDERS, "2026-12-31") if one[1].startswith("Last day is")]
    assert found == [(day, f"Last day is 2026-12-31{ahead}: a") for day, ahead in warned]


def test_an_exception_whose_rule_has_ended_is_not_shown_as_relief(bank):
    bank.exception("idle", "rule", applies_to="[service:orders]", effective_to="2026-12-31", owners="[team:data]")
    edit_monthly(bank, {}, {"body": "New words."}, {"status": "deprecated"})
    assert "It relieves nothing" in entries(ORDERS)[-1]["summary"]
    assert [title for _, title in titles(DATA) if "rule" in title] == [
        "Deprecated; stopped binding: rule (not in force)"
    ]
    assert b"Last day: idle (relieves nothing)" in calendars(bank.edition())["calendar.ics"]


def test_a_second_change_to_a_repos_facets_on_one_day_is_a_new_entry(bank):
    seen, config = [], CONFIG.format(name="acme")
    for name in ("web", "data"):
        bank.add(name, applies_to=f"[team:{name}]")
    commit_on("2026-01-10")
    for name in ("web", "data"):
        write("memory-bank.yaml", config := config.replace("[service:orders", f"[service:orders, team:{name}"))
        commit_on("2026-02-10")
        seen += ids(ORDERS)
    assert len(set(seen)) == 2


def test_a_moved_file_keeps_its_entries_and_events_and_its_old_name_is_free_for_another():
    def policy(title):
        return f"---\nstatus: accepted\neffective_to: 2026-12-31\nowners: [team:data]\n---\n# {title}\n\n{title}.\n"

    def uids():
        return [line for line in calendars(edition_on("2026-12-25"))["calendar.ics"].split() if b"UID:" in line]

    configure(sources=[{"path": "policies", "type": "PolicyRule", "facets": []}])
    write("policies/logs.md", policy("Keeping all the logs of every system for a whole year"))
    commit_on("2026-01-10")
    before = ids(DATA), ids("feed.xml"), uids()
    git("mv", "policies/logs.md", "policies/logging.md")
    commit_on("2026-02-10")
    assert (ids(DATA), uids()) == (before[0], before[2]) and ids("feed.xml") > before[1]
    write("policies/logs.md", policy("Timber"))
    commit_on("2026-03-10")
    assert ids(DATA) > before[0] and len(set(uids())) == 2


def test_a_busy_day_counts_what_it_leaves_out_and_hides_neither_a_rule_nor_a_warning(bank):
    bank.add("ending", effective_to="2027-01-10")
    commit_on("2026-01-10")
    for number in range(40):
        bank.add(f"d{number}")
    bank.add("rule", "PolicyRule")
    commit_on("2026-12-20")
    found = [title for _, title in titles(ORDERS)]
    assert len(found) == 32 and "Added; accepted; started binding: rule" in found
    assert found[:2] == ["Last day is 2027-01-10 (30 days ahead): ending", "And 11 more changes on 2026-12-20"]


@pytest.mark.parametrize("site_url", [None, "https://rules.acme.example/bank/"])
def test_the_pages_link_to_their_feeds_and_calendars_and_the_feeds_link_back(bank, site_url):
    bank.add("a", title='"A <b>&amp; ]]> b"', owners="['team:Zoë <z>']", effective_to="2026-12-31")
    configure(site={"site_url": site_url, "exclude_docs": "*.xml\n*.ics"})
    site = build()
    (owner,) = site.glob("owners/team*")
    for folder, names in ((site / "repos/acme_orders", {"feed.xml"}), (owner, {"feed.xml", "calendar.ics"})):
        page = lxml.html.parse(folder / "index.html")
        linked = {(folder / one).resolve() for one in page.xpath("//main//a/@href") if one.endswith((".xml", ".ics"))}
        assert linked == {folder / name for name in names} and all(map(Path.is_file, linked))
        assert page.xpath("//link[@rel='alternate']/@href")[0] == "feed.xml"
        feed = lxml.etree.parse(folder / "feed.xml")
        assert feed.findtext(f"{ATOM}entry/{ATOM}title").endswith(": A <b>&amp; ]]> b")
        for link in feed.iter(f"{ATOM}link"):
            href = link.get("href")
            assert (site / href.removeprefix(site_url) if site_url else folder / href).exists()
    assert "../calendar.ics" in lxml.html.parse(site / "changes/index.html").xpath("//a/@href")


def test_feeds_and_calendars_hold_only_what_is_published(bank):
    keys = {"owners": "[team:data]", "effective_to": "2026-12-31", "review_by": "2027-03-03", "summary": "Zebra."}
    bank.add("secret", title="Buy Zebra Corp", **keys)
    bank.add("idea", title="Sell Zebra Corp", status="proposed", **keys)
    commit_on("2026-01-10")
    configure(withhold=[id_of("secret")], accepted_only=True)
    site = build()
    assert files_holding("zebra", site) == files_holding("20270303", site) == []
    assert {DATA, ORDERS, "calendar.ics"} <= set(files_holding("Withheld Decision", site))


@pytest.mark.parametrize("name", ["calendar.ics", ORDERS])
def test_a_hand_written_file_keeps_its_place_unless_it_is_excluded(bank, name):
    bank.add("a")
    configure(site={"docs_dir": "pages"})
    write(f"pages/{name}", "mine")
    assert f"hand-written {name} takes the place" in run("build", "--strict").stderr
    assert Path("site", name).read_text() == "mine"
    configure(site={"docs_dir": "pages", "exclude_docs": f"/{name}"})
    assert "Acme" in (build() / name).read_text()


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize("status", ["accepted", "proposed"])
def test_a_change_of_hands_is_for_the_owners_alone(bank, history, status):
    configure(history=history)
    for day, owners in (("2026-03-01", "[team:gone, team:web]"), ("2026-04-01", "[team:data, team:web]")):
        bank.add("a", status=status, owners=owners)
        commit_on(day)
    name = "a" if status == "accepted" else "a (not in force)"
    assert titles(DATA)[-1] == ("2026-04-01", f"Now yours: {name}")
    assert titles("owners/team_web/feed.xml")[-1] == ("2026-04-01", f"Owners changed: {name}")
    assert "2026-04-01" not in dict(titles(ORDERS))
    # That name is nowhere else today, so it is an earlier wording.
    if history:
        assert titles("owners/team_gone/feed.xml")[-1] == ("2026-04-01", f"No longer yours: {name}")
    else:
        assert "gone" not in str(readers_feeds(edition_on("2026-12-25")))


@pytest.mark.parametrize(
    ("settings", "is_back", "removed"),
    [({}, False, ["a"]), ({}, True, []), ({"history": True, "forget_before": {id_of("a"): "2026-06-01"}}, False, [])],
)
def test_a_removal_is_known_only_while_changes_lists_it_as_the_last(bank, settings, is_back, removed):
    bank.add("b")
    file = bank.add("a")
    commit_on("2026-03-01")
    file.unlink()
    commit_on("2026-04-01")
    if is_back:
        bank.add("a")
    configure(**settings)
    assert list(edition_on("2026-12-25").removals) == list(map(id_of, removed))


def test_no_feed_tells_who_owned_a_row_once_that_column_is_hidden():
    organisation("exceptions.xlsx")
    book = workbook(table({"Owner": "team:data"}))
    book.save("exceptions.xlsx")
    commit_on("2026-03-01")
    book.active.column_dimensions[chr(ord("A") + HEADINGS.index("Owner"))].hidden = True
    book.save("exceptions.xlsx")
    commit_on("2026-04-01")
    assert [change for change in edition_on("2026-12-25").changes if "team:data" in change.owners] == []
