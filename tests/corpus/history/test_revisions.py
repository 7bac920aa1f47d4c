"""`bankbook history`, the Changes page, the feed, and the addresses of files that moved."""

import json
from pathlib import Path

import lxml.etree
import lxml.html
import pytest

from bankbook.corpus.history import publishing
from support.banks import CONFIG, configure, id_of, write
from support.history import changes_of, commit_on
from support.running import build, git, run, run_json, spawn, tree

RULE = id_of("rule")
WORDS = (
    "## Terms\n\nTeams MUST keep *all* logs for 30 days, as [the law](https://law.example/a) says.\n\n* One\n* Two\n"
)


def feed_of(site):
    entries = lxml.etree.parse(site / "feed.xml").findall("{*}entry")
    assert len({entry.findtext("{*}id") for entry in entries}) == len(entries)
    return [(entry.findtext("{*}updated")[:10], entry.findtext("{*}title")) for entry in reversed(entries)]


def text_of(page):
    return " ".join(lxml.html.parse(page).getroot().find_class("md-content")[0].text_content().split())


def test_a_whole_life(bank, monkeypatch):
    keys = {}
    edits = [{"status": "proposed"}, {"status": "accepted"}, {"body": "New words."}, {"applies_to": "[service:orders]"}]
    edits += [{"effective_to": "2026-06-30"}, {"effective_to": "2026-12-31"}, {"last_confirmed": "2026-07-01"}]
    for month, edit in enumerate([*edits, {"status": "deprecated"}], 1):
        file = bank.add("rule", "PolicyRule", **(keys := keys | edit))
        commit_on(f"2026-{month:02}-10")
    git("mv", str(file), str(file := file.with_name("renamed.md")))
    commit_on("2026-09-10")
    monkeypatch.setattr(publishing, "DAYS_OF_DETAIL", 365)
    assert feed_of(build()) == [
        (f"2026-{month:02}-10", f"{what}: rule (not in force)")
        for month, what in enumerate(
            [
                "Added as a Proposal",
                "Accepted; started binding",
                "Reworded",
                "Rescoped",
                "Last day set to 2026-06-30",
                "Last day moved from 2026-06-30 to 2026-12-31",
                "Confirmed",
                "Deprecated; stopped binding",
                "File moved",
            ],
            1,
        )
    ]
    file.unlink()
    last = commit_on("2026-10-10")
    found = run_json("history", RULE)
    changes = ["added", "status", "text", "scope", "dates", "dates", "details", "status", "moved", "removed"]
    assert [one["changes"] for one in found] == [[one] for one in changes]
    expected = {"day": "2026-10-10", "commit": last, "path": "_memory/policy-rules/renamed.md", "status": "deprecated"}
    assert found[-1].items() >= (expected | {"title": "rule"}).items()
    assert "Rescoped from org-wide to service:orders" in run("history", RULE).stdout


REFORMATTED = {
    "wrapped": WORDS.replace(" for ", "\nfor "),
    "other marks": WORDS.replace("\n* ", "\n- ").replace("*all*", "_all_"),
    "line ends": WORDS.replace("\n", "\r\n"),
    "a heading's form": WORDS.replace("## Terms", "Terms\n-----"),
    "a comment": f"<!-- lint-disable -->\n\n{WORDS}",
    "a reference link": WORDS.replace("(https://law.example/a)", "[1]") + "\n[1]: https://law.example/a\n",
}
REWORDED = {
    "a number": WORDS.replace("30", "3.0"),
    "a key word's case": WORDS.replace("MUST", "must"),
    "an address": WORDS.replace("/a)", "/b)"),
    "a strike-through": WORDS.replace("Two", "~~Two~~"),
    "the emphasis": WORDS.replace("*all*", "all"),
    "the order": WORDS.replace("* One\n* Two", "* Two\n* One"),
}


