"""Files that nobody here wrote. These skip where the data is absent."""

import importlib.util
import re
import shutil
import subprocess
import sys

import pytest
from lxml import html

from support.agent import Agent
from support.banks import Bank
from support.running import REPO, build, files_holding, program, query_ids, run, run_json, shared

SAMPLES = {
    "claude-mem/v9.1.1/claude-mem.db": 21,
    "claude-mem/v13.15.3/claude-mem.db": 21,
    "claude-mem/v13.15.3-live-wal/claude-mem.db": 19,
    "claude-mem/exports/export-v9.1.1.json": 13,
    "claude-mem/exports/export-v13.15.3.json": 13,
    "lucid-memory/v0.4.0/memory.db": 16,
    "lucid-memory/v0.6.5/memory.db": 16,
    "ltm-cline/ltm-cline.db": 17,
    "mcp-memory/store": 18,
    "mcp-knowledge-graph/memory.jsonl": 18,
    "basic-memory/main": 17,
    "claude-code-auto-memory/projects/-Users-CANARY-HOME-1-code-storefront": 11,
    "working-memory-kit/_working-memory": 13,
    "mem0/get_all.json": 16,
}


@pytest.mark.parametrize(("day", "expired"), [("2026-12-25", set()), ("2027-01-01", {"tZ6qL0vKd1"})])
def test_ltms_demo_bank(day, expired):
    site = build(shared("corpora/ltm-demo-bank"), "--strict", day=day)
    standings = {one["id"]: one["standing"] for one in run_json("query", "--site", site, "--all", "--as-of", day)}
    assert {key: value for key, value in standings.items() if value != "in_force"} == {
        **dict.fromkeys(["pL2sG4nVq0", "bU2pR8aXf7"], "proposed"),
        **dict.fromkeys(["mB3tR9wZe1", "oP4gN8zYa3", "sQ9dW3nHc6", "yF4kP7tNs2"], "retired"),
        **dict.fromkeys(expired, "expired"),
    }
    in_force = set(query_ids("--site", site, "--as-of", day))
    assert len(in_force | expired) == 15
    assert set(re.findall(r"(?m)^Id: (.+)", (site / "digest/digest.txt").read_text())) == in_force
    assert {
        one
        for one in standings
        if not html.parse(site / "records" / one / "index.html").getroot().find_class("bb-banner")
    } == in_force
    assert set(Agent(site).ids("applies", repo="acme/order-service", as_of=day)) == in_force - {
        "tZ6qL0vKd1",
        "eM1xS5gBo8",
        "uH7rF3kWj6",
    }


def test_every_memory_sample():
    samples = shutil.copytree(shared("samples/memory"), "../samples", copy_function=shutil.copyfile)
    Bank(".")
    for number, (name, count) in enumerate(SAMPLES.items()):
        assert (
            f"Took {count} Memories"
            in run(
                "import", f"{samples}/{name}", "--out", f"exports/{number}.jsonl", "--allow-raw-text", "--all-projects"
            ).stdout
        )
    build()
    assert files_holding("canary", ".") == []


@pytest.fixture
def measured(capsys):
    """Runs the benchmark with its commands in this process, since starting each takes longer than its work."""
    spec = importlib.util.spec_from_file_location("adr_corpora", REPO / "benchmarks/adr_corpora.py")
    benchmark = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(benchmark)
    benchmark.bankbook = lambda *arguments: run(*arguments).stdout

    def measure(corpora):
        missed_a_target = benchmark.main(shared(corpora))
        printed = capsys.readouterr().out
        assert not missed_a_target, printed
        return printed

    return measure


def test_the_adr_corpora(measured):
    figures = measured("corpora/adr").splitlines()
    for line in ("status: 382 of 382", "title: 387 of 387", "date: 392 of 392", "non-records left out: 15 of 15"):
        assert f"{line} (100.0%)" in figures


def test_the_corpora_of_other_conventions(measured):
    program("pandoc")
    assert "records kept: 245 of 245" in measured("corpora/more")


def test_the_words_that_govern_a_coding_task_are_given():
    program("pandoc")
    command = [sys.executable, REPO / "benchmarks/coding_tasks.py", shared("corpora")]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"with topics: \d+ of 60", done.stdout) and "Clause: 153 of 153" in done.stdout
