"""Old words are private by default, and what is private now is private in every Revision."""

import os
from pathlib import Path
from unittest.mock import patch

import pytest

from bankbook.cli.asking import provider_for
from bankbook.model.finding import BankbookError
from bankbook.model.history import ALL_HISTORY
from support import registers
from support.banks import Bank, configure, id_of, write
from support.documents import TOKEN
from support.history import at, changes_of, commit_on, on, titles_at
from support.running import build, files_holding, git, run, run_json

RULE = id_of("rule")


def everything_about(day, *names):
    """A folder with the site and every command's words for a past day."""
    site = build(out="../shown/site")
    for number, command in enumerate([("query", "--all", "--json"), ("digest",), *(("show", name) for name in names)]):
        write(f"../shown/{number}.txt", run(*command, "--at", day).output)
    for name in names:
        write(f"../shown/{name}.json", run("history", name, "--json", code=None).output)
    run("audit", "--facet", "service:orders", "--at", day, "--out", "../shown/audit.docx")
    return site.parent


def rewritten(bank, old, new, **keys):
    bank.add("rule", "PolicyRule", old, **keys)
    commit_on("2026-01-10")
    bank.add("rule", "PolicyRule", new)
    commit_on("2026-02-10")


@pytest.fixture
def edited(bank):
    bank.add(
        "rule", "PolicyRule", "Zebra words.", title="Zebra title", owners="[team:zebra]", applies_to="[team:zebra]"
    )
    removed = bank.add("gone", "Context", "Yak words.", title="Yak title", owners="[team:yak]")
    commit_on("2026-01-10")
    removed.unlink()
    git("mv", "_memory/policy-rules/rule.md", "_memory/policy-rules/zebra.md")
    commit_on("2026-01-20")
    Path("_memory/policy-rules/zebra.md").unlink()
    bank.add("rule", "PolicyRule", "New words.")
    git("add", "-A")
    with on("2026-02-10"), patch.dict(os.environ, {"GIT_COMMITTER_NAME": "Wombat <b>& mole@example.org"}):
        git("commit", "-m", "Message about a quokka")


def test_by_default_a_site_has_no_old_word_or_name(edited):
    site = build()
    assert [files_holding(word, site) for word in ("zebra", "yak title", "yak words", "team:yak", "wombat")] == [[]] * 5
    assert f"Removed: Record {id_of('gone')}" in (site / "feed.xml").read_text()
    assert "; binds nobody." in (site / "records" / id_of("gone") / "index.html").read_text(encoding="utf-8")
    for command in (("query", "--at", "2026-01-10"), ("history", RULE)):
        assert "`history: true`" in run(*command, "--site", site, code=1).stderr
    assert titles_at("2026-01-10") == ["Zebra title", "Yak title"]  # whoever has the repository has its history
    with pytest.raises(BankbookError, match="only under `history: true`"):
        provider_for(None, is_shared=True).current().history(ALL_HISTORY)


def test_with_history_it_has_them_but_not_in_search_or_the_digest(edited):
    configure(history=True)
    site = build()
    for word in ("zebra words", "yak words", "zebra title", "wombat"):
        holders = files_holding(word, site)
        assert any(name.startswith("revisions/") for name in holders), word
        assert [name for name in holders if name.startswith(("digest/", "llms.txt")) or "/search/" in name] == []
    assert [files_holding(word, site) for word in ("quokka", "example.org", "wombat <b>")] == [[]] * 3
    assert run_json("query", "--site", site, "--all", "--text", "zebra") == []
    assert titles_at("2026-01-10", "--site", site, "--text", "zebra") == ["Zebra title"]
    assert "Yak words." in run("show", id_of("gone"), "--site", site, "--at", "2026-01-10").stdout
    assert run_json("history", RULE, "--site", site) == run_json("history", RULE)
    assert all("noindex" in page.read_text() for page in site.glob("revisions/*/index.html"))
    assert "Not in force" in (site / "records" / id_of("gone") / "index.html").read_text()


