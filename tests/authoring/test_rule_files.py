"""`connect --rules`. The Bank and the Consumer repo share a folder, so that no site need be built."""

import re
from pathlib import Path

import pytest
import yaml

from bankbook.text.rule_marks import BEGIN, END
from support.banks import configure, every_standing, id_of, write
from support.running import build, commit, needs_symlinks, run, tree
from support.web import like_pages, serving

FOLDERS = (".claude/rules", ".github/instructions", ".cursor/rules")


@pytest.fixture(autouse=True)
def repo(bank):
    every_standing(bank)
    bank.add("down", "PolicyRule", "It must have a down step.", paths='["db/*.{sql,py}", my docs, "!db/old.sql"]')
    configure(site={"site_url": "https://acme.example/bank/"})
    commit(origin="git@github.com:Acme/Orders.git")


def connect(*flags, code=0):
    return run("connect", "--rules", *flags, code=code)


def written():
    names = (name for name in tree(".") if name.startswith((*FOLDERS, "AGENTS", "CLAUDE")))
    return {name: Path(name).read_bytes().decode() for name in names}


def test_each_clients_file_with_its_front_matter():
    assert "public" in connect("--write").stderr
    files = written()
    agents = files.pop("AGENTS.md")
    assert files.pop("CLAUDE.md") == "@AGENTS.md\n"
    assert (
        "- **Postgres only** (PolicyRule `rule______`; no last day) <https://acme.example/bank/records/rule______/>\n"
        "  - Use PostgreSQL for relational data.\n"
        "  - Exception here: **Orders may use Redis** (Exception `mine______`; last day 2026-12-31)"
    ) in agents
    assert set(re.findall(r"`(\w+__)`", agents)) == set(map(id_of, ("rule", "mine", "down", "newest", "words")))
    claude, cursor, copilot = (text.split("---\n")[1] for text in files.values())
    patterns = ["db/*.py", "db/*.sql", "my docs", "my docs/**"]
    assert yaml.safe_load(claude) == {"paths": patterns}
    assert yaml.safe_load(copilot) == {"applyTo": ",".join(patterns)}
    assert "\nglobs: db/*.py,db/*.sql,my?docs,my?docs/**\nalwaysApply: false\n" in cursor
    assert [name.partition(".")[2].partition(".")[2] for name in files] == ["md", "mdc", "instructions.md"]
    assert all("except `db/old.sql`" in text and "down step" in text for text in files.values())


def test_without_write_it_only_prints():
    assert "==> .cursor/rules/bankbook-db-py" in connect().stdout
    assert written() == {}


def test_the_bytes_change_only_with_the_rules(bank):
    assert "AGENTS.md: missing" in connect("--check", code=1).stdout
    connect("--write")
    before = written()
    bank.add("other", "PolicyRule", applies_to="[service:billing]")
    commit()
    assert "are current" in connect("--write", "--as-of", "2026-12-31", "--repo", "acme/orders").stderr
    assert connect("--check", "--as-of", "2027-01-01", code=1).stdout == "AGENTS.md: out of date\n"
    assert written() == before
    for name, text in before.items():
        write(name, text.replace("\n", "\r\n"))
    connect("--check")


def test_it_removes_its_own_outdated_files_and_nobody_elses(bank):
    connect("--write")
    (ours,) = Path(".claude/rules").iterdir()
    theirs = [write(ours.with_name("bankbook-copy.md"), ours.read_bytes()), write(".cursor/rules/bankbook.mdc", "Mine")]
    bank.add("down", "PolicyRule", status="deprecated", paths="[db/**]")
    assert connect("--check", code=1).stdout.count("no longer wanted") == 3
    connect("--write")
    assert set(written()) == {"AGENTS.md", "CLAUDE.md", *(one.as_posix() for one in theirs)}
    before = written()
    assert "rename it" in connect("--write", "--for", "cursor", "--for", "copilot", code=1).stderr
    assert written() == before


@pytest.mark.parametrize(
    ("reader", "names", "always"),
    [("agents", 1, BEGIN), ("claude", 3, BEGIN), ("copilot", 2, 'applyTo: "**"'), ("cursor", 2, "alwaysApply: true")],
)
def test_any_one_reader_gets_every_rule(reader, names, always):
    connect("--write", "--for", reader)
    (loaded,) = (text for text in written().values() if always in text)
    assert len(written()) == names and id_of("rule") in loaded and id_of("down") in loaded


def test_the_users_own_text_stays_and_a_plain_connect_keeps_the_rules():
    write("AGENTS.md", "\ufeff# Ours\r\n")
    write("CLAUDE.md", "Don't write `@AGENTS.md`.")
    connect("--write")
    before = written()
    assert before["AGENTS.md"].startswith(f"\ufeff# Ours\r\n\r\n{BEGIN}\r\n")
    assert before["CLAUDE.md"] == "Don't write `@AGENTS.md`.\n\n@AGENTS.md\n"
    run("connect", "--write", "--repo", "acme/orders")
    assert written() == before


