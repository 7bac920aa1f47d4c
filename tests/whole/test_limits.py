import json
import subprocess
import sys
from pathlib import Path

import pytest

from bankbook.model.catalog import Catalog
from bankbook.model.record import Record, RecordType, Status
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
    "<private x></private>",
    "password=",
    "token ",
    "curl -u ",
    "this is not ",
    "this adr is now ",
    "no longer ",
    "see ",
    "deprecated (",
]


def capped(*arguments):
    """Under caps on memory and processor time, which are there to catch a blow-up and not to measure speed."""
    resource = pytest.importorskip("resource")

    def cap():
        if sys.platform == "linux":  # macOS refuses so low a cap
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
    doctor, validate = capped("doctor", "adr", "--all"), capped("validate", "adr")
    assert (doctor.returncode, validate.returncode) == (0, 0), doctor.stderr + validate.stderr
    assert doctor.stdout.count(" unknown-status: ") == len(WITHIN_THE_LIMITS)
    assert f"Read {len(WITHIN_THE_LIMITS)} ADRs" in validate.stderr


def test_a_chain_of_5000_on_one_facet_is_walked_in_linear_steps():
    class Counting(Catalog):
        steps = 0

        def successors(self, record):
            self.steps += 1
            return super().successors(record)

    size = 5000
    records = [
        Record(
            str(n), RecordType.DECISION, "T", Status.SUPERSEDED, "s", "p", superseded_by=str(n + 1), applies_to=("a:b",)
        )
        for n in range(size)
    ]
    catalog = Counting(records)
    assert {end.id for record in records for end in catalog.chain_ends(record)} == {str(size - 1)}
    assert max(len(catalog.chain(record, 6)) for record in records) == 13
    assert size < catalog.steps < 10 * size


def test_a_chain_of_5000_passes_every_check(bank):
    bank.chain(*(f"r{number}" for number in range(5000)), applies_to="[domain:commerce]")
    assert "a chain of 5,000 Records" in capped("doctor").stdout
