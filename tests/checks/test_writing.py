"""Checks as people write them."""

from pathlib import Path

import pytest

from bankbook.corpus.load import load
from bankbook.settings.project import find_project
from support.banks import configure, write
from support.running import run


@pytest.mark.parametrize(
    ("written", "checks"),
    [
        ("ruff:S324, bandit:B324", ("ruff:S324", "bandit:B324")),
        ("\n  - ruff: S324\n  - 'no-text:a{1,2}, b:c'", ("ruff:S324", "no-text:a{1,2}, b:c")),
        ("{ruff: [S324, S303]}", ("ruff:S324", "ruff:S303")),
        ("|\n  no-text:a\n  no-text:b", ("no-text:a", "no-text:b")),
        (r'["no-text:\beval\b", "no-text:^\t"]', (r"no-text:\beval\b", r"no-text:^\t")),
        (r'["no_text:\beval"]', (r"no_text:\beval",)),
        ("['no-text:a   b', 'no-text:import ']", (r"no-text:a \x20\x20b", r"no-text:import\x20")),
    ],
)
def test_a_pattern_means_what_was_typed_also_after_fmt(bank, written, checks):
    bank.add("rule", "PolicyRule", checks=written)
    assert bank.record("rule").checks == checks
    run("fmt")
    assert bank.record("rule").checks == checks


def test_the_settings_give_checks_in_the_same_ways():
    for name in ("a", "b"):
        write(f"policies/{name}.md", "# Hashing\n\nStaff must hash well.\n")
    files = {"a.md": {"checks": "ruff:S1, ruff:S2"}, "b.md": {"checks": ["no-text:\bx  y", "no-text:("]}}
    configure(sources=[{"path": "policies", "type": "PolicyRule", "files": files}])
    corpus = load(find_project([]))
    assert {one.path: one.checks for one in corpus.catalog.records} == {
        "a.md": ("ruff:S1", "ruff:S2"),
        "b.md": (r"no-text:\bx \x20y", "no-text:("),
    }
    assert [(Path(one.file).name, one.severity) for one in corpus.findings if one.rule == "check"] == [
        ("b.md", "warning")
    ]


@pytest.mark.parametrize(
    ("written", "severity", "words"),
    [
        ("['no-text:(']", "error", "RE2"),
        ("['no-text:*.log']", "error", "RE2"),
        ("['no-text:a(?!b)']", "error", "look-arounds"),
        (r"['no-text:a\nb']", "error", "one line"),
        ("['no-text:']", "error", "not a Check"),
        ("['file:../x']", "error", "out of the repo"),
        ("['no-file:!x']", "error", "paths"),
        (f"['no-text:{'a' * 1000}']", "error", "1,000 characters"),
        ("['ruff:S324,S303']", "warning", "one rule"),
        ("['no-files:*.pem']", "warning", "start it with no-file:"),
        ("[peer review]", "warning", "not a Check"),
        (r'["no-text:a\.b"]', "warning", "single quotes"),
        ("['no-text:<private>Falcon</private>']", "warning", "partly private"),
    ],
)
def test_a_bad_check_is_a_finding_on_its_line(bank, written, severity, words):
    bank.add("rule", "PolicyRule", checks=written)
    (found,) = (one for one in bank.load().findings if one.rule == "check")
    assert (found.severity, found.line) == (severity, 8)
    assert words in found.message


@pytest.mark.parametrize("keys", [{"check": "[ruff:S324]"}, {"checks": "[ruff:S324]", "path": "src/**"}])
def test_a_misspelt_key_is_a_finding(bank, keys):
    bank.add("rule", "PolicyRule", **keys)
    assert bank.findings() == [("warning", "check")]


@pytest.mark.parametrize(("check", "findings"), [("ruff:S324", []), ("ruff:S432", [("warning", "check")])])
def test_an_exception_s_check_must_be_among_its_rule_s(bank, check, findings):
    bank.add("rule", "PolicyRule", checks="['ruff:S3*']")
    bank.exception("waiver", "rule", checks=f"[{check}]")
    assert bank.findings() == findings


def test_good_checks_are_no_finding(bank):
    checks = r"""['Semgrep OSS:rules.*', 'no-text:[^\n]+\\n', 'file:{README,LICENSE}*', 'no-text:AKIA[0-9A-Z]{16}']"""
    bank.add("rule", "PolicyRule", checks=checks)
    assert bank.findings() == []
