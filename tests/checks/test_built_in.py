"""The three Checks that need no scanner, and the files that they see."""

from pathlib import Path

import pytest

from bankbook.model import limits
from support.banks import write
from support.checks import RULE, results, rows
from support.running import build, commit, git, needs_symlinks, run


def test_each_kind_passes_and_fails(repo):
    repo.rule("file:SECURITY.md", "no-file:**/*.pem", "no-text:verify=False")
    write("SECURITY.md", "Write to us.\n")
    assert results(code=0) == [("passed", None)] * 3
    Path("SECURITY.md").unlink()
    write("keys/a.pem", "")
    write("a.py", "x = 1\nget(url, verify=False, token='hunter2')\n")
    found = rows(code=1)
    assert [(one["file"], one["line"]) for one in found] == [(None, None), ("keys/a.pem", None), ("a.py", 2)]
    assert found[2] == {
        "record": RULE,
        "check": "no-text:verify=False",
        "result": "breach",
        "file": "a.py",
        "line": 2,
        "message": "this line matches the pattern",
        "exception": None,
    }


def test_they_see_what_git_tracks_or_would_add_from_any_folder(repo, monkeypatch):
    repo.rule("no-file:**/*.pem")
    for name in ("tracked", "deleted", "ignored", "forced"):
        write(f"keys/{name}.pem", "")
    write(".gitignore", "ignored.pem\nforced.pem\n")
    git("add", "-f", "keys/forced.pem")
    commit()
    Path("keys/deleted.pem").unlink()
    write("keys/new é.pem", "")
    monkeypatch.chdir("keys")
    assert [file for _, file in results(code=1)] == ["keys/forced.pem", "keys/new é.pem", "keys/tracked.pem"]


def test_paths_limit_the_checks_and_without_such_a_file_they_do_not_apply(repo):
    repo.rule("no-text:print", "file:pyproject.toml", "ruff:S324", paths='["**/*.py", "!tests/**"]')
    write("a.js", "print")
    write("tests/a.py", "print")
    assert results(code=0) == []
    assert "Not run, having no file to judge: 3 Checks." in run("check").stdout
    write("src/a.py", "print")
    assert results(code=1) == [("breach", "src/a.py"), ("breach", None), ("not_checked", None)]
    write("pyproject.toml", "")
    assert results(code=1)[-1] == ("passed", None)


@pytest.mark.parametrize(
    ("paths", "found"),
    [
        ('["!old/**"]', [("breach", "new/a.txt")]),
        ('["acme/orders:old/**"]', [("breach", "old/a.txt")]),
        ('["acme/billing:old/**"]', []),
        ('["../old/**"]', [("not_checked", None)]),
    ],
)
def test_unusual_paths(repo, paths, found):
    repo.rule("no-file:*/a.txt", paths=paths)
    write("old/a.txt", "")
    write("new/a.txt", "")
    assert results(code=int(bool(found))) == found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_text_is_found_however_it_was_saved(repo, encoding, line_end):
    repo.rule("no-text:^clé.*=1$", paths="[a.txt]")
    lines = ["clé déjà utilisée =1", "Voilà une phrase très ordinaire, écrite à Noël =1", "clé", "=1", "clé=1"]
    write("a.txt", line_end.join(lines).encode(encoding))
    assert [one["line"] for one in rows(code=1)] == [1, 5]


def test_in_an_older_encoding_only_ascii_can_be_looked_for(repo):
    repo.rule("no-text:^cl.=1$", "no-text:clé", paths="[a.txt]")
    write("a.txt", "clé=1".encode("cp1252"))
    assert results(code=1) == [("breach", "a.txt"), ("not_checked", "a.txt")]


def test_a_pattern_stays_within_a_line_and_counts_it_once(repo):
    repo.rule(r"no-text:a\s*b", "no-text:^$", paths='["*.txt"]')
    write("a.txt", "a\nb\n\nab ab\n")
    write("empty.txt", "")
    write("full.txt", "x\n")
    assert [(one["file"], one["line"]) for one in rows(code=1)] == [("a.txt", 4), ("a.txt", 3)]


def test_patterns_that_would_make_a_backtracking_engine_hang(repo):
    repo.rule("no-text:^(a+)+$", "no-file:*a*a*a*a*a*a*a*b")
    write("a" * 200, "a" * 5000 + "!")
    assert results(code=0) == [("passed", None)] * 2


@needs_symlinks
def test_binary_files_and_links_are_not_searched(repo):
    repo.rule("no-text:md5")
    write("a.png", b"\x89PNG\0md5")
    Path("link").symlink_to(write("../outside", "md5").resolve())
    assert results(code=0) == [("passed", None)]


def test_a_file_that_can_not_be_searched_is_not_checked(repo, monkeypatch):
    repo.rule("no-text:md5", paths='["*.txt"]')
    monkeypatch.setattr(limits, "SEARCHED_FILE_BYTES", 10)
    write("large.txt", "x" * 11)
    write("sparse.txt", "md5")
    commit()
    git("update-index", "--skip-worktree", "sparse.txt")
    Path("sparse.txt").unlink()
    assert results(code=1) == [("not_checked", "large.txt"), ("not_checked", "sparse.txt")]


@pytest.mark.parametrize(("glob", "files"), [("*.pem", ["a.pem", "keys/b.pem"]), ("/*.pem", ["a.pem"])])
def test_a_forbidden_name_is_so_in_any_folder(repo, glob, files):
    repo.rule(f"no-file:{glob}")
    write("a.pem", "")
    write("keys/b.pem", "")
    assert [file for _, file in results(code=1)] == files


def test_the_rules_that_connect_writes_are_no_breach_but_what_follows_them_is(repo):
    repo.rule("no-text:Hash well", summary="Hash well.")
    run("connect", "--rules", "--write")
    assert "Hash well" in Path("AGENTS.md").read_text(encoding="utf-8")
    assert results(code=0) == [("passed", None)]
    write("AGENTS.md", Path("AGENTS.md").read_bytes() + b"Hash well\n")
    assert results(code=1) == [("breach", "AGENTS.md")]


def test_a_file_that_only_shares_its_path_with_a_record_elsewhere_is_searched(repo):
    write(
        "../adr/0001-hash.md", "---\nstatus: accepted\nchecks: [no-text:md5]\n---\n# Hashing\n\nStaff must hash well.\n"
    )
    site = build("../adr", out="../site")
    write("0001-hash.md", "md5")
    assert results("--site", site, code=1) == [("breach", "0001-hash.md")]


def test_a_bad_check_never_passes(repo):
    repo.rule("peer review")
    assert results(code=1) == [("not_checked", None)]
