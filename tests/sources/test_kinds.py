"""The table of Source kinds, and each kind's account of its files."""

import csv
import datetime as dt
import json

import pytest

from bankbook.markup.outline import parse_body
from bankbook.model.record import Record, RecordType, Status, derive_id
from bankbook.model.source import SourceRecord, Traits
from bankbook.sources import kinds
from bankbook.sources.kind import SourceKind
from bankbook.sources.reading import boundary_of
from bankbook.system.files import SourceFile
from support.banks import Bank, configure, write
from support.running import build, files_holding, git, query_ids, run, run_json

PNG = b"\x89PNG\r\n\x1a\n"
ADR = "# Use a queue\n\nStatus: Accepted\n\n## Decision\n\n"
HATS, BOOTS = derive_id("hats"), derive_id("boots")


class RuleList(SourceKind):
    """A toy kind, with several Records in one file that is not Markdown."""

    name = "rules"
    traits = Traits(noun="rule", has_upkeep=True)

    @staticmethod
    def recognises(path):
        return path.suffix == ".rules"

    def list_files(self, reading):
        reading.sources.append(self.describe(self.spec.path.stem))
        return [SourceFile(self.spec.path)]

    def parse(self, files, reading):
        spec, (file,) = self.spec, files
        for line, (key, title, text) in enumerate(csv.reader(file.read().decode().splitlines()), 1):
            facts = {"source": spec.path.stem, "path": spec.path.name, "review_by": dt.date(2026, 1, line)}
            record = Record(derive_id(key), RecordType.POLICY_RULE, title, Status.ACCEPTED, **facts)
            place = spec.path, spec.path.name, boundary_of(spec)
            reading.records.append(SourceRecord(record, *place, parse_body(text), first_line=line))


@pytest.fixture
def rules(monkeypatch):
    monkeypatch.setattr(kinds, "KINDS", [RuleList, *kinds.KINDS])
    write("site.rules", "hats,Wear hats,Always **hard** ones.\nboots,Zebra boots only,Striped footwear throughout.\n")


def test_a_new_kind_is_one_class_and_one_row(rules):
    configure(sources=["*.rules"])
    assert "Read 2 rules, skipped 0 files" in run("validate", "--strict").stderr
    site = build()
    assert query_ids() == query_ids("--site", site) == [HATS, BOOTS]
    assert query_ids("--site", site, "--text", "striped") == [BOOTS]
    assert "<strong>hard</strong>" in (site / f"records/{HATS}/index.html").read_text(encoding="utf-8")
    assert "Always hard ones." in (site / "digest/digest.txt").read_text(encoding="utf-8")


def test_its_traits_hold_in_the_sources_and_in_a_built_site(rules):
    configure(sources=["site.rules"])
    due = [(one["file"], one["line"]) for one in json.loads(run("doctor", "--format", "json").stdout)]
    assert due == [("site.rules", 1), ("site.rules", 2)]
    assert json.loads((build() / "api/index.json").read_bytes())["sources"][0]["kind"] == "rules"
    assert run_json("discover") == run_json("discover", "--site", "site") == []


def test_one_record_of_a_file_is_withheld_alone_and_a_link_to_the_file_names_neither(rules):
    write("adr/0001-queue.md", f"{ADR}See [the site rules](../site.rules).")
    write("pages/all.md", '--8<-- "site.rules"')
    git("init")
    site = {"docs_dir": "pages", "markdown_extensions": ["pymdownx.snippets"]}
    configure(site=site, sources=["site.rules", "adr"], withhold=[BOOTS])
    built = build()
    assert [one["title"] for one in run_json("query", "--type", "PolicyRule")] == ["Wear hats", "Withheld PolicyRule"]
    assert files_holding("zebra", built) == files_holding("striped", built) == []
    assert "See the site rules." in (built / "digest/digest.txt").read_text(encoding="utf-8")


def skipped(*arguments):
    lines = run(*arguments).stderr.splitlines()
    return dict(line.removeprefix("  skipped ").split(": ", 1) for line in lines if line.startswith("  skipped "))


def test_every_file_beside_adrs_is_read_or_named():
    write("adr/0001-queue.md", f"{ADR}![Plan](used.png)")
    for name in ("notes.org", "list.csv", "used.png", "unused.png", ".old/0002-x.md", "node_modules/a.md", ".gitkeep"):
        write(f"adr/{name}", PNG)
    assert skipped("validate", "adr", "--strict") == {
        "adr/notes.org": "a .org file; to have it read, save it as .docx and give its Source `word_files: true`",
        "adr/list.csv": "not a document",
        "adr/unused.png": "not a document",
        "adr/.old": "a hidden folder",
        "adr/node_modules": "a folder that a tool made",
    }
    assert "Read 1 ADR, skipped 5 files" in run("validate", "adr").stderr


def test_every_file_in_a_banks_folders_is_read_or_named_and_strict_still_passes():
    bank = Bank("bank")
    bank.add("a")
    for name in ("_memory/decisions/list.csv", "_memory/README.md", "exports/README.md", "beside-the-bank.txt"):
        write(f"bank/{name}", "Words")
    assert skipped("validate", "bank", "--strict") == {
        "bank/_memory/decisions/list.csv": "not Markdown",
        "bank/_memory/README.md": "a README or an index",
        "bank/exports/README.md": "not a snapshot",
    }


def test_a_build_names_the_first_few_and_validate_all():
    write("adr/0001-queue.md", ADR)
    for number in range(30):
        write(f"adr/code/file{number}.py", "")
    assert len(skipped("validate", "adr")) == 30
    assert "  and 18 more for that reason; `bankbook validate adr` lists them all" in run("build", "adr").stderr