NOW_PRIVATE = {
    "a sentence": ("The zebra vault is in room nine.", "<private>The zebra vault is in room nine.</private>"),
    "one word": ("Ask Zebra first.", "Ask <private>Zebra</private> first."),
    "in another layout": ("The **zebra**\nvault is `here`.", "<private>The zebra vault is here.</private>"),
    "an earlier form of it": ("The vault code is zebra.", "<private>The vault code is now lion.</private>"),
    "part of a word": ("Log in as zebra99.", "Log in as <private>zebra</private>99."),
    "a name in an address": ("Ask [them](https://wiki.example/ZebraCorp).", "Ask <private>Zebra Corp</private>."),
    "a link": ("See [it](https://zebra.example/x).", "See <private>[it](https://zebra.example/x)</private>."),
    "a picture": (
        "![A zebra map](https://maps.example/a.png)",
        "<private>\n![A zebra map](https://maps.example/a.png)\n</private>",
    ),
    "a heading and a table": (
        "## Zebra\n\n| A |\n|---|\n| zebra two |",
        "<private>\n## Zebra\n\n| A |\n|---|\n| zebra two |\n</private>",
    ),
    "code": ("```\nssh zebra-1\n```", "<private>\n\n```\nssh zebra-1\n```\n\n</private>"),
    "another script": ("金庫はzebra室にある。", "<private>金庫はzebra室にある。</private>"),
    "a span that was then deleted": ("Ask <private>Zebra</private> first.", "Ask someone."),
    "a credential": (f"Use {TOKEN}.", "Use your own."),
}


@pytest.mark.parametrize(("old", "new"), NOW_PRIVATE.values(), ids=NOW_PRIVATE)
def test_what_is_private_now_was_private_then(bank, old, new):
    configure(history=True)
    rewritten(bank, f"Keep logs for thirty days.\n\n{old}", f"Keep logs for ever.\n\n{new}")
    shown = everything_about("2026-01-10", RULE)
    write(shown / "diff.txt", run("diff", "HEAD^").stdout)
    assert files_holding("zebra", shown) == files_holding(TOKEN, shown) == []
    assert {"audit.docx", "diff.txt", "2.txt"} <= set(files_holding("thirty", shown))


def test_words_that_were_marked_private_and_then_deleted_or_that_another_record_had(bank):
    configure(history=True)
    secret = "The zebra vault is in room nine."
    bank.add("other", "Context", f"As we know: {secret}", summary=secret)
    rewritten(bank, secret, f"<private>{secret}</private>", title="The zebra vault is in room nine")
    bank.add("rule", "PolicyRule", "Nothing.")
    bank.add("other", "Context", "Nothing.")
    commit_on("2026-03-10")
    assert files_holding("zebra", everything_about("2026-01-10", RULE, id_of("other"))) == []


def test_words_that_were_private_and_are_now_published_are_not_hidden(bank):
    configure(history=True)
    rewritten(bank, "<private>Zebra day is Monday.</private>", "Zebra day is Monday. One.")
    bank.add("rule", "PolicyRule", "Zebra day is Monday. Two.")
    commit_on("2026-03-10")
    assert "Zebra day is Monday. One." in run("show", RULE, "--at", "2026-02-10").stdout
    assert "Zebra" not in run("show", RULE, "--at", "2026-01-10").stdout


@pytest.mark.parametrize("fate", ["moved", "rewritten and moved", "removed", "removed with its entry", "excluded"])
def test_a_record_that_is_held_back_now_is_held_back_then(fate):
    def settings(**more):
        configure(sources=[{"path": "adr", "exclude": ["hidden/*"]}], history=True, **more)

    words = "# Zebra plan\n\nStatus: accepted\n\n## Decision\n\nThe zebra herd is to be sold in spring.\n"
    old = write("adr/0001-zebra.md", words)
    write("adr/0002-b.md", "# B\n\nStatus: accepted\n\nSee [selling the herd](0001-zebra.md), and thirty more.\n")
    settings()
    commit_on("2026-01-10")
    old.unlink()
    write("adr/0002-b.md", "# B\n\nStatus: accepted\n\nSee nothing.\n")
    if fate == "excluded":
        write("adr/hidden/0001-plan.md", words)
    elif fate.startswith("removed"):
        settings(withhold=["0001-zebra.md"])
    else:
        write("adr/0001-plan.md", words if fate == "moved" else "Zebra plan\n===\n\n* Status: accepted\n\nAll anew.")
        settings(withhold=["0001-plan.md"])
    commit_on("2026-02-10")
    if fate == "removed with its entry":
        settings()
        commit_on("2026-03-10")
    shown = everything_about("2026-01-10", "2")
    assert files_holding("zebra", shown) == files_holding("herd", shown) == []
    assert titles_at("2026-01-10") == ["B", *([] if fate == "excluded" else ["Withheld Decision"])]
    assert files_holding("thirty", shown)