@pytest.mark.parametrize("name", [*REFORMATTED, *REWORDED])
def test_reformatting_is_not_a_change(bank, name):
    bank.add("rule", "PolicyRule", WORDS, tags="[b, a]")
    commit_on("2026-01-10")
    bank.add("rule", "PolicyRule", (REFORMATTED | REWORDED)[name], tags="\n  - a\n  - b", title='"rule"')
    commit_on("2026-02-10")
    assert changes_of(RULE)[1:] == ([("2026-02-10", "text")] if name in REWORDED else [])
    assert ("reworded" in run("diff", "HEAD^").stdout) == (name in REWORDED)


NEW_MEANINGS = {
    "a cell": ("| Store | Yes | No |\n|-|-|-|\n| S3 | PII | |", "| PII | |", "| | PII |", "[removed: Yes][added: No]"),
    "ticks": ("- [x] SSH\n- [ ] FTP", "[x] SSH\n- [ ]", "[ ] SSH\n- [x]", "[removed: [x] SSH]"),
    "code": ("```yaml\ndeny:\n  ftp: 1\n```", "  ftp", "ftp", "[removed: ··]"),
    "an item": ("- Never:\n  - SSH\n  - FTP", "  - FTP", "- FTP", "[removed: ›]"),
    "links": (
        "Use [this](https://a.example), not [that](https://b.example).",
        "a.example), not [that](https://b",
        "b.example), not [that](https://a",
        "a.example",
    ),
    "an anchor": ("See [this](#a).\n\n## A\n\n## B", "#a", "#b", "No published word differs"),
}


@pytest.mark.parametrize("name", NEW_MEANINGS)
def test_the_same_words_with_a_new_meaning_are_a_change_that_is_shown(bank, name):
    body, old, new, shown = NEW_MEANINGS[name]
    bank.add("rule", "PolicyRule", body)
    commit_on("2026-01-10")
    then = run("show", RULE, "--at", "2026-01-20").stdout
    bank.add("rule", "PolicyRule", body.replace(old, new))
    commit_on("2026-02-10")
    assert run("show", RULE, "--at", "2026-01-20").stdout == then
    assert changes_of(RULE)[1:] == [("2026-02-10", "text")]
    assert shown in run("diff", "HEAD^").stdout


def test_a_revision_shows_a_custom_key_and_keeps_its_address_after_a_move():
    configure(sources=["adr"], history=True)
    commits = []
    for month, risk in enumerate(("low", "high"), 1):
        file = write("adr/0001-a.md", f"---\nstatus: accepted\nrisk: {risk}\n---\n# Use a queue\n\nUse one.\n")
        commits.append(commit_on(f"2026-0{month}-10")[:10])
    old = run_json("show", "1")["id"]
    file.rename("adr/0001-b.md")
    commit_on("2026-03-10")
    site, new = build(), run_json("show", "1")["id"]
    assert f"url=../../revisions/{new}-{commits[1]}/" in (site / f"revisions/{old}-{commits[1]}/index.html").read_text()
    assert "“risk”: <del>low</del> <ins>high</ins>" in (site / f"revisions/{new}-{commits[1]}/index.html").read_text()


def test_changes_are_filed_under_the_facets_that_a_repo_had_that_day(bank):
    bank.add("rule", "PolicyRule", "One.", applies_to="[domain:commerce]")
    commit_on("2026-01-10")
    write("memory-bank.yaml", CONFIG.format(name="acme").replace("domain:commerce", "domain:new", 1))
    commit_on("2026-02-10")
    bank.add("rule", "PolicyRule", "Two.", applies_to="[domain:commerce]")
    commit_on("2026-03-10")
    table = json.loads(next(build().glob("api/*/changes.json")).read_text())
    days = {repo: [table["rows"][place][0] for place in places] for repo, places in table["repo"]}
    assert days == {"acme/orders": ["2026-02-10", "2026-01-10"], "acme/billing": ["2026-03-10", "2026-01-10"]}


