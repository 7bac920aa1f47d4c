import json
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from bankbook.sources.memory.intake import read_store
from support import stores
from support.banks import Bank, write
from support.running import build, files_holding, run, run_json, tree

COUNTS = {
    stores.claude_mem: 3,
    stores.claude_mem_export: 3,
    stores.lucid: 2,
    stores.ltm_cline: 1,
    stores.mcp_memory: 2,
    stores.knowledge_graph: 2,
    stores.basic_memory: 2,
    stores.claude_code: 2,
    stores.working_memory_kit: 2,
    stores.mem0: 1,
}


def by_title(store):
    return {memory.title: memory for memory in read_store(store.resolve(), allow_raw_text=True).memories}


@pytest.mark.parametrize("make", COUNTS, ids=lambda make: make.__name__)
def test_each_system_gives_its_safe_part_and_is_left_as_it_was(make):
    store = make()
    before = tree(".")
    memories = read_store(store.resolve(), allow_raw_text=True).memories
    assert tree(".") == before
    assert len(memories) == COUNTS[make]
    assert "canary" not in repr(memories).lower()
    assert any("cents" in memory.title for memory in memories)
    assert "bankbook import" in run("build", store, code=1).stderr
    assert "could be published" in run("validate", store).stderr


def test_no_private_word_reaches_any_byte_of_the_site():
    Bank("bank").add("a")
    for make in COUNTS:
        run("import", make(), "--out", f"bank/exports/{make.__name__}.jsonl", "--allow-raw-text", "--all-projects")
    site = build("bank")
    assert files_holding("canary", "bank") == files_holding("canary", site) == []
    assert not files_holding("cents", site / "digest")
    assert run_json("query", "--site", site, "--text", "cents") == []
    found = run_json("query", "--site", site, "--type", "Memory", "--text", "money cents")
    merged = max(found[:2], key=lambda one: len(one["source"]))
    assert (merged["standing"], merged["source"].count("exports/") > 5) == ("not_binding", True)
    assert "curiosity" in (site / "memories/index.html").read_text()
    assert "money.py <strong>0.71" in (site / "memories/projects/shop/index.html").read_text()


def test_claude_mem():
    memory = by_title(stores.claude_mem())["Store money as cents"]
    assert (memory.kind, memory.project, memory.time) == ("decision", "shop", "2026-03-02T09:15:00Z")
    assert (memory.tags, memory.files) == (("trade-off",), ("money.py",))
    assert memory.text == "Prices are whole cents.  See ~/code/shop/money.py\n\n- A fact"
    assert by_title(stores.claude_mem_export())["Store money as cents"] == memory


def test_two_peoples_row_ids_dont_collide():
    ana = stores.claude_mem("ana.db", [stores.observation(1)])
    row = stores.observation(1, sdk_session_id="an older name")
    del row["memory_session_id"]
    assert by_title(ana)["Note 1"].id != by_title(stores.claude_mem("bo.db", [row]))["Note 1"].id


def entity(name, said):
    return json.dumps({"type": "entity", "name": name, "entityType": "x", "observations": [said]})


def ids_by_words():
    return {memory["summary"].strip("- "): memory["id"] for memory in run_json("query", "--type", "Memory")}


def test_a_memorys_id_never_passes_to_anothers_note_of_that_name(bank):
    run("import", write("graph.jsonl", entity("Cache", "Zoe says")), "--out", "exports/zoe.jsonl")
    zoes = ids_by_words()["Zoe says"]
    run("import", write("graph.jsonl", entity("Cache", "Ana says")), "--out", "exports/ana.jsonl")
    both = ids_by_words()
    assert both["Zoe says"] == zoes != both["Ana says"]
    Path("exports/zoe.jsonl").unlink()
    Path("exports/ana.jsonl").rename("exports/zoe.jsonl")
    run("import", "graph.jsonl", "--out", "exports/zoe.jsonl")
    assert ids_by_words() == {"Ana says": both["Ana says"]}


