import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import lxml.etree
import lxml.html
import pytest

from bankbook.outputs.csv_text import as_text_cell
from bankbook.outputs.portal.page_writer import PAGE_SIZE
from support import stores
from support.banks import Bank, configure, every_standing, id_of, write
from support.pages import written_pages
from support.running import build, commit, files_holding, run, run_json, tree

PNG = b"\x89PNG\r\n\x1a\n"


def pages_of(bank):
    return written_pages(bank.edition())


def words(element):
    return " ".join(element.text_content().split())


def test_whatever_is_not_in_force_opens_with_a_banner(bank):
    pages = pages_of(every_standing(bank))
    assert not pages[f"records/{id_of('rule')}/"].find_class("bb-banner")
    openings = {
        name: words(pages[f"records/{id_of(name)}/"][0]) for name in ("oldest", "soon", "ended", "idea", "idle")
    }
    assert openings == {
        "oldest": "Not in force. This Decision was superseded. See newest.",
        "soon": "Not in force. This Decision starts on 2099-01-01.",
        "ended": "Not in force. This Exception expired after 2026-11-30.",
        "idea": "Not in force. This Decision is only proposed.",
        "idle": "This Exception relieves nothing. Its Policy is not in force.",
    }


def test_the_home_page_offers_only_what_the_site_has(bank):
    bank.add("rule", "PolicyRule")
    bank.add("choice")
    home = pages_of(bank)[""]
    cards = home.find_class("bb-card")
    assert [words(card.find("h2")) for card in cards] == ["What binds my repo?", "What is due?", "For an audit"]
    assert [words(link) for link in cards[2].iter("a")] == ["Evidence"]
    assert [words(tile.findall("span")[-1]) for tile in home.find_class("bb-tiles")[0]] == ["Policies", "Decisions"]


def test_a_record_page(bank):
    commit(origin="https://github.com/acme/bank")
    every_standing(bank).add("words", "Context", "## One\n\n[a](../policy-rules/rule.md)\n\n## Two", ticket="SEC-4")
    pages = pages_of(bank)
    rule, context = (pages[f"records/{id_of(name)}/"] for name in ("rule", "words"))
    assert "Orders may use Redis for service:orders, through 2026-12-31" in words(rule)
    assert "words (mentions)" in words(rule)
    assert len(rule.xpath("//li[@data-bb-left]")) == 4
    assert context.xpath("//dt[.='ticket']/following-sibling::dd/text()") == ["SEC-4"]
    assert context.xpath("//nav//a/@href") == ["#one", "#two"]
    assert context.xpath("//a[.='Source']/@href") == ["https://github.com/acme/bank/blob/HEAD/_memory/context/words.md"]


def test_a_repos_page_parts_its_own_exceptions_from_others(bank):
    page = pages_of(every_standing(bank))["repos/acme_orders/"]
    (yours,), (others,) = page.find_class("bb-relief"), page.find_class("bb-others")
    assert words(yours) == "Exceptions that relieve you Orders may use Redis for service:orders, through 2026-12-31"
    assert "1 Exception granted only to others Billing may use MySQL" in words(others)


def test_no_page_grows_with_the_bank(bank):
    bank.add("rule", "PolicyRule", owners="[team:a]")
    for number in range(130):
        bank.exception(f"e{number}", "rule", owners="[team:a]", applies_to="[domain:commerce]")
    pages = pages_of(bank)
    assert max(len(page.find_class("bb-row")) for page in pages.values()) == PAGE_SIZE
    assert max(len(page.xpath("//a[contains(@href, 'records/')]")) for page in pages.values()) <= 2 * PAGE_SIZE + 25
    assert "All 130 Records for domain:commerce bind you too" in words(pages["repos/acme_orders/"])
    assert (
        sum(
            len(page.find_class("bb-row")) for path, page in pages.items() if path.startswith("facets/domain_commerce/")
        )
        == 131
    )


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"])
def test_no_cell_can_act_as_a_formula(text):
    assert as_text_cell(text) == f"'{text}"
    assert as_text_cell(f"a;{text}") == f"a;'{text}"


def test_the_csv_and_the_feed(bank):
    every_standing(bank).exception(
        "mine", "rule", title='"=HYPERLINK(1) <&>"', effective_to="2026-12-31", date="2026-12-24"
    )
    site = build("--site-url", "https://acme.example/bank")
    first = next(csv.DictReader(io.StringIO((site / "exceptions/exceptions.csv").read_text(encoding="utf-8-sig"))))
    assert (first["title"], first["rule"], first["days_left"]) == ("'=HYPERLINK(1) <&>", "Postgres only", "6")
    entries = lxml.etree.parse(site / "feed.xml").findall("{*}entry")
    assert entries[0].findtext("{*}title") == "Accepted: =HYPERLINK(1) <&>"
    assert entries[0].find("{*}link").get("href") == "https://acme.example/bank/records/mine______/"
    assert "Proposed: Try tracing (not in force)" in [entry.findtext("{*}title") for entry in entries]


