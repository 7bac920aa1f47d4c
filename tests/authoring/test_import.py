import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest

from support import stores
from support.banks import write
from support.running import COMMAND, run, run_json

OUT = Path("exports/ana.jsonl")


def titles():
    return [json.loads(line)["title"] for line in OUT.read_text().splitlines()[1:]]


def test_a_second_import_adds_only_the_new_line():
    rows = [stores.observation(number) for number in (5, 1, 9)]
    run("import", stores.claude_mem("one.db", rows), "--out", OUT)
    before = OUT.read_text().splitlines()
    result = run("import", stores.claude_mem("two.db", [*rows, stores.observation(7)]), "--out", OUT)
    assert [line for line in OUT.read_text().splitlines() if "Note 7" not in line] == before
    assert "1 new, 0 gone" in result.stdout
    assert "before you push" in result.stderr


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (["--project", "depot"], ["Note 2"]),
        (["--kind", "decision"], ["Store money as cents"]),
        (["--since", "2026-03-03"], ["Note 2"]),
        (["--until", "2026-03-02", "--min-importance", "0.5"], ["Store money as cents"]),
    ],
)
def test_filters_are_remembered(flags, kept):
    store = stores.claude_mem()
    projects = [] if "--project" in flags else ["--all-projects"]
    run("import", store, "--out", OUT, *flags, *projects)
    run("import", store, "--out", OUT, *projects)
    assert titles() == kept
    run("import", store, "--out", OUT, "--forget-filters", "--all-projects")
    assert len(titles()) == 3


def test_without_a_terminal_the_projects_must_be_named():
    store = stores.claude_mem()
    said = run("import", store, "--out", OUT, code=2).stderr
    assert "depot, shop" in said and "--all-projects" in said
    assert "not both" in run("import", store, "--out", OUT, "--project", "shop", "--all-projects", code=2).stderr
    assert "Did you mean shop" in run("import", store, "--out", OUT, "--project", "shpo", code=1).stderr
    assert not OUT.exists()


def test_on_a_terminal_it_asks_which_projects():
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, b"nonsense\n1\n")
    subprocess.run(
        [*COMMAND, "import", stores.claude_mem(), "--out", OUT], stdin=terminal, stderr=terminal, check=True, timeout=60
    )
    assert b"Which may be published?" in os.read(keyboard, 10_000)
    assert titles() == ["Note 2"]
    os.close(keyboard)
    os.close(terminal)


def test_excluded_ids_stay_out_of_the_import_and_of_the_build(bank):
    store = stores.claude_mem()
    run("import", store, "--out", OUT, "--all-projects")
    (memory,) = run_json("query", "--type", "Memory", "kind=bugfix")
    write("exports/ana.exclude", f"# too candid\r\n{memory['id']}  # why\r\n")
    assert run_json("query", "--type", "Memory", "kind=bugfix") == []
    assert "withheld 1: listed in the .exclude file" in run("import", store, "--out", OUT, "--all-projects").stdout
    assert "Note 2" not in titles()


def test_it_replaces_only_its_own_snapshot():
    write(OUT, "precious")
    run("import", stores.mem0(), "--out", OUT, code=1)
    assert OUT.read_text() == "precious"
    OUT.unlink()
    run("import", stores.mem0(), "--out", OUT)
    assert "from mem0" in run("import", stores.lucid(), "--out", OUT, code=1).stderr


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-30], "ana.jsonl:4: error snapshot"),
        (lambda text: text.replace('"importance": 0.8', '"importance": 8'), "importance"),
        (lambda text: text + text.splitlines()[1], "too; delete one"),
        (lambda text: text.replace('snapshot": 1', 'snapshot": 2'), "upgrade Bankbook"),
        (lambda text: text.partition("\n")[2], "header"),
    ],
)
def test_a_broken_snapshot_is_an_error(bank, damage, words):
    run("import", stores.claude_mem(), "--out", OUT, "--all-projects")
    OUT.write_text(damage(OUT.read_text()))
    assert words in run("validate", code=1).stdout


def test_an_edited_snapshot_is_scrubbed_again(bank):
    run("import", stores.claude_mem(), "--out", OUT, "--all-projects")
    OUT.write_text(OUT.read_text().replace("Story 2.", "Story <private>CANARY</private>"))
    assert "CANARY" not in run("query", "--type", "Memory", "--json").stdout


