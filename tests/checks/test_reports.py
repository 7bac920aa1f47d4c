"""Scanners' reports, as they vary and as they go wrong."""

import json
from pathlib import Path

import pytest

from bankbook.model import limits
from support.banks import write
from support.checks import finding, report, results, rows
from support.running import needs_symlinks, run

FILE = "src/my é.py"
BREACH = [("breach", FILE)]


@pytest.fixture(autouse=True)
def _rule_and_file(repo):
    repo.rule("RUFF:S3*", paths="[src/**]")
    write(FILE, "")


@pytest.mark.parametrize(
    ("place", "more"),
    [
        ("src/my%20%C3%A9.py", {}),
        ("src/my%20e%CC%81.py", {}),
        ("./src/my é.py", {}),
        ("src\\my é.py", {}),
        ("file://src/my é.py", {}),
        ("ROOT/src/my%20%C3%A9.py", {}),
        ({"uri": FILE, "uriBaseId": "%SRCROOT%"}, {}),
        ({"uri": FILE, "uriBaseId": "A"}, {"originalUriBaseIds": {"A": {"uri": "file:///in/a/container/"}}}),
        ({"uri": "my é.py", "uriBaseId": "A"}, {"originalUriBaseIds": {"A": {"uri": "src/", "uriBaseId": "A"}}}),
        ({"uri": "my é.py", "uriBaseId": "A"}, {"originalUriBaseIds": {"A": {"uri": "ROOT/src/"}}}),
        ({"index": 0}, {"artifacts": [{"location": {"uri": FILE}}]}),
    ],
)
def test_each_way_to_name_a_file(place, more):
    arguments = report(finding(place), **more)
    write(arguments[1], arguments[1].read_text().replace('"ROOT', f'"{Path.cwd().as_uri()}'))
    assert results(*arguments, code=1) == BREACH


@needs_symlinks
def test_a_scanner_may_reach_the_checkout_through_a_link():
    Path("../link").symlink_to(Path.cwd())
    assert results(*report(finding((Path.cwd().parent / "link" / FILE).as_uri())), code=1) == BREACH


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_as_windows_saves_it(encoding):
    flag, file = report(finding(FILE))
    write(file, file.read_text().encode(encoding))
    assert results(flag, file, code=1) == BREACH


def test_a_rule_and_its_message_may_be_given_by_reference():
    flag, file = report(finding(FILE, None, ruleIndex=0, message={"id": "weak", "arguments": ["md5"]}))
    log = json.loads(file.read_text())
    rule = {"id": "ruff/s324", "messageStrings": {"weak": {"text": "{0} is [weak](1)"}}}
    log["runs"][0]["tool"]["driver"]["rules"] = [rule]
    write(file, json.dumps(log))
    assert [(one["result"], one["message"]) for one in rows(flag, file, code=1)] == [("breach", "md5 is weak")]


@pytest.mark.parametrize(
    ("check", "tool", "rule", "result"),
    [
        ("semgrep:no-eval", "Semgrep OSS", "ci.rules.no-eval", "breach"),
        ("semgrep oss:eval", "Semgrep OSS", "ci.rules.no-eval", "passed"),
        ("zizmor:unpinned-uses", "zizmor", "zizmor/unpinned-uses", "breach"),
        ("ruff:S", "ruff", "S324", "breach"),
        ("ruff:S", "ruff", "SIM101", "passed"),
        ("sonar:S112", "sonar", "S1128", "passed"),
        ("cis:2.3", "cis", "1.2.3", "passed"),
    ],
)
def test_a_rule_is_known_by_the_names_that_its_scanner_s_users_give_it(repo, check, tool, rule, result):
    repo.rule(check)
    assert [one["result"] for one in rows(*report(finding(FILE, rule), tool=tool), code=None)] == [result]


def test_a_suppressed_finding_is_a_breach_and_what_is_no_finding_is_not():
    assert results(*report(finding(FILE, suppressions=[{"kind": "inSource"}])), code=1) == BREACH
    no_findings = report(finding(FILE, kind="pass"), finding(FILE, baselineState="absent"))
    assert results(*no_findings, code=0) == [("passed", None)]


def test_a_finding_with_no_file_is_a_breach():
    assert results(*report(finding(FILE, locations=[])), code=1) == [("breach", None)]


def test_findings_that_no_record_claims_are_counted_and_left_alone():
    arguments = report(finding(FILE, "E501"), finding(FILE, "E501", 2), finding("tools/a.py"))
    assert "3 findings that no Record claims, of ruff:E501, ruff:S324." in run("check", *arguments).stdout


def test_reports_in_a_folder_add_up_and_overlap():
    report(finding(FILE), finding(FILE), to="../reports/a.sarif")
    report(finding(FILE), finding(FILE, line=2), to="../reports/b.json")
    assert [one["line"] for one in rows("--sarif", "../reports", code=1)] == [1, 1, 2]


def test_a_report_in_the_checkout_is_not_searched(repo):
    repo.rule("no-text:Weak hash")
    assert results(*report(finding(FILE), to="ruff.sarif"), code=0) == [("passed", None)]


def error_about(*locations):
    notification = {"level": "error", "message": {"text": "syntax error"}, "locations": locations}
    return {"invocations": [{"executionSuccessful": True, "toolConfigurationNotifications": [notification]}]}


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"tool": "Bandit"}, "no report from ruff, only from Bandit"),
        ({"invocations": [{"executionSuccessful": False}]}, "that it failed"),
        ({"results": None}, "that it failed"),
        ({"results": [finding("my é.py")]}, "from its root"),
        ({"results": [finding(FILE, "invalid-syntax")]}, "could not read it"),
        ({"results": [finding(FILE, "E902")]}, "could not read it"),
        (error_about(), "syntax error"),
        (error_about(*finding(FILE)["locations"]), "syntax error"),
    ],
)
def test_a_scanner_that_did_not_do_its_work_leaves_the_check_not_checked(more, words):
    (row,) = rows(*report(**more), code=1)
    assert row["result"] == "not_checked"
    assert words in row["message"]
    assert rows(*report(**more), "--allow-unchecked", code=0) == [row]


def test_an_error_in_a_file_that_the_rule_does_not_govern_is_no_gap():
    assert results(*report(**error_about(*finding("old/a.py")["locations"])), code=0) == [("passed", None)]


def test_allowing_the_unchecked_allows_no_breach():
    arguments = report(finding(FILE), invocations=[{"executionSuccessful": False}])
    assert results(*arguments, "--allow-unchecked", code=1) == [*BREACH, ("not_checked", None)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ('{"runs": [', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        (b"\xff\x00\x01", "not valid JSON"),
        ("[]", "not a SARIF"),
        ('{"results": []}', "not a SARIF"),
        ('{"runs": [{"tool": {}}]}', "not a SARIF"),
        (" " * (limits.MEGABYTE + 1), "over the limit of 1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_report_is_an_error_that_names_it(content, words, monkeypatch):
    monkeypatch.setattr(limits, "SARIF_BYTES", limits.MEGABYTE)
    outcome = run("check", "--allow-unchecked", "--sarif", write("../bad.sarif", content), code=1)
    assert "bad.sarif: it" in outcome.stderr
    assert words in outcome.stderr
    assert not outcome.stdout


@pytest.mark.parametrize("uri", ["../other/a.py", "src/%2e%2e/%2e%2e/a.py", "file:///etc/passwd", "C:\\build\\a.py"])
def test_a_path_outside_the_repo_is_an_error(uri):
    assert "outside the repo; run the scanner" in run("check", *report(finding(uri)), code=1).stderr