def test_accepted_only_leaves_no_trace(bank):
    write("_memory/decisions/zebra.png", PNG)
    bank.add(
        "idea",
        body="Zebra ![](zebra.png)",
        title="Zebra plan",
        status="proposed",
        supersedes=f"[{id_of('old')}]",
        tags="[zebra]",
    )
    bank.add("old", status="superseded", superseded_by=id_of("idea"))
    bank.add("kept", "Context", "See [the zebra plan](../decisions/idea.md).", related=f"[see::{id_of('idea')}]")
    run(
        "import", stores.claude_mem(observations=[stores.observation(1, title="Zebra")]), "--out", "exports/zebra.jsonl"
    )
    site = build("--accepted-only")
    assert files_holding("zebra", site) == files_holding(id_of("idea"), site) == []
    assert "See an unpublished Record." in (site / "digest/digest.txt").read_text()
    assert all(
        "an unpublished Record" in (site / f"records/{id_of(name)}/index.html").read_text() for name in ("old", "kept")
    )
    assert [(one["title"], one["superseded_by"]) for one in run_json("query", "--all", "--site", site)] == [
        ("old", None),
        ("kept", None),
    ]
    configure(accepted_only=True)
    assert tree(build(out="again")).keys() == tree(site).keys()


def test_a_withheld_record_leaves_a_stub_that_still_binds(bank):
    write("_memory/policy-rules/zebra.png", PNG)
    bank.add(
        "zebra", "PolicyRule", "Zebra ![](zebra.png)", id="1234567890", summary="Zebra", tags="[zebra]", note="zebra"
    )
    bank.add("kept", "Context", "See [Zebra](../policy-rules/zebra.md).")
    configure(withhold=[1234567890])
    site = build()
    assert files_holding("zebra", site) == files_holding("zebra", build(".", out="by-path")) == []
    assert "zebra" not in run("show", "1234567890").stdout.lower()
    assert run_json("query")[0]["title"] == "Withheld PolicyRule"
    configure(withhold=["1234567891"])
    assert "Did you mean 1234567890" in run("build", code=1).stderr


def test_a_records_private_parts_reach_no_output(bank):
    token = "ghp_" + "CANARY1" * 5
    body = f"## <private>CANARY</private>A\n\n`<private>` is the tag. /home/canary/code {token} [a](https://u:CANARY@host/)"
    bank.add(
        "a", "Context", body, title="A <private>CANARY</private>", tags="[a, <private>b, CANARY</private>]", note=token
    )
    result = run("build")
    assert files_holding("canary", "site") == []
    assert "a.md:14: warning credential" in result.stderr and "CANARY" not in result.output
    assert "<private> is the tag" in Path("site/digest/digest.txt").read_text()


@pytest.fixture
def own_site():
    Bank("bank").add("a", "Context", '{{ 7*7 }} {% include "x" %}\n\n--8<-- "secret.txt"')
    write("secret.txt", "CANARY")
    write("docs/adr/0001-a.md", "# Draft\n\nStatus: proposed\n\nCANARY")
    write("docs/index.md", "Welcome aboard.")
    write("docs/guide/start.md", "# Start here\n\n[Browse](../browse/index.md) <private>CANARY</private>")
    write("docs/logo.png", PNG)
    write("theme/main.html", '{% extends "base.html" %}{% block announce %}Our notice{% endblock %}')
    write("theme/bankbook/digest.html", "<h1>Our {{ title }}</h1>")
    theme = {"name": "material", "custom_dir": "theme", "logo": "logo.png", "palette": {"primary": "red"}}
    site = {
        "site_name": "Ours",
        "theme": theme,
        "markdown_extensions": ["pymdownx.snippets"],
        "repo_url": "https://github.com/a/b",
    }
    configure(site=site, sources=["bank", "docs/adr"], accepted_only=True)


def test_a_site_of_ones_own(own_site):
    site = build("--strict")
    home = (site / "index.html").read_text()
    for part in (
        "Ours",
        "logo.png",
        'data-md-color-primary="red"',
        "Our notice",
        "Welcome aboard.",
        'href="guide/start/"',
    ):
        assert part in home
    assert "Our The Digest" in (site / "digest/index.html").read_text()
    assert "{{ 7*7 }} {% include" in (site / f"records/{id_of('a')}/index.html").read_text()
    assert files_holding("canary", site) == files_holding('component="source"', site / "guide") == []


def test_mkdocs_builds_the_same_and_keeps_the_last_site_on_an_error(own_site):
    def mkdocs():
        return subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], capture_output=True, text=True)

    assert mkdocs().returncode == 0
    theirs = tree("site")
    Bank("bank").add("b", date="never")
    assert "b.md:7: error" in mkdocs().stderr
    assert tree("site") == theirs
    Path("bank/_memory/decisions/b.md").unlink()
    assert tree(build(day=json.loads(theirs["api/index.json"])["as_of"])) == theirs