def test_accepted_only_holds_back_drafts_and_what_is_no_longer_accepted(bank):
    configure(history=True, accepted_only=True)
    bank.add("rule", "PolicyRule", "Zebra draft.", status="proposed")
    bank.add("undone", "PolicyRule", "Zebra once.", title="Zebra undone")
    never = bank.add("never", status="proposed", title="Zebra idea")
    bank.add("linking", "Context", "See [the zebra idea](../decisions/never.md).", related=f"[see::{id_of('never')}]")
    commit_on("2026-01-10")
    never.unlink()
    bank.add("linking", "Context", "Nothing.")
    bank.add("rule", "PolicyRule", "Final.")
    bank.add("undone", "PolicyRule", "Zebra once.", title="Zebra undone", status="rejected")
    commit_on("2026-02-10")
    shown = everything_about("2026-01-10", id_of("linking"))
    assert files_holding("zebra", shown) == files_holding(id_of("never"), shown) == []
    assert changes_of(RULE) == [("2026-02-10", "added")]
    assert titles_at("2026-01-10") == ["Withheld PolicyRule", "linking"]


def test_a_registers_columns_are_published_as_today_says():
    registers.organisation(settings={"history": True}, publish_columns=["Risk"])
    registers.save(registers.table({"Risk": "Zebra risk"}))
    commit_on("2026-04-01")
    registers.organisation(settings={"history": True})
    commit_on("2026-05-01")
    assert files_holding("zebra", everything_about("2026-04-01", "EX-1")) == []


@pytest.mark.parametrize("is_removed", [False, True])
def test_revisions_before_a_day_are_dropped(bank, is_removed):
    rewritten(bank, "Zebra words.", "Thirty days.", title="Zebra title", owners="[team:zebra]")
    file = bank.add("rule", "PolicyRule", "Ninety days.")
    bank.add("other")
    if is_removed:
        file.unlink()
    configure(history=True, forget_before={RULE: "2026-02-10"})
    commit_on("2026-03-10")
    shown = everything_about("2026-01-10", RULE)
    assert files_holding("zebra", shown) == [] != files_holding("Thirty days", shown / "site")
    assert [one[0] for one in changes_of(RULE)] == ["2026-02-10", "2026-03-10"]
    assert [(one["title"], one["standing"]) for one in at("2026-01-10")] == [("Withheld PolicyRule", "in_force")]
    configure(history=True, forget_before={RULE: "2026-12-31"})
    assert files_holding("Thirty days", build()) == []
    assert titles_at("2026-03-10", "--type", "PolicyRule") == ([] if is_removed else ["rule"])


def test_a_name_to_forget_that_fits_nothing_stops_the_build(bank):
    rewritten(bank, "Zebra words.", "Thirty days.")
    configure(history=True, forget_before={"rule_____x": "2026-02-10"})
    said = run("build", code=1).stderr
    assert "mkdocs.yml: forget_before names rule_____x" in said and f"Did you mean {RULE}" in said
    assert not Path("site").exists()


def test_a_site_names_no_file_that_had_errors(bank):
    configure(history=True)
    broken = bank.raw("zebra.md", "No front matter.")
    commit_on("2026-01-10")
    broken.unlink()
    commit_on("2026-02-10")
    site = build()
    assert files_holding("zebra", site) == []
    assert "A file had errors" in run("query", "--site", site, "--at", "2026-01-10").stderr


def test_old_words_stay_text(bank):
    configure(history=True)
    hostile = "<script>alert(1)</script>\n\n`<img src=x onerror=alert(1)>` {{ 7*7 }}"
    rewritten(bank, hostile, "Calm.", title='"</title><script>alert(1)</script>"')
    pages = [page.read_text() for page in build().rglob("*.html")]
    assert not any("<script>alert" in page or "<img src=x" in page for page in pages)
    assert any("&lt;img src=x" in page for page in pages)


@pytest.mark.parametrize("move", ["seen by git", "with new words", "in two commits", "not committed"])
def test_a_withheld_file_that_moved_still_stops_the_build(move):
    configure(sources=["adr"], history=True, withhold=["0001-a.md"])
    write("adr/0002-b.md", "# B\n\nStatus: accepted\n")
    words = "# Zebra plan\n\nStatus: accepted\n\nThe zebra herd is to be sold in spring.\n"
    old = write("adr/0001-a.md", words)
    commit_on("2026-01-10")
    old.unlink()
    if move == "in two commits":
        commit_on("2026-02-01")
    write("adr/0001-new.md", "Zebra sale\n===\n\n* Status: proposed" if move == "with new words" else words)
    if move != "not committed":
        commit_on("2026-02-10")
    assert "withhold names 0001-a.md" in run("build", code=1).stderr


