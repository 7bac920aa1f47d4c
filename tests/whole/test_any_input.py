"""Seeded, generated input: whatever a file holds, there is a result or a finding, and never a traceback."""

import contextlib
import json
import shutil
from pathlib import Path

import lxml.html
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from bankbook.cli import app
from bankbook.markup.render import render
from bankbook.model.body import Body
from bankbook.model.finding import blocks
from bankbook.model.record import RecordType
from bankbook.model.source import Source
from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.sources.bank.config import read_config
from bankbook.sources.bank.header import BankRules
from bankbook.sources.bank.record_file import RecordFile, parse_record
from bankbook.sources.memory.intake import read_store
from bankbook.sources.snapshot import read_snapshot
from bankbook.system.files import UnreadableError
from bankbook.system.workers import Workers
from support import stores
from support.banks import Bank, configure, write
from support.running import build, files_holding, run, run_json

# A build is too slow to shrink a failing example with.
WITHOUT_SHRINKING = (Phase.explicit, Phase.generate)
SCRIPT = "<script>alert(1)</script>"
PIECES = [
    *("---\n", "\n", "\n\n", ": ", "- ", "  ", "# ", "## Status\n", "## Update\n", "|", "|-|-|\n", "```\n", "> "),
    *"[](){}\"'`,.;•·@%\r\té²\0\u00a0\u2028\ufeff\uffff\ue000İ٣",
    *("title", "status", "date", "id", "applies_to", "related", "supersedes", "team", "Status: ", "Date: ", "ADR-"),
    *("Superseded by ", "accepted", "no longer ", "this ", "2026-02-30", "1/2/2026", "0001", "password=", "/Users/"),
    *("<private>", "</private>", "<a href=", "<tr><td>", "<table>", "<li>", "<!--", "](", SCRIPT, "<img onerror=x>"),
    *("&a ", "*a", "? ", "!!binary ", "\\u", '"\\U99999999"', '"\\U00110000"', '"\\ud800"', '"\\x01"'),
    *("&#1;", "&#2;", "&#0;", "&#xFFFE;", "&#xD800;", "&#10;", "%00", "%01", "＠20261399＠", "@20261399@"),
]
phrases = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
# Text in each place that is read, since random text alone seldom gets past the first check.
ADR_FORMS = (
    "# {0}\n\n{1}Status: {2}\n{1}Date: {3}\n\n## Decision\n\n{4}",
    "# A{0}\n\n## Status\n\nAccepted {1}\n{2}\n\nSupersedes [{3}]({3})\n\n## Links\n\n- {4}",
    "---\ntitle: {0}\nstatus: accepted\ntags: [{1}]\nk{2}: {3}\n---\n## Decision\n\n[a]({4}) ![{4}]({3})",
    "# A\n\n| Status | Accepted |\n|-|-|\n| k{0} | {1} |\n| Deciders | {2} |\n\n> {3}\n\n## A{4}",
)
adrs = st.builds(str.format, st.sampled_from(ADR_FORMS), *[phrases] * 5)
any_bytes = (
    st.binary()
    | (texts | adrs).map(str.encode)
    | st.builds(lambda head, body: f"---\n{head}\n---\n{body}".encode(), texts, texts)
)


def runs_script(html):
    return bool(lxml.html.fromstring(f"<div>{html}</div>").xpath("//script[contains(., 'alert(1)')] | //@onerror"))


@settings(max_examples=1500)
@given(any_bytes)
@example(f"# A\n\n{SCRIPT}".encode())
@example("# A\n\n• Status: Accepted\n• Date: 2026-01-01".encode())
@example("# A\n\nStatus: Accepted ＠20261399＠".encode())
def test_any_bytes_give_a_record_or_findings(data):
    record = parse_record(RecordFile(data, "a.md", RecordType.DECISION, BankRules("acme", ("team",))))
    adr = parse_adr(AdrFile(data, "0001-a.md", "adr", Vocabulary()))
    assert record.record or blocks(record.problems)
    assert (adr.record and adr.record.title) or adr.problems
    assert not blocks(adr.problems) and "adr-failure" not in [problem.rule for problem in adr.problems]
    assert not runs_script(render(Body(adr.body.packed_html)).html)


@settings(max_examples=12, phases=WITHOUT_SHRINKING)
@given(st.lists(adrs, min_size=40, max_size=40))
@example([f"# A{piece}b\n\nStatus: Accepted\n\n## Decision\n\nWe use a{piece}b." for piece in PIECES])
def test_any_adrs_build(documents):
    shutil.rmtree("adr", ignore_errors=True)
    for number, text in enumerate(documents, 1):
        write(f"adr/{number:04}-a.md", text)
    write("adr/0999-sound.md", "# Sound\n\nStatus: accepted")
    said = run("build", "adr").stderr
    assert "adr-failure" not in said
    assert len(run_json("query", "--all", "--site", "site")) + said.count("  skipped ") == len(documents) + 1
    assert not any(runs_script(page.read_text(encoding="utf-8")) for page in Path("site").glob("records/*/*.html"))


@settings(max_examples=8, phases=WITHOUT_SHRINKING)
@given(st.lists(st.tuples(phrases, phrases, texts), min_size=30, max_size=30))
def test_any_records_that_validate_build(drawn):
    shutil.rmtree("_memory", ignore_errors=True)
    bank = Bank(".")
    for number, (title, label, body) in enumerate(drawn):
        facets = json.dumps([f"team:a{label}"])
        bank.add(f"r{number}", "Context", body, title=json.dumps(f"A{title}"), owners=facets, tags=json.dumps([label]))
    for file in {finding.file for finding in bank.load().findings if blocks([finding])}:
        Path(file).unlink()
    assert len(run_json("query", "--site", build())) == len(list(Path("_memory").rglob("*.md"))) > 0


@settings(max_examples=25, phases=WITHOUT_SHRINKING)
@given(texts, phrases)
@example("", '"\\U99999999"')
def test_any_page_or_setting_builds_or_is_refused(page, name):
    Bank(".").add("a")
    write("docs/a.md", f"{page}\n\n<private>CANARY</private>")
    write("mkdocs.yml", configure().read_text().replace("Acme", name))
    result = CliRunner().invoke(app, ["build"], catch_exceptions=False)
    assert files_holding("canary", "site") == [] if result.exit_code == 0 else "Error: " in result.stderr


@settings(max_examples=200)
@given(any_bytes)
@example(b'subject: "\\U99999999"')
@example(b'subject: "\\U00110000"')
def test_any_bytes_give_a_banks_settings_or_a_snapshot_or_findings(data):
    sound_start = b"schema: 1\nname: a\nfacet_prefixes: [a]\n" if len(data) % 2 else b""
    write("memory-bank.yaml", sound_start + data)
    config, problems = read_config(Path.cwd())
    assert config or blocks(problems)
    reading = read_snapshot(
        write("a.jsonl", b'{"bankbook_snapshot": 1, "system": "a"}\n' + data), Source("a", "snapshot"), Workers()
    )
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
