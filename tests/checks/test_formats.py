"""What the engineer sees, in each format."""

import json
import subprocess
from pathlib import Path

import jsonschema
import pytest

from support.banks import configure, write
from support.checks import RULE, WAIVER, finding, report
from support.running import COMMAND, run, shared

FORMATS = ("text", "json", "github", "sarif", "gitlab")


@pytest.fixture
def arguments(repo):
    """A run with every result."""
    repo.rule("ruff:S324", "bandit:B324", "file:SECURITY.md", "no-file:a.pem", title="Hash well")
    repo.rule("ruff:S324", name="soon", title="Hash better", effective_from="2027-02-01", paths="[old.py]")
    repo.waiver(paths="[old.py]", title="Old hashes")
    repo.add("plain")
    ask = "https://example.org/ask?rule={rule}&scope={scope}&renews={renews}"
    configure(sources=["."], site={"site_url": "https://example.org/"}, request_url=ask)
    for name in ("README.md", "old.py", "my, file.py"):
        write(name, "")
    return report(finding("my,%20file.py", line=3), finding("my,%20file.py", line=9), finding("old.py"))


def printed(form, arguments):
    return run("check", "--format", form, *arguments, code=1).stdout


def test_text(arguments):
    sections = printed("text", arguments).split("\n\n")
    assert sections[0].splitlines() == [
        "Breach: Hash well (ruff:S324)",
        "  my, file.py:3: Weak hash",
        "  my, file.py:9: Weak hash",
        f"  PolicyRule {RULE}: https://example.org/records/{RULE}/",
        f"  Exception {WAIVER} is limited to other files, Checks or Clauses: https://example.org/records/{WAIVER}/",
        f"  Ask for an exception: https://example.org/ask?rule={RULE}&scope=acme%2Forders&renews=",
    ]
    assert f"Exception {WAIVER}, “Old hashes”, has 6 days left" in sections[-2]
    assert f"Ask to renew: https://example.org/ask?rule={RULE}&scope=service%3Aorders&renews={WAIVER}" in sections[-2]
    assert sections[-1].splitlines() == [
        "acme/orders fails on 2026-12-25: 3 breaches, 1 relieved, 1 upcoming, 1 Check not checked, 1 Check passed.",
        "1 binding Record has no Check, of 2 in all. A pass is not proof of compliance.",
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_says_how_many_records_have_no_check(arguments, form):
    assert "1 binding Record has no Check, of 2 in all" in run("check", "--format", form, *arguments, code=1).output


def test_github(arguments, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "../summary.md")
    commands = [line for line in printed("github", arguments).splitlines() if line.startswith("::")]
    assert commands[0].startswith(
        "::error file=my%2C file.py,line=3,title=Breach%3A Hash well (ruff%3AS324)::Weak hash"
    )
    assert [line.split()[0] for line in commands] == [*["::error"] * 4, "::warning", "::notice"]
    summary = Path("../summary.md").read_text(encoding="utf-8")
    assert "- my, file.py:9: Weak hash" in summary
    assert "[Ask for an exception](https://example.org/ask?rule=" in summary
    assert "1 binding Record has no Check, of 2 in all" in summary


def test_sarif_passes_the_schema(arguments):
    schema = json.loads(shared("schemas/sarif-schema-2.1.0.json").read_bytes())
    log = json.loads(printed("sarif", arguments))
    jsonschema.validate(log, schema)
    assert len(log["runs"][0]["results"]) == 6


def test_sarif_has_what_github_asks_for(arguments):
    (one_run,) = json.loads(printed("sarif", arguments))["runs"]
    rules = {rule["id"]: rule for rule in one_run["tool"]["driver"]["rules"]}
    for result in one_run["results"]:
        assert all(rules[result["ruleId"]][key]["text"] for key in ("shortDescription", "fullDescription", "help"))
        place = result["locations"][0]["physicalLocation"]
        assert place["artifactLocation"]["uri"] in ("my%2C%20file.py", "old.py", "README.md")
        assert place["region"].keys() == {"startLine", "startColumn", "endLine", "endColumn"}
    assert [one["level"] for one in one_run["results"]] == [*["error"] * 4, "warning", "note"]
    assert len({one["partialFingerprints"]["primaryLocationLineHash"] for one in one_run["results"]}) == 6


def test_gitlab_s_fingerprints_differ_and_outlast_moved_lines(arguments):
    issues = json.loads(printed("gitlab", arguments))
    assert issues[0]["location"] == {"path": "my, file.py", "lines": {"begin": 3}}
    assert [one["severity"] for one in issues] == [*["major"] * 4, "minor", "info"]
    fingerprints = [one["fingerprint"] for one in issues]
    assert len(set(fingerprints)) == 6
    moved = report(finding("my,%20file.py", line=13), finding("my,%20file.py", line=19), finding("old.py"))
    assert [one["fingerprint"] for one in json.loads(printed("gitlab", moved))] == fingerprints


@pytest.mark.parametrize("form", FORMATS)
def test_no_format_gives_a_matched_line_or_lets_a_message_act(repo, form, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "../summary.md")
    repo.rule("no-text:pwd", "ruff:*")
    write("a.py", "pwd = 'hunter2'")
    quoting = finding("a.py", text='Found hunter2hunter2 and "hunter2" here')
    quoting["locations"][0]["physicalLocation"]["region"]["snippet"] = {"text": 'f("hunter2hunter2", "hunter2")'}
    arguments = report(
        quoting,
        finding("a.py", text="Possible hardcoded password: 'it's hunter2'"),
        finding("a.py", text="Calls https://bob:hunter2xyz@example.org"),
        finding("a.py", text="\n::stop-commands::x\n\x1b[31m<img src=x>\ud800"),
    )
    output = run("check", "--format", form, *arguments, code=1).output
    summary = Path("../summary.md").read_text(encoding="utf-8") if form == "github" else ""
    assert "Possible hardcoded password" in output
    assert "hunter2" not in output + summary
    assert "\n::stop" not in output
    assert "\x1b" not in output
    assert "<img" not in summary.replace("\\<", "")


def test_a_pipe_that_closes_early_does_not_make_it_pass(repo):
    repo.rule("no-text:md5")
    write("a.txt", "md5\n" * 20_000)
    with subprocess.Popen([*COMMAND, "check"], stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 1
