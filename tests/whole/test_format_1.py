"""What was stored in format 1 opens in every later release. These fixtures are never regenerated."""

import shutil

from support.running import REPO, query_ids, run, run_json

STORED = REPO / "tests/data/format-1"


def test_a_compiled_index():
    site = ("--site", STORED / "site")
    assert query_ids(*site, "--repo", "acme/orders") == [
        "rule______",
        "mine______",
        "idle______",
        "newest____",
        "words_____",
    ]
    assert query_ids(*site, "--text", "relatoinal") == ["rule______"]
    assert "Use PostgreSQL for relational data." in run("show", "rule______", *site).stdout
    assert [one["title"] for one in run_json("query", *site, "--type", "Memory", "--text", "retry")] == [
        "Retries charged twice"
    ]


def test_a_snapshot(bank):
    (bank.root / "exports").mkdir()
    shutil.copy(STORED / "snapshot.jsonl", "exports")
    memory = run_json("query", "--type", "Memory", "kind=decision")[0]
    assert (memory["project"], memory["importance"], memory["tags"], len(memory["links"])) == (
        "shop",
        0.77,
        ["money"],
        1,
    )
    assert bank.load().catalog.sources["exports/snapshot"].facts.known_files[0].path == "money.py"
