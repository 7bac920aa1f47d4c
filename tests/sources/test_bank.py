import datetime as dt
from pathlib import Path

import pytest

from support.banks import DECISION_BODY, Bank, configure, id_of, write
from support.running import needs_symlinks, query_ids, run

CLEAN = f"""---
schema: 1
id: abcdefghij
memory_type: Decision
title: "Café: the plan"
status: accepted
date: 2026-10-26
applies_to: [domain:commerce, team:web]
owners: [team:data]
---

{DECISION_BODY}"""


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


AS_TYPED = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "blank lines above": f"\n \n{CLEAN}",
    "capitals": changed("status: accepted", "Status: Accepted"),
    "a dash in a key": changed("applies_to", "applies-to"),
    "camel case": changed("applies_to", "appliesTo"),
    "a block list": changed("[domain:commerce, team:web]", "\n  - domain:commerce\n  - team: web"),
    "one Facet bare": changed("[team:data]", "team:data"),
    "one Facet bare, with a space": changed("[team:data]", "team: data"),
    "commas": changed("[domain:commerce, team:web]", "domain:commerce, team:web"),
    "a space after the colon": changed("[domain:commerce, team:web]", "[domain: commerce, team: web]"),
    "an unquoted colon": changed('"Café: the plan"', "Café: the plan"),
    "no space after a key": changed("status: accepted", "status:accepted"),
    "slashes": changed("2026-10-26", "2026/10/26"),
    "a month's name": changed("2026-10-26", "26 October 2026"),
    "a timestamp": changed("2026-10-26", "2026-10-26T09:00:00Z"),
}


@pytest.mark.parametrize("form", AS_TYPED)
def test_as_people_type_it(bank, form):
    bank.raw("a.md", CLEAN)
    clean = bank.load()
    bank.raw("a.md", AS_TYPED[form])
    typed = bank.load()
    assert not clean.findings
    assert (typed.catalog.records, typed.bodies) == (clean.catalog.records, clean.bodies)
    # Git gives a checkout its line ends, so those are nobody's to mend.
    assert {finding.severity for finding in typed.findings} == (set() if form == "CRLF" else {"warning"})
    run("fmt")
    assert bank.load().catalog.records == clean.catalog.records


def test_upper_case_suffix_and_subfolders(bank):
    bank.raw("2026/A.MD", CLEAN)
    assert [record.path for record in bank.load().catalog.records] == ["_memory/decisions/2026/A.MD"]


def test_values_stay_text(bank):
    bank.add("a", id="1234567890", title="No", tags="[1.10, 007, null-ish]", priority="0x1F")
    record = bank.load().catalog.by_id["1234567890"]
    assert (record.title, record.tags, record.extra) == ("No", ("1.10", "007", "null-ish"), {"priority": ("0x1F",)})


@pytest.mark.parametrize(
    "title",
    [
        "Fix #12 first",
        "Use #ops for it",
        "[Draft] plan",
        "[Draft]",
        "{{ name }}",
        "`code` wins",
        "*Bold* move",
        "@all read",
    ],
)
def test_a_title_that_yaml_would_eat(bank, title):
    bank.add("a", title=title)
    assert bank.record("a").title == title
    assert bank.findings() == [("warning", "canonical-form")]


@pytest.mark.parametrize("empty", ["", "[]", "null", "~"])
def test_no_facets_means_org_wide(bank, empty):
    bank.add("a", applies_to=empty, effective_to=empty)
    assert (bank.record("a").applies_to, bank.findings()) == ((), [])