@pytest.mark.parametrize(
    ("settings", "site", "words"),
    [
        ({"acepted_only": True}, {}, "Did you mean accepted_only"),
        ({"sources": [{"path": ".", "facets": ["web"]}]}, {}, "prefix:value"),
        ({}, {"docs_dir": "gone"}, "docs_dir"),
        ({}, {"site_url": "acme.example"}, "https://"),
        ({}, {"markdown_extensions": ["nope"]}, "nope"),
    ],
)
def test_bad_settings_name_their_cause(bank, settings, site, words):
    configure(site=site, **settings)
    assert words in run("build", code=1).stderr


def test_a_page_of_ones_own_cant_replace_the_portals(bank):
    write("docs/browse.md", "# Mine")
    configure()
    assert "browse.md would replace" in run("build", code=1).stderr


def test_an_adrs_header_repeats_nothing_of_a_hidden_record():
    write(
        "adr/1-a.md",
        (
            '---\nstatus: accepted\nsee: "[zebra](2-zebra.md)"\n---\n# A\n\n## Decision\n\n'
            "We follow [the zebra plan](2-zebra.md)."
        ),
    )
    write("adr/2-zebra.md", "# B\n\nStatus: proposed")
    assert files_holding("zebra", build("adr", "--accepted-only")) == []


@pytest.mark.parametrize("scope", ["[service:orders]", "[domain:commerce]", "[]"])
def test_a_repos_page_shows_its_exceptions_at_any_size(bank, scope):
    bank.add("rule", "PolicyRule", title="Zulu rule")
    bank.exception("relief", "rule", title="Zulu relief", applies_to=scope)
    for number in range(PAGE_SIZE + 5):
        bank.add(f"a{number}", "PolicyRule", applies_to=scope)
        bank.add(f"b{number}", "PolicyRule", applies_to="[]")
    pages = pages_of(bank)
    (yours,) = pages["repos/acme_orders/"].find_class("bb-relief--yours")
    assert "Zulu relief" in words(yours)
    assert not any("only to others" in words(page) for path, page in pages.items() if not path.startswith("repos/"))


def test_a_scope_that_very_many_pages_would_repeat_is_linked_to(bank):
    for number in range(40):
        bank.add(f"r{number}", "PolicyRule", "Words.")
    bank.exception("ours", "r7", applies_to="[service:orders]")
    assert len(pages_of(bank)["repos/acme_orders/"].find_class("bb-row")) == 41
    bank.add("wide", applies_to=f"[{', '.join(f'service:s{number}' for number in range(125))}]")
    page = pages_of(bank)["repos/acme_orders/"]
    assert [words(one) for one in page.find_class("bb-row__title")] == ["r7", "ours"]
    assert "All 40 Records for org-wide bind you too" in words(page)


def test_the_tabs_title_warns_of_whatever_does_not_bind(bank):
    write("adr/1-a.md", "# Cache\n\nStatus: on hold")
    every_standing(bank)
    configure(sources=[".", "adr"])
    titles = {lxml.html.parse(page).findtext(".//title") for page in build().glob("records/*/index.html")}
    assert {title.removesuffix(" - Acme") for title in titles} >= {
        "Postgres only",
        "Deprecated: Files by FTP",
        "Superseded: oldest",
        "Expired: Orders used Mongo",
        "Upcoming: Rotate keys monthly",
        "Proposed: Try tracing",
        "Relieves nothing: Weekly uploads",
        "Status unknown: Cache",
    }


def test_no_list_is_cut_without_a_sign(bank):
    repos = "".join(f"  acme/r{number}: [team:t{number}]\n" for number in range(68))
    Bank(".", config=repos).add("rule", "PolicyRule", "".join(f"## Part {number}\n\n" for number in range(62)))
    for number in range(31):
        bank.exception(
            f"e{number}", "rule", applies_to="[team:t1, team:t2, team:t3, team:t4]", effective_to="2027-01-01"
        )
    bank.chain(*(f"c{number}" for number in range(9)))
    pages = {path: words(page) for path, page in pages_of(bank).items()}
    signs = {
        "": ["62 more repos", "25 more after these"],
        "applies/": ["10 more"],
        "exceptions/": ["+1 more"],
        "repos/acme_orders/": ["28 more in the register"],
        f"records/{id_of('rule')}/": ["2 more sections", "1 more in the register", "and 1 more"],
        f"records/{id_of('c8')}/": ["Earlier ones are named"],
    }
    assert [(path, sign) for path in signs for sign in signs[path] if sign not in pages[path]] == []
    assert "Earlier ones" not in pages[f"records/{id_of('c6')}/"]


def test_owners_that_differ_only_in_case_share_a_page(bank):
    bank.add("a", title="Apples", owners="[team:Data]")
    bank.add("b", title="Pears", owners="[team:data]")
    (page,) = build().glob("owners/*/index.html")
    assert "Apples" in page.read_text() and "Pears" in page.read_text()