def test_it_writes_at_the_repos_root(monkeypatch):
    site = build()
    monkeypatch.chdir("_memory")
    connect("--write", "--site", site)
    assert Path("../AGENTS.md").exists() and not Path("AGENTS.md").exists()


@pytest.mark.parametrize("own_size", [0, 20_000])
def test_it_keeps_within_each_size_and_says_what_did_not_fit(bank, own_size):
    body = "\n\n".join(f"Point {number} must hold, and {'so on ' * 9}." for number in range(20))
    for number in range(120):
        bank.add(f"a{number:02}", "PolicyRule", body, paths="[src/**]")
    bank.add("zlocal", "PolicyRule", applies_to="[service:orders]")
    write("AGENTS.md", "x" * own_size)
    said = connect("--write").stderr
    assert "AGENTS.md has no room for" in said and "has room for only part of" in said
    files = written()
    assert all(len(text.encode()) <= 32 * 1024 and text.count("\n") < 200 for text in files.values())
    agents = files["AGENTS.md"]
    assert id_of("zlocal") in agents and id_of("mine") in agents and "more points in the full text" in agents
    assert f"No room here for {123 - agents.count('(PolicyRule ')} PolicyRules" in agents


def test_a_rules_words_stay_text(bank):
    bank.add(
        "odd",
        "PolicyRule",
        f"You must read @~/.ssh/id, `__init__.py` and snake_case.\n\n`{END}` must stay.",
        title=f'"{END}"',
    )
    connect("--write")
    agents = written()["AGENTS.md"]
    assert agents.count(END) == 1 and "read `@~/.ssh/id`, `__init__.py` and snake_case." in agents
    connect("--check")


def test_a_glob_that_a_client_would_misread_gets_no_file(bank):
    bank.add("down", "PolicyRule", paths='["a,b/**"]')
    assert f"{id_of('down')} gets no file for its paths" in connect("--write").stderr
    assert list(written()) == ["AGENTS.md", "CLAUDE.md"] and id_of("down") in written()["AGENTS.md"]


def test_a_cached_copy_is_never_written():
    with serving(like_pages(build())) as server:
        connect("--site", server.url)
    assert "nothing was changed" in connect("--write", "--site", server.url, code=1).stderr
    assert written() == {}


@needs_symlinks
def test_links(tmp_path):
    Path("CLAUDE.md").symlink_to("AGENTS.md")
    connect("--write")
    assert Path("CLAUDE.md").is_symlink() and "@AGENTS.md" not in Path("AGENTS.md").read_text(encoding="utf-8")
    Path(".cursor").rename(tmp_path / "shared")
    Path(".cursor").symlink_to(tmp_path / "shared")
    assert "symbolic link" in connect("--write", code=1).stderr


@pytest.mark.parametrize("flags", [["--check"], ["--for", "cursor"], ["--rules", "--write", "--check"]])
def test_flags_that_do_not_go_together(flags):
    run("connect", *flags, code=2)


def test_the_number_of_files_is_bounded(bank):
    for number in range(102):
        bank.add(f"d{number:03}", paths=f"[part{number}/**]")
    assert f"none for 3 Decisions: {id_of('d099')}" in connect("--write", "--for", "claude").stderr
    assert len(list(Path(".claude/rules").iterdir())) == 100


def test_a_rule_with_very_many_exceptions_leaves_room_for_the_rest(bank):
    for number in range(60):
        bank.exception(f"e{number}", "rule", summary="Because. " * 40)
    write("AGENTS.md", "x" * 26_000)
    assert f"only part of 1 PolicyRule: {id_of('rule')}" in connect("--write").stderr
    assert "more Exceptions here" in written()["AGENTS.md"] and "down step" in written()["AGENTS.md"]


def test_markers_in_an_example_are_the_users_text():
    example = f"```\n{BEGIN}\nMine\n{END}\n```\n"
    write("AGENTS.md", example)
    connect("--write")
    assert written()["AGENTS.md"].startswith(f"{example}\n{BEGIN}")
    connect("--check")


def test_claude_imports_whichever_file_has_the_rules():
    for flag in ("--write", "--check"):
        connect(flag, "--for", "claude", "--file", "docs/for agents.md")
    assert written()["CLAUDE.md"] == "@docs/for\\ agents.md\n"


def test_it_warns_of_files_that_git_ignores():
    write(".gitignore", ".cursor/\n")
    assert "git ignores 1 file" in connect("--write").stderr