def test_a_raw_store_among_the_exports_is_refused(bank):
    Path("exports").mkdir()
    stores.claude_mem("exports/raw.db")
    assert "error raw-store" in run("validate", code=1).stdout


def test_another_file_among_the_exports_is_only_a_warning(bank):
    write("exports/report.json", "{}")
    assert "warning walk" in run("validate").stdout


def test_every_line_fits_the_schema():
    validator = jsonschema.Draft202012Validator(json.loads(run("schema", "snapshot").stdout))
    run("import", stores.lucid(), "--out", OUT, "--project", "shop")
    assert all(validator.is_valid(json.loads(line)) for line in OUT.read_text().splitlines())
    assert not validator.is_valid({"id": "m-short", "title": "t", "kind": "k"})


def test_excluding_a_merged_memory_names_the_copy_that_remains(bank):
    for name in ("ana", "bo"):
        run(
            "import",
            stores.claude_mem(f"{name}.db", [stores.observation(1, memory_session_id=name)]),
            "--out",
            f"exports/{name}.jsonl",
        )
    (merged,) = run_json("query", "--type", "Memory", "kind=decision")
    own = json.loads(OUT.read_text().splitlines()[1])["id"]
    (other,) = {merged["id"], *merged["aliases"]} - {own}
    write("exports/ana.exclude", own)
    assert (
        f"bo.jsonl still publishes a copy of an excluded Memory; add {other}"
        in run("import", "ana.db", "--out", OUT).stderr
    )


def test_an_exclude_file_takes_links_and_refuses_a_line_that_hides_nothing(bank):
    store = stores.claude_mem()
    run("import", store, "--out", OUT, "--all-projects")
    first, second, _ = (json.loads(line)["id"] for line in OUT.read_text().splitlines()[1:])
    listed = f"# {second} may stay\nhttps://acme.example/memories/?id={first}#top\n- m-000000000000 # mistyped\n"
    write(OUT.with_suffix(".exclude"), listed)
    result = run("import", store, "--out", OUT, "--all-projects")
    assert (first in OUT.read_text(), second in OUT.read_text()) == (False, True)
    assert "lists m-000000000000, which is not in this store" in result.stderr
    assert "No Source here" not in result.stderr
    write(OUT.with_suffix(".exclude"), f"\n{second[:-1]}")
    assert (
        "ana.exclude: line 2 holds no Memory's id"
        in run("import", store, "--out", OUT, "--all-projects", code=1).stderr
    )
    assert "ana.exclude:1: error" in run("build", code=1).output


def test_advice_leads_to_a_folder_that_is_read(bank):
    store = stores.claude_mem()
    assert "--out exports/claude-mem.jsonl" in run("build", store, code=1).output
    assert (
        "No Source here holds bank/exports/a.jsonl"
        in run("import", store, "--out", "bank/exports/a.jsonl", "--all-projects").stderr
    )


def claude_project(name):
    write(f"{name}/memory/MEMORY.md", "")
    write(f"{name}/memory/note.md", "# A note\n\nWords.")


def projects():
    return {line["id"]: line.get("project") for line in map(json.loads, OUT.read_text().splitlines()[1:])}


def test_each_claude_code_folder_is_a_project_of_its_own_and_keeps_its_ids():
    claude_project("projects/-Users-CANARY-diary")
    run("import", "projects", "--out", OUT, "--all-projects")
    (first,) = projects()
    for path in ("code-orders", "code-client-src-orders", "Documents-GitHub-shop", "code-api", "work-api"):
        claude_project(f"projects/-Users-CANARY-{path}")
    run("import", "projects", "--out", OUT, "--all-projects")
    names = sorted(projects().values())
    assert [name[:4] for name in names[:2]] == ["api-", "api-"] and len(set(names)) == 6
    assert names[2:5] == ["client-src-orders", "orders", "shop"]
    assert projects()[first].startswith("unnamed-")
    assert "CANARY" not in OUT.read_text()


def test_a_claude_code_project_is_named_by_its_path_below_the_home_folder():
    home = re.sub(r"[^A-Za-z0-9]", "-", str(Path("CANARY.lee").resolve()))
    for path in ("diary", "code-orders"):
        claude_project(f"CANARY.lee/.claude/projects/{home}-{path}")
    run("import", "CANARY.lee/.claude/projects", "--out", OUT, "--all-projects")
    assert sorted(projects().values()) == ["diary", "orders"]
