"""Standing, scope and relief in `check`."""

import shutil
from pathlib import Path

import pytest

from support.banks import configure, write
from support.checks import RULE, WAIVER, finding, report, results, rows
from support.running import build, commit, files_holding, git, run
from support.web import like_pages, serving


@pytest.mark.parametrize(
    "keys",
    [
        {"status": "proposed"},
        {"status": "deprecated"},
        {"effective_to": "2026-12-24"},
        {"applies_to": "[service:billing]"},
    ],
)
def test_only_records_in_force_for_this_repo_count(repo, keys):
    repo.rule("file:SECURITY.md", "ruff:S324", **keys)
    assert results(code=0) == []


def test_an_upcoming_rule_is_shown_with_its_first_day_and_fails_nothing(repo):
    repo.rule("file:SECURITY.md", "ruff:S324", effective_from="2027-02-01")
    assert results(code=0) == [("upcoming", None)] * 2
    assert "Upcoming, from 2027-02-01: rule (file:SECURITY.md)" in run("check").stdout
    assert results("--as-of", "2027-02-01", code=1) == [("breach", None), ("not_checked", None)]


def test_an_exception_relieves_until_its_last_day(repo):
    repo.rule("file:SECURITY.md")
    repo.waiver(checks="[file:SECURITY.md]")
    assert [(one["record"], one["result"], one["exception"]) for one in rows(code=0)] == [(RULE, "relieved", WAIVER)]
    assert "has 6 days left; its last is 2026-12-31" in run("check").stdout
    run("check", "--as-of", "2026-12-31")
    assert f"Exception {WAIVER} expired after 2026-12-31" in run("check", "--as-of", "2027-01-01", code=1).stdout


FINDINGS = [("old/a.py", "S324"), ("old/b.py", "S303"), ("new/c.py", "S324")]


@pytest.mark.parametrize(
    ("keys", "relieved"),
    [
        ({}, "abc"),
        ({"paths": "[old/**]"}, "ab"),
        ({"paths": '["!old/**"]'}, "c"),
        ({"checks": "[Ruff:S324]"}, "ac"),
        ({"checks": '["ruff:*"]', "paths": "[new]"}, "c"),
        ({"checks": "[ruff:S324]", "paths": "[old/**]"}, "a"),
        ({"clauses": '["1"]', "checks": "[ruff:S303]"}, "b"),
        ({"clauses": '["1"]'}, ""),
        ({"clauses": '["9"]', "checks": "[ruff:S303]"}, ""),
        ({"checks": "[bandit:S324]"}, ""),
        ({"checks": "[hashes]"}, ""),
        ({"checks": "['ruff:<private>S324</private>']"}, ""),
        ({"paths": "['<private>old/**</private>']"}, ""),
        ({"path": "old/**"}, ""),
        ({"paths": "[../old]"}, ""),
        ({"paths": '["**", "!../old"]'}, ""),
        ({"paths": "[acme/billing:old/**]"}, ""),
        ({"applies_to": "[service:billing]"}, ""),
        ({"status": "proposed"}, ""),
        ({"effective_from": "2026-12-26"}, ""),
    ],
)
def test_which_findings_an_exception_covers(repo, keys, relieved):
    repo.rule("ruff:S3*")
    repo.waiver(**keys)
    found = results(*report(*(finding(*one) for one in FINDINGS)), code=int(relieved != "abc"))
    assert "".join(sorted(Path(file).stem for result, file in found if result == "relieved")) == relieved
    assert len(found) == 3


def test_an_exception_to_one_rule_leaves_another_with_the_same_check(repo):
    repo.rule("no-file:**/*.pem")
    repo.rule("no-file:**/*.pem", name="other")
    repo.waiver(checks='["no-file:tests/*.pem"]')
    write("tests/a.pem", "")
    write("b.pem", "")
    found = [(one["file"], one["result"]) for one in rows(code=1) if one["record"] == RULE]
    assert found == [("b.pem", "breach"), ("tests/a.pem", "relieved")]
    assert results(code=1).count(("breach", "tests/a.pem")) == 1


@pytest.mark.parametrize(("heading", "relieved"), [("Paths", ["old/a.pem"]), ("Location", [])])
def test_a_register_s_row_is_never_wider_than_its_paths(repo, heading, relieved):
    repo.rule("no-file:*.pem")
    write("exceptions.csv", f"Ref,Policy,Applies to,Status,Expiry date,{heading}\n")
    with Path("exceptions.csv").open("a") as stream:
        stream.write(f"EX-1,{RULE},acme/orders,Approved,2027-03-01,old/**\n")
    configure(sources=[".", "exceptions.csv"])
    write("old/a.pem", "")
    write("new/b.pem", "")
    assert [file for result, file in results(code=1) if result == "relieved"] == relieved