def test_an_id_that_two_snapshots_give_to_different_memories_opens_neither(bank):
    for name in ("ana", "zoe"):
        line = json.dumps({"id": "m-AAAAAAAAAAAA", "kind": "note", "title": "Cache", "text": f"{name} says"})
        write(f"exports/{name}.jsonl", f'{{"bankbook_snapshot": 1, "system": "knowledge-graph"}}\n{line}\n')
    assert len({"m-AAAAAAAAAAAA", *ids_by_words().values()}) == 3
    run("show", "m-AAAAAAAAAAAA", code=1)


def test_graph_objects_that_share_a_line():
    store = write("graph.jsonl", f"{entity('A', 'One')}{entity('B', 'Two')}\n{entity('C', 'Three')}")
    assert sorted(by_title(store)) == ["A", "B", "C"]


def test_basic_memorys_tags_that_were_split_from_json():
    tags = "tags:\n- '[\"redis\"'\n- '\"startup\"]'"
    write("vault/a.md", f"---\ntitle: Cache\ntype: note\npermalink: cache\n{tags}\n---\n\n- [fact] Warm it.\n")
    assert by_title(Path("vault"))["Cache"].tags == ("redis", "startup")


def test_lucid():
    found = by_title(stores.lucid())
    used, unused = found["Store money as cents"], found["Retries charged twice"]
    assert (used.links, unused.links, unused.project) == ((unused.id,), (used.id,), "shop")
    assert (used.importance, unused.importance) == (0.77, 0.5)


def test_ltm_cline_gives_only_numbers_unless_asked():
    store = stores.ltm_cline()
    intake = read_store(store)
    assert intake.memories == []
    assert [state.traits for state in intake.facts.persona] == [{"curiosity": 0.6}, {"curiosity": 0.7}]
    assert "--allow-raw-text" in run("import", store, "--out", "a.jsonl").stdout
    (memory,) = by_title(store).values()
    assert (memory.text, memory.importance, memory.tags) == ("user: Use cents", 0.8, ("api",))


def test_links_lead_only_to_memories_that_exist():
    for make, source, target in (
        (stores.mcp_memory, "Store money as cents", "Payments"),
        (stores.knowledge_graph, "Payments", "Store money as cents"),
        (stores.basic_memory, "Store money as cents", "Loose"),
    ):
        found = by_title(make())
        assert (found[source].links, found[target].links) == ((found[target].id,), ())


def test_a_project_is_named_without_its_user():
    assert {memory.project for memory in by_title(stores.claude_code().parent).values()} == {"web-shop"}


def test_rows_only_in_the_log_are_read_while_a_writer_goes_on():
    path = stores.claude_mem(observations=[stores.observation(1)])
    stop = threading.Event()
    with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as writer:
        writer.executescript("pragma journal_mode = wal; pragma synchronous = off; pragma wal_autocheckpoint = 20")

        def add_pair(number):
            rows = f"({number}, 'change', 'One'), ({number + 1}, 'change', 'Two')"
            writer.execute(f"insert into observations (id, type, title) values {rows}")

        def keep_writing():
            for number in range(100, 3000, 2):
                if not stop.wait(0.001):
                    add_pair(number)

        add_pair(10)
        before = tree(".")
        assert len(read_store(path).memories) == 4
        assert tree(".") == before
        (thread := threading.Thread(target=keep_writing)).start()
        try:
            counts = [len(read_store(path).memories) for _ in range(10)]
        finally:
            stop.set()
            thread.join()
    assert all(count % 2 == 0 for count in counts)
    assert counts == sorted(counts)


def test_a_bad_row_is_named_and_the_rest_kept():
    rows = [stores.observation(1), stores.observation(2, facts="[CANARY"), stores.observation(3, created_at="soon")]
    result = run("import", stores.claude_mem(observations=rows), "--out", "a.jsonl")
    assert "observation 2 is left out, since its facts is not valid JSON" in result.stderr
    assert "observation 3 is left out" in result.stderr
    assert "Took 2 Memories" in result.stdout
    assert "CANARY" not in result.output


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: write("cut.db", stores.claude_mem().read_bytes()[:9000]), "corrupt or cut off"),
        (lambda: write("cut.json", stores.claude_mem_export().read_bytes()[:300]), "cut off"),
        (lambda: write("cut.jsonl", stores.knowledge_graph().read_bytes()[:-20]), "cut off in line 3"),
        (lambda: stores.database("other.db", memories=[{"id": 1}]), "not a memory store"),
        (lambda: write("a.bin", b"\0\1\2"), "not a memory store"),
        (lambda: Path("gone.db"), "no such file"),
    ],
)
def test_a_file_that_cant_be_read(make, words):
    store = make()
    said = run("import", store, "--out", "a.jsonl", code=1).stderr
    assert store.name in said
    assert words in said
    assert not Path("a.jsonl").exists()