@pytest.mark.parametrize(
    ("keys", "rule", "line", "words"),
    [
        ({"date": "03/04/2026"}, "schema", 7, "ambiguous"),
        ({"date": "2026-02-30"}, "schema", 7, "not a day in the calendar"),
        ({"effective_from": "2026-05-02", "effective_to": "2026-05-01"}, "schema", 9, "is before effective_from"),
        ({"apply_to": "[team:web]"}, "schema", 8, "looks like applies_to"),
        ({"scope": "[team:web]"}, "schema", 8, "looks like applies_to"),
        ({"effective_until": "2027-01-01"}, "schema", 8, "looks like effective_to"),
        ({"valid_untill": "2027-01-01"}, "schema", 8, "looks like effective_to"),
        ({"expires": "2027-01-01"}, "schema", 8, "looks like effective_to"),
        ({"efective_from": "2027-01-01"}, "schema", 8, "looks like effective_from"),
        ({"superceded_by": "abcdefghij"}, "schema", 8, "looks like superseded_by"),
        ({"status": "acepted"}, "schema", 6, "Did you mean accepted"),
        ({"status": None}, "schema", 1, "status is required"),
        ({"id": "short"}, "schema", 3, "10 letters"),
        ({"effective_end_date": "2027-01-01"}, "schema", 8, "looks like effective_to"),
        ({"start": "2027-01-01"}, "schema", 8, "looks like effective_from"),
        ({"applies_only_to": "[web]"}, "schema", 8, "looks like applies_to"),
        ({"applies_to": "\nteam: web"}, "schema", 8, "a Facet seems meant"),
        ({"applies_to": "#team:web"}, "schema", 8, "a Facet seems meant"),
        ({"applies_to": "[team:web]]"}, "schema", 8, "prefix:value"),
        ({"applies_to": "[team:a|team:b]"}, "schema", 8, "two Facets"),
        ({"body": "applies_to: [team:a]"}, "frontmatter", 9, "below the front matter"),
        ({"schema": 2}, "schema", 2, "upgrade"),
        ({"related": "[abcdefghij]"}, "schema", 8, "relation::id"),
        ({"applies_to": "[orders]"}, "schema", 8, "prefix:value"),
        ({"applies_to": "team:a team:b"}, "schema", 8, "two Facets"),
        ({"owners": "[squad:a]"}, "facet-prefix", 8, "facet_prefixes"),
        ({"memory_type": "Context"}, "folder-type", 4, "move the file"),
        ({"Status": "proposed"}, "frontmatter", 8, "twice"),
        ({"tags": "[a, b"}, "frontmatter", 8, "not valid YAML"),
        ({"summary": "a\n  effective_to: 2020-01-01"}, "frontmatter", 9, "not valid YAML"),
        ({"links": "\n  a: b"}, "frontmatter", 8, "nested"),
        ({"body": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"}, "merge-conflict", 10, "keep one side"),
        ({"tags": "[a]\n<<<<<<< HEAD\nx: 1\n=======\nx: 2\n>>>>>>> other"}, "merge-conflict", 9, "keep one side"),
    ],
)
def test_an_error_names_its_line_and_cause(bank, keys, rule, line, words):
    bank.add("a", **keys)
    first = next(finding for finding in bank.load().findings if finding.severity == "error")
    assert (first.file, first.rule, first.line) == ("_memory/decisions/a.md", rule, line)
    assert words in first.message


@pytest.mark.parametrize("content", ["# No front matter", "---\ntitle: never closed\n", "---\n- a list\n---\n", ""])
def test_no_front_matter(bank, content):
    bank.raw("a.md", content)
    assert bank.findings() == [("error", "frontmatter")]


def test_a_declared_custom_key_is_no_typo():
    bank = Bank(".", config="custom_keys: {expires: {type: date}}\n")
    bank.add("a", expires="2027-01-01", superseded_on="2026-01-01")
    assert bank.findings() == []


def test_a_bare_record_gets_a_stable_id(bank):
    path = bank.add("a", schema=None, id=None, memory_type=None)
    (first,) = bank.load().catalog.records
    write(path, path.read_text().replace("title: a", "title: Another"))
    assert [record.id for record in bank.load().catalog.records] == [first.id]
    assert (first.type, first.date, bank.findings()) == ("Decision", dt.date(2026, 12, 1), [("warning", "schema")])


def test_a_long_header_is_a_warning(bank):
    bank.add("a", **{f"key{number}": number for number in range(13)})
    assert bank.findings() == [("warning", "line-budget")]


@needs_symlinks
def test_no_file_vanishes_without_a_word(bank):
    bank.raw("a.markdown", CLEAN)
    bank.raw("README.md", "# About")
    write("_memory/decision/b.md", CLEAN)
    Path("_memory/decisions/link.md").symlink_to("a.markdown")
    bank.raw("binary.md", b"\x89PNG\0\0\1")
    named = {Path(finding.file).name: finding.severity for finding in bank.load().findings}
    assert named == {
        "a.markdown": "warning",
        "README.md": "warning",
        "b.md": "warning",
        "link.md": "error",
        "binary.md": "error",
    }


def test_the_deepest_folder_owns_a_file():
    bank = Bank(".", config="folders: {Decision: docs, Context: docs/background}\n")
    write("docs/background/a.md", CLEAN.replace("Decision\ntitle", "Context\ntitle"))
    assert ([record.type for record in bank.load().catalog.records], bank.findings()) == (["Context"], [])


@pytest.mark.parametrize(
    ("config", "severity", "words"),
    [
        ("doctor: {orphan_days: soon}", "error", "doctor.orphan_days"),
        ("folders: {Decision: ../up}", "error", "inside the Bank"),
        ("folders: {Decision: _memory/context}", "error", "share a folder"),
        ("query: {org_wide: never}", "error", "'include' or 'exclude'"),
        ("name: again", "error", "twice"),
        ("consumer: {}", "warning", "Did you mean consumers"),
    ],
)
def test_the_banks_own_file(config, severity, words):
    (finding,) = Bank(".", config=config).load().findings
    assert (finding.file, finding.line, finding.rule, finding.severity) == (
        "memory-bank.yaml",
        7,
        "config-schema",
        severity,
    )
    assert words in finding.message


def test_all_findings_come_in_one_run():
    bank = Bank(".", config="doctor: {orphan_days: -1}\nrecall: {a: 1}\nsubject: x\n")
    bank.add("a", date="03/04/2026", owners="[squad:a]")
    bank.add("b", superseded_by=id_of("nobody"), status="superseded")
    assert {rule for _, rule in bank.findings()} == {
        "config-schema",
        "schema",
        "facet-prefix",
        "supersession-missing-target",
    }


def test_several_banks_are_one_catalog():
    Bank("one", "one").add("rule", "PolicyRule")
    Bank("two", "two").exception("relief", "rule")
    configure(sources=["one", "two"])
    assert query_ids() == [id_of("rule"), id_of("relief")]
    Bank("two", "one")
    assert "two Sources are named one" in run("validate", code=1).stdout


def test_a_part_of_a_bank_is_never_read_as_adrs(bank):
    path = bank.add("a", effective_to="2020-01-01")
    assert "part of a Bank" in run("build", path.parent, code=1).stderr
    assert "1 expired" in run("validate", path).stderr


def test_a_span_that_hides_less_than_its_author_meant(bank):
    bank.add("a", "Context", "`<private>x</private>`\n\n```\nhost: <private>x</private>\n```", summary="A <private>b")
    assert [(one.line, one.severity, one.rule) for one in bank.load().findings] == [
        (8, "error", "private-span"),
        (11, "warning", "private-span"),
        (14, "warning", "private-span"),
    ]


def test_settings_that_the_first_release_forgave_still_open():
    assert Bank(".", config="subject: *unnamed\n---\nname: other\n").load().checked(strict=True).site.name == "acme"