def test_a_sources_own_portal_can_refuse_history():
    theirs = Bank("../theirs")
    configure("../theirs", history=False)
    for day, words in (("2026-01-10", "Zebra words."), ("2026-02-10", "New words.")):
        theirs.add("rule", "PolicyRule", words)
        commit_on(day, "../theirs")
    configure(sources=["../theirs"], history=True)
    assert files_holding("zebra", build()) == []
    configure("../theirs")
    assert files_holding("zebra", build())


def two_adrs(folder="adr"):
    write(f"{folder}/0001-a.md", "# A\n\nStatus: accepted\n")
    return write(f"{folder}/0002-b.md", "# Zebra sale\n\nStatus: accepted\n\nSell the zebra herd.\n")


@pytest.mark.parametrize("fate", ["renamed later", "deleted later", "renamed at once"])
def test_a_source_that_was_taken_out_of_the_settings_stays_out(fate):
    write("adr/0001-a.md", "# Another\n\nStatus: accepted\n")
    two_adrs("hr")
    configure(sources=["adr", "hr"], history=True)
    commit_on("2026-01-10")
    configure(sources=["adr"], history=True)
    if fate.endswith("later"):
        commit_on("2026-02-10")
    git(*(("rm", "-r", "hr") if fate.startswith("deleted") else ("mv", "hr", "private")))
    commit_on("2026-03-10")
    assert files_holding("zebra", build()) == []
    assert "its Records are missing" in run("query", "--at", "2026-01-10").stderr


@pytest.mark.parametrize("holding", [{"withhold": ["0002-b.md"]}, {"sources": [{"path": "adr", "exclude": "*-b.md"}]}])
@pytest.mark.parametrize("reader", ["renamed", "moved", "another portal"])
def test_what_any_settings_held_back_stays_so_once_it_is_deleted(holding, reader, monkeypatch):
    file = two_adrs("team/adr")
    configure("team", **{"sources": ["adr"], "history": True} | holding)
    commit_on("2026-01-10")
    file.unlink()
    configure("team", sources=["adr"], history=True)
    commit_on("2026-02-10")
    if reader == "renamed":
        git("mv", "team/mkdocs.yml", "team/bankbook.yml")
    else:
        configure(sources=["team/adr"], history=True)
    if reader == "moved":
        Path("team/mkdocs.yml").unlink()
    commit_on("2026-03-10")
    monkeypatch.chdir("team" if reader == "renamed" else ".")
    assert files_holding("zebra", build()) == []


def test_forgetting_reaches_a_file_that_was_renamed_and_rewritten_at_once():
    old = two_adrs()
    commit_on("2026-01-10")
    old.unlink()
    write("adr/0002-new.md", "Quite new\n===\n\n* Status: proposed")
    configure(sources=["adr"], history=True, forget_before={"0002-new.md": "2026-02-10"})
    commit_on("2026-02-10")
    assert files_holding("zebra", build()) == []


def test_a_cell_that_is_now_under_a_private_heading():
    registers.organisation(settings={"history": True})
    registers.save(registers.table({"Reason": "The zebra team is leaving.", "Title": "Thirty days"}))
    commit_on("2026-04-01")
    registers.save(registers.table({"Reason": None, "Internal notes": "The zebra team is leaving."}))
    commit_on("2026-05-01")
    shown = everything_about("2026-04-01", "EX-1")
    assert files_holding("zebra", shown) == [] != files_holding("thirty", shown)


def test_a_forgotten_scope_is_not_quoted(bank):
    rewritten(bank, "Words.", "Words.", applies_to="[service:zebra]")
    configure(history=True, forget_before={RULE: "2026-02-10"})
    assert [name for name in files_holding("zebra", build()) if "/past/" not in name] == []


def test_a_removed_record_to_forget_in_a_shallow_clone(bank, monkeypatch):
    bank.add("gone").rename(gone := bank.raw("x.md", ""))
    commit_on("2026-01-01")
    gone.unlink()
    configure(history=True, forget_before={id_of("gone"): "2026-03-01"})
    rewritten(bank, "One.", "Two.")
    origin = Path.cwd()
    for depth in (1, 2):
        git("clone", f"--depth={depth}", origin.as_uri(), str(clone := origin.with_name(f"clone{depth}")))
        monkeypatch.chdir(clone)
        said = run("build", code=depth - 1).stderr
    assert "is shallow" in said and "remove it" not in said