def test_the_exception_that_lasts_longest_is_named(repo):
    repo.rule("file:SECURITY.md")
    repo.waiver("short", effective_to="2026-12-26")
    repo.waiver(paths="[SECURITY.md]")
    assert [one["exception"] for one in rows(code=0)] == [WAIVER]


def test_a_withheld_record_s_checks_are_not_published_and_are_said_to_be_left_out(repo):
    repo.rule("no-text:falcon")
    repo.waiver(checks="[no-text:falcon]")
    write("a.txt", "falcon")
    commit()
    configure(sources=["."], withhold=[RULE], history=True)
    site = build(out="../site")
    assert files_holding("falcon", site) == []
    assert "Left out: the Checks of 1 Record" in run("check", "--site", site).stdout


@pytest.mark.parametrize(("keys", "code"), [({}, 0), ({"paths": "[old/**]"}, 1), ({"checks": "[ruff:S1]"}, 1)])
def test_withholding_an_exception_never_widens_it(repo, keys, code):
    repo.rule("no-file:a.pem")
    repo.waiver(**keys)
    write("a.pem", "")
    configure(sources=["."], withhold=[WAIVER])
    assert ("excuses no finding" in run("check", code=code).stdout) == bool(code)


def test_it_never_passes_on_an_old_copy_of_the_site(repo):
    repo.rule("no-file:a.pem")
    answers = [like_pages(build(out="../site"))]
    with serving(lambda request: answers[-1](request)) as server:
        assert results("--site", server.url, code=0) == [("passed", None)]
        answers.append(lambda request: (503, b""))
        outcome = run("check", "--site", server.url, "--allow-unchecked", code=1)
    assert "could not load the current rules" in outcome.stderr
    assert not outcome.stdout


def test_it_never_passes_for_a_repo_that_it_can_not_identify(repo):
    repo.rule("no-file:a.pem")
    run("check", "--repo", "acme/unlisted")
    repo.rule("no-file:b.pem", name="scoped", applies_to="[domain:commerce]")
    assert "can't pass" in run("check", "--repo", "acme/unlisted", "--allow-unchecked", code=1).stdout
    git("remote", "remove", "origin")
    assert "give --repo" in run("check", code=1).stderr
    run("check", "--repo", "ACME/Orders")
    shutil.move(".git", "../put-away")
    assert "not in a git checkout" in run("check", "--repo", "acme/orders", code=2).stderr


def test_changed_fails_only_for_what_the_branch_touches(repo):
    repo.rule("no-text:md5", "no-file:*.pem", "ruff:S324", "file:SECURITY.md")
    for name in ("old.py", "old.pem", "edited.py"):
        write(name, "md5")
    commit()
    git("switch", "-c", "work")
    write("notes.txt", "fine")
    commit()
    arguments = ("--changed", "main", *report(finding("old.py"), finding("edited.py")))
    assert results(*arguments, code=0) == [("passed", None)] * 3
    assert "and not 2 findings elsewhere" in run("check", *arguments).stdout
    write("edited.py", "md5\n")
    write("new.pem", "")
    assert results(*arguments, code=1) == [("breach", "edited.py"), ("breach", "new.pem"), ("breach", "edited.py")]


def test_changed_needs_a_report_only_for_the_files_that_a_rule_governs(repo):
    repo.rule("ruff:S324", paths='["*.py"]')
    write("a.py", "")
    commit()
    write("notes.txt", "")
    assert results("--changed", "HEAD", code=0) == []
    write("a.py", "x")
    assert results("--changed", "HEAD", code=1) == [("not_checked", None)]


def test_changed_fails_for_a_missing_file_if_the_branch_removes_it_or_brings_the_need(repo):
    repo.rule("file:uv.lock", paths='["*.py"]')
    commit()
    write("a.py", "")
    assert results("--changed", "HEAD", code=1) == [("breach", None)]
    commit()
    write("a.py", "x")
    assert results("--changed", "HEAD", code=0) == []
    write("uv.lock", "")
    commit()
    Path("uv.lock").unlink()
    assert results("--changed", "HEAD", code=1) == [("breach", None)]


def test_before_the_first_commit_everything_is_changed(repo):
    repo.rule("no-file:a.pem")
    write("a.pem", "")
    assert results("--changed", "HEAD", code=1) == [("breach", "a.pem")]
    assert "is not a commit" in run("check", "--changed", "nowhere", code=1).stderr
