import contextlib
import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bankbook.model.body import Body
from bankbook.model.catalog import Catalog
from bankbook.model.finding import blocks
from bankbook.model.record import Record, RecordType, Status
from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.vocabulary import Vocabulary
from bankbook.sources.bank.config import read_config
from bankbook.sources.bank.header import BankRules
from bankbook.sources.bank.record_file import RecordFile, parse_record
from bankbook.sources.memory.intake import read_store
from bankbook.sources.snapshot import read_snapshot
from bankbook.system.files import UnreadableError
from bankbook.text.render import render
from support import stores
from support.banks import write
from support.running import COMMAND

BOMB = "&a0 [x, x]\n" + "".join(f"k{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
PAST_A_LIMIT = {
    "file": {"body": "words\n" * 1_000_000},
    "line": {"body": "[" * 60_000},
    "front matter": {"notes": "|\n" + "  words\n" * 10_000},
    "aliases": {"bomb": BOMB},
    "YAML depth": {"deep": "[" * 500 + "]" * 500},
    "quotes": {"body": ">" * 40_000},
    "lists": {"body": "- " * 20_000 + "a"},
    "tags": {"body": "<div>\n" * 100_000},
    "table": {"body": "|a" * 20_000 + "|\n" + "|-" * 20_000 + "|\n" + "a\n" * 20_000},
}
WITHIN_THE_LIMITS = [
    "<private>",
    "<private ",
    "://a:",
    "-----BEGIN PRIVATE KEY-----",
    "/Users/",
    "[a](",
    "Status: a, ",
    "<a ",
    "supersedes 1, ",
    "_",
    " ",
]


def capped(*arguments):
    """Under caps on memory and processor time, which are there to catch a blow-up and not to measure speed."""
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, preexec_fn=cap)


def test_past_a_limit_comes_a_clear_refusal(bank):
    for number, keys in enumerate(PAST_A_LIMIT.values()):
        bank.add(f"r{number}", "Context", **keys)
    done = capped("validate", "--format", "json")
    found = [(Path(one["file"]).stem, one["rule"]) for one in json.loads(done.stdout) if one["severity"] == "error"]
    assert (done.returncode, found) == (1, [(f"r{number}", "limit") for number in range(len(PAST_A_LIMIT))])


@pytest.mark.parametrize("value", [BOMB, "[" * 5000], ids=["aliases", "depth"])
def test_the_banks_own_file_has_limits_too(bank, value):
    write("memory-bank.yaml", f"custom_keys: {value}")
    assert "past the limit" in capped("validate").stdout


def test_awkward_text_within_the_limits_does_not_blow_up():
    for number, piece in enumerate(WITHIN_THE_LIMITS):
        line = f"x{piece * (45_000 // len(piece))}x"
        write(f"adr/{number}-a.md", f"# {line}\n\n{line}\n\n## Status\n\n{line}\n\n## Decision\n\n{line}")
    assert "Read 11 ADRs" in capped("doctor", "adr").stderr + capped("validate", "adr").stderr


def test_a_chain_of_5000_on_one_facet_is_walked_in_linear_steps():
    class Counting(Catalog):
        steps = 0

        def successor(self, record):
            self.steps += 1
            return super().successor(record)

    size = 5000
    records = [
        Record(
            str(n), RecordType.DECISION, "T", Status.SUPERSEDED, "s", "p", superseded_by=str(n + 1), applies_to=("a:b",)
        )
        for n in range(size)
    ]
    catalog = Counting(records)
    assert {catalog.chain_end(record).id for record in records[:-1]} == {str(size - 1)}
    assert max(len(catalog.chain(record, 6)) for record in records) == 13
    assert catalog.steps < 10 * size


def test_a_chain_of_5000_passes_every_check(bank):
    bank.chain(*(f"r{number}" for number in range(5000)), applies_to="[domain:commerce]")
    assert "a chain of 5,000 Records" in capped("doctor").stdout


PIECES = [
    *(
        "---\n",
        "\n",
        "\n\n",
        ": ",
        "- ",
        "  ",
        "# ",
        "## Status\n",
        "|",
        "|-|-|\n",
        "[",
        "]",
        "(",
        ")",
        "{",
        "}",
        '"',
        "'",
        "`",
        "```\n",
    ),
    *(
        "title",
        "status",
        "date",
        "id",
        "applies_to",
        "related",
        "supersedes",
        "Superseded by ",
        "accepted",
        "2026-02-30",
        "1/2/2026",
        "team",
    ),
    *(
        "<private>",
        "</private>",
        "<a href=",
        "<tr><td>",
        "<table>",
        "<li>",
        "<!--",
        "&a ",
        "*a",
        "? ",
        "!!binary ",
        "%",
        "\\u",
        "\r",
        "\t",
        "é",
        "²",
        "\0",
    ),
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
any_bytes = (
    st.binary()
    | texts.map(str.encode)
    | st.builds(lambda head, body: f"---\n{head}\n---\n{body}".encode(), texts, texts)
)


@settings(max_examples=600)
@given(any_bytes)
def test_any_bytes_give_a_record_or_findings(data):
    record = parse_record(RecordFile(data, "a.md", RecordType.DECISION, BankRules("acme", ("team",))))
    adr = parse_adr(AdrFile(data, "0001-a.md", "adr", Vocabulary()))
    assert record.record or blocks(record.problems)
    assert (adr.record and adr.record.title) or adr.problems
    assert not blocks(adr.problems)
    assert "<script" not in render(Body(adr.markdown)).html


@settings(max_examples=200)
@given(any_bytes)
def test_any_bytes_give_a_banks_settings_or_a_snapshot_or_findings(data):
    write("memory-bank.yaml", b"schema: 1\nname: a\nfacet_prefixes: [a]\n" * (len(data) % 2) + data)
    config, problems = read_config(Path.cwd())
    assert config or blocks(problems)
    reading = read_snapshot(write("a.jsonl", b'{"bankbook_snapshot": 1, "system": "a"}\n' + data), "a")
    assert reading.findings or not reading.memories


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=200)
@given(
    st.dictionaries(
        st.sampled_from([*stores.observation(1), "memory", "role", "name", "observations", "created_at_epoch"]),
        json_values,
    )
)
def test_any_row_gives_a_memory_or_a_warning(changes):
    for document in (
        {"exportedAt": "", "observations": [stores.observation(1) | changes]},
        [{"id": 1, "memory": "a"} | changes],
        {"entities": [{"name": "a"} | changes]},
    ):
        with contextlib.suppress(UnreadableError):
            intake = read_store(write("store.json", json.dumps(document)))
            assert len(intake.memories) + len(intake.warnings) + intake.withheld.total() >= 1
