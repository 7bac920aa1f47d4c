"""A Record's `paths`, as they are written and what they match."""

import json

import pytest

from bankbook.corpus.load import load
from bankbook.settings.project import find_project
from bankbook.text.globs import Globs, parse_glob
from support.banks import configure, id_of, write
from support.running import build, files_holding, run, run_json

FILES = ["a.py", ".ci.py", "src/a.py", "src/x/B.PY", "src/x/b.ts", "src/[id]/page.tsx", "infra/main.tf", "a b/c.md"]
FILES += ["docs/v1.2/a.md"]
ADRKIT = """---
title: Use Postgres
status: accepted
affects:
  - type: path
    pattern: "src/**/db/**"
  - {type: package, pattern: pg}
  - negate: true
    pattern: "**/*.md"
    type: path
  - {type: path, pattern: "api/*", repo: billing, note: "type: entity"}
---
"""


@pytest.mark.parametrize(
    ("globs", "matched"),
    [
        (["*.py"], [".ci.py", "a.py"]),
        (["**/*.py"], [".ci.py", "a.py", "src/a.py"]),
        (["src/*"], ["src/a.py"]),
        (["src/**/*.{ts,tsx}"], ["src/[id]/page.tsx", "src/x/b.ts"]),
        ([r"src/\[id\]/*"], ["src/[id]/page.tsx"]),
        (["src/**", "!src/x/**", "!**/*.tsx"], ["src/a.py"]),
        (["!src/**"], []),
        (["src/[id]/page.tsx"], ["src/[id]/page.tsx"]),
        (["docs/v1.2"], ["docs/v1.2/a.md"]),
        (["a b/*"], ["a b/c.md"]),
        *(([glob], ["infra/main.tf"]) for glob in ("infra", "infra/", "./infra/**", "/infra/**/", r"infra\*.tf")),
        *(([f"{repo}:infra"], ["infra/main.tf"]) for repo in ("acme/orders", "Orders")),
        *(([f"{repo}:infra"], []) for repo in ("acme/billing", "ders")),
    ],
)
def test_what_globs_match(globs, matched):
    assert list(Globs.of(globs, "acme/orders").matching(FILES)) == matched


def test_a_folder_matches_the_globs_within_it():
    globs = Globs.of(["src/api/**/*.py", "!src/api/old/**"], None)
    assert list(globs.matching(["src", "src/api", "src/apis", "docs"])) == ["src", "src/api"]
    folders = Globs.of(["services/*/infra/**"], None).matching(["services/a/", "services/a.md", "services/a/infra"])
    assert list(folders) == ["services/a/", "services/a/infra"]


@pytest.mark.parametrize(
    ("glob", "words"),
    [
        ("../other/**", "out of the repo"),
        (r"C:\code\**", "out of the repo"),
        ("{1..999999999}", "choices"),
        ("*a" * 9, "stars"),
        ("src/@(a|b)/**", "braces"),
    ],
)
def test_a_glob_that_cannot_be_used_matches_nothing_and_says_why(glob, words):
    assert parse_glob(glob).patterns == ()
    assert words in parse_glob(glob).flaw


@pytest.mark.parametrize(
    "written",
    [
        '["**/*.py", "web/*.{ts,tsx}"]',
        "[**/*.py, web/*.{ts,tsx}]",
        '"**/*.py, web/*.{ts,tsx}"',
        '\n  - "**/*.py"\n  - web/*.{ts,tsx}',
    ],
)
def test_a_banks_paths_however_they_are_typed_and_after_fmt(bank, written):
    bank.add("a", paths=written)
    assert bank.record("a").paths == ("**/*.py", "web/*.{ts,tsx}")
    run("fmt")
    assert bank.record("a").paths == ("**/*.py", "web/*.{ts,tsx}")
    assert bank.findings() == []


def test_an_unquoted_star_is_explained(bank):
    bank.add("a", paths="\n  - **/*.py")
    assert "starts with * in quotes" in run("validate", code=1).output


def test_adrkits_path_entries_reach_the_index_the_page_and_a_promoted_copy(bank):
    bank.add("idea", status="proposed")
    write("adr/0001-postgres.md", ADRKIT)
    configure(sources=[".", "adr"])
    globs = ["src/**/db/**", "!**/*.md", "billing:api/*"]
    site = build()
    (header,) = run_json("query", "--site", site)
    assert header["paths"] == globs
    page = (site / header["url"] / "index.html").read_text(encoding="utf-8")
    assert "<code>src/**/db/**</code>" in page and "pattern: src/**/db/**" in page
    run("promote", header["id"])
    assert [list(one.paths) for one in load(find_project()).catalog.records] == [[], globs, globs]


def test_affects_in_toml():
    write("adr/0001-a.md", '+++\naffects = [{type = "api", pattern = "x"}, {pattern = "a/*", type = "path"}]\n+++\n# A')
    configure(sources=["adr"])
    assert run_json("query", "--all")[0]["paths"] == ["a/*"]


def test_affects_in_a_bank_is_refused_with_the_line_to_write(bank):
    bank.add("a", affects='\n  - {type: path, pattern: "**/*.sql"}')
    assert 'write `paths: ["**/*.sql"]`' in run("validate", code=1).output


def test_a_flawed_glob_is_for_doctor_and_passes_strict(bank):
    bank.add("a", paths='["a/**,b/**", ../x]')
    run("validate", "--strict")
    found = json.loads(run("doctor", "--format", "json").stdout)
    assert len([one for one in found if one["rule"] == "path-glob"]) == 2


def test_paths_give_away_nothing_that_is_held_back(bank):
    bank.add("merger", paths="[deals/zebra/**]")
    bank.add("open", paths="[_memory/decisions/merger.md]")
    bank.add("partly", paths='["<private>okapi</private>/**"]')
    bank.add("homely", paths='["src/home/feed/**", "app/Users/admin/**"]')
    assert (bank.record("partly").paths, len(bank.record("homely").paths)) == ((), 2)
    configure(withhold=[id_of("merger")])
    site = build()
    assert [name for word in ("zebra", "okapi", "merger.md") for name in files_holding(word, site)] == []


def test_a_tables_row_called_affects_is_still_read_as_words():
    write("adr/0001-a.md", "# A\n\n| | |\n|---|---|\n| Status | Accepted |\n| Affects | The **payments** team |\n")
    configure(sources=["adr"])
    (header,) = run_json("query")
    assert (header["paths"], header["extra"]["Affects"]) == ([], ["The payments team"])