def test_a_squash_is_credited_to_its_author_and_not_to_the_host(bank, monkeypatch):
    configure(history=True)
    bank.add("rule", "PolicyRule")
    monkeypatch.setenv("GIT_COMMITTER_NAME", "GitHub Enterprise")
    monkeypatch.setenv("GIT_COMMITTER_EMAIL", "noreply@git.example.org")
    commit_on("2026-01-10")
    assert [one["committer"] for one in run_json("history", RULE)] == ["Test"]


def test_a_lapse_and_a_renewal_fall_on_their_real_days(bank):
    bank.add("rule", "PolicyRule")
    bank.exception("relief", "rule", effective_from="2026-02-01", effective_to="2026-02-28")
    commit_on("2026-01-10")
    bank.exception("relief", "rule", effective_from="2026-02-01", effective_to="2027-01-31")
    commit_on("2026-04-01")
    assert [one for one in feed_of(build(day="2026-04-05")) if "relief" in one[1]] == [
        ("2026-01-10", "Added; accepted: relief"),
        ("2026-02-01", "Started binding on its first day: relief"),
        ("2026-03-01", "Stopped binding after its last day: relief"),
        ("2026-04-01", "Last day moved from 2026-02-28 to 2027-01-31; started binding: relief"),
    ]


def test_a_repo_that_changed_its_facets(bank):
    commit_on("2026-01-10")
    write("memory-bank.yaml", CONFIG.format(name="acme").replace("domain:commerce", "domain:new", 1))
    commit_on("2026-02-10")
    assert feed_of(build()) == [("2026-02-10", "Its scope changed: acme/orders")]


@pytest.mark.parametrize("git_has", ["no repository", "one commit of many", "not these files"])
def test_where_git_has_nothing_the_stated_dates_are_used_and_said_to_be(bank, git_has, monkeypatch):
    if git_has == "not these files":
        commit_on("2026-01-01")
    bank.add("dead", status="deprecated", date="2026-02-01", last_confirmed="2026-03-01")
    if git_has == "one commit of many":
        commit_on("2026-05-01")
        commit_on("2026-06-01")
        git("clone", "--depth=1", Path.cwd().as_uri(), "../shallow")
        monkeypatch.chdir("../shallow")
    site = build()
    assert feed_of(site) == [
        ("2026-02-01", "Written: dead (not in force)"),
        ("2026-03-01", "Deprecated on or after this day: dead (not in force)"),
    ]
    assert "git has no history" in text_of(site / "changes/index.html")
    assert "git has no history" in (site / "feed.xml").read_text()


def test_a_moved_file_keeps_its_history_and_its_addresses():
    text = "# Use a queue\n\nStatus: accepted\n\n## Decision\n\nOrders go through a queue, see [the other](other.md).\n"
    configure(sources=["adr"])
    write("adr/other.md", "# Other\n\nStatus: accepted\n\nSee [the queue](0001-a.md).\n")
    ids, file = [], write("adr/0001-a.md", text)
    for month, name in enumerate(("0001-a.md", "0001-b.md", "0001-c.md"), 1):
        file = file.rename(file.with_name(name))
        write("adr/other.md", f"# Other\n\nStatus: accepted\n\nSee [the queue]({name}).\n")
        commit_on(f"2026-0{month}-10")
        ids.append(run_json("show", "1")["id"])
    site = build()
    for old in ids[:-1]:
        assert f'url=../../records/{ids[-1]}/"' in (site / f"records/{old}/index.html").read_text()
        for where in ((), ("--site", site), ("--at", "2026-01-10")):
            assert run_json("show", old, *where)["id"] == ids[-1]
        assert [one[1] for one in changes_of(old)] == ["added", "moved", "moved"]
    assert len(changes_of(run_json("query", "--text", "other", "title=Other")[0]["id"])) == 1