def test_a_title_is_derived_only_after_scrubbing():
    token = "ghp_" + "a1B2" * 9
    write(
        "m.json",
        json.dumps(
            [{"id": "a", "memory": f"{'word ' * 22}{token} ends"}, {"id": "b", "memory": "<private>all</private>"}]
        ),
    )
    result = run("import", "m.json", "--out", "a.jsonl")
    assert "ghp_" not in Path("a.jsonl").read_text()
    assert "held a GitHub token" in result.stderr
    assert "withheld 1: empty, or private in whole" in result.stdout


def test_a_span_across_a_lists_items_goes_whole_and_an_unclosed_one_ends_with_its_field():
    rows = [
        stores.observation(1, facts='["<private>a", "CANARY", "b</private>", "Kept"]'),
        stores.observation(2, narrative="Story <private>CANARY"),
    ]
    found = by_title(stores.claude_mem(observations=rows))
    assert (found["Note 1"].text, found["Note 2"].text) == ("Story 1.\n\n- Kept", "Story\n\n- A fact")


def test_a_stores_notes_are_not_adrs_from_above_or_from_inside():
    store = stores.mcp_memory()
    write(store / "concepts/0001-note.md", "# CANARY\n\nStatus: accepted")
    assert "part of a memory store" in run("build", store / "concepts", code=1).output
    Path("repo").mkdir()
    store.rename("repo/notes")
    write("repo/0001-a.md", "# A\n\nStatus: accepted")
    assert files_holding("canary", build("repo")) == []


@pytest.mark.parametrize(
    ("file", "pattern", "ignored"),
    [
        ("notes/.gitignore", "# Mine\r\nprivate/\r\n!private/a.md\r\n", "private/a.md"),
        ("notes/.gitignore", "\ufeff*.secret.md", "a/b.secret.md"),
        ("notes/.bmignore", "/people/*.md", "people/team/ana.md"),
        ("../basic-memory/.bmignore", "journal", "a/journal/day.md"),
        ("notes/.gitignore", "", "build/a.md"),
        ("notes/.gitignore", "", ".draft.md"),
    ],
)
def test_what_basic_memory_ignores_is_not_taken(file, pattern, ignored):
    store = stores.basic_memory()
    write(file, pattern)
    write(store / ignored, "---\ntitle: CANARY\npermalink: a\n---\nCANARY")
    said = run("import", store, "--out", "out/a.jsonl").stdout
    assert "Took 2 Memories" in said and "withheld 1: notes that .gitignore" in said
    assert files_holding("canary", "out") == []


def test_a_replaced_mem0_item_is_not_taken():
    items = [{"id": number, "memory": f"Fact {number}", "replaced_by": None} for number in range(18)]
    items += [
        {"id": "a", "memory": "Old", "replaced_by": "1"},
        {"id": "b", "memory": "Old", "metadata": {"replaced_by": "1"}},
    ]
    result = run("import", write("mem0.json", json.dumps({"results": items})), "--out", "a.jsonl")
    assert "Took 18 Memories" in result.stdout and "withheld 2: items that another has replaced" in result.stdout
    assert "top_k" in result.stderr


def test_claude_mems_lists_may_be_plain_text():
    row = stores.observation(1, facts="[stock] holds lapse, by themselves", concepts="gotcha, trade-off")
    (memory,) = (one for one in by_title(stores.claude_mem(observations=[row])).values() if one.kind == "decision")
    assert (memory.text, memory.tags) == ("Story 1.\n\n- [stock] holds lapse, by themselves", ("gotcha", "trade-off"))