def test_a_new_file_at_an_old_address_keeps_it():
    configure(sources=["adr"], history=True)
    first = write("adr/0001-a.md", "# First\n\nStatus: accepted\n\nMany words of the first kind.\n")
    commit_on("2026-01-10")
    first.rename("adr/0002-b.md")
    commit_on("2026-02-10")
    write(first, "# Second\n\nStatus: proposed\n")
    commit_on("2026-03-10")
    assert [one["title"] for one in run_json("history", "1")] == ["Second"]
    assert [one["title"] for one in run_json("history", "2")] == ["First", "First"]
    assert "Second" in text_of(build() / f"records/{run_json('show', '1')['id']}/index.html")


def test_records_with_ids_of_their_own_are_not_confused_however_alike(bank):
    bank.add("one").rename(bank.raw("x.md", ""))
    commit_on("2026-01-10")
    Path("_memory/decisions/x.md").unlink()
    bank.add("two")
    commit_on("2026-02-10")
    assert [changes_of(id_of(name))[-1] for name in ("one", "two")] == [
        ("2026-02-10", "removed"),
        ("2026-02-10", "added"),
    ]


def test_a_record_that_git_lacks_or_nobody_has(bank):
    bank.add("rule")
    assert "not in a git repository" in run("history", RULE, code=1).stderr
    commit_on("2026-01-10")
    bank.add("fresh")
    assert "Commit it first" in run("history", id_of("fresh"), code=1).stderr
    assert "nothing has the id" in run("history", "nobody", code=1).stderr


def test_the_same_history_gives_the_same_bytes(bank):
    configure(history=True)
    for month in (1, 2, 3):
        for name in "abcdef":
            bank.add(name, body=f"Words of month {month}.", **{"effective_to": "never"} if month == 2 else {})
        commit_on(f"2026-0{month}-10")
    for seed in "12":
        spawn("build", "--out", f"../site{seed}", "--as-of", "2026-12-25", env={"PYTHONHASHSEED": seed}, check=True)
    assert tree("../site1") == tree("../site2")


@pytest.mark.parametrize(
    ("name", "title", "changes"),
    [
        ("0002-kafka", "Use Kafka", ["added"]),
        ("0002-b", "Use Postgres", ["added", "moved"]),
        ("0001-b", "Use Kafka", ["added", "text"]),
    ],
)
def test_two_adrs_from_one_template_are_one_only_if_the_number_or_the_title_stays(name, title, changes):
    template = "# {}\n\nStatus: accepted\n\n## Context\n\n" + "The usual words.\n\n" * 9
    configure(sources=["adr"])
    old = write("adr/0001-postgres.md", template.format("Use Postgres"))
    commit_on("2026-01-10")
    old.unlink()
    write(f"adr/{name}.md", template.format(title))
    commit_on("2026-02-10")
    assert [one[1] for one in changes_of(name[3])] == changes


@pytest.mark.parametrize(("name", "changes"), [("0002-store", ["added", "text"]), ("0002-kafka", ["added"])])
def test_a_draft_that_gets_its_number_and_keeps_its_name_may_take_another_title(name, changes):
    template = "# {}\n\nStatus: accepted\n\n## Context\n\n" + "The usual words.\n\n" * 9
    configure(sources=["adr"])
    old = write("adr/0000-store.md", template.format("Postgres"))
    commit_on("2026-01-10")
    old.unlink()
    write(f"adr/{name}.md", template.format("Kafka"))
    commit_on("2026-02-10")
    assert [one[1] for one in changes_of("2")] == changes


@pytest.mark.parametrize("link", ["![The zones]({}.png)", "[The form]({}.xlsx#top)"])
@pytest.mark.parametrize("new", ["zones-2026", "../other/zones-2025"])
def test_another_picture_or_attachment_is_a_rewording(bank, link, new):
    for day, name in (("2026-01-10", "zones-2025"), ("2026-02-10", new)):
        bank.add("rule", "PolicyRule", link.format(name))
        commit_on(day)
    assert changes_of(RULE)[1:] == [("2026-02-10", "text")]
    assert "reworded" in run("diff", "HEAD^").stdout
